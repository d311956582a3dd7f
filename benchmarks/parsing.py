"""Parsing speed on the SOATrader WSDLs, against a BeautifulSoup walk and zeep.

Usage: python -m benchmarks.parsing DATA_DIR
"""

import io
import logging
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import zeep
from bs4 import BeautifulSoup

from indexer.formats import read_files
from indexer.limits import Limits

Files = dict[str, bytes]
ROUNDS = 3


class OfflineTransport(zeep.Transport):
    """The files name real hosts, none of which may be contacted."""

    def load(self, url: str) -> NoReturn:
        raise OSError(f"refused to load {url}")


def full_model(files: Files) -> int:
    return sum(bool(parsed.services) for parsed in read_files(files, Limits()).values())


def soup_walk(files: Files) -> int:
    """Collect names and documentation only, as the clustering literature's parsers do."""
    found = []
    for content in files.values():
        tags = BeautifulSoup(content, "xml").find_all(True)
        found.append([t.get_text() if t.name == "documentation" else t.get("name") for t in tags])
    return sum(map(bool, found))


def read_by_zeep(files: Files) -> Files:
    transport: Any = OfflineTransport()  # zeep annotates this argument as a class
    readable = {}
    for name, content in files.items():
        try:
            zeep.wsdl.Document(io.BytesIO(content), transport, settings=zeep.Settings())
        except Exception:  # noqa: BLE001 - zeep signals a file it cannot read in many ways
            continue
        readable[name] = content
    return readable


def timed(reader: Callable[[Files], int], files: Files) -> tuple[float, int]:
    """The least CPU time of a few rounds, and how many files were read."""
    rounds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        read = reader(files)
        rounds.append((time.process_time() - start, read))
    return min(rounds)


def main(data: Path) -> None:
    warnings.simplefilter("ignore")
    logging.disable()
    folder = data / "crawl" / "services" / "soatrader"
    everything = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
    peers: dict[str, tuple[Callable[[Files], int], Files]] = {
        "BeautifulSoup walk": (soup_walk, everything),
        "zeep, on the files it reads": (lambda f: len(read_by_zeep(f)), read_by_zeep(everything)),
    }
    print("| Peer | Files | We read | Peer, CPU s | Full model, CPU s | Times faster |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (reader, files) in peers.items():
        theirs, _ = timed(reader, files)
        ours, read = timed(full_model, files)
        print(
            f"| {name} | {len(files)} | {read} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} |"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
