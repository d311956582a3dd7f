"""Telling OpenAPI from other files, and surviving malformed and hostile ones."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.formats.contract import Bundle, Plan
from indexer.formats.openapi import outline, parse
from indexer.limits import Limits

LIMITS = Limits()
YAML = "openapi: 3.0.0\ninfo:\n  title: Café\npaths:\n  /a:\n    get: {}\n"
JSON = json.dumps(yaml.safe_load(YAML), indent=1, ensure_ascii=False)


def parsed(content):
    return parse(Bundle("api", outline(content, LIMITS), Plan(None), {"api": content}), LIMITS)


@pytest.mark.parametrize("text", [YAML, JSON])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends_change_nothing(text, encoding):
    content = text.replace("\n", "\r\n").encode(encoding)
    assert outline(content, LIMITS).kind == "openapi"
    assert parsed(content) == parsed(YAML.encode())


@pytest.mark.parametrize(
    "text", [JSON.replace("{}", "{},"), f"%YAML 1.2\n---\n# note\n{YAML}---\n", f"\n\n{JSON}"]
)
def test_harmless_habits_change_nothing(text):
    assert parsed(text.encode()) == parsed(YAML.encode())


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"", "other"),
        (b"https://example.com/a?wsdl\nhttps://example.com/b?wsdl\n", "other"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "other"),
        (b"PK\x03\x04", "other"),
        (b"# Notes\n\nExample:\n```yaml\nopenapi: 3.0.0\n```\n", "other"),
        (b'{"swaggerVersion": "1.2", "apis": []}', "other"),
        (b'{"name": "app", "dependencies": {"openapi": "3.0.0"}}', "data"),
        (b"swagger:\n  enabled: true\n", "data"),
        (b"[1, 2]", "data"),
    ],
)
def test_other_files_are_not_descriptions(content, kind):
    found = outline(content, LIMITS)
    assert (found.kind, bool(found.problems)) == (kind, kind == "other")


@pytest.mark.parametrize(
    ("content", "cause", "line"),
    [
        (YAML.replace("    get", "\tget").encode(), "malformed YAML", 6),
        (YAML.encode("cp1252"), "wrong encoding", 3),
        (f"{YAML}---\n{YAML}".encode(), "several documents", 8),
        (f"{YAML}x: &loop [*loop]".encode(), "malformed YAML", 7),
        (JSON.replace("},", "}").encode(), "malformed JSON", 6),
        (JSON[:-1].encode(), "malformed JSON", 11),
    ],
)
def test_a_malformed_description_is_broken_at_a_line(content, cause, line):
    found = outline(content, LIMITS)
    assert (found.kind, found.problems[0].cause, found.problems[0].line) == ("broken", cause, line)


def test_json_in_a_legacy_encoding_fails_at_a_line():
    outcome = parsed(JSON.encode("cp1252"))
    assert (outcome.state, outcome.problems[0].line) == ("failed", 4)


@pytest.mark.parametrize("shape", ["[{}]", "{{<<: [{}]}}"])
def test_an_alias_bomb_is_refused(shape):
    levels = [f"a{n + 1}: &a{n + 1} " + shape.format(", ".join([f"*a{n}"] * 9)) for n in range(12)]
    found = outline("\n".join([YAML, "a0: &a0 {x: y}", *levels]).encode(), LIMITS)
    assert (found.kind, found.problems[0].cause) == ("broken", "alias expansion")


@pytest.mark.parametrize(
    "start", ['{"openapi": "3.0.0", "s": "]]\\"]\\\\", "x": ', "{openapi: 3.0.0, x: "]
)
@pytest.mark.parametrize(
    ("depth", "kind"), [(199, "openapi"), (200, "broken"), (200_000, "broken")]
)
def test_nesting_is_limited(start, depth, kind):
    text = start + "[" * depth + "]" * depth + "}"
    found = outline((text if '"' in start else f"---\n{text}").encode(), LIMITS)
    assert found.kind == kind
    assert all("--max-nesting" in problem.message for problem in found.problems)


def test_nesting_through_aliases_is_limited():
    levels = [f"a{n + 1}: &a{n + 1} [*a{n}]" for n in range(300)]
    found = outline("\n".join([YAML, "a0: &a0 x", *levels]).encode(), LIMITS)
    assert found.problems[0].cause == "too deeply nested"


WORDS = st.sampled_from(
    [
        *("$ref", "#/x", "#/x/0", "#", "type", "array", "items", "properties", "allOf", "oneOf"),
        *("enum", "const", "required", "schema", "content", "name", "in", "200", "description"),
        *("parameters", "responses", "requestBody", "servers", "url", "tags", "get", "examples"),
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(VALUES, VALUES)
def test_any_value_in_any_place_keeps_the_operation(value, target):
    operation = {
        "parameters": [value, {"schema": value}],
        "requestBody": value,
        "responses": {"200": {"schema": value}, "404": value},
    }
    paths = {"/kept": {"get": operation}, "/a": value, "/b": {"get": value}}
    document = {"openapi": "3.0.0", "info": value, "servers": value, "paths": paths, "x": target}
    (service,) = parsed(json.dumps(document).encode()).services
    assert service.operations[0].name == "GET /kept"
    positions = [field.type for each in service.types for field in each.fields]
    assert all(0 <= position < len(service.types) for position in positions)


def test_a_description_pasted_with_its_code_fence_says_so():
    assert outline(f"```yaml\n{YAML}```".encode(), LIMITS).problems[0].cause == "code fence"
