"""What an OpenAPI description becomes, through outlining, linking and parsing."""

import json

import pytest
import yaml

from indexer.formats import link, outline, parse
from indexer.formats.contract import Bundle
from indexer.limits import Limits
from indexer.model import Binding, Endpoint
from indexer.trees import expand, fields_of

STRING = {"type": "string"}


def read(files, limits=Limits()):  # noqa: B008
    """The outcome for each file: parsed if it is a description, otherwise its plan."""
    contents = {
        path: value.encode() if isinstance(value, str) else json.dumps(value).encode()
        for path, value in files.items()
    }
    outlines = {path: outline(content, limits) for path, content in contents.items()}
    return {
        path: plan if plan.state else parse(Bundle(path, outlines[path], plan, contents), limits)
        for path, plan in link(outlines).items()
    }


def parsed(document, **limits):
    return read({"api.json": document}, Limits(**limits))["api.json"]


def service_of(document):
    outcome = parsed(document)
    assert (outcome.state, outcome.problems) == ("indexed", ())
    return outcome.services[0]


def api(paths, **more):
    return {"openapi": "3.1.0", "info": {"title": "Shop", "version": "1"}, "paths": paths} | more


def content(schema, media_type="application/json"):
    return {"content": {media_type: {"schema": schema}}}


def returning(schema, **schemas):
    paths = {"/a": {"get": {"responses": {"200": content(schema)}}}}
    return api(paths, components={"schemas": schemas})


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body_of(service):
    return service.types[service.operations[0].output.fields[0].type]


def places(message):
    return [(field.name, field.place, field.required) for field in message.fields]


def causes(outcome):
    return [problem.cause for problem in outcome.problems]


ORDERS = api(
    {
        "/orders/{id}": {
            "parameters": [
                {"name": "id", "in": "path", "schema": STRING},
                {"name": "trace", "in": "header", "schema": STRING},
            ],
            "put": {
                "operationId": "saveOrder",
                "summary": "Save an order",
                "tags": ["orders"],
                "deprecated": True,
                "parameters": [{"name": "trace", "in": "header", "required": True}],
                "requestBody": content(ref("Order")) | {"required": True},
                "responses": {
                    "default": {"description": "Trouble"},
                    "404": {"description": "No such order"},
                    "201": {"description": "Made"},
                    "200": content(ref("Order")),
                },
            },
        }
    },
    servers=[
        {"url": "https://{region}.example.com/v1", "variables": {"region": {"default": "eu"}}}
    ],
    components={
        "schemas": {
            "Order": {
                "required": ["day"],
                "properties": {
                    "day": STRING | {"format": "date", "example": "2020-02-29"},
                    "lines": {"type": "array", "items": {"type": "integer", "default": 1}},
                },
            },
            "Unused": {"properties": {"x": STRING}},
        }
    },
)


def test_an_operation_has_its_parameters_body_output_and_faults():
    service = service_of(ORDERS)
    (operation,) = service.operations
    assert (service.name, service.format, service.version) == ("Shop", "openapi3", "1")
    assert service.endpoints == (Endpoint("https://eu.example.com/v1", "rest"),)
    assert (operation.name, operation.identifier) == ("PUT /orders/{id}", "saveOrder")
    assert (operation.groups, operation.deprecated) == (("orders",), True)
    assert operation.bindings == (Binding("rest", method="PUT", path="/orders/{id}"),)
    assert places(operation.input) == [
        ("id", "path", True),
        ("trace", "header", True),
        ("body", "body", True),
    ]
    assert (operation.output.name, operation.output.media_type) == ("200", "application/json")
    assert [fault.name for fault in operation.faults] == ["404", "default"]


def test_types_are_stored_once_with_their_facets():
    service = service_of(ORDERS)
    day, lines = body_of(service).fields
    assert [each.name for each in service.types if each.name] == ["Order"]
    assert (day.required, lines.required) == (True, False)
    assert dict(service.types[day.type].facets) == {"format": "date", "example": "2020-02-29"}
    (item,) = service.types[lines.type].fields
    assert (service.types[lines.type].kind, item.repeated) == ("array", True)
    assert service.types[item.type].facets == (("default", "1"),)
    assert len(set(service.types)) == len(service.types)


def test_yaml_gives_the_same_service_as_json():
    assert service_of(yaml.safe_dump(ORDERS, sort_keys=False)) == service_of(ORDERS)


def test_swagger_has_bodies_forms_and_hosts():
    pet = {"name": "pet", "in": "body", "schema": {"$ref": "#/definitions/Pet"}}
    photo = {"name": "photo", "in": "formData", "type": "file", "required": True}
    service = service_of(
        {
            "swagger": "2.0",
            "host": "pets.example.com",
            "basePath": "/v2",
            "schemes": ["http", "https"],
            "produces": ["text/xml", "application/json"],
            "paths": {
                "/pets": {
                    "post": {
                        "parameters": [pet],
                        "responses": {"200": {"schema": {"$ref": "Pet"}}},
                    },
                    "put": {"parameters": [photo], "consumes": ["multipart/form-data"]},
                }
            },
            "x-ms-paths": {"/pets?op=feed": {"post": {}}},
            "definitions": {"Pet": {"properties": {"name": STRING}}},
        }
    )
    post, put, feed = service.operations
    assert (service.name, service.format, feed.name) == ("api", "swagger2", "POST /pets?op=feed")
    assert [endpoint.address for endpoint in service.endpoints] == [
        "http://pets.example.com/v2",
        "https://pets.example.com/v2",
    ]
    assert places(post.input) == [("body", "body", False)]
    assert post.input.fields[0].type == post.output.fields[0].type
    assert post.output.media_type == "application/json"
    assert places(put.input) == [("photo", "form", True)]
    assert (put.input.media_type, put.output.known) == ("multipart/form-data", False)


def test_a_form_body_becomes_form_fields():
    form = content({"properties": {"user": STRING}, "required": ["user"]}, "multipart/form-data")
    (operation,) = service_of(api({"/login": {"post": {"requestBody": form}}})).operations
    assert places(operation.input) == [("user", "form", True)]


def test_all_of_inherits_and_one_of_offers_a_choice():
    service = service_of(
        returning(
            ref("Payment"),
            Base={"properties": {"id": STRING}},
            Card={"properties": {"number": STRING}},
            Payment={
                "allOf": [ref("Base"), {"properties": {"sum": STRING}}],
                "oneOf": [ref("Card"), {"title": "Voucher", "type": "string"}, {"type": "null"}],
            },
        )
    )
    members = fields_of(service.types, service.operations[0].output.fields[0].type)
    assert [(field.name, bool(field.choice)) for field in members] == [
        ("id", False),
        ("sum", False),
        ("Card", True),
        ("Voucher", True),
    ]
    assert [service.types[base].name for base in body_of(service).bases] == ["Base"]


def test_combiners_that_only_annotate_leave_the_type_alone():
    properties = {
        "code": {"allOf": [ref("Code"), {"description": "Where to send it"}]},
        "note": {"anyOf": [STRING, {"type": "null"}], "default": "none"},
        "home": ref("Home"),
        "size": {"oneOf": [{"const": "S"}, {"const": "L"}]},
    }
    document = returning(
        {"properties": properties}, Code=STRING | {"enum": ["NO"]}, Home={"allOf": [ref("Code")]}
    )
    service = service_of(document)
    code, note, home, size = (service.types[field.type] for field in body_of(service).fields)
    assert (code.name, body_of(service).fields[0].documentation) == ("Code", "Where to send it")
    assert (note.primitive, note.facets) == ("string", (("default", "none"),))
    assert (home.kind, home.values, size.values) == ("simple", ("NO",), ("S", "L"))


def test_a_recursive_schema_stops_at_the_repeat():
    service = service_of(returning(ref("Node"), Node={"properties": {"next": ref("Node")}}))
    (body,) = expand(service.types, service.operations[0].output)
    assert [(node.field.name, node.stopped) for node in body.children] == [("next", "repeat")]


@pytest.mark.parametrize(
    "operation",
    [
        {"parameters": [ref("A")]},
        {"requestBody": ref("A")},
        {"responses": {"200": ref("A")}},
        {"responses": {"200": content(ref("A"))}},
    ],
)
def test_a_reference_loop_is_a_named_gap(operation):
    loop = {"schemas": {"A": ref("B"), "B": ref("A")}}
    outcome = parsed(api({"/a": {"post": operation}}, components=loop))
    assert (outcome.state, causes(outcome)) == ("partial", ["reference loop"])
    assert "#/components/schemas/A" in outcome.problems[0].message
    assert len(outcome.services[0].operations) == 1


@pytest.mark.parametrize(
    "step", [lambda to: to, lambda to: {"properties": {"x": to}}, lambda to: {"allOf": [to]}]
)
def test_a_long_chain_of_references_does_not_overflow(step):
    schemas = {f"S{n}": step(ref(f"S{n + 1}")) for n in range(3000)}
    service = service_of(returning(ref("S0"), S3000=STRING, **schemas))
    assert "S3000" in {each.name for each in service.types}


def test_references_resolve_against_the_file_that_holds_them():
    outcomes = read(
        {
            "api/main.json": api({"/a": {"$ref": "paths/a.yaml", "delete": {}}}),
            "api/paths/a.yaml": yaml.safe_dump(
                {"get": {"responses": {"200": content({"$ref": "../my%20types.json#/Pet"})}}}
            ),
            "api/my types.json": {
                "Pet": {"properties": {"tag": {"$ref": "#/a~1b"}}},
                "a/b": {"type": "integer"},
            },
        }
    )
    assert [outcome.state for outcome in outcomes.values()] == ["indexed", "support", "support"]
    (service,) = outcomes["api/main.json"].services
    assert [operation.name for operation in service.operations] == ["GET /a", "DELETE /a"]
    assert (body_of(service).name, body_of(service).origin) == ("Pet", "imported")
    assert service.types[body_of(service).fields[0].type].primitive == "integer"


@pytest.mark.parametrize(
    "location", ["#/nowhere", "gone.yaml#/Pet", "../up.yaml", "https://example.com/pet.json"]
)
def test_a_dangling_reference_is_one_gap(location):
    outcome = parsed(returning({"$ref": location}))
    (problem,) = outcome.problems
    assert outcome.state == "partial"
    assert (location.partition("#")[0] or location) in problem.message
    assert body_of(outcome.services[0]).kind == "unknown"


def test_examples_and_extensions_are_not_imports_but_fields_of_those_names_are():
    elsewhere = {"$ref": "gone.json"}
    assert service_of(api({"/a": {"get": {"x-samples": {"one": elsewhere}}}})).operations
    assert service_of(returning({"type": "object", "example": elsewhere})).operations
    assert causes(parsed(returning({"properties": {"example": elsewhere}}))) == ["missing import"]


def test_anchors_and_ids_resolve_within_the_file():
    properties = {"a": {"$ref": "#zip"}, "b": {"$ref": "urn:zip"}}
    service = service_of(
        returning({"properties": properties}, Zip=STRING | {"$anchor": "zip", "$id": "urn:zip"})
    )
    assert [service.types[field.type].primitive for field in body_of(service).fields] == [
        "string"
    ] * 2


def test_yaml_scalars_stay_as_written():
    service = service_of(
        """
        openapi: 3.0.0
        info: {title: 2020-01-01, version: 1.10}
        paths:
          /a:
            get:
              responses:
                200:
                  description:
                  content: {text/plain: {schema: {enum: [NO, on, 010, =, 0000-00-00, null]}}}
        """
    )
    assert (service.name, service.version) == ("2020-01-01", "1.10")
    assert service.operations[0].output.name == "200"
    assert body_of(service).values == ("NO", "on", "010", "=", "0000-00-00", "null")


def test_json_numbers_stay_as_written():
    text = '{"swagger": 2.0, "info": {"version": 1.10}, "paths": {"/a": {"get": {}}}}'
    assert service_of(text).version == "1.10"


def test_yaml_merge_keys_and_repeated_paths_lose_nothing():
    service = service_of(
        """
        openapi: 3.0.0
        x-first: &first {summary: First, tags: [one]}
        x-second: &second {summary: Second, operationId: two}
        paths:
          /a: {get: {tags: [own], <<: [*first, *second]}}
          /a: {post: *second}
        """
    )
    assert [(op.summary, op.groups, op.identifier) for op in service.operations] == [
        ("First", ("own",), "two"),
        ("Second", (), "two"),
    ]


def test_webhooks_are_operations_and_null_is_a_type():
    schema = {"properties": {"a": {"type": "null"}, "b": {"type": ["string", "null"]}}}
    hook = {"post": {"responses": {"200": content(schema)}}}
    service = service_of({"openapi": "3.1.0", "webhooks": {"orderPaid": hook}})
    nothing, optional = (service.types[field.type] for field in body_of(service).fields)
    assert service.operations[0].name == "POST orderPaid"
    assert (nothing.primitive, optional.primitive) == ("null", "string")
    assert optional.facets == (("nullable", "true"),)


@pytest.mark.parametrize("paths", [{}, {"paths": {}}])
def test_a_file_of_components_is_support(paths):
    document = {"openapi": "3.1.0", "components": {"schemas": {"A": STRING}}} | paths
    assert parsed(document).state == "support"


def test_identity_is_method_and_path():
    same = {"operationId": "same"}
    document = api(
        {"/a": {"get": same, "post": same}, "/b": {"get": {}}}, webhooks={"/a": {"post": {}}}
    )
    assert len({operation.key for operation in service_of(document).operations}) == 4


def test_a_description_of_several_megabytes_is_read_whole():
    paths = {f"/p{n}": {"get": {"description": f"{n} " + "word " * 200}} for n in range(4000)}
    assert len(service_of(api(paths)).operations) == 4000


def test_other_scripts_are_kept():
    document = api({"/天气": {"get": {"summary": "Прогноз погоды"}}})
    (operation,) = service_of(yaml.safe_dump(document, allow_unicode=True)).operations
    assert (operation.name, operation.summary) == ("GET /天气", "Прогноз погоды")


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("<p>Fish &amp; <b>chips</b></p><script>alert(1)</script>", "Fish & chips"),
        (
            "# Use\n\nSee **[the guide](https://example.com/a_(b))**, *now*.",
            "Use See the guide, now.",
        ),
        ("No\xa0such\torder ", "No such order"),
        ("Send `<b>*x*</b>` as <api-key>", "Send <b>*x*</b> as <api-key>"),
        ("```json\n{}\n```\n<note>Careful</note>", "{} Careful"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "| a | b | | 1 | 2 |"),
        ("snake_case_name, 2 * 3 * 4, */* and a\\_b", "snake_case_name, 2 * 3 * 4, */* and a_b"),
    ],
)
def test_markdown_and_html_become_plain_text(written, plain):
    service = service_of(api({"/a": {"get": {"description": written}}}))
    assert service.operations[0].documentation == plain


def test_a_service_without_operations_keeps_its_name_and_documentation():
    outcome = parsed(api({}, info={"title": "Tides", "description": "Coming soon"}))
    (service,) = outcome.services
    assert (outcome.state, causes(outcome)) == ("indexed", ["no operations"])
    assert (service.name, service.documentation) == ("Tides", "Coming soon")
    assert parsed(api({"$ref": "paths.yaml"})).state == "partial"
    assert causes(parsed(api(["/a"]))) == ["unexpected structure", "no operations"]


def test_a_directorys_categories_are_never_read():
    document = api({"/a": {"get": {}}}, info={"x-apisguru-categories": ["telecom"]})
    assert "telecom" not in repr(service_of(document))


def test_too_many_fields_fail_with_the_setting_named():
    wide = returning({"properties": dict.fromkeys("abcd", STRING)})
    parameters = [{"name": name} for name in "abc"]
    repeated = api(
        {f"/{n}": {"$ref": "#/x-item"} for n in range(60)},
        **{"x-item": {"get": {"parameters": parameters}}},
    )
    for document in (wide, repeated):
        assert parsed(document, max_fields=4).state == "indexed"
        outcome = parsed(document, max_fields=3)
        assert outcome.state == "failed"
        assert "--max-fields" in outcome.problems[0].message
