"""Imports: which file is meant, and what each file becomes."""

import json

import pytest

from indexer.formats import link
from indexer.formats.contract import Outline, Reference
from tests.support.descriptions import (
    BINDING,
    MESSAGES,
    PORT_TYPE,
    SERVICE,
    causes,
    definitions,
    inputs,
    order_schema,
    read,
    record,
    schema,
    sequence,
    wsdl,
)

ADDRESS = schema(record("Address", city="xs:string"), "urn:a")
INTERFACE = f"<types>{order_schema()}</types>{MESSAGES}{PORT_TYPE}"


def importing(location):
    attribute = f'schemaLocation="{location}"' if location else ""
    before = f'<xs:import namespace="urn:a" {attribute}/>'
    return wsdl(order_schema(sequence(to="a:Address"), before=before))


def wsdl_import(location):
    return f'<import namespace="urn:shop" location="{location}"/>'


def states(results):
    return {path: parsed.state for path, parsed in results.items()}


@pytest.mark.parametrize(
    ("thin", "full"),
    [(BINDING + SERVICE, INTERFACE), ("", INTERFACE + BINDING + SERVICE)],
    ids=["service and binding", "nothing but the import"],
)
def test_a_thin_wsdl_and_its_import_are_one_service(thin, full):
    results = read({"thin": definitions(wsdl_import("a/full"), thin), "a/full": definitions(full)})
    assert states(results) == {"thin": "indexed", "a/full": "support"}
    [service] = results["thin"].services
    assert (service.name, list(inputs(service))) == ("ShopService", ["Order", "Order/item"])


def test_a_service_takes_only_the_port_type_it_uses_from_a_shared_file():
    shared = definitions(INTERFACE, PORT_TYPE.replace("Shop", "Admin").replace('"Order"', '"Wipe"'))
    results = read({"thin": definitions(wsdl_import("shared"), BINDING, SERVICE), "shared": shared})
    assert [operation.name for operation in results["thin"].services[0].operations] == ["Order"]


def test_a_missing_import_is_named_and_the_operations_are_kept():
    parsed = read({"shop": importing("types/a.xsd")})["shop"]
    assert parsed.state == "partial"
    assert "types/a.xsd" in parsed.problems[0].message
    assert parsed.services[0].operations[0].documentation == "Places an order."
    assert inputs(parsed.services[0])["Order/to"].type.kind == "unknown"


def test_a_service_whose_operations_are_in_a_missing_file_is_still_searchable():
    service = SERVICE.replace("<port ", "<documentation>Sells tea.</documentation><port ")
    parsed = read({"shop": definitions(wsdl_import("gone.wsdl"), service)})["shop"]
    [found] = parsed.services
    assert (parsed.state, found.documentation, found.operations) == ("partial", "Sells tea.", ())


@pytest.mark.parametrize("form", ["{}", "file://{}", "../../..{}", "https://shop.example{}"])
def test_a_location_outside_the_source_is_refused(tmp_path, form):
    (outside := tmp_path / "a.xsd").write_text(ADDRESS)
    parsed = read({"shop": importing(form.format(outside))})["shop"]
    [refusal] = [problem for problem in parsed.problems if problem.cause == "refused import"]
    assert parsed.state == "partial"
    assert form.format(outside) in refusal.message
    assert "Order/to/city" not in inputs(parsed.services[0])


@pytest.mark.parametrize(
    ("location", "saved_as"),
    [
        ("../xsd/my%20types.xsd", "xsd/my types.xsd"),
        ("..\\xsd\\a.xsd", "xsd/a.xsd"),
        ("A.XSD", "wsdl/a.xsd"),
        ("https://shop.example/Shop.svc?xsd=xsd0", "wsdl/Shop.svc?xsd=xsd0"),
        ("https://shop.example/Shop.svc?xsd=xsd0", "wsdl/Shop.svc_xsd=xsd0.xml"),
    ],
)
def test_a_schema_is_found_by_the_name_it_was_saved_as(location, saved_as):
    rival = schema(record("Address", wrong="xs:string"), "urn:a")
    files = {"wsdl/shop": importing(location), saved_as: ADDRESS, "wsdl/rival.xsd": rival}
    parsed = read(files)["wsdl/shop"]
    assert parsed.state == "indexed"
    assert "Order/to/city" in inputs(parsed.services[0])


@pytest.mark.parametrize("location", ["", "https://shop.example/?xsd=1"])
def test_a_schema_is_found_by_namespace_in_the_nearest_folder(location):
    far = schema(record("Address", wrong="xs:string"), "urn:a")
    parsed = read({"v2/shop": importing(location), "v2/x/one": ADDRESS, "v1/two": far})["v2/shop"]
    assert parsed.state == "indexed"
    assert "Order/to/city" in inputs(parsed.services[0])


def test_equally_near_candidates_are_listed_and_neither_is_used():
    parsed = read({"shop": importing("gone.xsd"), "one.xsd": ADDRESS, "two.xsd": ADDRESS})["shop"]
    assert parsed.state == "partial"
    assert "one.xsd, two.xsd" in parsed.problems[0].message


def test_another_services_inline_schema_is_never_borrowed():
    results = read({"shop": importing("other"), "sub/other": wsdl(ADDRESS + order_schema())})
    assert states(results) == {"shop": "partial", "sub/other": "indexed"}


def test_a_missing_include_is_not_mistaken_for_its_sibling():
    includes = '<xs:include schemaLocation="one.xsd"/><xs:include schemaLocation="two.xsd"/>'
    parsed = read({"shop": wsdl(order_schema(before=includes)), "one.xsd": schema("")})["shop"]
    assert (parsed.state, causes(parsed)) == ("partial", {"missing import"})


def test_circular_schema_imports_are_read_once():
    a = '<xs:import namespace="urn:b" schemaLocation="b.xsd"/>' + record("Address", at="b:Place")
    b = '<xs:import namespace="urn:a" schemaLocation="a.xsd"/>' + record("Place", x="xs:int")
    files = {"shop": importing("a.xsd"), "a.xsd": schema(a, "urn:a"), "b.xsd": schema(b, "urn:b")}
    parsed = read(files)["shop"]
    assert (parsed.state, parsed.problems) == ("indexed", ())
    assert inputs(parsed.services[0])["Order/to/at"].type.origin == "imported"


@pytest.mark.parametrize("service", [SERVICE, ""])
def test_wsdls_that_import_each_other_give_one_service(service):
    files = {
        "a": definitions(wsdl_import("b"), INTERFACE, service),
        "b": definitions(wsdl_import("a"), BINDING),
    }
    results = read(files)
    assert states(results) == {"a": "indexed", "b": "support"}
    assert results["a"].services[0].protocols == ("soap11",)


def test_addresses_resolve_as_addresses():
    root, types = "https://shop.example/Shop.svc?wsdl", "https://shop.example/Shop.svc?xsd=xsd0"
    results = read({root: importing("?xsd=xsd0"), types: ADDRESS})
    assert (results[root].state, results[root].problems) == ("indexed", ())
    assert "refused import" in causes(read({root: importing("//other.example/a.xsd")})[root])


def test_data_is_support_only_when_a_description_reaches_it():
    item = {"$ref": "../parts/the%20path.json"}
    path = {"get": {"responses": {"200": {"$ref": "ok.json"}}}}
    files = {
        "api/root.json": {"openapi": "3.0.0", "paths": {"/tea": item}},
        "parts/the path.json": path,
        "parts/ok.json": {"description": "Tea."},
        "library.json": {
            "openapi": "3.1.0",
            "components": {"schemas": {"Tea": {"type": "string"}}},
        },
        "package.json": {"name": "tea"},
    }
    results = read({path: json.dumps(content) for path, content in files.items()})
    assert list(states(results).values()) == ["indexed", "support", "support", "support", "skipped"]


def test_a_long_chain_of_imports_is_linked_completely():
    outlines = {
        f"{n}": Outline("wsdl11", references=(Reference(f"{n + 1}", "", "wsdl"),))
        for n in range(5000)
    }
    plans = link(outlines)
    assert [path for path, plan in plans.items() if plan.state is None] == ["0"]
    assert len(plans["0"].links) == 4999
