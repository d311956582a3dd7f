"""Faults in how work is divided among operations.

After Palma, Moha, Tremblay and Guéhéneuc, "Specification and Detection of SOA Antipatterns in Web
Services", 2014. They take their levels from the corpus, and add measured QoS. Ours are fixed, so
that a service passes or fails a check whatever is indexed or measured beside it.
"""

import re
from collections import Counter, defaultdict

from discovery.quality.survey import Survey
from discovery.quality.symptoms import Evidence, share_of_operations
from discovery.quality.wording import (
    accessor_verb,
    action_and_subject,
    cohesion,
    gets_one,
    topic_of,
)
from indexer.model import Field, Operation

MANY, SEVERAL, MOSTLY = 20, 5, 0.7
MANY_IN_REST = 100  # Each resource brings several operations.
_VERY_LOW_COHESION = 0.08
_FEW_PARAMETERS = 3
_PATH_FILLER = re.compile(r"\{[^{}]*\}|/v\d[^/]*", re.IGNORECASE)
_FEWEST_SUBJECTS, _OPERATIONS_PER_SUBJECT = 4, 3


def god_object(survey: Survey) -> Evidence | None:
    """Setters are left out: a long row of them configures one thing."""
    operations = [op for op in survey.operations if accessor_verb(op.name) != "set"]
    if len(operations) < (MANY_IN_REST if survey.is_rest else MANY):
        return None
    topics = [topic_of(_subject_text(operation)) for operation in operations]
    if (score := cohesion(topics)) >= _VERY_LOW_COHESION:
        return None
    subjects = _subjects([operation.name for operation in operations], topics)
    if len(subjects) < _FEWEST_SUBJECTS:
        return None
    return Evidence(
        f"Its {len(survey.operations):,} operations cover {len(subjects):,} or more subjects. "
        f"The cohesion of their names is {score:.2f}, on a scale of 0 to 1.",
        [", ".join(names[:3]) for names in subjects],
    )


def chatty(survey: Survey) -> Evidence | None:
    """Many accessors that each move one plain value, and that the same arguments select."""
    by_arguments = defaultdict(list)
    for operation in survey.operations:
        returned = survey.parameters(operation.output)
        if len(returned) == 1 and _is_plain(survey, returned[0]) and gets_one(operation.name):
            arguments = tuple(member.name for member in survey.parameters(operation.input))
            by_arguments[arguments].append(operation.name)
    arguments, names = max(by_arguments.items(), key=lambda item: len(item[1]), default=((), []))
    if len(names) < SEVERAL:
        return None
    given = f"the same arguments ({', '.join(arguments[:6])})" if arguments else "no argument"
    return Evidence(f"{len(names):,} accessors take {given} and return one value each.", names)


def crudy(survey: Survey) -> Evidence | None:
    by_subject: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for operation in survey.operations:
        action, subject = action_and_subject(operation.name)
        if subject:
            by_subject[subject].append((action, operation.name))
    tables = [group for group in by_subject.values() if len(dict(group)) >= 3]
    count = sum(map(len, tables))
    if len(tables) < 2 or 3 * count < len(survey.operations):
        return None
    return Evidence(
        f"Creating, reading, updating or deleting {len(tables):,} kinds of record: "
        f"{share_of_operations(survey, count)}.",
        [", ".join(dict(group).values()) for group in tables],
    )


def data_service(survey: Survey) -> Evidence | None:
    lookups = [
        operation.name
        for operation in survey.operations
        if accessor_verb(operation.name) not in ("", "set")
        and len(taken := survey.parameters(operation.input)) <= _FEW_PARAMETERS
        and all(_is_plain(survey, member) for member in taken)
        and operation.input is not None
        and operation.input.known
    ]
    if len(lookups) < max(SEVERAL, MOSTLY * len(survey.operations)):
        return None
    share = share_of_operations(survey, len(lookups))
    return Evidence(f"Accessors with a few plain arguments: {share}.", lookups)


def _subjects(names: list[str], topics: list[frozenset[str]]) -> list[list[str]]:
    """Groups of operations, each under the commonest term in its name."""
    counts = Counter(term for topic in topics for term in topic)
    groups = defaultdict(list)
    for name, topic in zip(names, topics, strict=True):
        if topic:
            groups[max(topic, key=lambda term: (counts[term], term))].append(name)
    large = (group for group in groups.values() if len(group) >= _OPERATIONS_PER_SUBJECT)
    return sorted(large, key=len, reverse=True)


def _is_plain(survey: Survey, member: Field) -> bool:
    return survey.types[member.type].kind == "simple" and not member.repeated


def _subject_text(operation: Operation) -> str:
    """Of a REST operation, the path without its version and parameters."""
    paths = [binding.path for binding in operation.bindings if binding.protocol == "rest"]
    return _PATH_FILLER.sub("", paths[0]) if paths else operation.name
