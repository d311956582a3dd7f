"""Skip-gram vectors trained on the corpus itself, as by Obidallah, Raahemi and Rashideh (2022)."""

import numpy as np

from indexer.embeddings.contract import Corpus, Files
from indexer.embeddings.word_vectors import WordEncoder, WordVectors, pack
from indexer.errors import DiscoveryError, import_extra
from indexer.text import analyze

LEARNS_FROM_CORPUS = True

_DIMENSIONS, _WINDOW, _MINIMUM_COUNT = 50, 3, 1
# The paper gives no number of passes. A small corpus needs many, and a large one can afford few.
_WORDS_TO_TRAIN_ON = 1_500_000
_FEWEST_PASSES, _MOST_PASSES = 3, 60


def word_vectors(model: str, corpus: Corpus) -> WordVectors:
    if model:
        raise DiscoveryError(
            f"skipgram trains its own vectors and cannot use {model}. Leave out --vectors, or "
            "choose --embedding word2vec."
        )
    sentences = [[word.lemma for word in analyze(text)] for text in dict.fromkeys(corpus())]
    length = sum(map(len, sentences))
    if not length:
        return WordVectors([], np.zeros((0, _DIMENSIONS), np.float32))
    trainer = import_extra("gensim.models", extra="words").Word2Vec(
        sentences,
        sg=1,
        vector_size=_DIMENSIONS,
        window=_WINDOW,
        min_count=_MINIMUM_COUNT,
        epochs=min(max(_WORDS_TO_TRAIN_ON // length, _FEWEST_PASSES), _MOST_PASSES),
        seed=0,
        workers=1,  # With more, the result would depend on how threads interleave.
    )
    return WordVectors(trainer.wv.index_to_key, trainer.wv.vectors)


def gather(model: str, corpus: Corpus) -> Files:
    return pack(word_vectors(model, corpus), corpus())


load = WordEncoder
