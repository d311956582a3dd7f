"""Giving each text a vector, computing only those that no earlier build has."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexer.build.progress import Progress
from indexer.build.tasks import PortableEncoder, embed_texts
from indexer.build.workers import Workers, in_batches
from indexer.embeddings import Vectors
from indexer.store.staging import Staged

_JOURNAL = "unpublished-vectors.sqlite"
# Characters per task: a fifth of a second or so with the default model.
_BATCH_CHARACTERS = 16_000


def embed(staged: Staged, texts: Sequence[str], workers: Workers, progress: Progress) -> int:
    """Save `vectors`, a row per text, and return how many distinct texts had to be encoded."""
    if staged.encoder is None:
        return 0
    files = {name: bytes(content) for name, content in sorted(staged.embedding_files.items())}
    keys = _keys(texts, model=hashlib.sha256(b"".join(files.values())).digest())
    distinct, first_rows, positions = np.unique(keys, return_index=True, return_inverse=True)
    vectors = np.empty((len(distinct), staged.encoder.dimensions), np.float32)
    missing = np.ones(len(distinct), bool)

    def take(offered: NDArray[np.int64], offered_vectors: Vectors) -> None:
        rows = np.searchsorted(distinct, offered).clip(max=len(distinct) - 1)
        wanted = np.flatnonzero(distinct[rows] == offered)
        for part in np.array_split(wanted, len(wanted) // 4096 + 1) if len(wanted) else ():
            vectors[rows[part]] = offered_vectors[part]
        missing[rows[wanted]] = False

    if texts and staged.previous and staged.previous.has("vectors"):
        take(staged.previous.array("vector_keys"), staged.previous.array("vectors"))
    with closing(_open_journal(staged.folder / _JOURNAL)) as journal:
        for finished in _journalled(journal) if texts else ():
            take(*finished)
        pending = [(int(keys[row]), texts[row]) for row in np.sort(first_rows[missing])]
        batches = in_batches(pending, lambda item: len(item[1]) + 16, _BATCH_CHARACTERS)
        encoder = PortableEncoder(staged.manifest.embedding.name, files)
        done = 0
        for batch_keys, batch in workers.run(embed_texts, encoder, batches):
            done_keys = np.array(batch_keys, np.int64)
            journal.execute("INSERT INTO batches VALUES (?, ?)", (done_keys.data, batch.data))
            take(done_keys, batch)
            done += len(batch)
            progress("Embedding", done, len(pending))
    staged.save_array("vector_keys", keys)
    staged.save_array("vectors", vectors[positions])
    return len(pending)


def discard_journal(folder: Path) -> None:
    """Once a build is published, its generation holds these vectors."""
    for suffix in ("", "-wal", "-shm"):
        (folder / (_JOURNAL + suffix)).unlink(missing_ok=True)


def _keys(texts: Sequence[str], *, model: bytes) -> NDArray[np.int64]:
    digests = (hashlib.blake2b(text.encode(), digest_size=8, key=model).digest() for text in texts)
    return np.frombuffer(b"".join(digests), np.int64)


def _open_journal(path: Path) -> sqlite3.Connection:
    """Vectors are committed as they arrive, so that an interrupted build can resume."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as journal:
        if journal.execute("PRAGMA quick_check").fetchone() == ("ok",):
            return _connect(path)
    discard_journal(path.parent)
    return _connect(path)


def _connect(path: Path) -> sqlite3.Connection:
    journal = sqlite3.connect(path, isolation_level=None)
    journal.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "CREATE TABLE IF NOT EXISTS batches (keys BLOB, vectors BLOB)"
    )
    return journal


def _journalled(journal: sqlite3.Connection) -> Iterator[tuple[NDArray[np.int64], Vectors]]:
    for packed_keys, packed in journal.execute("SELECT * FROM batches"):
        keys = np.frombuffer(packed_keys, np.int64)
        yield keys, np.frombuffer(packed, np.float32).reshape(len(keys), -1)
