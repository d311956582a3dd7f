"""The server under load while its index is rebuilt and swapped, beside LanceDB in the same server.

Usage: python -m benchmarks.load DATA_DIR [--index DIR] [--seconds 120] [--clients 32]

Without --index, the crawl is indexed first. A given index is copied, and never changed.
"""

import argparse
import asyncio
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil
from flask import Flask

from discovery import Catalog
from discovery.cli.serve import LOOPBACK, become_server, listen
from discovery.search.query_files import read_queries
from discovery.search.results import Answer
from indexer.limits import MEGABYTE
from web import create_app

DISCOVERY = str(Path(sys.executable).with_name("discovery"))
WARM_UP_SECONDS = 3
PATIENCE_SECONDS = 30
BUILDS = 6
"""At most this many in a run, evenly spaced."""


@dataclass
class Tally:
    latencies: list[float] = field(default_factory=list)
    failed: int = 0
    swaps: int = 0
    seconds: float = 0

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds


class PeerCatalog(Catalog):
    """Answers from LanceDB's hybrid search, with the index's own encoder."""

    def __init__(self, table: Path) -> None:
        from benchmarks.peers import LancePeer  # After the fork, which LanceDB does not survive.

        super().__init__()
        encoder = self.snapshot.generation.encoder
        assert encoder, "The comparison needs an index with a sentence model."
        self._peer = LancePeer(table, encoder)

    def search(self, query: str, **options: Any) -> Answer:
        found: Any = self._peer.search(query, options["limit"])
        return Answer(query=query, results=found)


def peer_app(table: str) -> Flask:
    return create_app(PeerCatalog(Path(table)))


def serve_peer(index: str, table: str) -> None:
    os.environ["LANCEDB_LOG"] = "error"  # It would spend time on two warnings for each query.
    os.environ["MALLOC_ARENA_MAX"] = "64"  # Its native threads would queue for a single arena.
    application = f"benchmarks.load:peer_app({table!r})"
    become_server(listen(LOOPBACK, 0), Catalog(index), application=application)


@contextmanager
def running(command: list[str]) -> Iterator[tuple[psutil.Process, int]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            announced = re.search(r":(\d+)$", server.stdout.readline())
            if not announced:
                raise SystemExit("The server did not start.")
            yield psutil.Process(server.pid), int(announced[1])
        finally:
            server.terminate()


def megabytes(server: psutil.Process) -> float:
    """Proportional set size, which counts shared pages once. Only Linux has it."""
    return sum(p.memory_full_info().pss for p in [server, *server.children()]) / MEGABYTE


def processor_seconds(server: psutil.Process) -> float:
    return sum(sum(worker.cpu_times()[:2]) for worker in server.children())


async def ask(port: int, requests: Iterator[bytes], until: float, tally: Tally) -> None:
    """One client. It speaks bare HTTP, since a library would take a core from the server."""
    while time.monotonic() < until:
        try:
            reader, writer = await asyncio.open_connection(LOOPBACK, port)
            try:
                while (started := time.monotonic()) < until:
                    writer.write(next(requests))
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        head = await reader.readuntil(b"\r\n\r\n")
                        length = int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0])
                        body = await reader.readexactly(length)
                    if head.startswith(b"HTTP/1.1 200") and b'"results":[{' in body:
                        tally.latencies.append(time.monotonic() - started)
                    else:
                        tally.failed += 1
            finally:
                writer.close()
        except (OSError, EOFError, ValueError):
            tally.failed += 1


async def rebuild(index: Path, started: float, seconds: float, tally: Tally) -> None:
    """Each build finds one description changed, and so writes and publishes a whole new index."""
    changing = index.with_name("changing")
    changing.mkdir(exist_ok=True)
    sample = files("corpora").joinpath("services/banking/IbanValidator.wsdl").read_bytes()
    until = started + seconds
    for number in range(BUILDS):
        await asyncio.sleep(started + seconds * number / BUILDS - time.monotonic())
        if time.monotonic() >= until:
            return
        name = f"Validator{time.time_ns()}".encode()
        (changing / "changing.wsdl").write_bytes(sample.replace(b"IbanValidator", name))
        build = await asyncio.create_subprocess_exec(
            DISCOVERY, "index", changing, "--index", index, stdout=subprocess.DEVNULL
        )
        if await build.wait():
            raise SystemExit("A build failed.")
        tally.swaps += time.monotonic() < until


async def load(
    port: int, queries: list[str], clients: int, seconds: float, index: Path | None = None
) -> Tally:
    """With `index`, builds run meanwhile."""
    template = "GET /api/search?{} HTTP/1.1\r\nHost: localhost\r\n\r\n"
    requests = itertools.cycle([template.format(urlencode({"q": q})).encode() for q in queries])
    tally, started = Tally(), time.monotonic()
    builds = [asyncio.create_task(rebuild(index, started, seconds, tally))] if index else []
    await asyncio.gather(*(ask(port, requests, started + seconds, tally) for _ in range(clients)))
    tally.seconds = time.monotonic() - started
    await asyncio.gather(*builds)
    return tally


def measure(
    name: str, command: list[str], index: Path, queries: list[str], clients: int, seconds: float
) -> tuple[float, float]:
    """Prints a row. Gives the requests a second without builds, and with them."""
    with running(command) as (server, port):
        warming = asyncio.run(load(port, queries, clients, WARM_UP_SECONDS))
        spent = processor_seconds(server)
        quiet = asyncio.run(load(port, queries, clients, seconds / 4))
        cost = 1000 * (processor_seconds(server) - spent) / max(len(quiet.latencies), 1)
        before = megabytes(server)
        busy = asyncio.run(load(port, queries, clients, seconds, index))
        # A last build may have ended after the load did, and workers must still take it up.
        settling = asyncio.run(load(port, queries, clients, WARM_UP_SECONDS))
        time.sleep(WARM_UP_SECONDS)
        after = megabytes(server)
    failed = sum(part.failed for part in (warming, quiet, busy, settling))
    median, slow = 1000 * np.percentile(busy.latencies or [np.nan], [50, 99])
    print(
        f"| {name} | {cost:.1f} | {quiet.rate:,.0f} | {busy.rate:,.0f} | {median:.0f} "
        f"| {slow:.0f} | {busy.swaps} | {failed} "
        f"| {before:,.0f} | {after:,.0f} |",
        flush=True,
    )
    return quiet.rate, busy.rate


def main() -> None:
    from benchmarks.peers import LancePeer

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--index", type=Path)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--clients", type=int, default=32)
    given = parser.parse_args()
    queries = [query.text for query in read_queries(given.data / "crawl" / "queries.tsv")]
    with tempfile.TemporaryDirectory() as scratch:
        index, table = Path(scratch, "index"), Path(scratch, "lance")
        if given.index:
            shutil.copytree(given.index, index)
        else:
            Catalog(index).index(given.data / "crawl" / "services")
        LancePeer.build(table, Catalog(index).snapshot.generation)
        print(f"{Catalog(index).status().operations:,} operations, {given.clients} clients.\n")
        print(
            "| Answered by | CPU ms a request | Requests/s | Requests/s during builds | Median ms "
            "| p99 ms | Builds published | Failed | MB at start | MB at end |\n|---"
            + "|--:" * 9
            + "|"
        )
        ours = [DISCOVERY, "serve", "--index", str(index), "--port", "0"]
        start_peer = "import sys, benchmarks.load as load; load.serve_peer(*sys.argv[1:])"
        peer = [sys.executable, "-c", start_peer, str(index), str(table)]
        rates = [
            measure(name, command, index, queries, given.clients, given.seconds)
            for name, command in (("discovery", ours), ("LanceDB", peer))
        ]
    quiet, busy = np.divide(rates[0], rates[1])
    print(f"\nThroughput is {quiet:.1f} times LanceDB's, and {busy:.1f} times during builds.")
    print("The builds take cores from both servers, but only `discovery` loads what they publish.")


if __name__ == "__main__":
    main()
