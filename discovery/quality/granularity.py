"""Faults in how work is divided among operations.

After Palma, Moha, Tremblay and Guéhéneuc, "Specification and Detection of SOA Antipatterns in Web
Services", 2014. They take their levels from the corpus, and add measured QoS. Ours are fixed, so
that a service passes or fails a check whatever is indexed or measured beside it.
"""

import re
from collections import Counter, defaultdict
from itertools import chain, islice

from discovery.quality.survey import Survey, exchanged
from discovery.quality.symptoms import Evidence, share_of_operations
from discovery.quality.wording import (
    accessor_verb,
    action_and_subject,
    cohesion,
    gets_one,
    is_housekeeping,
    names_a_subject,
    topic_of,
)
from indexer.model import Field, Operation
from indexer.trees import walk

MANY, SEVERAL, MOSTLY = 20, 5, 0.7
MANY_IN_REST = 100  # Each resource brings several operations.
_VERY_LOW_COHESION = 0.08
_FEW_PARAMETERS = 3
_PATH_FILLER = re.compile(r"\{[^{}]*\}|/v\d[^/]*", re.IGNORECASE)
_FEWEST_SUBJECTS, _OPERATIONS_PER_SUBJECT = 4, 3
_FIELDS_READ, _CHARACTERS_READ = 60, 500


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
        subjects = [[stray.name] for stray in _strays(survey, operations)]
        if len(subjects) < MOSTLY * len(operations):
            return None
    return Evidence(
        f"Its {len(survey.operations):,} operations cover {len(subjects):,} or more subjects. "
        f"The cohesion of their names is {score:.2f}, on a scale of 0 to 1.",
        [", ".join(names[:3]) for names in subjects],
    )


def low_cohesion(survey: Survey) -> Evidence | None:
    """After Rodriguez et al. (2010): an operation shares no term with its siblings.

    A few such count only if the rest keep to one subject; otherwise they are the usual variety.
    """
    operations = [op for op in survey.operations if not is_housekeeping(op.name)]
    strays = _sharing_no_data(survey, _strays(survey, operations), operations)
    terms = Counter(term for operation in operations for term in topic_of(operation.name))
    most = max(_OPERATIONS_PER_SUBJECT, MOSTLY * len(operations))
    if not strays or max(len(strays), *terms.values()) < most:
        return None
    share = share_of_operations(survey, len(strays))
    return Evidence(f"Unrelated to every other operation: {share}.", strays)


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
    if not tables or count < (1 / 3 if len(tables) > 1 else MOSTLY) * len(survey.operations):
        return None
    kinds = f"{len(tables):,} kinds" if len(tables) > 1 else "one kind"
    return Evidence(
        f"Creating, reading, updating or deleting {kinds} of record: "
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


def _strays(survey: Survey, operations: list[Operation]) -> list[Operation]:
    """Tasks whose subject no other operation mentions, and which mention no other's subject.

    One that takes nothing, or is named by a bare verb, mostly serves the others.
    """
    topics = [topic_of(operation.name) for operation in operations]
    named = Counter(chain(topic_of(survey.service.name), *topics))
    candidates = [
        (operation, topic)
        for operation, topic in zip(operations, topics, strict=True)
        if topic and all(named[term] == 1 for term in topic)
        if names_a_subject(operation.name) and survey.parameters(operation.input)
        if not any(term in named for term in _vocabulary(survey, operation) - topic)
    ]
    if not candidates:
        return []
    mentioned = Counter(term for op in operations for term in _vocabulary(survey, op))
    return [op for op, topic in candidates if all(mentioned[term] == 1 for term in topic)]


def _sharing_no_data(
    survey: Survey, strays: list[Operation], operations: list[Operation]
) -> list[str]:
    """Those with arguments of their own. A shared ticket or postcode ties operations together."""
    if not strays:
        return []
    taken = {
        op.name: {term for member in survey.parameters(op.input) for term in topic_of(member.name)}
        for op in operations
    }
    uses = Counter(chain.from_iterable(taken.values()))
    return [op.name for op in strays if {uses[term] for term in taken[op.name]} == {1}]


def _vocabulary(survey: Survey, operation: Operation) -> frozenset[str]:
    """The terms of its name, of the start of its documentation and of its first fields."""
    names = [
        member.name
        for message in exchanged(operation)
        for _, member in islice(walk(survey.types, message), _FIELDS_READ)
    ]
    text = f"{operation.summary} {operation.documentation}"[:_CHARACTERS_READ]
    return frozenset().union(*map(topic_of, [operation.name, text, *names]))


def _is_plain(survey: Survey, member: Field) -> bool:
    return survey.types[member.type].kind == "simple" and not member.repeated


def _subject_text(operation: Operation) -> str:
    """Of a REST operation, the path without its version and parameters."""
    paths = [binding.path for binding in operation.bindings if binding.protocol == "rest"]
    return _PATH_FILLER.sub("", paths[0]) if paths else operation.name
