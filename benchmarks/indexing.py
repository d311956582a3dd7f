"""Indexing the large catalogue: against the stock pipeline, at full size, and incrementally.

python -m benchmarks.indexing DATA_DIR [--tenth-only] [--keep INDEX]
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
import onnxruntime
import psutil
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.peers import write_table
from indexer.embeddings import Vectors, unit_rows
from indexer.embeddings.sentence_files import DEFAULT_MODEL
from indexer.formats import read_files
from indexer.limits import Limits
from indexer.text.profile import profile

METHODS = {"get", "put", "post", "delete", "options", "head", "patch", "trace"} | {
    "x-amazon-apigateway-any-method"
}
STOCK_BATCH = 32
ROUNDS = 3


class Build(NamedTuple):
    seconds: float
    peak_mb: float
    report: dict[str, Any]


def build(source: Path, index: Path) -> Build:
    """Run the command as a user would, adding up the resident memory of all its processes."""
    command = [
        Path(sys.executable).with_name("discovery"),
        "index",
        source,
        "--index",
        index,
        "--json",
    ]
    with tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - started
        output.seek(0)
        return Build(seconds, peak / 1e6, json.load(output))


def operations_in(path: Path) -> int:
    """Counted without the product's parser."""
    document = json.loads(path.read_bytes())
    tables = (document.get(key) or {} for key in ("paths", "webhooks", "x-webhooks"))
    items = [item for table in tables for item in table.values() if isinstance(item, dict)]

    def followed(item: dict[str, Any]) -> dict[str, Any]:
        target = document
        for step in unquote(item.get("$ref", "#")).split("/")[1:]:
            target = target[step.replace("~1", "/").replace("~0", "~")]
        return item if target is document else target | item

    return sum(len(METHODS & followed(item).keys()) for item in items)


def copy_tenth(counts: dict[Path, int], catalogue: Path, folder: Path) -> Path:
    """Whole files in seeded order, but none that would be over a quarter of the sample."""
    room = sum(counts.values()) // 10
    largest = room // 4
    for path in random.Random(0).sample(sorted(counts), len(counts)):
        if counts[path] <= min(room, largest):
            room -= counts[path]
            target = folder / path.relative_to(catalogue)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    return folder


def stock_texts(folder: Path) -> list[str]:
    """The stock pipeline has no parser, so it borrows this one."""
    return [
        sentence
        for path in sorted(folder.rglob("*.json"))
        for name in [path.relative_to(folder).as_posix()]
        for service in read_files({name: path.read_bytes()}, Limits())[name].services
        for sentence in profile(service, name).sentences
    ]


def stock_vectors(texts: list[str], network: str) -> Vectors:
    """As Sentence Transformers does it: sorted by length, in padded batches, on every core."""
    session = onnxruntime.InferenceSession(network)
    tokenizer = Tokenizer.from_file(hf_hub_download(DEFAULT_MODEL, "tokenizer.json"))
    tokenizer.padding = None
    encode = tokenizer.compile().encode
    tokens = [encode(text).ids for text in texts]
    order = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
    vectors = np.empty((len(texts), 384), np.float32)
    for start in range(0, len(order), STOCK_BATCH):
        rows = order[start : start + STOCK_BATCH]
        ids = np.array(
            [np.pad(tokens[r], (0, len(tokens[rows[-1]]) - len(tokens[r]))) for r in rows]
        )
        mask = (ids > 0).astype(np.int64)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        vectors[rows] = np.einsum("btd,bt->bd", session.run(None, feed)[0], mask.astype("f"))
    return unit_rows(vectors)


def stock_seconds(tenth: Path, network: str, table: Path) -> tuple[float, float]:
    """In all, and without reading the descriptions."""
    started = time.perf_counter()
    texts = stock_texts(tenth)
    read = time.perf_counter()
    write_table(table, [{"text": text} for text in texts], stock_vectors(texts, network))
    return time.perf_counter() - started, time.perf_counter() - read


def compare_with_stock(tenth: Path, work: Path) -> Build:
    """The pipelines take turns, since a machine's speed drifts. Gives our median build."""
    networks = {
        name: hf_hub_download(DEFAULT_MODEL, f"onnx/{file}")
        for name, file in (("fp32", "model.onnx"), ("int8", "model_quantized.onnx"))
    }
    builds, stock = [], defaultdict(list)
    for round_ in range(ROUNDS):
        builds.append(build(tenth, work / f"tenth-index-{round_}"))
        for name, network in networks.items():
            stock[name].append(stock_seconds(tenth, network, work / name))
    ours = sorted(builds, key=lambda run: run.seconds)[ROUNDS // 2]
    print(f"A tenth: {ours.report['operations']:,} operations, median of {ROUNDS} rounds\n")
    print(
        "| Pipeline | Seconds | Ratio | Each round | If its texts were free |\n|---|" + "---|" * 4
    )
    print(f"| discovery index | {ours.seconds:.1f} | | | |")
    for name, times in stock.items():
        whole, unread = np.median(times, axis=0)
        each = ", ".join(f"{t[0] / run.seconds:.2f}" for t, run in zip(times, builds, strict=True))
        ratios = f"{whole / ours.seconds:.2f} | {each} | {unread / ours.seconds:.2f}"
        print(f"| Stock, {name} | {whole:.1f} | {ratios} |", flush=True)
    return ours


def run_whole(
    catalogue: Path, counts: dict[Path, int], tenth: Build, work: Path, index: Path
) -> None:
    estate = shutil.copytree(catalogue, work / "api")
    first = build(estate, index)
    unchanged = build(estate, index)
    ordinary = estate / sorted(counts, key=counts.__getitem__)[len(counts) // 2].relative_to(
        catalogue
    )
    document = json.loads(ordinary.read_bytes())
    document["info"]["title"] += " Revised"
    ordinary.write_text(json.dumps(document))
    changed = build(estate, index)

    print(
        f"\nIndexed {first.report['operations']:,} operations; counted {sum(counts.values()):,}\n"
    )
    print("| Build | Seconds | Share of first | Peak MB | Parsed | Embedded |\n|---|" + "---|" * 5)
    for name, run in (("First", first), ("Nothing changed", unchanged), ("One file", changed)):
        cost = f"{run.seconds:.1f} | {run.seconds / first.seconds:.1%} | {run.peak_mb:,.0f}"
        print(f"| {name} | {cost} | {run.report['parsed']:,} | {run.report['embedded']:,} |")
    each = [1000 * run.seconds / run.report["operations"] for run in (tenth, first)]
    print(f"\nMilliseconds per operation: {each[0]:.2f} on the tenth, {each[1]:.2f} on the whole")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tenth-only", action="store_true")
    parser.add_argument("--keep", type=Path, help="Leave the whole index in this new folder.")
    arguments = parser.parse_args()
    catalogue = arguments.data / "large" / "package" / "api"
    counts = {path: operations_in(path) for path in catalogue.rglob("*.json")}
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        tenth = compare_with_stock(copy_tenth(counts, catalogue, work / "tenth"), work)
        if not arguments.tenth_only:
            run_whole(catalogue, counts, tenth, work, arguments.keep or work / "index")


if __name__ == "__main__":
    main()
