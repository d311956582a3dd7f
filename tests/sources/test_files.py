"""Folders and single files."""

import errno
import os
from pathlib import Path

import pytest

from indexer.errors import DiscoveryError
from indexer.limits import Limits
from indexer.sources import SourceUnavailableError, location_of, open_source, read_address_list


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def schema(namespace, inside=""):
    return (
        f'<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="{namespace}">'
        f"{inside}</schema>"
    )


def wsdl(imports):
    return (
        '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/">'
        f'<types>{schema("urn:main", imports)}</types><service name="S"/></definitions>'
    )


def deny(monkeypatch, method, denied):
    """Permissions do not bind the superuser, who may be running the tests."""
    real = getattr(Path, method)

    def guarded(path):
        if path == denied:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path)

    monkeypatch.setattr(Path, method, guarded)


def test_a_folder_is_read_in_order_without_hidden_files_or_indexes(tmp_path, read):
    ignored = [".git/a", ".env", "node_modules/a", "out/a", "old/discovery-index.json", "old/a"]
    write(tmp_path, dict.fromkeys(["z", "b/c/d", "b/a", "a", *ignored], "x"))
    assert list(read(tmp_path, exclude=[tmp_path / "out"])) == ["a", "b/a", "b/c/d", "z"]


def test_only_changed_files_are_read_again(tmp_path, read):
    write(tmp_path, {"same": "1", "edited": "1", "deleted": "1"})
    read(tmp_path)
    before = (tmp_path / "edited").stat()
    while (tmp_path / "edited").stat().st_ctime_ns == before.st_ctime_ns:
        write(tmp_path, {"edited": "2"})
        os.utime(tmp_path / "edited", ns=(before.st_atime_ns, before.st_mtime_ns))
    (tmp_path / "deleted").unlink()
    contents = {path: entry.content for path, entry in read(tmp_path).items()}
    assert contents == {"edited": b"2", "same": None}


def test_links_and_pipes_neither_escape_nor_hang(tmp_path, read):
    write(tmp_path, {"secret/key": "secret", "in/real/a": "a"})
    root = tmp_path / "in"
    links = {"file": "../secret/key", "folder": "../secret", "self": "self", "real/up": ".."}
    for name, target in (links | {"alias": "real", "copy": "real/a"}).items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    entries = read(root)
    assert {path: entry.listed for path, entry in entries.items() if entry.content} == {
        "alias/a": False,
        "copy": True,
        "real/a": True,
    }
    assert {path: entry.problems[0].cause for path, entry in entries.items() if entry.refusal} == {
        "file": "outside the source",
        "folder": "outside the source",
        "pipe": "not a file",
        "self": "broken link",
    }


def test_a_name_that_is_not_utf8_is_escaped(tmp_path, read):
    try:
        write(tmp_path, {os.fsdecode(b"caf\xe9.wsdl"): "x"})
    except OSError:
        pytest.skip("This file system accepts only UTF-8 names.")
    assert read(tmp_path)["caf\\xe9.wsdl"].content == b"x"


def test_what_becomes_unreadable_is_kept_and_reported(tmp_path, read, monkeypatch):
    write(tmp_path, {"locked/a": "1", "file": "1"})
    read(tmp_path)
    write(tmp_path, {"file": "22", "new/a": "1"})
    deny(monkeypatch, "iterdir", tmp_path / "locked")
    deny(monkeypatch, "iterdir", tmp_path / "new")
    deny(monkeypatch, "read_bytes", tmp_path / "file")
    entries = read(tmp_path)
    refusals = {path: entry.refusal for path, entry in entries.items()}
    assert refusals == {"file": None, "locked/a": None, "new": "failed"}
    assert all("Permission denied" in entry.problems[0].message for entry in entries.values())


def test_a_large_file_fails_until_the_limit_is_raised(tmp_path, read):
    write(tmp_path, {"big.json": " " * 1_500_000, "film": "\x01" * 1_500_000})
    entries = read(tmp_path, max_file_mb=1)
    assert [entry.refusal for entry in entries.values()] == ["failed", "skipped"]
    assert "1.5 MB" in entries["big.json"].problems[0].message
    assert "--max-file-mb" in entries["big.json"].problems[0].message
    assert read(tmp_path)["big.json"].content


@pytest.mark.parametrize("location", ["no/such/folder", "", "ftp://example.com/a", "http://"])
def test_a_source_that_cannot_be_opened_is_unavailable(location):
    with pytest.raises(SourceUnavailableError):
        open_source(location, Limits())


def test_spellings_of_a_folder_share_a_location(tmp_path, monkeypatch):
    write(tmp_path, {"apis/v1/a": "x"})
    monkeypatch.chdir(tmp_path / "apis")
    spellings = [".", "../apis/", "v1/..", str(tmp_path / "apis")]
    assert {location_of(typed) for typed in spellings} == {str(tmp_path / "apis")}
    assert open_source(".", Limits()).name == "apis"


def test_a_single_file_brings_its_imports_and_nothing_else(tmp_path, read):
    imports = (
        '<import namespace="urn:a" schemaLocation="deep/er/and/deeper/a%20a.xsd"/>'
        '<import namespace="urn:b" schemaLocation="http://example.com/S.svc?xsd=xsd0"/>'
        '<import namespace="urn:c" schemaLocation="../outside.xsd"/>'
        '<import namespace="urn:c" schemaLocation="link/outside.xsd"/>'
    )
    files = {
        "in/main.wsdl": wsdl(imports),
        "in/deep/er/and/deeper/a a.xsd": schema("urn:a", '<include schemaLocation="../more"/>'),
        "in/deep/er/and/more": schema("urn:a"),
        "in/schemas/renamed.xml": schema("urn:b"),
        "in/unrelated.xsd": schema("urn:other"),
        "in/neighbour.wsdl": wsdl(""),
        "outside.xsd": schema("urn:c"),
    }
    write(tmp_path, files)
    (tmp_path / "in/link").symlink_to(tmp_path)
    expected = {
        "main.wsdl": True,
        "deep/er/and/deeper/a a.xsd": False,
        "deep/er/and/more": False,
        "schemas/renamed.xml": False,
    }
    for first_time in (True, False):
        entries = read(tmp_path / "in/main.wsdl")
        assert {path: entry.listed for path, entry in entries.items()} == expected
        assert all(bool(entry.content) == first_time for entry in entries.values())


def test_a_split_openapi_file_brings_its_parts(tmp_path, read):
    main = "openapi: 3.0.0\npaths: {/a: {$ref: parts/a.yaml}}"
    write(tmp_path, {"api.yaml": main, "parts/a.yaml": "get: {$ref: ../api.yaml#/x}", "b.yaml": ""})
    assert list(read(tmp_path / "api.yaml")) == ["api.yaml", "parts/a.yaml"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_address_list_ignores_comments_blanks_and_repeats(tmp_path, encoding):
    lines = ["# Ours", " http://a.example/s?wsdl ", "", '"https://b.example/api",  # new']
    (tmp_path / "list").write_text("\r\n".join(lines + lines), encoding)
    assert read_address_list(tmp_path / "list") == [
        "http://a.example/s?wsdl",
        "https://b.example/api",
    ]


def test_a_bad_line_in_an_address_list_is_named_but_not_quoted(tmp_path):
    write(tmp_path, {"list": "http://a.example\nme:hunter2@b.example/s"})
    with pytest.raises(DiscoveryError, match="line 2") as raised:
        read_address_list(tmp_path / "list")
    assert "hunter2" not in str(raised.value).replace(str(tmp_path), "")
