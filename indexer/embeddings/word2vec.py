"""Pre-trained Word2Vec (Mikolov et al., 2013)."""

from indexer.embeddings.contract import Corpus, Files
from indexer.embeddings.word_vectors import WordEncoder, WordVectors, pack

LEARNS_FROM_CORPUS = True  # Which words the index keeps, and their weights.
DEFAULT_MODEL = "word2vec-google-news-300"


def word_vectors(model: str, corpus: Corpus) -> WordVectors:
    from indexer.embeddings.pretrained import open_pretrained

    return open_pretrained(model or DEFAULT_MODEL)


def gather(model: str, corpus: Corpus) -> Files:
    return pack(word_vectors(model, corpus), corpus())


load = WordEncoder
