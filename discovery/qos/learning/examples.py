"""Training rows from users' files."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs

from discovery.qos.attributes import NAMES, Floats, measured_names
from discovery.qos.classes import CLASSES, UNRATED, parse_class
from discovery.qos.learning.model import Model
from discovery.qos.learning.predictors import Integers
from discovery.qos.learning.recipe import Recipe
from discovery.qos.measurements import Measurement, value_matrix
from discovery.qos.reading.files import read_measurements
from discovery.tables.numbers import MISSING
from indexer.errors import DiscoveryError


class Examples(NamedTuple):
    values: Floats
    classes: Integers
    """Positions in `CLASSES`."""


def read_labelled(path: Path) -> Examples:
    """Rows with no class or no measurement are left out."""
    rows = [row for row in read_measurements(path).rows if not row.is_empty]
    classes = np.array([_class_of(path, row) for row in rows], dtype=np.intp)
    labelled = classes != UNRATED
    if len({*classes[labelled]}) < 2:
        raise DiscoveryError(
            f"{path} needs measured rows of at least two classes. Give it a column named class, "
            "with platinum, gold, silver or bronze."
        )
    return Examples(value_matrix(rows)[labelled], classes[labelled])


def read_unlabelled(path: Path | None) -> Floats | None:
    return value_matrix(read_measurements(path).rows) if path else None


def train_on_files(
    labelled: Path, unlabelled: Path | None, recipe: Recipe, available: Collection[str] = NAMES
) -> Model:
    """Unless the recipe names attributes, it learns from those also `available` to classify."""
    examples, pool = read_labelled(labelled), read_unlabelled(unlabelled)
    if not recipe.attributes:
        shared = tuple(name for name in measured_names(examples.values) if name in available)
        if not shared:
            raise DiscoveryError(
                f"{labelled} has no attribute in common with the rows to classify. Measure both "
                "on the same attributes."
            )
        recipe = structs.replace(recipe, attributes=shared)
    from discovery.qos.learning.training import train  # Slow to import, so read the files first.

    return train(*examples, recipe, pool)


def _class_of(path: Path, row: Measurement) -> int:
    if row.label.casefold() in MISSING:
        return UNRATED
    try:
        return CLASSES.index(parse_class(row.label))
    except DiscoveryError as error:
        raise DiscoveryError(f"{path}, line {row.line}, class column: {error}") from error
