"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from discovery.catalog import Catalog

Command = TypeVar("Command", bound=Callable[..., Any])

index_option = click.option(
    "--index",
    "catalog",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    callback=lambda _context, _option, folder: Catalog(folder),
    help="The index folder.  [default: $DISCOVERY_INDEX, else .discovery]",
)
"""Passes the command a `catalog`. Nothing is opened until it is used."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
