"""The time of each command, page and API call, on any number of existing indexes.

python -m benchmarks.interfaces INDEX...
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from statistics import median

import requests

from benchmarks.load import DISCOVERY, running
from discovery import Catalog

EXAMPLE = str(files("corpora").joinpath("services/banking/IbanValidator.wsdl"))
COMMANDS = [
    "index",
    "status",
    "search weather --json",
    f"search --like {EXAMPLE}",
    "show {usual}",
    "show {largest}",
    "qos template",
    "cluster",
    "inspect {usual}",
    "inspect --json",
    "evaluate clusters",
]
ADDRESSES = [
    "/",
    "/?q=send+a+message",
    "/services",
    "/services/{usual}",
    "/services/{largest}",
    "/compare?service={usual}&service={largest}",
    "/clusters",
    "/clusters/{cluster}",
    "/clusters/report",
    "/estate",
    "/api/search?q=send+a+message",
    "/api/search?by=operation&facets=true&fold=true",
    "/api/services/{largest}/operations",
    "/api/services/{largest}/similar",
    "/api/services/{largest}/inspection",
    "/api/map",
    "/api/status",
]


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def column(index: str) -> list[str]:
    catalog = Catalog(index)
    by_size = sorted(catalog.snapshot.generation.services, key=lambda service: service.operations)
    names = {
        "usual": by_size[len(by_size) // 2].id,
        "largest": by_size[-1].id,
        "cluster": catalog.clusters.all()[0].id,
    }
    cells = [f"{catalog.status().operations:,} operations"]
    for command in COMMANDS:
        words = [DISCOVERY, *command.format(**names).split(), "--index", index]
        with tempfile.TemporaryFile() as output:
            run = partial(subprocess.run, words, stdout=output, stderr=output, check=True)
            cells.append(f"{milliseconds(run):,.0f}")
    serve = [DISCOVERY, "serve", "--index", index, "--port", "0", "--workers", "1"]
    with running(serve) as (_, port), requests.Session() as session:
        for address in ADDRESSES:
            url = f"http://127.0.0.1:{port}{address.format(**names)}"
            times = [
                milliseconds(lambda u=url: session.get(u).raise_for_status()) for _ in range(6)
            ]
            cells.append(f"{times[0]:,.0f}, then {median(times[1:]):,.0f}")
    return cells


def main(indexes: list[str]) -> None:
    commands = [
        f"`discovery {command.replace(EXAMPLE, Path(EXAMPLE).name)}`" for command in COMMANDS
    ]
    titles = ["Milliseconds", *commands, *(f"`{address}`" for address in ADDRESSES)]
    for number, row in enumerate(zip(titles, *map(column, indexes), strict=True)):
        print(f"| {' | '.join(row)} |")
        if number == 0:
            print("|---|" + "--:|" * len(indexes))


if __name__ == "__main__":
    main(sys.argv[1:])
