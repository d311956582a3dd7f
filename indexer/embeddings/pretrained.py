"""Pre-trained word vectors by name or path, converted once per user and then memory-mapped."""

import hashlib
import os
import re
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path

import filelock
import numpy as np

from indexer.embeddings.vector_files import read_vectors
from indexer.embeddings.word_vectors import WordVectors
from indexer.errors import DiscoveryError, import_extra

# Anything else is a mistyped path, and no reason to go to the network.
_GENSIM_NAME = re.compile(r"(word2vec|glove|fasttext|conceptnet)(-[a-z0-9]+)+")


def open_pretrained(model: str) -> WordVectors:
    """`model` is a file, or a name that gensim's downloader knows."""
    path = Path(model).expanduser()
    if path.is_file():
        status = path.stat()
        identity = f"{path.resolve()!r} {status.st_size} {status.st_mtime_ns}"
        folder = _cache() / hashlib.sha256(identity.encode()).hexdigest()[:16]
    elif _GENSIM_NAME.fullmatch(model):
        folder = _cache() / model
    else:
        raise DiscoveryError(
            f"{model} is neither a file of word vectors nor one of gensim's names for them, such "
            "as word2vec-google-news-300 or glove-wiki-gigaword-50. Check --vectors."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder / ".lock"):
        with suppress(OSError, ValueError, EOFError):  # Not yet converted, or only in part.
            return _converted(folder)
        words, vectors = read_vectors(path if path.is_file() else _download(model))
        (folder / "words.txt").write_text("\n".join(words), encoding="utf-8")
        np.save(folder / "vectors.npy", vectors)
        return _converted(folder)


def _cache() -> Path:
    if named := os.environ.get("DISCOVERY_VECTOR_CACHE"):
        return Path(named)
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(home) / "web-service-discovery" / "word-vectors"


def _converted(folder: Path) -> WordVectors:
    words = (folder / "words.txt").read_text(encoding="utf-8").split()
    vectors = np.load(folder / "vectors.npy", mmap_mode="r")
    if len(words) != len(vectors):
        raise ValueError("The words and their vectors differ in number")
    return WordVectors(words, vectors)


def _download(name: str) -> Path:
    downloader = import_extra("gensim.downloader", extra="words")
    try:
        with redirect_stdout(sys.stderr):  # Its progress bar would spoil --json.
            return Path(downloader.load(name, return_path=True))
    except Exception as error:  # It raises plain Exception for a bad checksum.
        raise DiscoveryError(
            f"The word vectors {name} could not be downloaded ({error}). Check the name, or give "
            "a file of them with --vectors FILE."
        ) from error
