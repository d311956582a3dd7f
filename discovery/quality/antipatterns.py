"""The table of antipatterns, and the findings that it yields."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from discovery.quality import granularity, symptoms
from discovery.quality.survey import Survey
from discovery.quality.symptoms import Evidence
from indexer.errors import DiscoveryError
from indexer.text.summaries import first_sentences

Severity = Literal["major", "medium", "minor"]
SEVERITIES: tuple[Severity, ...] = ("major", "medium", "minor")
_EXAMPLES_KEPT = 8


class Finding(Struct, frozen=True):
    name: str
    title: str
    severity: Severity
    evidence: str
    examples: list[str]
    more: int
    """How many further examples there are."""
    fix: str


class Antipattern(NamedTuple):
    name: str
    title: str
    severity: Severity
    fix: str
    detect: Callable[[Survey], Evidence | None] | None
    """None where it takes the whole catalogue to tell."""
    wsdl_only: bool = False

    def finding(self, evidence: Evidence) -> Finding:
        kept = [first_sentences(text, 240) for text in evidence.examples[:_EXAMPLES_KEPT]]
        more = len(evidence.examples) - len(kept)
        return Finding(self.name, self.title, self.severity, evidence.summary, kept, more, self.fix)


_TABLE = (
    Antipattern(
        "missing-definitions",
        "Missing definitions",
        "major",
        "Define what the description refers to, or index the files that it imports beside it.",
        symptoms.missing_definitions,
    ),
    Antipattern(
        "soap-encoding",
        "SOAP encoding",
        "major",
        "Bind as document/literal. The WS-I Basic Profile forbids encoding, and many toolkits "
        "refuse it.",
        symptoms.soap_encoding,
        wsdl_only=True,
    ),
    Antipattern(
        "whatever-types",
        "Whatever types",
        "medium",
        "Give each value a concrete type, so that clients can be generated and messages checked.",
        symptoms.whatever_types,
    ),
    Antipattern(
        "undercover-faults",
        "Undercover faults",
        "medium",
        "Declare a fault, and take the error out of the normal output.",
        symptoms.undercover_faults,
        wsdl_only=True,
    ),
    Antipattern(
        "ambiguous-names",
        "Ambiguous names",
        "medium",
        "Name each operation for what it does, and each parameter for what it holds.",
        symptoms.ambiguous_names,
    ),
    Antipattern(
        "god-object",
        "God object",
        "medium",
        "Split the service by subject, so that each part can change and scale alone.",
        granularity.god_object,
    ),
    Antipattern(
        "chatty",
        "Chatty service",
        "medium",
        "Add one operation that returns these values together, to save the round trips.",
        granularity.chatty,
        wsdl_only=True,
    ),
    Antipattern(
        "missing-documentation",
        "Missing documentation",
        "minor",
        "Say in a sentence what each operation does, what it needs and what it returns.",
        symptoms.missing_documentation,
    ),
    Antipattern(
        "low-cohesion",
        "Low cohesion",
        "minor",
        "Move the operation to a service on its own subject, where people will look for it.",
        granularity.low_cohesion,
        wsdl_only=True,
    ),
    Antipattern(
        "redundant-port-types",
        "Redundant port types",
        "minor",
        "Keep one port type and give it several bindings, or drop the protocols that nobody uses.",
        symptoms.redundant_port_types,
        wsdl_only=True,
    ),
    Antipattern(
        "redundant-data-model",
        "Redundant data model",
        "minor",
        "Define the type once and refer to it.",
        symptoms.redundant_data_model,
    ),
    Antipattern(
        "enclosed-data-model",
        "Enclosed data model",
        "minor",
        "Move the types to a schema file and import it, so that other services can share them.",
        symptoms.enclosed_data_model,
        wsdl_only=True,
    ),
    Antipattern(
        "crudy",
        "CRUDy interface",
        "minor",
        "Offer the business tasks that callers perform, or expose the records as REST resources.",
        granularity.crudy,
        wsdl_only=True,
    ),
    Antipattern(
        "data-service",
        "Data service",
        "minor",
        "Fold the lookups into a few queries with filters, or offer the tasks that they serve.",
        granularity.data_service,
        wsdl_only=True,
    ),
    Antipattern(
        "fine-grained",
        "Fine-grained service",
        "minor",
        "Merge the small services that work on the same types into one.",
        None,
    ),
    Antipattern(
        "near-duplicate",
        "Near duplicate",
        "minor",
        "Keep one description, and retire the copies and the versions that nobody calls.",
        None,
    ),
)
ANTIPATTERNS = {antipattern.name: antipattern for antipattern in _TABLE}
"""Most severe first."""


def findings_in(survey: Survey) -> Iterator[Finding]:
    """Those that the service shows by itself."""
    for antipattern in _TABLE:
        applies = not (antipattern.wsdl_only and survey.is_rest)
        if applies and antipattern.detect and (evidence := antipattern.detect(survey)):
            yield antipattern.finding(evidence)


def select(choices: Iterable[str]) -> set[str]:
    """The antipatterns that names and severities stand for. A severity includes those above it."""
    names = set()
    for choice in choices:
        key = "-".join(choice.lower().replace("_", " ").split())
        if key in ANTIPATTERNS:
            names.add(key)
        elif key in (*SEVERITIES, "any"):
            included = SEVERITIES if key == "any" else SEVERITIES[: SEVERITIES.index(key) + 1]
            names.update(each.name for each in _TABLE if each.severity in included)
        else:
            raise DiscoveryError(
                f"{choice[:60]!r} is neither a severity nor an antipattern. Use any, "
                f"{', '.join([*SEVERITIES, *ANTIPATTERNS])}."
            )
    return names
