"""A service's page."""

from flask import Response, render_template, request

from discovery.qos.standing import standings
from discovery.quality.metrics import METRICS, QUALITIES
from web.context import current_catalog
from web.pages.operations import OperationParameters, operations_page
from web.parameters import read_parameters

_SIMILAR = 6
# Inspection reads every operation and type, which past this would hold up the page.
_MOST_INSPECTED_UNASKED = 2_000
# The script sends this when it will keep only the list of operations.
_REGION_HEADER = "Page-Region"


class ServiceParameters(OperationParameters, frozen=True):
    inspect: bool = False


def service(service_id: str) -> Response:
    catalog, asked = current_catalog(), read_parameters(request.args, ServiceParameters)
    details = catalog.service(service_id)
    key, whole = details.record.id, _REGION_HEADER not in request.headers
    inspected = asked.inspect or details.record.operations <= _MOST_INSPECTED_UNASKED
    page, operations = operations_page(details, asked)
    html = render_template(
        "service.html",
        details=details,
        asked=asked,
        page=page,
        operations=operations,
        standings=standings(details.qos, catalog.snapshot.ratings),
        inspection=catalog.quality.inspect(key) if whole and inspected else None,
        similar=catalog.similar(key, limit=_SIMILAR, fold=True) if whole else [],
        cluster=catalog.clusters.of(key),
        metrics=METRICS,
        qualities=QUALITIES,
    )
    return Response(html, headers={"Vary": _REGION_HEADER})
