"""The stock pipeline that benchmarks compare with: LanceDB's vector and full-text indexes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lancedb
import numpy as np
import pyarrow as pa

from discovery.qos.classes import CLASSES
from discovery.qos.ledger import QosLedger
from indexer.embeddings import Encoder, Vectors
from indexer.store import Generation

_TABLE = "operations"


class LancePeer:
    """Hybrid search with LanceDB's default settings, over the same texts and vectors."""

    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self._table = lancedb.connect(folder).open_table(_TABLE)
        self._encoder = encoder

    @staticmethod
    def build(folder: Path, generation: Generation) -> None:
        classes = QosLedger(generation.folder, lambda: generation.services).ratings().classes
        rows = [
            {
                "text": text,
                "source": service.source,
                "service": service.name,
                "operation": name,
                "qos_class": CLASSES[classes[row]],
            }
            for row, service in enumerate(generation.services)
            for profile in [generation.profile(row)]
            for name, text in zip(profile.names, profile.sentences, strict=True)
        ]
        table = write_table(folder, rows, generation.unit_vectors)
        table.create_scalar_index("qos_class", index_type="BITMAP")

    def search(self, text: str, limit: int, classes: Sequence[str] | None = None) -> list[dict]:
        vector = self._encoder.encode([text], as_query=True)[0]
        query = self._table.search(query_type="hybrid").vector(vector).text(text)
        if classes:
            listed = ", ".join(f"'{name}'" for name in CLASSES if name in classes)
            query = query.where(f"qos_class IN ({listed})", prefilter=True)
        return query.select(["source", "service", "operation", "qos_class"]).limit(limit).to_list()


def write_table(folder: Path, rows: list[dict[str, str]], vectors: Vectors) -> Any:
    column = pa.FixedSizeListArray.from_arrays(np.ravel(vectors), vectors.shape[1])
    data = pa.Table.from_pylist(rows).append_column("vector", column)
    table = lancedb.connect(folder).create_table(_TABLE, data, mode="overwrite")
    table.create_index(metric="cosine")
    table.create_fts_index("text")
    return table
