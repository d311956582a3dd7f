import gzip
import shutil
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

from discovery import Catalog
from indexer.embeddings import pretrained, skipgram, word_vectors
from indexer.embeddings.pretrained import open_pretrained
from indexer.embeddings.vector_files import read_vectors
from indexer.errors import DiscoveryError
from tests.support.topics import topic_vectors, write_topics, write_vectors

VECTORS = topic_vectors()


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DISCOVERY_VECTOR_CACHE", str(tmp_path / "cache"))


def saved_by_gensim(path, **options):
    model = KeyedVectors(8)
    model.add_vectors(list(VECTORS), np.array(list(VECTORS.values())))
    model.save_word2vec_format(str(path), **options)
    return path


@pytest.mark.parametrize("name", ["vectors", "vectors.gz"])
@pytest.mark.parametrize("options", [{"binary": True}, {}, {"write_header": False}])
def test_reads_what_gensim_writes(tmp_path, name, options):
    words, vectors = read_vectors(saved_by_gensim(tmp_path / name, **options))
    assert words == list(VECTORS)
    np.testing.assert_allclose(vectors, list(VECTORS.values()))


def test_reads_text_as_windows_saves_it(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_bytes(b"\xef\xbb\xbf2 2\r\nrain\t1 2 \r\n\r\nsnow 3 4")
    words, vectors = read_vectors(path)
    assert (words, vectors.tolist()) == (["rain", "snow"], [[1, 2], [3, 4]])


def test_capitals_stand_in_only_for_missing_words_and_phrases_are_dropped(tmp_path):
    given = {"Bank": [1, 0], "Zürich": [2, 0], "bank": [3, 0], "BANK": [4, 0], "New_York": [5, 0]}
    words, vectors = read_vectors(write_vectors(tmp_path / "v", {**given, ". . .": [6, 0]}))
    assert dict(zip(words, vectors[:, 0], strict=True)) == {"bank": 3, "zurich": 2}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.txt", b"", "no words"),
        ("v.txt", b"rain 1 2\nsnow 3\n", "line 2"),
        ("v.txt", b"rain 1 2\nsnow 3.1 4 5\n", "line 2"),
        ("v.txt", b"rain 1 nan\n", "not finite"),
        ("v.txt", b"this is prose\n", "line 1"),
        ("v.bin", b"2 2\nrain \x00\x00\x80?\x00\x00\x80?snow \x00", "after 1 of the 2"),
        ("v.bin", b"1 999999999\nrain ", "dimensions"),
        ("v.gz", gzip.compress(b"rain 1 2\n" * 99)[:-9], "cannot be read"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DiscoveryError, match=cause):
        read_vectors(tmp_path / name)


def test_a_file_is_converted_once_and_again_when_it_changes(tmp_path, monkeypatch):
    path = write_vectors(tmp_path / "v.txt", VECTORS)
    open_pretrained(str(path))
    with monkeypatch.context() as patch:
        patch.delattr(pretrained, "read_vectors")
        assert isinstance(open_pretrained(str(path)).vectors, np.memmap)
    next((tmp_path / "cache").glob("*/vectors.npy")).write_bytes(b"")
    assert open_pretrained(str(path)).words == list(VECTORS)
    write_vectors(path, {"hail": [1, 2]})
    assert open_pretrained(str(path)).words == ["hail"]


def test_a_name_is_downloaded_once_and_a_mistyped_path_never(tmp_path, monkeypatch, capsys):
    asked = []

    def load(name, return_path):
        asked.append(name)
        sys.stdout.write("50% downloaded")
        return saved_by_gensim(tmp_path / "download.gz", binary=True)

    monkeypatch.setattr("gensim.downloader.load", load)
    for _ in range(2):
        assert open_pretrained("glove-twitter-25").words == list(VECTORS)
    with pytest.raises(DiscoveryError, match="neither a file"):
        open_pretrained("glove-twitter-25.txt")
    assert asked == ["glove-twitter-25"]
    assert capsys.readouterr().out == ""


def test_an_index_keeps_frequent_words_and_its_own(monkeypatch):
    monkeypatch.setattr(word_vectors, "_FREQUENT_WORDS_KEPT", 2)
    table = word_vectors.WordVectors(list(VECTORS), np.array(list(VECTORS.values())))
    encoder = word_vectors.WordEncoder(word_vectors.pack(table, ["getLoans", "horses"]))
    assert [word for word in VECTORS if encoder.knows(word)] == ["rain", "snow", "loan", "horse"]
    lengths = np.linalg.norm(encoder.encode(["Loans", "piano", ""]), axis=1)
    np.testing.assert_allclose(lengths, [1, 0, 0], atol=1e-6)


@pytest.mark.parametrize("embedding", ["word2vec", "glove"])
def test_a_copy_of_the_index_encodes_without_the_vectors(tmp_path, embedding):
    path = write_vectors(tmp_path / "v.txt", VECTORS)
    Catalog(tmp_path / "index").index(
        write_topics(tmp_path / "services", each=2), embedding=embedding, model=path, jobs=1
    )
    path.unlink()
    shutil.rmtree(tmp_path / "cache")
    encoder = Catalog(
        shutil.copytree(tmp_path / "index", tmp_path / "copy")
    ).snapshot.generation.encoder
    rain, snow, loan = encoder.encode(["rain", "snow", "loan"])
    assert rain @ snow > rain @ loan + 0.5


def test_skipgram_is_seeded_and_knows_every_word():
    texts = ["rain snow storm", "loans debt credit", "snow storm fog"]
    first, second = (skipgram.word_vectors("", lambda: texts) for _ in range(2))
    assert sorted(first.words) == ["credit", "debt", "fog", "loan", "rain", "snow", "storm"]
    assert first.vectors.shape == (7, 50)
    np.testing.assert_array_equal(first.vectors, second.vectors)
    assert not skipgram.load(skipgram.gather("", list)).encode(["rain"]).any()
