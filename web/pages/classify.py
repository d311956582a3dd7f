"""A form that gives the class of QoS values."""

from flask import render_template, request

from discovery import DiscoveryError
from discovery.qos.attributes import ATTRIBUTES, NAMES
from discovery.qos.standing import standings
from web.context import current_catalog


def classify() -> tuple[str, int]:
    catalog = current_catalog()
    catalogue = catalog.snapshot.ratings
    given = {name: request.args[name] for name in NAMES if name in request.args}
    try:
        rating, problem = catalog.qos.classify(given) if given else None, None
    except DiscoveryError as error:
        rating, problem = None, str(error)
    page = render_template(
        "classify.html",
        attributes=ATTRIBUTES,
        given=given,
        rating=rating,
        problem=problem,
        standings=standings(rating, catalogue) if rating else {},
        settings=catalogue.settings,
    )
    return page, 400 if problem else 200
