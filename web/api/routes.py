"""Every address of the JSON API. Each docstring goes into the OpenAPI description."""

from typing import Annotated, Any

import msgspec
from flask import Response, request
from msgspec import Meta

from discovery.clustering.clustering import MapPoint
from discovery.clustering.stored import Cluster
from discovery.qos.ratings import Rating
from discovery.qos.standing import standings
from discovery.quality.inspector import DuplicateGroup, FlaggedService, Inspection
from discovery.search.results import Answer, Hit
from indexer.errors import NotFoundError
from indexer.text.summaries import first_sentences
from web.api import shapes
from web.api.description import describe
from web.api.endpoints import Api, Upload, json_response
from web.api.shapes import ClusterId, OperationId, Page, Paging, ServiceId
from web.context import current_catalog
from web.headers import attachment
from web.parameters import RankingParameters, SearchParameters

_SUMMARY_LENGTH = 200

blueprint = Api()


@blueprint.get("/")
@blueprint.get("/openapi.json")
def description() -> Response:
    return json_response(describe(blueprint.endpoints, request.script_root))


@blueprint.offer("GET", "/search")
def search(query: SearchParameters) -> Answer:
    """Search by a typed query.

    The answer is that of `discovery search --json`.
    """
    return current_catalog().search(query.q, **query.options())


@blueprint.offer("POST", "/like")
def like(query: RankingParameters, upload: Upload) -> Answer:
    """Search by an example description.

    The WSDL or OpenAPI file is held in memory and not kept. Its imports are not followed.
    """
    return current_catalog().like_upload(*upload, **query.options())


@blueprint.offer("GET", "/services/<service_id>")
def service(service_id: ServiceId) -> shapes.ServiceOverview:
    """A service, with its endpoints, QoS and cluster."""
    catalog = current_catalog()
    details = catalog.service(service_id)
    standing = standings(details.qos, catalog.snapshot.ratings)
    return shapes.ServiceOverview(
        service=details.record,
        documentation=details.model.documentation,
        endpoints=details.model.endpoints,
        state=details.state,
        problems=details.problems,
        uses=details.uses,
        qos=details.qos,
        standings=[shapes.QosStanding(name, *found) for name, found in standing.items()],
        estimates=details.estimates,
        cluster=catalog.clusters.of(details.record.id),
    )


@blueprint.offer("GET", "/services/<service_id>/operations")
def operations(service_id: ServiceId, query: Paging) -> Page[shapes.OperationSummary]:
    """A service's operations, in the order of its description."""
    details = current_catalog().service(service_id)
    page = query.of(list(zip(details.operation_ids, details.model.operations, strict=True)))
    summaries = [
        shapes.OperationSummary(
            key,
            found.name,
            first_sentences(found.summary or found.documentation, _SUMMARY_LENGTH),
            found.groups,
            found.deprecated,
        )
        for key, found in page.items
    ]
    return Page(page.total, summaries)


@blueprint.offer("GET", "/operations/<operation_id>")
def operation(operation_id: OperationId) -> shapes.OperationDetails:
    """An operation, with its field trees and a sample request."""
    details = current_catalog().service(operation_id)
    if operation_id not in details.operation_ids:
        raise NotFoundError(f"{details.record.name} has no operation with the id {operation_id!r}.")
    return shapes.operation_details(details, details.operation_ids.index(operation_id))


@blueprint.offer("GET", "/services/<service_id>/similar")
def similar(service_id: ServiceId, query: RankingParameters) -> list[Hit]:
    """The other services that are most like this one."""
    return current_catalog().similar(service_id, **query.options())


@blueprint.offer("GET", "/services/<service_id>/original")
def original(service_id: ServiceId) -> Response:
    """Download the description, byte for byte as it was indexed."""
    catalog = current_catalog()
    record = catalog.service(service_id).record
    return attachment(catalog.original(record.id), record.source)


@blueprint.offer("GET", "/services/<service_id>/inspection")
def inspection(service_id: ServiceId) -> Inspection:
    """The metrics and antipatterns of a service's interface."""
    return current_catalog().quality.inspect(service_id)


@blueprint.offer("POST", "/qos/classify")
def classify(
    body: Annotated[shapes.QosValues, Meta(extra_json_schema={"minProperties": 1})],
) -> Rating:
    """Class QoS values as the catalogue would, storing nothing."""
    return current_catalog().qos.classify(msgspec.to_builtins(body))


@blueprint.offer("GET", "/clusters")
def clusters() -> list[Cluster]:
    """The clusters, largest first."""
    return current_catalog().clusters.all()


@blueprint.offer("GET", "/clusters/<int:cluster_id>")
def cluster(cluster_id: ClusterId, query: Paging) -> shapes.ClusterMembers:
    """A cluster and its members."""
    details = current_catalog().clusters.details(cluster_id)
    return shapes.ClusterMembers(details.cluster, details.representative, query.of(details.members))


@blueprint.offer("GET", "/cluster-report")
def cluster_report() -> dict[str, Any]:
    """The quality of the clusters, as `discovery evaluate clusters` reports it in JSON."""
    return msgspec.json.decode(current_catalog().clusters.report().json())


@blueprint.offer("GET", "/map")
def cluster_map() -> list[MapPoint]:
    """Every service's place on the map of clusters."""
    return current_catalog().clusters.points()


@blueprint.offer("GET", "/estate")
def estate() -> shapes.EstateHealth:
    """The health of all interfaces."""
    found = current_catalog().quality.health()
    return shapes.EstateHealth(found.services, found.clean, found.antipatterns)


@blueprint.offer("GET", "/estate/flagged")
def flagged(query: shapes.FlaggedParameters) -> Page[FlaggedService]:
    """The services that have antipatterns, worst first."""
    return query.of(current_catalog().quality.health().flagged(query.antipattern))


@blueprint.offer("GET", "/estate/duplicates")
def duplicates(query: Paging) -> Page[DuplicateGroup]:
    """Groups of copies and versions, largest first."""
    return query.of(current_catalog().quality.health().duplicates)


@blueprint.offer("GET", "/status")
def status() -> shapes.Holdings:
    """What the index holds."""
    return msgspec.convert(current_catalog().status(), shapes.Holdings, from_attributes=True)


@blueprint.offer("GET", "/health")
def health() -> shapes.Liveness:
    """Whether the index can be read. It needs no token."""
    _ = current_catalog().snapshot.ratings
    return shapes.Liveness("ok")
