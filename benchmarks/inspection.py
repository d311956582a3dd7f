"""What `inspect` costs beside indexing, and how often each antipattern is found.

Usage: python -m benchmarks.inspection DATA_DIR [--large]
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from discovery import Catalog


def cpu_seconds(*arguments: str | Path) -> float:
    """Of one whole command, start-up included."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    command = [Path(sys.executable).with_name("discovery"), *arguments]
    subprocess.run(command, check=True, capture_output=True)
    return used() - before


def main(data: Path, *, large: bool) -> None:
    corpora = {"crawl": data / "crawl" / "services"}
    if large:
        corpora["large"] = data / "large" / "package" / "api"
    shares: dict[str, list[str]] = {}
    print("| Corpus | Index (TF-IDF, the quickest), CPU s | Inspect | Ratio | Health summary |")
    print("|---|--:|--:|--:|--:|")
    for name, source in corpora.items():
        with tempfile.TemporaryDirectory() as folder:
            where = ("--index", folder)
            indexing = cpu_seconds("index", source, "--embedding", "tfidf", "--jobs", "1", *where)
            inspecting = cpu_seconds("inspect", "--json", *where)
            summing = cpu_seconds("inspect", "--summary", *where)
            for count in Catalog(folder).quality.health().antipatterns:
                shares.setdefault(count.name, []).append(f"{count.share:.1%}")
        ratio = inspecting / indexing
        print(f"| {name} | {indexing:.1f} | {inspecting:.1f} | {ratio:.2f} | {summing:.1f} |")
    print(f"\n| Antipattern | {' | '.join(corpora)} |\n|---|{'--:|' * len(corpora)}")
    for name, row in shares.items():
        print(f"| {name} | {' | '.join(row)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), large="--large" in sys.argv[2:])
