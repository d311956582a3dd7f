"""Addresses that pages link to. A page's whole state is in its query string."""

from urllib.parse import urlencode

from flask import request, url_for


def here(**changes: object) -> str:
    """This address with some parameters changed. Unless told, it is back on the first page."""
    chosen = {**request.args.to_dict(flat=False), "offset": None, **changes}
    query = urlencode({name: v for name, v in chosen.items() if v and v != [""]}, doseq=True)
    return request.script_root + request.path + (query and f"?{query}")


def without(name: str, values: list[object], dropped: object) -> str:
    return here(**{name: [value for value in values if value != dropped]})


def service_url(service_id: str, operation_id: str | None = None) -> str:
    return url_for(
        "pages.service", service_id=service_id, operation=operation_id, _anchor=operation_id
    )
