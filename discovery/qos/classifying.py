"""Class the rows of a file, with no index."""

from collections.abc import Sequence

from msgspec import Struct

from discovery.qos.learning.model import Model
from discovery.qos.measurements import Measurement, value_matrix
from discovery.qos.ratings import Ratings
from discovery.qos.settings import Settings


class ClassifiedRow(Struct, frozen=True):
    service: str
    qos_class: str
    score: float | None
    rests_on: int
    classifier: str
    line: int
    why: list[str]
    """What holds it back, or its path through the tree."""


def classify_rows(
    rows: Sequence[Measurement], settings: Settings | None = None, model: Model | None = None
) -> list[ClassifiedRow]:
    """In the order given. A row without measurements is unrated."""
    ratings = Ratings(value_matrix(rows), settings or Settings(), model)
    classified = []
    for at, row in enumerate(rows):
        rating = ratings.rating(at)
        why = [*rating.held_back_by, *rating.tree_path, *rating.notes]
        classified.append(
            ClassifiedRow(
                row.key,
                rating.qos_class,
                rating.score,
                rating.rests_on,
                rating.classifier,
                row.line,
                why,
            )
        )
    return classified
