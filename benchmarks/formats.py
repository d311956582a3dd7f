"""How much of each real collection is read, and whether its operations have field trees.

Usage: python -m benchmarks.formats DATA_DIR
"""

import sys
from collections import Counter
from pathlib import Path
from typing import get_args

from indexer.formats import read_files
from indexer.limits import Limits
from indexer.model import Operation, Service, State
from indexer.trees import walk

COLLECTIONS = (
    "crawl/services",
    "sawsdl-tc3/services",
    "formats/fedex",
    "formats/netsuite",
    "formats/zeep",
    "formats/node-soap",
    "formats/w3c-wsdl20/good",
    "formats/w3c-wsdl20/bad",
    "formats/openapi-yaml",
)


def has_field_trees(service: Service, operation: Operation) -> bool:
    """Whether its input and output are defined down to the last field."""
    messages = [message for message in (operation.input, operation.output) if message]
    types = [service.types[f.type] for message in messages for _, f in walk(service.types, message)]
    defined = all(message.known for message in messages) and all(t.kind != "unknown" for t in types)
    return defined and bool(types)


def row(data: Path, collection: str) -> list[object]:
    folder = data / collection
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    contents = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    results = read_files(contents, Limits()).values()
    states = Counter(parsed.state for parsed in results)
    crashes = sum(p.cause == "unexpected error" for parsed in results for p in parsed.problems)
    trees = [
        has_field_trees(service, operation)
        for parsed in results
        for service in parsed.services
        for operation in service.operations
    ]
    return [
        collection,
        *(states[state] for state in get_args(State)),
        crashes,
        len(trees),
        sum(trees),
    ]


def main(data: Path) -> None:
    headings = ["Collection", *get_args(State), "Crashes", "Operations", "With field trees"]
    print("|", " | ".join(heading.capitalize() for heading in headings), "|")
    print("|---" + "|--:" * (len(headings) - 1) + "|")
    for collection in COLLECTIONS:
        print("|", " | ".join(map(str, row(data, collection))), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
