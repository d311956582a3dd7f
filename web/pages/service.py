"""A service's page."""

from flask import render_template, request

from discovery.lookup import find_service
from discovery.quality.metrics import METRICS, QUALITIES
from web.context import current_catalog
from web.pages.operations import OperationParameters, operations_page
from web.pages.standing import standings
from web.parameters import read_parameters

_SIMILAR = 6


def service(service_id: str) -> str:
    catalog, asked = current_catalog(), read_parameters(request.args, OperationParameters)
    details = catalog.service(service_id)
    key = details.record.id
    snapshot = catalog.snapshot
    page, operations = operations_page(details, asked)
    return render_template(
        "service.html",
        details=details,
        asked=asked,
        page=page,
        operations=operations,
        standings=standings(details.qos, snapshot.ratings),
        estimates=snapshot.estimates.intervals(
            find_service(snapshot.generation, key), snapshot.ratings
        ),
        inspection=catalog.quality.inspect(key),
        similar=catalog.similar(key, limit=_SIMILAR, fold=True),
        cluster=catalog.clusters.of(key),
        metrics=METRICS,
        qualities=QUALITIES,
    )
