"""The page for a request that could not be answered."""

from http import HTTPStatus

from flask import Response, render_template


def render_error(status: int, message: str) -> Response:
    page = render_template("error.html", status=HTTPStatus(status), message=message)
    return Response(page, status)
