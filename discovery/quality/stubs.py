"""Chidamber and Kemerer's metrics, as extended by Jureczko and Spinellis (CKJM), without Java.

They are taken on the classes that a stub generator implies, and averaged over those classes:

- A bean for each record or array: a constructor, a private field with a getter and a setter for
  each member, and two methods that are not public, which read and write every field.
- An enumeration for each named list of values: its constants, a private value, a private
  constructor, a getter and a method that looks a constant up.
- One client: a private connection, a constructor and a method for each operation.

Counts of instructions are our estimate of the bytecode for such methods.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from discovery.quality.survey import Survey, exchanged
from indexer.model import Type

_CONSTRUCTOR, _ACCESSOR_PAIR, _EMPTY_METHOD = 3, 7, 2
_PER_VALUE, _PER_OPTIONAL, _PER_REPEATED, _PER_CALL = 6, 4, 12, 30


class _Class(NamedTuple):
    uses: set[int]
    """Other generated classes, by the position of their type."""
    methods: int
    public_methods: int
    fields: int
    hidden_fields: int
    class_fields: int
    field_accesses: int
    """Pairs of a method and a field that it touches."""
    sharing_pairs: int
    """Pairs of methods that touch the same field."""
    parameter_uses: int
    """The distinct parameter types of each method, summed. `this` is not counted."""
    parameter_types: int
    calls: int
    branches: int
    instructions: int


def class_metrics(survey: Survey) -> dict[str, float]:
    types = survey.types
    generated = {at for at, kind in enumerate(types) if _becomes_class(kind)}
    classes = {
        at: _enumeration(types[at]) if types[at].kind == "simple" else _bean(types, at, generated)
        for at in sorted(generated)
    }
    parents = {
        at: bases[0] for at in classes if (bases := types[at].bases) and bases[0] in generated
    }
    classes[len(types)] = _client(survey, generated)
    lineages = _lineages(parents, classes)
    couplings = sum(len(each.uses) for each in classes.values())
    mutual = sum(at in classes[other].uses for at, each in classes.items() for other in each.uses)
    totals: dict[str, float] = defaultdict(float)
    # Classes of one shape score alike, and most services have few shapes.
    for shape, count in Counter(each[1:] for each in classes.values()).items():
        for name, value in _measure(_Class(set(), *shape)).items():
            totals[name] += count * value
    between_classes = {
        "DIT": len(classes) + sum(ancestors for ancestors, _ in lineages.values()),
        "NOC": len(parents),
        "CBO": 2 * couplings - mutual,
        "Ca": couplings,
        "Ce": couplings,
        "MFA": sum(
            inherited / (inherited + classes[at].methods - 1)
            for at, (_, inherited) in lineages.items()
        ),
        # A subclass redefines reading and writing, and each of the two calls its parent's.
        "IC": len(parents),
        "CBM": 2 * len(parents),
    }
    return {name: total / len(classes) for name, total in {**totals, **between_classes}.items()}


def _measure(of: _Class) -> dict[str, float]:
    methods = of.methods
    apart = methods * (methods - 1) // 2 - of.sharing_pairs
    has_pairs = of.fields and methods > 1
    return {
        "WMC": methods,
        "RFC": methods + of.calls,
        "LCOM": max(0, apart - of.sharing_pairs),
        "NPM": of.public_methods,
        "LCOM3": (of.field_accesses / of.fields - methods) / (1 - methods) if has_pairs else 0,
        "LCO": of.fields + methods + of.instructions,
        "DAM": of.hidden_fields / max(of.fields, 1),
        "MOA": of.class_fields,
        "CAM": (methods + of.parameter_uses) / (methods * (1 + of.parameter_types)),
        "AMC": of.instructions / methods,
        "CC": 1 + of.branches / methods,
    }


def _becomes_class(kind: Type) -> bool:
    return kind.kind in ("record", "array") or bool(kind.name and kind.values)


def _bean(types: Sequence[Type], at: int, generated: set[int]) -> _Class:
    members, bases = types[at].fields, types[at].bases
    count = len(members)
    held = [member.type for member in members if member.type in generated]
    distinct = len(set(held))
    distinct += len({types[m.type].primitive for m in members if m.type not in generated})
    optional = sum([not member.required for member in members])
    repeated = sum([member.repeated for member in members])
    copying = _PER_VALUE * count + _PER_OPTIONAL * optional + _PER_REPEATED * repeated
    return _Class(
        uses={*held, *generated.intersection(bases)} - {at},
        methods=2 * count + 3,
        public_methods=2 * count + 1,
        fields=count,
        hidden_fields=count,
        class_fields=len(held),
        field_accesses=4 * count,
        sharing_pairs=5 * count + (count > 0),
        parameter_uses=count + 2,
        parameter_types=distinct + 2,
        calls=1 + 2 * (distinct + len(bases)),
        branches=2 * (optional + repeated),
        instructions=_CONSTRUCTOR + _ACCESSOR_PAIR * count + 2 * (_EMPTY_METHOD + copying),
    )


def _enumeration(kind: Type) -> _Class:
    count = len(kind.values)
    return _Class(
        uses=set(),
        methods=3,
        public_methods=2,
        fields=count + 1,
        hidden_fields=1,
        class_fields=count,
        field_accesses=count + 3,
        sharing_pairs=3,
        parameter_uses=2,
        parameter_types=1,
        calls=2,
        branches=count,
        instructions=_CONSTRUCTOR + _ACCESSOR_PAIR + _PER_VALUE * count,
    )


def _client(survey: Survey, generated: set[int]) -> _Class:
    def type_key(at: int) -> int | str:
        return at if at in generated else survey.types[at].primitive

    operations = survey.operations
    taken = [{type_key(part.type) for part in op.input.fields} for op in operations if op.input]
    parts = [part for op in operations for m in (*exchanged(op), *op.faults) for part in m.fields]
    uses = generated.intersection(part.type for part in parts)
    methods = len(operations) + 1
    return _Class(
        uses=uses,
        methods=methods,
        public_methods=methods,
        fields=1,
        hidden_fields=1,
        class_fields=0,
        field_accesses=methods,
        sharing_pairs=methods * (methods - 1) // 2,
        parameter_uses=sum(map(len, taken)),
        parameter_types=len(set().union(*taken)),
        calls=2 + len(uses),
        branches=sum(len(operation.faults) for operation in operations),
        instructions=_CONSTRUCTOR + _PER_CALL * len(operations) + _PER_VALUE * len(parts),
    )


def _lineages(parents: dict[int, int], classes: dict[int, _Class]) -> dict[int, tuple[int, int]]:
    """For each subclass: its ancestors, and the accessors that it inherits from them."""
    found: dict[int, tuple[int, int]] = {}
    for start in parents:
        chain, at = [], start
        while at in parents and at not in found:
            found[at] = (0, 0)  # What a class that descends from itself sees.
            chain.append(at)
            at = parents[at]
        for at in reversed(chain):
            ancestors, inherited = found.get(parents[at], (0, 0))
            found[at] = (ancestors + 1, inherited + classes[parents[at]].public_methods - 1)
    return found
