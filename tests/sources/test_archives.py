"""Zip and tar archives."""

import gzip
import io
import random
import stat
import tarfile
import zipfile

import pytest

from indexer.sources import SourceUnavailableError

FORMATS = ["zip", "tar", "gz", "bz2", "xz"]


def pack(path, kind, members):
    """Members are pairs of name and bytes, or of name and text for a link."""
    if kind == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members:
                info = zipfile.ZipInfo(name)
                info.external_attr = stat.S_IFLNK << 16 if isinstance(content, str) else 0
                archive.writestr(info, content, zipfile.ZIP_DEFLATED)
        return path
    with tarfile.open(path, "w" if kind == "tar" else f"w:{kind}") as archive:
        for name, content in members:
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname, content = tarfile.SYMTYPE, content, b""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return path


def outcomes(entries):
    return {
        path: entry.problems[0].cause if entry.problems else entry.content
        for path, entry in entries.items()
    }


@pytest.mark.parametrize("kind", FORMATS)
def test_members_are_read_or_refused_one_by_one(tmp_path, read, kind):
    members = [
        ("./api/é.wsdl", b"a"),
        ("__MACOSX/api/._a", b"junk"),
        ("old/discovery-index.json", b"{}"),
        ("../escape", b"x"),
        ("/absolute", b"x"),
        ("link", "../elsewhere"),
        ("big", bytes(1_000_001)),
        ("windows\\b.xsd", b"b"),
    ]
    archive = pack(tmp_path / "no-extension", kind, members)
    assert outcomes(read(archive, max_file_mb=1)) == {
        "api/é.wsdl": b"a",
        "../escape": "outside the source",
        "/absolute": "outside the source",
        "link": "not a file",
        "big": "too large",
        "windows/b.xsd": b"b",
    }
    assert list(tmp_path.iterdir()) == [archive]
    assert read(archive)["big"].content == bytes(1_000_001)


@pytest.mark.parametrize("kind", ["zip", "gz"])
def test_only_what_the_last_build_lacks_is_expanded(tmp_path, read, kind):
    archive = pack(tmp_path / "estate", kind, [("a", b"1"), ("b", b"2")])
    read(archive)
    assert outcomes(read(archive)) == {"a": None, "b": None}
    del read.seen["b"]
    assert read(archive)["b"].content == b"2"
    pack(archive, kind, [("a", b"changed")])
    assert outcomes(read(archive)) == {"a": b"changed"}


def test_the_last_of_a_repeated_name_wins(tmp_path, read):
    archive = pack(tmp_path / "estate", "gz", [("a", b"old"), ("b", b"b"), ("a", b"new")])
    assert outcomes(read(archive)) == {"b": b"b", "a": b"new"}


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("kept_bytes", [0, 100, 512, 1536, 1600, 3072])
def test_a_truncated_archive_removes_nothing(tmp_path, read, kind, kept_bytes):
    noise = random.Random(0).randbytes
    archive = pack(tmp_path / "estate", kind, [(name, noise(1024)) for name in "abcd"])
    read(archive)
    archive.write_bytes(archive.read_bytes()[:kept_bytes])
    with pytest.raises(SourceUnavailableError):
        read(archive)


def test_a_tar_that_fails_its_checksum_is_unavailable(tmp_path, read):
    plain = pack(tmp_path / "estate", "tar", [("a", b"correct")]).read_bytes()
    (tmp_path / "estate").write_bytes(gzip.compress(plain, 0).replace(b"correct", b"corrupt"))
    with pytest.raises(SourceUnavailableError, match="CRC"):
        read(tmp_path / "estate")


def test_a_zip_bomb_is_refused_and_its_neighbour_read(tmp_path, read):
    archive = pack(tmp_path / "estate", "zip", [("bomb", bytes(11_000_000)), ("good", b"x")])
    assert outcomes(read(archive)) == {"bomb": "zip bomb", "good": b"x"}


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [(8, 1, "encrypted"), (10, 12, "unsupported compression"), (24, 1, "damaged archive")],
)
def test_an_unreadable_zip_member_fails_alone(tmp_path, read, offset, value, cause):
    archive = pack(tmp_path / "estate", "zip", [("bad", b"x" * 200), ("good", b"x")])
    content = bytearray(archive.read_bytes())
    content[content.index(b"PK\x01\x02") + offset] = value
    archive.write_bytes(content)
    assert outcomes(read(archive)) == {"bad": cause, "good": b"x"}


def test_total_expansion_is_limited(tmp_path, read):
    members = [(name, bytes(600_000)) for name in "ab"]
    entries = read(pack(tmp_path / "estate", "zip", members), max_archive_mb=1)
    assert [entry.refusal for entry in entries.values()] == [None, "failed"]
    with pytest.raises(SourceUnavailableError, match="--max-archive-mb"):
        read(pack(tmp_path / "b", "gz", members), max_archive_mb=1)


def test_a_huge_tar_header_is_refused(tmp_path, read):
    archive = pack(tmp_path / "estate", "gz", [("n" * 2_000_000, b"")])
    with pytest.raises(SourceUnavailableError, match="oversized header"):
        read(archive, max_file_mb=1)
