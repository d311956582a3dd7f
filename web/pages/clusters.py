"""The map of clusters, a page for each, and the report on their quality."""

from flask import Response, render_template, request
from msgspec import Struct

from discovery.evaluation.report import render_sections, style_sheet
from web.context import current_catalog
from web.pages.cluster_map import ClusterMap
from web.pages.paging import Page, Start
from web.parameters import read_parameters

_COLOURS = 10
_PAGE_SIZE = 25


class MemberParameters(Struct, frozen=True):
    offset: Start = 0


def swatch(cluster_id: int) -> str:
    """The CSS classes of a cluster's mark. Colours come round again as rings."""
    turn, colour = divmod(cluster_id - 1, _COLOURS)
    return f"g{colour} ring" if turn % 2 else f"g{colour}"


def clusters() -> str:
    stored = current_catalog().clusters.stored()
    picture = ClusterMap(stored.points, stored.clusters)
    return render_template("clusters.html", clusters=stored.clusters, picture=picture)


def cluster(cluster_id: int) -> str:
    stored = current_catalog().clusters.stored()
    details = stored.details(cluster_id)
    return render_template(
        "cluster.html",
        details=details,
        page=Page(
            details.members, read_parameters(request.args, MemberParameters).offset, _PAGE_SIZE
        ),
        picture=ClusterMap(stored.points, []),
    )


def cluster_report() -> str:
    report = current_catalog().clusters.report()
    return render_template("report.html", report=report, sections=render_sections(report.sections))


def report_style() -> Response:
    return Response(style_sheet(), mimetype="text/css")
