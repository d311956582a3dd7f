"""What the word embeddings share: a table of vectors, and the encoder that an index keeps."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from indexer.embeddings import tfidf
from indexer.embeddings.contract import Files, Vectors, unit_rows
from indexer.text import surfaces, token

# Beside the corpus's own words, so that a query may use words that no description does.
_FREQUENT_WORDS_KEPT = 40_000


class WordVectors:
    """A vector for each folded word, the most frequent word first."""

    def __init__(self, words: Sequence[str], vectors: Vectors) -> None:
        self.words = words
        self.vectors = vectors
        self._rows = {word: row for row, word in enumerate(words)}

    def find(self, word: str) -> int | None:
        """The row of a folded word, or else of its dictionary form."""
        row = self._rows.get(word)
        return self._rows.get(token(word).lemma) if row is None else row

    def rows_of(self, words: Iterable[str]) -> list[int]:
        """Unknown words are left out."""
        return [row for row in map(self.find, words) if row is not None]


class WordEncoder:
    """Adds up the vectors of a text's words, as `pack` weighted them."""

    def __init__(self, files: Files) -> None:
        vectors = np.load(io.BytesIO(files["vectors.npy"]))
        self._table = WordVectors(str(files["words.txt"], "utf-8").split(), vectors)
        self.dimensions = vectors.shape[1]

    def encode(self, texts: Sequence[str], *, as_query: bool = False) -> Vectors:
        sums = np.zeros((len(texts), self.dimensions), np.float32)
        for total, text in zip(sums, texts, strict=True):
            rows = self._table.rows_of(surfaces(text))
            self._table.vectors[rows].sum(axis=0, dtype=np.float32, out=total)
        return unit_rows(sums)

    def knows(self, word: str) -> bool:
        return bool(self._table.rows_of(surfaces(word)))


def pack(table: WordVectors, texts: Iterable[str]) -> Files:
    """The part of a table that an index of these texts needs.

    Plain means of word vectors all point much the same way. So, after Arora, Liang and Ma (2017),
    the common direction is taken out and frequent words count less; here by their idf.
    """
    distinct = set(texts)
    holders = Counter(row for text in distinct for row in set(table.rows_of(surfaces(text))))
    kept = sorted({*holders, *range(min(_FREQUENT_WORDS_KEPT, len(table.words)))})
    counts = np.array([holders[row] for row in kept])
    vectors = unit_rows(table.vectors[kept])
    if len(holders) > 1:
        vectors -= np.average(vectors, axis=0, weights=counts)
    vectors *= tfidf.weights(1, counts, len(distinct))[:, None]
    packed = io.BytesIO()
    np.save(packed, vectors.astype(np.float16))
    words = "\n".join(table.words[row] for row in kept)
    return {"words.txt": words.encode(), "vectors.npy": packed.getvalue()}
