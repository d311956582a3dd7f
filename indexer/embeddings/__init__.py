"""Texts in, vectors out."""

from indexer.embeddings.contract import Corpus, Encoder, Files, Vectors, unit_rows
from indexer.embeddings.registry import EMBEDDINGS, embedding_named

__all__ = ["EMBEDDINGS", "Corpus", "Encoder", "Files", "Vectors", "embedding_named", "unit_rows"]
