"""Turning whatever went wrong into an answer in the caller's own language."""

from flask import Response, current_app, request
from werkzeug.exceptions import (
    BadRequest,
    HTTPException,
    InternalServerError,
    MethodNotAllowed,
    NotFound,
    RequestEntityTooLarge,
    ServiceUnavailable,
)

from discovery import DiscoveryError
from indexer.errors import IndexUnavailableError, NotFoundError
from indexer.limits import MEGABYTE
from web import api, pages, soap
from web.parameters import MAX_BODY_BYTES, MAX_UPLOAD_BYTES


def answer_mistake(error: DiscoveryError) -> Response:
    if isinstance(error, IndexUnavailableError):
        # Its message names folders on the server, which are no business of the caller's.
        current_app.logger.error("%s", error)
        message = "The index cannot be read. On the server, `discovery status` says why."
        return answer_refusal(ServiceUnavailable(message))
    refusal = NotFound if isinstance(error, NotFoundError) else BadRequest
    return answer_refusal(refusal(str(error)))


def answer_refusal(error: HTTPException) -> Response:
    render = {"api": api.render_error, "soap": soap.render_fault}.get(
        request.path.split("/")[1], pages.render_error
    )
    response = current_app.make_response(render(error.code or 500, _message(error)))
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _message(error: HTTPException) -> str:
    match error:
        case RequestEntityTooLarge():
            return (
                f"The request is too large. An upload may have {MAX_UPLOAD_BYTES // MEGABYTE} MB, "
                f"and anything else {MAX_BODY_BYTES // 1000} kB. `discovery search --like FILE` "
                "takes larger descriptions."
            )
        case MethodNotAllowed():
            return f"This address takes only {', '.join(sorted(error.valid_methods or ()))}."
        case InternalServerError():
            return "Something went wrong on the server. Its log has the details."
        case NotFound(description=NotFound.description):
            return "There is nothing at this address."
    return error.description or error.name
