"""From a log to its groups and antipatterns. Each distinct shape of query is parsed once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from discovery.evaluation.agreement import Agreement, score_agreement
from discovery.sql_log import rules
from discovery.sql_log.catalogue import FIXES, Antipattern, Finding
from discovery.sql_log.detection import Detection, score_detection
from discovery.sql_log.features import features
from discovery.sql_log.grouping import Cutter, bagged_pieces, group
from discovery.sql_log.lexer import mask, with_placeholders
from discovery.sql_log.parsing import UnparsedError, check_dialect, parse
from discovery.sql_log.reader import Log
from discovery.sql_log.sequences import Outline, Step, outline, sequence_findings


class Query(Struct, frozen=True):
    id: str
    cluster: int
    template: int
    """Its position in the group's `templates`."""
    antipatterns: list[Antipattern]
    evidence: list[str]
    """One for each antipattern."""
    error: str | None
    """Why it does not parse. Such a query is grouped, but not checked."""


class TemplateCount(Struct, frozen=True):
    template: str
    queries: int


class Occurrence(Struct, frozen=True):
    name: Antipattern
    queries: int
    example: str
    """The id of the query that the evidence comes from."""
    evidence: str
    fix: str


class Group(Struct, frozen=True):
    cluster: int
    """From 1, largest first."""
    queries: int
    template: str
    """The most frequent that parses."""
    templates: list[TemplateCount]
    antipatterns: list[Occurrence]


class Analysis(Struct, frozen=True):
    queries: list[Query]
    """In the log's order."""
    groups: list[Group]
    antipatterns: list[Occurrence]
    agreement: Agreement | None
    """Groups against the log's labels, if it has them."""
    detection: list[Detection]
    """Findings against the log's labelled antipatterns, if it has them."""
    notes: list[str]


class Template(NamedTuple):
    text: str
    findings: Sequence[Finding] = ()
    outline: Outline | None = None
    error: str | None = None


def template_of(shape: str, dialect: str | None = None) -> Template:
    try:
        parsed = parse(shape, dialect)
        return Template(parsed.text, rules.findings(parsed), outline(parsed))
    except (UnparsedError, RecursionError) as error:
        cause = str(error) if isinstance(error, UnparsedError) else "Nested too deeply"
        return Template(with_placeholders(shape), error=cause)


def analyse(log: Log, *, dialect: str | None = None, cut: Cutter = bagged_pieces) -> Analysis:
    if dialect:
        check_dialect(dialect)
    templates, findings = _examine(log, dialect)
    members = _group_templates(templates, cut)
    places = {
        count.template: (cluster, position)
        for cluster, counts in enumerate(members, 1)
        for position, count in enumerate(counts)
    }
    queries = [
        Query(entry.id, *places[template.text], list(found), list(found.values()), template.error)
        for entry, template, found in zip(log.entries, templates, findings, strict=True)
    ]
    by_cluster = defaultdict(list)
    for query in queries:
        by_cluster[query.cluster].append(query)
    groups = [
        Group(n, len(by_cluster[n]), counts[0].template, counts, _occurrences(by_cluster[n]))
        for n, counts in enumerate(members, 1)
    ]
    labelled = [(e.label, q.cluster) for e, q in zip(log.entries, queries, strict=True) if e.label]
    return Analysis(
        queries,
        groups,
        _occurrences(queries),
        score_agreement(*zip(*labelled, strict=True)) if labelled else None,
        score_detection([entry.expected for entry in log.entries], findings),
        [*log.notes, *_notes(log, queries)],
    )


def _examine(log: Log, dialect: str | None) -> tuple[list[Template], list[dict[Antipattern, str]]]:
    """Each query's template, and its evidence by antipattern."""
    template_once = cache(template_of)
    timed = any(entry.time is not None for entry in log.entries)
    templates, steps = [], []
    for position, entry in enumerate(log.entries):
        shape, key = mask(entry.sql)
        templates.append(template := template_once(shape, dialect))
        if log.ordered and entry.session is not None and (entry.time is not None or not timed):
            steps.append(
                Step(
                    position, entry.id, entry.session, entry.time, entry.sql, key, template.outline
                )
            )
    findings = [dict(template.findings) for template in templates]
    for position, finding in sequence_findings(steps):
        findings[position].setdefault(*finding)
    return templates, findings


def _group_templates(templates: list[Template], cut: Cutter) -> list[list[TemplateCount]]:
    """Groups, largest first, each led by the template that best stands for it."""
    counts = Counter(template.text for template in templates)
    broken = {template.text for template in templates if template.error}
    texts = sorted(counts, key=lambda text: (text in broken, -counts[text], len(text), text))
    labels = group([features(text) for text in texts], [counts[text] for text in texts], cut)
    members = defaultdict(list)
    for text, label in zip(texts, labels, strict=True):
        members[label].append(TemplateCount(text, counts[text]))
    return sorted(members.values(), key=lambda found: -sum(count.queries for count in found))


def _occurrences(queries: Iterable[Query]) -> list[Occurrence]:
    counts: Counter[Antipattern] = Counter()
    examples: dict[Antipattern, tuple[str, str]] = {}
    for query in queries:
        for name, evidence in zip(query.antipatterns, query.evidence, strict=True):
            counts[name] += 1
            examples.setdefault(name, (query.id, evidence))
    return [Occurrence(name, n, *examples[name], FIXES[name]) for name, n in counts.most_common()]


def _notes(log: Log, queries: list[Query]) -> Iterable[str]:
    if broken := [query for query in queries if query.error]:
        yield (
            f"Queries that do not parse are grouped, but not checked for antipatterns: "
            f"{len(broken):,}, such as id {broken[0].id} ({broken[0].error})."
        )
    if not log.ordered:
        yield "Stifles and treasure hunts were not looked for: they need a time or session column."
