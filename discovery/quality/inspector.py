"""One service's inspection, and the health of the whole catalogue."""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache

from msgspec import Struct

from discovery.lookup import find_service
from discovery.quality.antipatterns import ANTIPATTERNS, Finding, Severity, findings_in
from discovery.quality.metrics import measure
from discovery.quality.relatives import Relative, Relatives, ServiceLink
from discovery.quality.sneed import qualities
from discovery.quality.survey import Survey
from discovery.quality.symptoms import Evidence
from indexer.store import Generation

PENALTIES: dict[Severity, int] = {"major": 4, "medium": 2, "minor": 1}
_RELATIVES_COMPARED = 8
_INSPECTIONS_KEPT = 256


class Inspection(ServiceLink, frozen=True):
    metrics: dict[str, float]
    """By the names in `metrics.METRICS`, which gives each its title and suite."""
    qualities: dict[str, float]
    """From 0 to 1, and higher is better. `metrics.QUALITIES` explains each."""
    antipatterns: list[Finding]
    """Most severe first."""
    duplicates: list[Relative]
    """The first few of its copies and versions."""


class FlaggedService(ServiceLink, frozen=True):
    antipatterns: list[str]
    penalty: int
    """The sum of `PENALTIES` over its antipatterns."""


class AntipatternCount(Struct, frozen=True):
    name: str
    title: str
    severity: Severity
    fix: str
    services: int
    share: float


class DuplicateGroup(Struct, frozen=True):
    first: ServiceLink
    others: list[Relative]


class Health(Struct, frozen=True):
    services: int
    clean: int
    """How many have no finding."""
    antipatterns: list[AntipatternCount]
    """Every antipattern, found or not, most severe first."""
    worst: list[FlaggedService]
    """Every service with a finding, highest penalty first."""
    duplicates: list[DuplicateGroup]
    """Largest first."""

    def flagged(self, antipattern: str | None) -> list[FlaggedService]:
        """The services that have this antipattern, or any if none is named."""
        return [each for each in self.worst if not antipattern or antipattern in each.antipatterns]


class Inspector:
    """Follows what builds publish, and keeps its results until the next one."""

    def __init__(self, current: Callable[[], Generation]) -> None:
        self._current = current
        self._estate: Estate | None = None
        self._opening = threading.Lock()

    def inspect(self, service: str) -> Inspection:
        """A service by id, path or name."""
        estate = self._open()
        return estate.inspection(find_service(estate.generation, service))

    def inspect_all(self) -> Iterator[Inspection]:
        estate = self._open()
        return map(estate.inspection, range(len(estate.generation.services)))

    def health(self) -> Health:
        """The first call after a build reads every service."""
        return self._open().health()

    def _open(self) -> "Estate":
        generation = self._current()
        with self._opening:
            if self._estate is None or self._estate.generation is not generation:
                self._estate = Estate(generation)
            return self._estate


class Estate:
    """The services of one generation."""

    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self.inspection = lru_cache(_INSPECTIONS_KEPT)(self._inspect)
        self._relatives = Relatives(generation)
        self._health: Health | None = None
        self._assessing = threading.Lock()

    def health(self) -> Health:
        with self._assessing:
            self._health = self._health or self._assess()
            return self._health

    def _inspect(self, row: int) -> Inspection:
        survey = survey_of(self.generation, row)
        metrics = measure(survey)
        family = self._relatives.family_of(row)
        others = [other for other in family[: _RELATIVES_COMPARED + 1] if other != row]
        duplicates = [self._relatives.compared(o, row) for o in others[:_RELATIVES_COMPARED]]
        return Inspection(
            *self._relatives.identity(row),
            metrics=_rounded(metrics),
            qualities=_rounded(qualities(survey, metrics)),
            antipatterns=self._findings(row, survey, duplicates),
            duplicates=duplicates,
        )

    def _findings(self, row: int, survey: Survey, duplicates: list[Relative]) -> list[Finding]:
        findings = list(findings_in(survey))
        if fragmentation := self._relatives.fragmentation(row):
            findings.append(ANTIPATTERNS["fine-grained"].finding(fragmentation))
        if (size := len(self._relatives.family_of(row))) > 1:
            evidence = Evidence(
                f"It is one of {size:,} copies or versions of a service.",
                [f"{other.source}: {other.relation}" for other in duplicates],
            )
            findings.append(ANTIPATTERNS["near-duplicate"].finding(evidence))
        return findings

    def _assess(self) -> Health:
        total, relatives = len(self.generation.services), self._relatives
        flagged, counts = [], dict.fromkeys(ANTIPATTERNS, 0)
        for row in range(total):
            if findings := self._findings(row, survey_of(self.generation, row), []):
                names = [finding.name for finding in findings]
                penalty = sum(PENALTIES[finding.severity] for finding in findings)
                flagged.append(FlaggedService(*relatives.identity(row), names, penalty))
                for name in names:
                    counts[name] += 1
        return Health(
            services=total,
            clean=total - len(flagged),
            antipatterns=[
                AntipatternCount(a.name, a.title, a.severity, a.fix, count, count / max(total, 1))
                for a, count in zip(ANTIPATTERNS.values(), counts.values(), strict=True)
            ],
            worst=sorted(flagged, key=lambda service: -service.penalty),
            duplicates=[
                DuplicateGroup(
                    ServiceLink(*relatives.identity(first)),
                    [relatives.compared(o, first) for o in rest],
                )
                for first, *rest in sorted(relatives.families.values(), key=len, reverse=True)
            ],
        )


def survey_of(generation: Generation, row: int) -> Survey:
    record = generation.services[row]
    problems = generation.file_record(record.root, record.source).problems
    return Survey(generation.service(row), problems)


def _rounded(values: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 6) for name, value in values.items()}
