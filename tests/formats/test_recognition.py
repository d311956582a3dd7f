"""Bytes, file types and limits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.formats import wsdl as wsdl_reader
from tests.support.descriptions import (
    causes,
    inputs,
    order_schema,
    read,
    read_one,
    record,
    schema,
    sequence,
    service_of,
    wsdl,
)

IMPORTING = wsdl(
    order_schema(
        sequence(to="a:Address"), before='<xs:import namespace="urn:a" schemaLocation="a.xsd"/>'
    )
)
ADDRESS = schema(record("Address", city="xs:string"), "urn:a")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_nothing(encoding):
    files = {"shop.wsdl": IMPORTING, "a.xsd": ADDRESS}
    marked = read({path: text.encode(encoding) for path, text in files.items()})
    assert marked == read(files)
    assert marked["shop.wsdl"].state == "indexed"


@pytest.mark.parametrize(
    ("declared", "saved"), [("utf-16", "utf-8"), ("utf-8", "cp1252"), ("us-ascii", "utf-8")]
)
def test_an_untrue_encoding_is_named_as_the_cause(declared, saved):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + wsdl().replace("an order", "a café €")
    parsed = read_one(text.encode(saved))
    assert (parsed.state, causes(parsed)) == ("failed", {"wrong encoding"})


@pytest.mark.parametrize(
    "preamble",
    [
        "This XML file does not appear to have any style information associated with it.\n",
        "HTTP/1.1 200 OK\r\nContent-Type: text/xml\r\n\r\n",
    ],
)
def test_text_that_was_saved_above_a_description_is_named_as_the_cause(preamble):
    parsed = read_one(preamble + wsdl())
    assert (parsed.state, causes(parsed)) == ("skipped", {"text before the description"})


@pytest.mark.parametrize("content", ["", "\r\n"])
def test_an_empty_file_is_skipped_as_such(content):
    parsed = read_one(content)
    assert (parsed.state, causes(parsed)) == ("skipped", {"empty file"})


def test_blank_lines_before_the_declaration_change_nothing():
    assert service_of('\r\n\r\n<?xml version="1.0"?>' + wsdl()) == service_of(wsdl())


@pytest.mark.parametrize(
    "page",
    [
        "<!doctype html><title>Down</title><p>Back soon<br>",
        '<html xmlns="http://www.w3.org/1999/xhtml"><body>wsdl:definitions</body></html>',
        "<h1>502 Bad Gateway</h1><hr>",
    ],
)
def test_a_web_page_is_skipped_as_such(page):
    parsed = read_one(page)
    assert parsed.state == "skipped"
    assert "HTML" in parsed.problems[0].message


def test_malformed_wsdl_fails_with_line_and_column():
    text = "\n\n" + wsdl().replace("</portType>", "</porttype>")
    line = text[: text.index("</porttype>")].count("\n") + 1
    parsed = read_one(text)
    assert (parsed.state, parsed.problems[0].line) == ("failed", line)
    assert f"line {line}, column" in parsed.problems[0].message


@pytest.mark.parametrize("name", ["a.xml", "Shop.svc?wsdl", "Shop.asmx", "shop", "shop.json"])
def test_the_root_element_decides_not_the_name_or_prefix(name):
    text = wsdl().replace("<definitions ", f"<!--{' ' * 9000}--><wsdl:definitions ")
    text = text.replace("</definitions>", "</wsdl:definitions>")
    assert read({name: text})[name].services == (service_of(wsdl()),)


def test_other_xml_is_skipped_even_when_it_mentions_wsdl():
    parsed = read_one(
        '<definitions xmlns="urn:bpmn">http://schemas.xmlsoap.org/wsdl/</definitions>'
    )
    assert parsed.state == "skipped"
    assert "urn:bpmn" in parsed.problems[0].message


def test_a_schema_with_a_doctype_and_harmless_entities_is_read():
    doctype = '<!DOCTYPE schema SYSTEM "XMLSchema.dtd" [<!ENTITY % p ""><!ENTITY town "city">]>'
    files = {"shop.wsdl": IMPORTING, "a.xsd": doctype + ADDRESS.replace("city", "&town;")}
    parsed = read(files)["shop.wsdl"]
    assert parsed.state == "indexed"
    assert "Order/to/city" in inputs(parsed.services[0])


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE d [<!ENTITY secret SYSTEM "{text}">]>',
        '<!DOCTYPE d SYSTEM "{dtd}">',
        '<!DOCTYPE d [<!ENTITY % outside SYSTEM "{dtd}"> %outside;]>',
    ],
)
def test_no_external_entity_or_dtd_is_loaded(tmp_path, doctype):
    (text := tmp_path / "note.txt").write_text("swordfish")
    (dtd := tmp_path / "note.dtd").write_text('<!ENTITY secret "swordfish">')
    doctype = doctype.format(text=text.as_uri(), dtd=dtd.as_uri())
    parsed = read_one(doctype + wsdl().replace("Places an order.", "&secret;"))
    assert parsed.state in ("partial", "failed")
    assert "swordfish" not in repr(parsed)


@pytest.mark.parametrize("max_nesting", [200, 1000])
def test_entity_expansion_fails_one_schema_and_leaves_the_service_partial(max_nesting):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    bomb = f'<!DOCTYPE s [<!ENTITY e0 "ha">{entities}]>' + schema("&e9;", "urn:a")
    results = read({"shop.wsdl": IMPORTING, "a.xsd": bomb}, max_nesting=max_nesting)
    assert (results["a.xsd"].state, causes(results["a.xsd"])) == ("failed", {"entity expansion"})
    assert results["shop.wsdl"].state == "partial"
    assert "unreadable import" in causes(results["shop.wsdl"])


def test_https_namespaces_are_read_as_the_standard_ones():
    parsed = read_one(wsdl().replace("http://", "https://"))
    assert (parsed.state, causes(parsed)) == ("indexed", {"https namespace"})
    assert parsed.services == (service_of(wsdl()),)


@pytest.mark.parametrize("namespace", [" urn:shop ", "http://http://shop.example/a"])
def test_an_invalid_namespace_is_a_warning_but_truncation_is_not(namespace):
    text = wsdl().replace("urn:shop", namespace)
    parsed = read_one(text)
    assert (parsed.state, causes(parsed)) == ("indexed", {"invalid namespace"})
    assert "Order/item" in inputs(parsed.services[0])
    assert read_one(text[:-20]).state == "failed"


def test_truncation_is_noticed_after_many_lesser_errors():
    noise = '<x xmlns:n=" bad uri "/>' * 300
    assert read_one(wsdl(service=noise).removesuffix("</definitions>")).state == "failed"


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("ISO-8859-1", "Größe"), ("windows-1251", "Заказ"), ("Shift_JIS", "注文")],
)
def test_names_and_prose_are_kept_in_the_declared_encoding(encoding, word):
    text = wsdl().replace("Places an order.", word).replace('"item"', f'"{word}"')
    service = service_of(f'<?xml version="1.0" encoding="{encoding}"?>{text}'.encode(encoding))
    assert service.operations[0].documentation == word
    assert f"Order/{word}" in inputs(service)


@pytest.mark.parametrize("depth", [220, 100_000])
def test_deep_nesting_is_refused_with_the_setting_named(depth):
    parsed = read_one(wsdl(service="<x>" * depth + "</x>" * depth))
    assert parsed.state == "failed"
    assert "--max-nesting" in parsed.problems[0].message


def test_the_nesting_limit_can_be_raised():
    assert read_one(wsdl(service="<x>" * 400 + "</x>" * 400), max_nesting=500).state == "indexed"


def test_too_many_fields_are_refused_with_the_setting_named():
    text = wsdl(order_schema(sequence(**{f"f{n}": "xs:int" for n in range(11)})))
    assert read_one(text, max_fields=11).state == "indexed"
    parsed = read_one(text, max_fields=10)
    assert parsed.state == "failed"
    assert "--max-fields" in parsed.problems[0].message


def test_groups_that_double_at_each_level_are_refused():
    def group(level, content):
        return f'<xs:group name="g{level}"><xs:sequence>{content}</xs:sequence></xs:group>'

    groups = [group(n + 1, f'<xs:group ref="tns:g{n}"/>' * 2) for n in range(60)]
    groups.append(group(0, '<xs:element name="x"/>'))
    parsed = read_one(wsdl(order_schema('<xs:group ref="tns:g60"/>', after="".join(groups))))
    assert (parsed.state, causes(parsed)) == ("failed", {"too many fields"})


def test_a_wide_message_that_many_operations_share_is_refused():
    parts = "".join(f'<part name="p{n}" type="xs:int"/>' for n in range(10))
    operations = '<operation name="Order"><input message="tns:M"/></operation>' * 30
    text = wsdl(
        messages=f'<message name="M">{parts}</message>',
        port_type=f'<portType name="Shop">{operations}</portType>',
    )
    assert read_one(text).state == "indexed"
    assert causes(read_one(text, max_fields=10)) == {"too many fields"}


def test_an_endless_line_of_restrictions_is_refused():
    step = '<xs:complexContent><xs:restriction base="tns:T{}"/></xs:complexContent>'
    line = (
        f'<xs:complexType name="T{n}">{step.format(n + 1)}</xs:complexType>' for n in range(300)
    )
    assert causes(read_one(wsdl(order_schema(step.format(0), after="".join(line))))) == {
        "too deeply nested"
    }


@pytest.mark.parametrize("step", ["outline", "parse"])
def test_a_fault_in_a_reader_fails_only_that_file(monkeypatch, step):
    monkeypatch.setattr(wsdl_reader, step, lambda *_: 1 / 0)
    results = read({"shop.wsdl": wsdl(), "a.json": '{"openapi": "3.0.0", "paths": {"/": {}}}'})
    assert results["shop.wsdl"].state == "failed"
    assert "ZeroDivisionError" in results["shop.wsdl"].problems[0].message
    assert results["a.json"].services


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.data())
def test_any_attribute_may_go_missing_or_wrong(data):
    pieces = IMPORTING.split('"')
    values = pieces[1::2]
    for _ in range(4):
        position = data.draw(st.integers(0, len(values) - 1))
        pieces[2 * position + 1] = data.draw(st.sampled_from(["", ":", *values]))
    parsed = read({"shop.wsdl": '"'.join(pieces), "a.xsd": ADDRESS})["shop.wsdl"]
    assert "unexpected error" not in causes(parsed)
    assert parsed.services or parsed.problems
