"""Faults in how an interface is described.

Most are from Rodriguez, Crasso, Zunino and Campo, "Improving Web Service descriptions for effective
service discovery", 2010. The thresholds are this project's own.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from discovery.quality.survey import Survey
from indexer.model import Operation
from indexer.text import split
from indexer.trees import walk

_MANY_RECORDS = 5
_ERROR_NAME = re.compile(
    r"(?:\w+ )?(?:err|errors?|fault|exception)"
    r"(?: (?:code|message|msg|text|string|description|desc|number|no|id|info|details?))?"
)
_FIELDS_SEARCHED, _LEVELS_SEARCHED = 60, 2


class Evidence(NamedTuple):
    summary: str
    examples: Sequence[str] = ()


def missing_definitions(survey: Survey) -> Evidence | None:
    if not survey.gaps:
        return None
    return Evidence("Part of the description cannot be read or found.", survey.gaps)


def soap_encoding(survey: Survey) -> Evidence | None:
    return _of_operations(survey, survey.encoded, 'Bound with use="encoded"')


def ambiguous_names(survey: Survey) -> Evidence | None:
    if not survey.poor_names:
        return None
    return Evidence("Placeholders stand where names belong.", survey.poor_names)


def missing_documentation(survey: Survey) -> Evidence | None:
    if 2 * len(survey.undocumented) <= len(survey.operations):
        return None
    return _of_operations(survey, survey.undocumented, "Undocumented, or only repeating the name")


def redundant_port_types(survey: Survey) -> Evidence | None:
    repeats = Counter(op.groups for op in survey.operations if len(op.groups) > 1)
    if not repeats:
        return None
    return Evidence(
        f"Declared in more than one port type: {share_of_operations(survey, repeats.total())}.",
        [", ".join(port_types) for port_types in repeats],
    )


def enclosed_data_model(survey: Survey) -> Evidence | None:
    records = [
        kind
        for at, kind in enumerate(survey.types)
        if kind.kind == "record" and kind.name and len(kind.fields) > 1
        if at not in survey.wrappers
    ]
    if len(records) < _MANY_RECORDS or any(kind.origin == "imported" for kind in records):
        return None
    summary = f"All {len(records):,} of its named records are defined inside the WSDL."
    return Evidence(summary, [kind.name for kind in records])


def redundant_data_model(survey: Survey) -> Evidence | None:
    if not survey.equal_types:
        return None
    return Evidence(
        f"{sum(map(len, survey.equal_types)):,} types have the same fields as another.",
        [
            f"{' = '.join(kind.name for kind in group[:4])} ({len(group[0].fields)} fields)"
            for group in survey.equal_types
        ],
    )


def whatever_types(survey: Survey) -> Evidence | None:
    if not survey.wildcards:
        return None
    return Evidence("Some values may be anything at all.", survey.wildcards)


def undercover_faults(survey: Survey) -> Evidence | None:
    found = [
        f"{operation.name} returns {name}"
        for operation in survey.operations
        if not operation.faults and (name := next(_error_fields(survey, operation), None))
    ]
    if not found:
        return None
    share = share_of_operations(survey, len(found))
    return Evidence(f"No fault is declared, yet the output carries an error: {share}.", found)


def share_of_operations(survey: Survey, count: int) -> str:
    total = len(survey.operations)
    return "its only operation" if total == 1 else f"{count:,} of {total:,} operations"


def _of_operations(survey: Survey, found: Sequence[Operation], what: str) -> Evidence | None:
    if not found:
        return None
    summary = f"{what}: {share_of_operations(survey, len(found))}."
    return Evidence(summary, [operation.name for operation in found])


def _error_fields(survey: Survey, operation: Operation) -> Iterator[str]:
    """Only the top of the output: further down, an error is data, such as a log's entry."""
    for depth, member in islice(walk(survey.types, operation.output), _FIELDS_SEARCHED):
        if depth > _LEVELS_SEARCHED:
            return
        if _ERROR_NAME.fullmatch(" ".join(split(member.name)).lower()):
            yield member.name
