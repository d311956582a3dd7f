"""The opening page, results, and search by example."""

from flask import render_template, request

from discovery import DiscoveryError
from discovery.qos.classes import CLASSES
from discovery.search.results import Answer
from indexer.errors import IndexUnavailableError
from indexer.limits import MEGABYTE
from web.context import current_catalog
from web.pages.facets import FilterPanel
from web.pages.suggestions import suggested_queries
from web.parameters import (
    MAX_OFFSET,
    MAX_UPLOAD_BYTES,
    RankingParameters,
    SearchParameters,
    read_parameters,
    read_search,
    read_upload,
)

_EXAMPLE_RESULTS = 20
_QOS_WEIGHTS = {0.0: "Relevance", 0.25: "Some QoS", 0.5: "Relevance and QoS", 1.0: "QoS first"}


def search() -> tuple[str, int]:
    if read_search(request.args) != SearchParameters():
        return browse()
    catalog = current_catalog()
    page = render_template(
        "opening.html",
        status=catalog.status(),
        clusters=catalog.clusters.all(),
        suggestions=suggested_queries(catalog),
    )
    return page, 200


def browse() -> tuple[str, int]:
    """A filter that the search refuses is shown with the rest, where it can be taken off."""
    catalog, asked = current_catalog(), read_search(request.args, fold=True, facets=True)
    try:
        answer, problem = catalog.search(asked.q, **asked.options()), None
    except IndexUnavailableError:
        raise
    except DiscoveryError as error:
        answer, problem = Answer(query=asked.q, results=[]), str(error)
    snapshot = catalog.snapshot
    labels = {str(cluster.id): cluster.label for cluster in catalog.clusters.all()}
    weights = {asked.qos_weight: f"{asked.qos_weight:.0%} QoS"} | _QOS_WEIGHTS
    page = render_template(
        "results.html",
        asked=asked,
        answer=answer,
        problem=problem,
        more=answer.more and asked.offset + asked.limit <= MAX_OFFSET,
        panel=FilterPanel(asked, answer.facets, labels, snapshot.ratings.settings),
        weights=sorted(weights.items()),
        any_measured=snapshot.ratings.any_measured,
        any_estimated=len(snapshot.estimates) > 0,
    )
    return page, 400 if problem else 200


def example() -> tuple[str, int]:
    asked = read_parameters(request.form, RankingParameters, fold=True, limit=_EXAMPLE_RESULTS)
    name, answer, problem = "", None, None
    if request.method == "POST":
        try:
            name, content = read_upload(request)
            answer = current_catalog().like_upload(name, content, **asked.options())
        except IndexUnavailableError:
            raise
        except DiscoveryError as error:
            problem = str(error)
    page = render_template(
        "example.html",
        asked=asked,
        name=name,
        answer=answer,
        problem=problem,
        classes=CLASSES,
        megabytes=MAX_UPLOAD_BYTES // MEGABYTE,
    )
    return page, 400 if problem else 200
