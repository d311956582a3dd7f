"""A catalogue's QoS: what was imported, how it is classed, and the ratings that follow.

Every search reads ratings, so the methods that read files or train import what they need.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import numpy as np
from msgspec import structs

from discovery.qos.attributes import ATTRIBUTES, value_row
from discovery.qos.classes import CLASSES
from discovery.qos.join import Joiner
from discovery.qos.learning.recipe import Recipe
from discovery.qos.measurements import Import
from discovery.qos.merge import Merged
from discovery.qos.ratings import Origin, Rating, Ratings
from discovery.qos.settings import ClassifierKind, Settings
from discovery.qos.storage import Storage, Stored
from indexer.errors import DiscoveryError, NotFoundError
from indexer.store.records import ServiceRecord

if TYPE_CHECKING:
    from discovery.qos.importing import ImportReport
    from discovery.qos.learning.model import Model

File = str | PathLike[str]
_COLUMNS = [attribute.column for attribute in ATTRIBUTES]


class QosLedger:
    """Rows keep the keys that their file gave them, and join whichever services are current."""

    def __init__(self, folder: Path, services: Callable[[], Sequence[ServiceRecord]]) -> None:
        self._storage = Storage(folder)
        self._services = services
        self._rated: tuple[Hashable, Sequence[ServiceRecord], Ratings] | None = None

    def revision(self) -> Hashable:
        """Changes whenever anything stored does, and costs one system call."""
        return self._storage.revision()

    def ratings(self) -> Ratings:
        revision, services, rated = self.revision(), self._services(), self._rated
        if rated is None or rated[0] != revision or rated[1] is not services:
            stored = self._storage.read()
            merged = Merged(services, stored.imports)
            model = self._storage.model(stored) if stored.settings.classifier == "learned" else None
            ratings = Ratings(merged.values, stored.settings, model, merged.origin, merged.problems)
            rated = self._rated = revision, services, ratings
        return rated[2]

    def classify(self, values: Mapping[str, float | str | None]) -> Rating:
        """Rate values such as `{"latency": 12, "availability": "99.5%"}`, storing nothing."""
        row = value_row(values)
        if np.isnan(row).all():
            raise DiscoveryError("Give at least one QoS value, such as response_time.")
        current = self.ratings()
        rivals = current.values if current.settings.classifier == "wsrf" else current.values[:0]
        rated = Ratings(
            np.vstack([row, rivals]), current.settings, current.model, lambda *_: Origin("given")
        )
        return rated.rating(0)

    def import_file(
        self, file: File, *, mapping: File | None = None, name: str | None = None
    ) -> "ImportReport":
        """Store every row or none. The same file, or the same `name`, replaces its last import."""
        from discovery.qos import importing
        from discovery.qos.reading.files import read_measurements

        path, joiner = Path(file), Joiner(self._services())
        reading = read_measurements(path, joiner)
        rows = importing.rows_to_keep(path, reading)
        mapped = importing.checked_mapping(Path(mapping), rows, joiner) if mapping else None
        with self._storage.changing() as stored:
            new = importing.new_import(path, reading.layout, rows, mapped, name, stored.imports)
            others = [old for old in stored.imports if old.name != new.name]
            replaced = len(others) < len(stored.imports)
            stored.imports = [*others, new]
        report = importing.report_on(new, joiner)
        return structs.replace(report, ignored_columns=reading.ignored_columns, replaced=replaced)

    def imports(self, name: str | None = None) -> "list[ImportReport]":
        """Oldest first, or only the one named."""
        from discovery.qos.importing import report_on

        joiner, stored = Joiner(self._services()), self._storage.read()
        chosen = [_named(stored, name)] if name else stored.imports
        return [report_on(imported, joiner) for imported in chosen]

    def remove(self, *names: str) -> None:
        """Remove imports, by name or by the file that they came from."""
        self._services()
        with self._storage.changing() as stored:
            gone = {_named(stored, name).name for name in names}
            stored.imports = [old for old in stored.imports if old.name not in gone]

    def template(self, stream: TextIO) -> None:
        """Write a table to fill in, with one empty row for each service."""
        from discovery.tables import write_csv

        joiner = Joiner(self._services())
        rows = (
            [joiner.unique_key(at), *[""] * len(_COLUMNS)] for at in range(len(joiner.services))
        )
        write_csv(stream, ["service", *_COLUMNS], rows)

    def export(self, stream: TextIO, name: str | None = None) -> None:
        """Write each measured service's values and class or, given a name, that import's rows."""
        from discovery.tables import write_csv

        if name:
            imported = _named(self._storage.read(), name)
            write_csv(
                stream,
                ["service", "name", "address", *_COLUMNS, "date", "qos_class"],
                (
                    [r.service, r.name, r.address, *r.values, r.date or imported.date, r.label]
                    for r in imported.rows
                ),
            )
            return
        joiner, ratings = Joiner(self._services()), self.ratings()
        measured = np.flatnonzero(~np.isnan(ratings.values).all(axis=1)).tolist()
        write_csv(
            stream,
            ["service", *_COLUMNS, "qos_class"],
            (
                [joiner.unique_key(at), *ratings.values[at].tolist(), CLASSES[ratings.classes[at]]]
                for at in measured
            ),
        )

    def settings(self) -> Settings:
        return self._storage.read().settings

    def configure(
        self,
        *,
        classifier: ClassifierKind | None = None,
        weights: Mapping[str, float] | None = None,
        levels: Mapping[str, Sequence[float]] | None = None,
        reset: bool = False,
    ) -> Settings:
        """Change what is given and keep the rest; with `reset`, start from the defaults."""
        self._services()
        with self._storage.changing() as stored:
            start = Settings() if reset else stored.settings
            stored.settings = start.adjusted(weights or {}, levels or {}, classifier)
            if classifier == "learned" and stored.model_json is None:
                raise _untrained()
        return stored.settings

    def train(
        self, labelled: File, *, unlabelled: File | None = None, recipe: Recipe | None = None
    ) -> "Model":
        """Learn from a table that has a class column, and make the result the classifier."""
        from discovery.qos.learning.examples import train_on_files

        self._services()
        pool = Path(unlabelled) if unlabelled else None
        model = train_on_files(Path(labelled), pool, recipe or Recipe())
        with self._storage.changing() as stored:
            stored.model_json = model.to_json()
            stored.settings = stored.settings.adjusted({}, {}, "learned")
        return model

    def model(self) -> "Model":
        """The model that was last trained, whether or not it is in use."""
        model = self._storage.model(self._storage.read())
        if model is None:
            raise _untrained()
        return model


def _named(stored: Stored, name: str) -> Import:
    by_name = [old for old in stored.imports if old.name == name]
    for old in by_name or [old for old in stored.imports if old.file == str(Path(name).resolve())]:
        return old
    names = ", ".join(old.name for old in stored.imports) or "none"
    raise NotFoundError(f"No import is named {name!r}. The imports are: {names}.")


def _untrained() -> NotFoundError:
    return NotFoundError("No classifier has been trained. Run `discovery qos train FILE` first.")
