"""QoS classes on the QWS dataset, its join onto the crawl, and the import of a large call log.

Usage: python -m benchmarks.qos DATA_DIR
"""

import csv
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from discovery.catalog import Catalog
from discovery.qos.attributes import NAMES, PAPER_FIVE
from discovery.qos.classes import UNRATED
from discovery.qos.learning.examples import read_labelled
from discovery.qos.learning.recipe import Recipe
from discovery.qos.learning.trials import run_trial, stratified_splits
from discovery.qos.ledger import QosLedger
from discovery.qos.measurements import value_matrix
from discovery.qos.ratings import Ratings
from discovery.qos.reading.files import read_measurements
from discovery.qos.reference import classes_of
from discovery.qos.settings import Settings
from discovery.qos.wsrf import wsrf_scores
from discovery.tables import read_rows

CALLS = 1_000_000
SPLITS = 100
Result = tuple[str, str]

# A process of its own, so that its peak memory is the import's alone.
IMPORT = """
import sys
from discovery.catalog import Catalog
print(Catalog(sys.argv[1]).qos.import_file(sys.argv[2]).calls)
status = [line.split() for line in open("/proc/self/status")]
print(next(int(line[1]) for line in status if line[0] == "VmHWM:"))
"""


def formulas(qws1: Path, qws2: Path) -> Iterator[Result]:
    values, classes = read_labelled(qws1)
    published = np.array([float(row.cells[len(NAMES)]) for row in read_rows(qws1)])
    scores = wsrf_scores(values, np.ones(len(NAMES)))
    matching = (np.round(100 * scores) == published).sum()
    yield "WsRF equals the published score", f"{matching} of {len(values)}"
    yield (
        "WsRF gives the published class",
        f"{(classes_of(scores) == classes).sum()} of {len(values)}",
    )
    counts = Ratings(value_matrix(read_measurements(qws2).rows), Settings()).counts()
    yield "Default classes of QWS 2", ", ".join(f"{n:,} {name}" for name, n in counts.items() if n)


def learned(qws1: Path) -> Iterator[Result]:
    examples = read_labelled(qws1)
    splits = stratified_splits(examples, SPLITS, seed=0)
    for title, recipe in {
        "default": Recipe(),
        "random forest": Recipe(learner="forest"),
        "ID3": Recipe(learner="id3"),
        "ID3 on five attributes": Recipe(learner="id3", attributes=PAPER_FIVE),
    }.items():
        accuracy = run_trial(examples, splits, recipe).scores["Accuracy"]
        figure = f"{accuracy.mean():.1%} (SD {accuracy.std(ddof=1):.1%})"
        yield f"Accuracy on QWS 1, {SPLITS} splits: {title}", figure


def joined(catalog: Catalog, qws2: Path) -> Iterator[Result]:
    report = catalog.qos.import_file(qws2)
    rules = ", ".join(f"{count} by {rule}" for rule, count in report.rules.items())
    yield "QWS 2 rows that join the crawl", f"{report.matched} ({rules})"
    yield "Rows unmatched, ambiguous", f"{report.unmatched:,}, {report.ambiguous}"
    yield "Services with a class", str((catalog.qos.ratings().classes != UNRATED).sum())
    services, seconds = catalog.snapshot.generation.services, []
    for _ in range(5):
        start = time.process_time()
        QosLedger(catalog.folder, lambda: services).ratings()
        seconds.append(time.process_time() - start)
    yield "Reading and joining them for a search", f"{1000 * np.median(seconds):.0f} ms"


def call_log(catalog: Catalog, log: Path) -> Iterator[Result]:
    """The calls are invented; the addresses are only text to join on."""
    chance = random.Random(0)
    addresses = [s.addresses[0] for s in catalog.snapshot.generation.services if s.addresses]
    with log.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["timestamp", "endpoint", "duration_ms", "status"])
        for second in range(1_700_000_000, 1_700_000_000 + CALLS):
            when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))
            status = chance.choices((200, 500, 504), (96, 2, 2))[0]
            duration = round(chance.lognormvariate(5, 1), 3)
            writer.writerow([when, chance.choice(addresses), duration, status])
    start = time.process_time()
    with log.open(newline="", encoding="utf-8") as file:
        rows = sum(1 for _ in csv.DictReader(file))
    bare = time.process_time() - start
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-c", IMPORT, str(catalog.folder), str(log)]
    calls, peak_kb = map(int, subprocess.check_output(command).split())
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    yield (
        f"Importing {calls:,} of {rows:,} logged calls",
        f"{seconds:.1f} s CPU ({seconds / bare:.1f} times a bare csv.DictReader pass), "
        f"{peak_kb / 1000:.0f} MB at peak",
    )


def main(data: Path) -> None:
    qws1, qws2 = data / "qws/qws1.txt", data / "qws/qws2.txt"
    print("| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        catalog = Catalog(Path(scratch, "index"))
        catalog.index(data / "crawl/services", embedding="tfidf")
        for results in (
            formulas(qws1, qws2),
            learned(qws1),
            joined(catalog, qws2),
            call_log(catalog, Path(scratch, "calls.csv")),
        ):
            for measure, result in results:
                print(f"| {measure} | {result} |", flush=True)
    print(
        "\nQWS 1's classes are bands of WsRF. Accuracy on them shows that a classifier recovers "
        "that formula, and is no evidence about other labels."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
