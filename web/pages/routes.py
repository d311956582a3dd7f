"""Every page's address, and what templates may call."""

from flask import Blueprint
from flask.blueprints import BlueprintSetupState

from discovery.search.marking import mark
from indexer.text.summaries import first_sentences
from web.pages import classify, clusters, compare, health, links, search, service, wording
from web.parameters import MAX_QUERY_LENGTH

blueprint = Blueprint("pages", __name__)

blueprint.get("/")(search.search)
blueprint.get("/services")(search.browse)
blueprint.route("/example", methods=["GET", "POST"])(search.example)
blueprint.get("/services/<service_id>")(service.service)
blueprint.get("/compare")(compare.compare)
blueprint.get("/clusters")(clusters.clusters)
blueprint.get("/clusters/<int:cluster_id>")(clusters.cluster)
blueprint.get("/clusters/report")(clusters.cluster_report)
blueprint.get("/clusters/report.css")(clusters.report_style)
blueprint.get("/estate")(health.estate)
blueprint.get("/classify")(classify.classify)


@blueprint.record_once
def _furnish_templates(state: BlueprintSetupState) -> None:
    templates = state.app.jinja_env
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters.update(
        abridged=wording.abridged,
        counted=wording.counted,
        figure=wording.figure,
        label=wording.label,
        percent=wording.percent,
        pieces=mark,
        shortened=first_sentences,
        swatch=clusters.swatch,
    )
    templates.globals.update(
        MAX_QUERY_LENGTH=MAX_QUERY_LENGTH,
        here=links.here,
        service_url=links.service_url,
        without=links.without,
    )
