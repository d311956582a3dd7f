"""The index folder: its format, its generations and their atomic publication."""

from indexer.store.generation import Generation
from indexer.store.manifest import EmbeddingChoice, Manifest
from indexer.store.records import FileRecord, ServiceRecord

__all__ = ["EmbeddingChoice", "FileRecord", "Generation", "Manifest", "ServiceRecord"]
