"""The true label of each service, from a table or from the folders that hold the files."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import numpy as np

from discovery.clustering.xmeans import Labels
from discovery.evaluation.agreement import Agreement, score_agreement
from discovery.tables import read_table
from indexer.errors import DiscoveryError
from indexer.store import Generation

FOLDERS = Path("folders")
_COLUMNS = {
    "service": ["source", "path", "file", "filename", "file name", "wsdl", "id", "name"],
    "label": ["domain", "category", "class", "group", "cluster", "topic"],
}


@dataclass
class Truth:
    """Services without a label are clustered, but not scored."""

    labels: dict[int, str]
    """By the service's row."""
    unmatched: list[str] = field(default_factory=list)
    """What the table names and the index lacks."""

    @property
    def classes(self) -> int:
        return len(set(self.labels.values()))

    def score(self, clusters: Labels) -> Agreement:
        return score_agreement(self.labels.values(), clusters[np.array(list(self.labels))])


def read_labels(generation: Generation, path: Path) -> Truth:
    """A service that is listed twice keeps its first label."""
    if path.is_dir() and (path != FOLDERS or _within(generation, path)):
        return _from_folders(_within(generation, path), f"The indexed files in {path}")
    if path == FOLDERS and not path.is_file():
        rooted = (Path(service.root, service.source) for service in generation.services)
        return _from_folders(dict(enumerate(rooted)), "The indexed files")
    table = read_table(path, _COLUMNS, headerless=["service", "label"])
    names, truth = _Names(generation), Truth({})
    spellings: dict[str, str] = {}
    for row in table:
        service, label = table.cell(row, "service"), table.cell(row, "label")
        if not (service and label):
            continue
        rows = names.rows(service)
        if len({(generation.services[r].root, generation.services[r].source) for r in rows}) > 1:
            raise table.error(
                row, "service", f"{service!r} fits {len(rows)} services. Give its path or its id."
            )
        if not rows:
            truth.unmatched.append(service)
        for found in rows:
            truth.labels.setdefault(found, spellings.setdefault(_plain(label).rstrip("."), label))
    if not truth.labels:
        raise DiscoveryError(
            f"{path} labels none of the indexed services. Each row needs a service's path, name or "
            "id, and then its label."
        )
    return truth


def _within(generation: Generation, folder: Path) -> dict[int, Path]:
    """By row, the paths from `folder` of the services that were indexed inside it."""
    top = folder.resolve()
    roots = {name: Path(place).resolve() for name, place in generation.manifest.sources.items()}
    paths = (roots[service.root] / service.source for service in generation.services)
    return {row: p.relative_to(top) for row, p in enumerate(paths) if p.is_relative_to(top)}


def _from_folders(paths: dict[int, Path], subject: str) -> Truth:
    """Each label is the first folder in which the paths differ. Files above it get none."""
    folders = {row: path.parent.parts for row, path in paths.items()}
    for depth in range(max(map(len, folders.values()), default=0)):
        truth = Truth({row: parts[depth] for row, parts in folders.items() if len(parts) > depth})
        if truth.classes > 1:
            return truth
    raise DiscoveryError(
        f"{subject} are not sorted into folders, so folders cannot label them. Give --labels the "
        "folder that was indexed, or a table of services and labels."
    )


class _Names:
    """The ways in which a table may name a service, the most exact first."""

    def __init__(self, generation: Generation) -> None:
        self._ranks: list[dict[str, list[int]]] = [defaultdict(list) for _ in range(4)]
        exact, paths, endings, names = self._ranks
        for row, service in enumerate(generation.services):
            rooted = f"{service.root}/{service.source}"
            location = generation.manifest.sources[service.root]
            parts = _plain(f"{location}/{service.source}").split("/")
            for table, keys in (
                (exact, {service.id, service.source, rooted}),
                (paths, {_plain(service.source), _plain(rooted)}),
                (endings, {"/".join(parts[at:]) for at in range(len(parts))}),
                (names, {_plain(service.name), PurePosixPath(parts[-1]).stem}),
            ):
                for key in keys:
                    table[key].append(row)

    def rows(self, name: str) -> list[int]:
        exact, *loose = self._ranks
        plain = _plain(name).removeprefix("./")
        return exact.get(name) or next((table[plain] for table in loose if plain in table), [])


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\\", "/").split())
