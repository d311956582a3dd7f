"""Normalized Google Distance (Cilibrasi and Vitányi, 2007), with services in place of web pages."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def ngd_similarities(holdings: csr_array) -> Iterator[NDArray[np.float64]]:
    """A row for each word: max(0, 1 - NGD), or 0 for a word that it never occurs with.

    `holdings` is services by words, and not zero where a service has the word.
    """
    present = (holdings != 0).astype(float)
    by_word = present.T.tocsr()
    logs = np.log(present.sum(axis=0))
    for word, own in enumerate(logs):
        together = (by_word[[word]] @ present).toarray()[0]
        apart = np.maximum(logs, own) - np.log(together.clip(min=1))
        # Two words that every service has give 0/0, and are never apart.
        scale = (np.log(present.shape[0]) - np.minimum(logs, own)).clip(min=1e-9)
        yield (1 - apart / scale).clip(0, 1) * (together > 0)
