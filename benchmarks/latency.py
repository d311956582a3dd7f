"""Query time on the large catalogue against LanceDB, with recall, memory and a cold start.

python -m benchmarks.latency DATA_DIR --index LARGE_INDEX

The index is copied, so that invented QoS can be imported for the class filter.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

from benchmarks.peers import LancePeer
from discovery import Catalog, Filters
from discovery.search.query_files import read_queries
from discovery.tables import write_csv
from indexer.embeddings.sentence_files import find_model

ROUNDS = 10
LOAD_AND_ENCODE = """
import sys, numpy, onnxruntime, tokenizers
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[1])
tokenizer.padding = None
ids = numpy.array([tokenizer.compile().encode(sys.argv[3]).ids])
feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
onnxruntime.InferenceSession(sys.argv[2]).run(None, feed)
"""
SERVE_QUERIES = """
import sys, psutil
from discovery import Catalog
catalog = Catalog(sys.argv[1])
for query in sys.stdin:
    catalog.search(query, facets=True, fold=True)
print(psutil.Process().memory_info().rss)
"""


def rate_at_random(catalog: Catalog, folder: Path) -> None:
    """About a quarter of the services end in each rated class."""
    chance = random.Random(0)
    rows = [(s.id, chance.choice([99.9, 92, 80, 40])) for s in catalog.snapshot.generation.services]
    with (folder / "qos.csv").open("w", newline="") as file:
        write_csv(file, ["service", "availability"], rows)
    catalog.qos.import_file(folder / "qos.csv")


def milliseconds(searches: list[Callable[[str], object]], queries: list[str]) -> list[list[float]]:
    """Median and 95th percentile for each search. They take turns, after one round to warm up."""
    times: list[list[float]] = [[] for _ in searches]
    for round_ in range(ROUNDS + 1):
        for search, taken in zip(searches, times, strict=True):
            for query in queries:
                started = time.perf_counter()
                search(query)
                taken += [(time.perf_counter() - started) * 1000] if round_ else []
    return [np.percentile(taken, [50, 95]).tolist() for taken in times]


def print_latencies(catalog: Catalog, peer: LancePeer, typed: list[str], long: list[str]) -> None:
    print(
        "| Queries | Median ms | LanceDB | Ratio | p95 ms | LanceDB | Ratio |\n|---|" + "---|" * 6
    )
    cases = {"Typed": (typed, []), "Typed, one class": (typed, ["bronze"]), "Long": (long, [])}
    for name, (queries, classes) in cases.items():
        ours, theirs = milliseconds(
            [
                lambda query, c=classes: catalog.search(query, filters=Filters(classes=c)),
                lambda query, c=classes: peer.search(query, 10, c),
            ],
            queries,
        )
        cells = [f"{a:.2f} | {b:.2f} | {a / b:.2f}" for a, b in zip(ours, theirs, strict=True)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def kept_of_exact_top_ten(catalog: Catalog, queries: list[str], by: str) -> float:
    """Against scoring every unit on every signal. A result tied with the tenth counts as kept."""
    kept = []
    for query in queries:
        found, exact = (catalog.search(query, by=by, exact=e).results for e in (False, True))
        kept.append(sum(hit.score >= exact[-1].score - 1e-4 for hit in found) / len(exact))
    return float(np.mean(kept))


def cold_seconds(commands: list[list[str]]) -> list[float]:
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(ROUNDS):
        for command, taken in zip(commands, times, strict=True):
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            taken.append(time.perf_counter() - started)
    return [float(np.median(taken)) for taken in times]


def print_cold_starts(catalog: Catalog) -> None:
    network, tokenizer, _ = find_model("")
    search = [
        str(Path(sys.executable).with_name("discovery")),
        "search",
        "--index",
        str(catalog.folder),
    ]
    print("\n| Cold process | Seconds | Model alone | Ratio |\n|---|---|---|---|")
    for arguments in (["validate an IBAN", "--json"], ["validate an IBAN"], ["curency convertion"]):
        alone = [sys.executable, "-c", LOAD_AND_ENCODE, str(tokenizer), str(network), arguments[0]]
        ours, floor = cold_seconds([[*search, *arguments], alone])
        print(f"| search {' '.join(arguments)} | {ours:.3f} | {floor:.3f} | {ours / floor:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--index", type=Path, required=True)
    arguments = parser.parse_args()
    queries = read_queries(arguments.data / "crawl" / "queries.tsv")
    typed = [query.text for query in queries if query.kind != "none"]
    files = sorted(arguments.data.glob("socbench-d/*/*/queries.json"))
    long = [json.loads(path.read_bytes())["queries"][0]["query"] for path in files]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        catalog = Catalog(shutil.copytree(arguments.index, folder / "index"))
        rate_at_random(catalog, folder)
        generation = catalog.snapshot.generation
        assert generation.encoder is not None
        LancePeer.build(folder / "lance", generation)
        print(f"{catalog.status().operations:,} operations, {psutil.cpu_count()} cores\n")
        print_latencies(catalog, LancePeer(folder / "lance", generation.encoder), typed, long)
        print()
        for by in ("service", "operation"):
            print(f"Exact top ten kept, by {by}: {kept_of_exact_top_ten(catalog, typed, by):.1%}")
        command = [sys.executable, "-c", SERVE_QUERIES, str(catalog.folder)]
        resident = subprocess.check_output(command, input="\n".join(typed + long), text=True)
        print(f"Resident memory, mapped files included: {int(resident) / 1e6:.0f} MB")
        print_cold_starts(catalog)


if __name__ == "__main__":
    main()
