"""Two or three services side by side."""

from collections import Counter
from typing import NamedTuple

from flask import render_template, request
from msgspec import Struct

from discovery import DiscoveryError
from discovery.details import ServiceDetails
from discovery.qos.attributes import ATTRIBUTES
from discovery.quality.metrics import QUALITIES
from web.context import current_catalog
from web.parameters import Value, read_parameters

_FEWEST, _MOST = 2, 3


class ComparisonParameters(Struct, frozen=True):
    service: tuple[Value, ...] = ()


class Cell(NamedTuple):
    text: str
    best: bool = False


class ListedOperation(NamedTuple):
    id: str
    name: str
    shared: bool


def compare() -> str:
    chosen = dict.fromkeys(read_parameters(request.args, ComparisonParameters).service)
    if not _FEWEST <= len(chosen) <= _MOST:
        raise DiscoveryError(
            f"A comparison takes two or three services, not {len(chosen)}. Go back, and tick "
            "Compare beside those that you want."
        )
    catalog = current_catalog()
    services = [catalog.service(key) for key in chosen]
    inspections = [catalog.quality.inspect(key) for key in chosen]
    qualities = {
        name.capitalize(): _cells(
            [(q := round(i.qualities[name], 2), f"{q:.0%}") for i in inspections]
        )
        for name in QUALITIES
    }
    return render_template(
        "compare.html",
        services=services,
        inspections=inspections,
        clusters=[catalog.clusters.of(key) for key in chosen],
        measurements=_measurements(services),
        qualities=qualities,
        operations=_operations(services),
    )


def _measurements(services: list[ServiceDetails]) -> dict[str, list[Cell]]:
    measured = [{rated.attribute: rated for rated in each.qos.values} for each in services]
    rows = {}
    for attribute in ATTRIBUTES:
        values = [each.get(attribute.name) for each in measured]
        if any(values):
            sign = -1 if attribute.lower_is_better else 1
            rows[attribute.label] = _cells(
                [(sign * v.value, v.text) if v else None for v in values]
            )
    return rows


def _cells(entries: list[tuple[float, str] | None]) -> list[Cell]:
    """The highest merit is marked as best, if any other is lower."""
    merits = {entry[0] for entry in entries if entry}
    best = max(merits) if len(merits) > 1 else None
    return [Cell(entry[1], entry[0] == best) if entry else Cell("") for entry in entries]


def _operations(services: list[ServiceDetails]) -> list[list[ListedOperation]]:
    """Each service's operations, with those that another also has first."""
    holders = Counter(
        name for each in services for name in {op.name.casefold() for op in each.model.operations}
    )
    listed = (
        [
            ListedOperation(key, operation.name, holders[operation.name.casefold()] > 1)
            for key, operation in zip(each.operation_ids, each.model.operations, strict=True)
        ]
        for each in services
    )
    return [sorted(operations, key=lambda op: not op.shared) for operations in listed]
