"""One value for each service and attribute, from everything that was imported or declared."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from discovery.qos.attributes import ATTRIBUTES, NAMES, find_attribute, parse_value
from discovery.qos.join import CERTAINTY, Joiner, Rule
from discovery.qos.measurements import Import, Measurement
from discovery.qos.ratings import Origin
from indexer.errors import DiscoveryError
from indexer.store.records import ServiceRecord

Joined = list[tuple[Rule, Measurement]]
_DECLARED = -1


class Merged:
    """A later import overrides an earlier one, and any import overrides a declared value."""

    def __init__(self, services: Sequence[ServiceRecord], imports: Sequence[Import]) -> None:
        self.values = np.full((len(services), len(ATTRIBUTES)), np.nan)
        self._imports = imports
        self._sources = np.full(self.values.shape, _DECLARED)
        self._problems: dict[int, list[str]] = {}
        for at, service in enumerate(services):
            if service.declared_qos:
                self._declare(at, service.declared_qos)
        joiner = Joiner(services)
        self._joined = [_rows_by_service(joiner, imported) for imported in imports]
        for number, joined in enumerate(self._joined):
            if joined:
                rated, values = list(joined), np.array([_medians(r) for r in joined.values()])
                unmeasured = np.isnan(values)
                self.values[rated] = np.where(unmeasured, self.values[rated], values)
                self._sources[rated] = np.where(unmeasured, self._sources[rated], number)

    def origin(self, row: int, column: int) -> Origin:
        number = self._sources[row, column]
        if number == _DECLARED:
            return Origin("declared in the service's description")
        imported, used = self._imports[number], _most_certain(self._joined[number][row], column)
        rule, first = used[0]
        if calls := sum(measurement.calls for _, measurement in used):
            where = f"{calls:,} logged call{'s' * (calls > 1)}"
        else:
            where = f"line {first.line}" if len(used) == 1 else f"median of {len(used):,} rows"
        date = max(measurement.date for _, measurement in used) or imported.date
        return Origin(f"{imported.name}, {where}, joined by {rule}", date)

    def problems(self, row: int) -> list[str]:
        return self._problems.get(row, [])

    def _declare(self, at: int, claims: Sequence[tuple[str, str]]) -> None:
        for name, text in claims:
            try:
                attribute = find_attribute(name)
                self.values[at, NAMES.index(attribute.name)] = parse_value(attribute, text)
            except DiscoveryError as error:
                self._problems.setdefault(at, []).append(f"A declared value is ignored: {error}")


def _rows_by_service(joiner: Joiner, imported: Import) -> dict[int, Joined]:
    joined: dict[int, Joined] = {}
    for row in imported.rows:
        rule, services, ambiguous = joiner.match(row, imported.mapping)
        if rule and not ambiguous:
            for at in services:
                joined.setdefault(at, []).append((rule, row))
    return joined


def _medians(rows: Joined) -> Sequence[float]:
    if len(rows) == 1:
        return rows[0][1].values
    return [
        median([row.values[column] for _, row in _most_certain(rows, column)] or [math.nan])
        for column in range(len(ATTRIBUTES))
    ]


def _most_certain(rows: Joined, column: int) -> Joined:
    measured = [(rule, row) for rule, row in rows if not math.isnan(row.values[column])]
    highest = max((CERTAINTY[rule] for rule, _ in measured), default=0)
    return [(rule, row) for rule, row in measured if CERTAINTY[rule] == highest]
