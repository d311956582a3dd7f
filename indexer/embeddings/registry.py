"""The embeddings by name. Each is imported on first use, as their libraries load slowly."""

import importlib
from typing import cast

from indexer.embeddings.contract import Embedding
from indexer.errors import DiscoveryError

EMBEDDINGS = {
    "sentence": "indexer.embeddings.sentence",
    "tfidf": "indexer.embeddings.tfidf",
    "word2vec": "indexer.embeddings.word2vec",
    "glove": "indexer.embeddings.glove",
    "skipgram": "indexer.embeddings.skipgram",
}


def embedding_named(name: str) -> Embedding:
    if name not in EMBEDDINGS:
        raise DiscoveryError(f"No embedding is called {name!r}. Use {', '.join(EMBEDDINGS)}.")
    return cast(Embedding, importlib.import_module(EMBEDDINGS[name]))
