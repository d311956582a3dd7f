"""TF-IDF (Salton, Wong and Yang, 1975). It needs no model: the word counts are its vectors."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexer.embeddings.contract import Corpus, Files

LEARNS_FROM_CORPUS = False


def gather(model: str, corpus: Corpus) -> Files:
    return {}


def load(files: Files) -> None:
    return None


def weights(counts: ArrayLike, holders: ArrayLike, documents: int) -> NDArray[np.float32]:
    """(1 + ln tf) times smoothed idf, for terms that `holders` of all `documents` contain."""
    rarity = 1 + np.log((1 + documents) / (1 + np.asarray(holders)))
    return ((1 + np.log(counts)) * rarity).astype(np.float32)
