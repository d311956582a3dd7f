"""How a classifier is to be trained. Kept apart so that naming the choices imports nothing."""

from typing import Literal, get_args

from msgspec import Struct

from discovery.qos.attributes import NAMES, PAPER_FIVE, find_attribute
from indexer.errors import DiscoveryError

Distance = Literal["mahalanobis", "manhattan", "minkowski"]
DISTANCES: tuple[Distance, ...] = get_args(Distance)

PAPER_LEARNERS = (
    "decision-tree",
    "svm",
    "logistic",
    "knn",
    "naive-bayes",
    "random-forest",
    "mlp",
    "xgboost-ensemble",
    "xgboost",
)
"""The base classifiers in Table 6 of Bonab, Tanha and Masdari (2024)."""
AUTO_CANDIDATES = ("ordinal", "ordinal-log", "id3", "forest")
LEARNER_NAMES = ("auto", *AUTO_CANDIDATES, *PAPER_LEARNERS)


class Recipe(Struct, frozen=True, kw_only=True):
    learner: str = "auto"
    attributes: tuple[str, ...] = ()
    """Empty for all that the training rows measure."""
    eqws: bool = False
    """Whether to add the derived values as features."""
    distance: Distance = "mahalanobis"
    rounds: int = 10
    threshold: float = 0.7
    """The least confidence at which self-training accepts its own label."""
    seed: int = 0

    def __post_init__(self) -> None:
        for chosen, choices in ((self.learner, LEARNER_NAMES), (self.distance, DISTANCES)):
            if chosen not in choices:
                raise DiscoveryError(f"{chosen!r} is not one of {', '.join(choices)}.")
        if not 0 < self.threshold <= 1:
            raise DiscoveryError("The threshold must lie above 0 and be at most 1.")


def parse_attributes(text: str) -> tuple[str, ...]:
    """`paper` for the decision-tree paper's five, `all`, or names with commas between."""
    named = {"paper": PAPER_FIVE, "five": PAPER_FIVE, "all": NAMES, "nine": NAMES, "": ()}
    if text in named:
        return named[text]
    return tuple(find_attribute(name.strip()).name for name in text.split(","))
