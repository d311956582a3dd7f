"""The measures that Sneed names in "Measuring web service interfaces", 2010.

His tool's formulas for WSDL are not available to us, so every formula here is this project's own.
"""

from statistics import fmean

from discovery.quality.survey import Survey, exchanged, is_encoded
from discovery.quality.type_graph import LARGEST, is_declared

COMPLEXITIES = ("IDC", "IRC", "IFC", "ISC", "IDFC", "ILC")
DEEPEST_TOLERATED = 5
_OPERATIONS_COMPARED = 128


def interface_metrics(survey: Survey) -> dict[str, float]:
    types, operations, fields = survey.types, survey.operations, survey.fields
    declared = [is_declared(kind) for kind in types]
    is_complex = [kind.kind in ("record", "array") for kind in types]
    complex_types = sum(is_complex)
    references = sum(declared[member.type] for member in fields)
    references += sum(len(kind.bases) for kind in types)
    arguments = sum(extent.leaves for extent in survey.extents)
    depths = sum(extent.mean_depth * extent.leaves for extent in survey.extents)
    names = [operation.name for operation in operations] + [member.name for member in fields]
    inputs = sum(operation.input is not None for operation in operations)
    messages = len(survey.messages)
    object_points = len(fields) + 2 * references + 3 * len(operations) + arguments + 4 * messages
    return {
        "IDC": _share(sum(is_complex[member.type] for member in fields), len(fields)),
        "IRC": _share(references, references + len(fields)),
        "IFC": _share(len({member.type for member in fields}), len(fields)),
        "ISC": _share(depths - arguments, depths),
        "IDFC": _share(arguments - messages, arguments),
        "ILC": _share(len(set(names)), len(names)),
        "OP": min(object_points, LARGEST),
        "DP": len(fields) + 4 * complex_types + 2 * references,
        "FP": 4 * inputs + 5 * (messages - inputs) + 7 * complex_types,
        "MRV": len(survey.gaps) + len(survey.wildcards) + len(survey.encoded),
        "MeRV": sum(not operation.faults for operation in operations)
        + sum(len(group) - 1 for group in survey.equal_types)
        + sum(extent.depth > DEEPEST_TOLERATED for extent in survey.extents),
        "MiRV": len(survey.undocumented) + len(survey.poor_names),
    }


def qualities(survey: Survey, metrics: dict[str, float]) -> dict[str, float]:
    """Each from 0 to 1, and higher is better."""
    operations = survey.operations
    records = [
        kind
        for at, kind in enumerate(survey.types)
        if kind.kind == "record" and at not in survey.wrappers
    ]
    declarations = len(operations) + len(survey.messages) + len(survey.types) + len(survey.fields)
    violations = 2 * metrics["MRV"] + metrics["MeRV"] + 0.5 * metrics["MiRV"]
    five = {
        "modularity": _modularity(survey),
        "reusability": 1 - _share(sum(not kind.name for kind in records), len(records)),
        "testability": 1 - (metrics["ISC"] + metrics["IDFC"]) / 2,
        "interoperability": 1 - _share(_count_unportable(survey), len(operations)),
        "conformity": 1 - _share(violations, max(declarations, 1)),
    }
    simplicity = 1 - fmean(metrics[name] for name in COMPLEXITIES)
    return {"maintainability": fmean([*five.values(), simplicity]), **five}


def _modularity(survey: Survey) -> float:
    """Of a large service, an evenly spaced sample of operations stands for all."""
    count = len(survey.operations)
    if count < 2:
        return 1.0
    taken = min(count, _OPERATIONS_COMPARED)
    sample = [survey.operations[at * count // taken] for at in range(taken)]
    return survey.graph.mean_overlap(
        [[part.type for message in exchanged(op) for part in message.fields] for op in sample]
    )


def _count_unportable(survey: Survey) -> int:
    extents = iter(survey.extents)
    wildcards = [[next(extents).has_wildcard for _ in exchanged(op)] for op in survey.operations]
    return sum(
        any(found) or is_encoded(operation)
        for operation, found in zip(survey.operations, wildcards, strict=True)
    )


def _share(part: float, whole: float) -> float:
    return min(max(part / whole, 0.0), 1.0) if whole else 0.0
