"""The health of the whole estate."""

from flask import render_template, request
from msgspec import Struct

from indexer.errors import NotFoundError
from web.context import current_catalog
from web.pages.paging import Page, Start
from web.parameters import Value, read_parameters

_SERVICES, _FAMILIES = 15, 10


class EstateParameters(Struct, frozen=True):
    antipattern: Value = ""
    offset: Start = 0
    families: Start = 0


def estate() -> str:
    asked = read_parameters(request.args, EstateParameters)
    health = current_catalog().quality.health()
    kinds = {kind.name: kind for kind in health.antipatterns}
    chosen = kinds.get(asked.antipattern)
    if asked.antipattern and not chosen:
        raise NotFoundError(f"No antipattern is named {asked.antipattern[:60]!r}.")
    return render_template(
        "estate.html",
        health=health,
        kinds=kinds,
        chosen=chosen,
        serious=sum(
            any(kinds[name].severity == "major" for name in each.antipatterns)
            for each in health.worst
        ),
        flagged=Page(health.flagged(asked.antipattern), asked.offset, _SERVICES),
        families=Page(health.duplicates, asked.families, _FAMILIES),
    )
