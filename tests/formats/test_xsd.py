"""Field trees from XML Schema."""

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


def fields(content, after="", **options):
    return inputs(service_of(wsdl(order_schema(content, after=after, **options))))


def test_an_encoded_array_shows_its_item_type_without_the_encoding_schema():
    array = """<xs:complexType name="Lines"><xs:complexContent><xs:restriction base="enc:Array">
        <xs:attribute ref="enc:arrayType" wsdl:arrayType="tns:Line[]"/>
    </xs:restriction></xs:complexContent></xs:complexType>"""
    encoding = "http://schemas.xmlsoap.org/soap/encoding/"
    found = fields(
        sequence(lines="tns:Lines"),
        array + record("Line", sku="enc:string"),
        before=f'<xs:import namespace="{encoding}" schemaLocation="{encoding}"/>',
    )
    assert found["Order/lines"].type.kind == "array"
    assert found["Order/lines/item"].type.name == "Line"
    assert found["Order/lines/item/sku"].type.primitive == "string"


def test_inline_schemas_see_each_other_without_an_import():
    types = order_schema(sequence(to="a:Place")) + schema(record("Place", x="xs:int"), "urn:a")
    assert inputs(service_of(wsdl(types)))["Order/to/x"].field.namespace == "urn:a"


def test_schemas_of_one_namespace_merge_and_warn_only_on_a_conflict():
    first = order_schema(sequence(x="tns:X", y="tns:Y"), after=record("X", one="xs:int"))
    same = schema(record("X", one="xs:int") + record("Y", two="xs:int"))
    assert {"Order/x/one", "Order/y/two"} <= inputs(service_of(wsdl(first + same))).keys()
    parsed = read_one(wsdl(first + same.replace('"one"', '"other"')))
    assert (parsed.state, causes(parsed)) == ("indexed", {"conflicting definitions"})


def test_a_chameleon_takes_the_namespace_of_each_includer():
    include = '<xs:include schemaLocation="outer.xsd"/>'
    types = order_schema(sequence(x="a:Money", y="b:Money"))
    files = {
        "shop": wsdl(types + schema(include, "urn:a") + schema(include, "urn:b")),
        "outer.xsd": schema(include.replace("outer", "inner") + record("Money", sum="Sum"), ""),
        "inner.xsd": schema(record("Sum", cents="xs:int"), ""),
    }
    parsed = read(files)["shop"]
    found = inputs(parsed.services[0])
    assert parsed.problems == ()
    assert [found[f"Order/{n}/sum/cents"].field.namespace for n in "xy"] == ["urn:a", "urn:b"]


def test_a_redefinition_builds_on_the_original():
    redefine = f"""<xs:redefine schemaLocation="base.xsd"><xs:complexType name="X">
        <xs:complexContent><xs:extension base="tns:X">{sequence(new="xs:int")}</xs:extension>
        </xs:complexContent></xs:complexType></xs:redefine>"""
    files = {
        "shop": wsdl(order_schema(sequence(x="tns:X"), before=redefine)),
        "base.xsd": schema(record("X", old="xs:int")),
    }
    assert list(inputs(read(files)["shop"].services[0]))[2:] == ["Order/x/old", "Order/x/new"]


def test_a_wrong_namespace_is_repaired_only_when_one_definition_fits():
    types = order_schema(sequence(to="tns:Place")) + schema(record("Place", x="xs:int"), "urn:a")
    parsed = read_one(wsdl(types))
    assert (parsed.state, causes(parsed)) == ("indexed", {"wrong namespace"})
    assert "Order/to/x" in inputs(parsed.services[0])
    parsed = read_one(wsdl(types + schema(record("Place", y="xs:int"), "urn:b")))
    assert (parsed.state, causes(parsed)) == ("partial", {"undefined type"})


def test_a_prefix_means_what_the_nearest_declaration_says():
    content = """<xs:sequence><xs:element name="x" type="q:T" xmlns:q="urn:a"/>
        <xs:element name="y" type="q:T" xmlns:q="urn:b"/></xs:sequence>"""
    others = schema(record("T", a="xs:int"), "urn:a") + schema(record("T", b="xs:int"), "urn:b")
    assert {"Order/x/a", "Order/y/b"} < inputs(
        service_of(wsdl(order_schema(content) + others))
    ).keys()


def test_a_recursive_type_stops_at_its_repeat():
    found = fields(sequence(root="tns:Node"), record("Node", label="xs:string", next="tns:Node"))
    assert found["Order/root/next"].stopped == "repeat"


def test_a_long_chain_of_types_needs_no_stack():
    chain = "".join(record(f"T{n}", next=f"tns:T{(n + 1) % 3000}") for n in range(3000))
    assert len(service_of(wsdl(order_schema(sequence(x="tns:T0"), after=chain))).types) > 3000


def test_definitions_that_derive_from_themselves_end():
    loops = """<xs:simpleType name="S"><xs:restriction base="tns:T"/></xs:simpleType>
        <xs:simpleType name="T"><xs:restriction base="tns:S"/></xs:simpleType>
        <xs:group name="G"><xs:sequence><xs:group ref="tns:G"/><xs:element ref="tns:e"/>
        </xs:sequence></xs:group><xs:element name="e" substitutionGroup="tns:e" type="tns:S"/>"""
    assert fields('<xs:group ref="tns:G"/>', loops)["Order/e"].type.primitive == "string"


def test_an_illegal_name_is_kept_with_a_warning():
    parsed = read_one(wsdl(order_schema(sequence(**{"items[]": "xs:string"}))))
    assert (parsed.state, causes(parsed)) == ("indexed", {"invalid name"})
    assert "Order/items[]" in inputs(parsed.services[0])


def test_only_types_that_operations_reach_are_stored():
    service = service_of(wsdl(order_schema(after=record("Unused", x="tns:Undefined"))))
    assert "Unused" not in [each.name for each in service.types]


def test_occurrence_form_and_choice():
    found = fields(
        """<xs:sequence>
          <xs:element name="plain"/><xs:element name="own" form="qualified" maxOccurs="unbounded"/>
          <xs:element name="never" maxOccurs="0"/><xs:element ref="tns:Receipt" minOccurs="0"/>
          <xs:choice><xs:element name="card"/><xs:element name="cash"/></xs:choice>
          <xs:group ref="tns:Notes" minOccurs="0" maxOccurs="2"/>
        </xs:sequence><xs:attributeGroup ref="tns:Ids"/>""",
        f"""<xs:group name="Notes">{sequence(note="xs:string")}</xs:group>
        <xs:attributeGroup name="Ids"><xs:attribute name="id" use="required"/>
          <xs:attribute ref="xml:lang"/></xs:attributeGroup>""",
        form="unqualified",
    )
    members = [node.field for node in found["Order"].children]
    assert [(f.name, f.place, f.required, f.repeated, f.namespace, f.choice) for f in members] == [
        ("plain", "element", True, False, "", 0),
        ("own", "element", True, True, "urn:shop", 0),
        ("Receipt", "element", False, False, "urn:shop", 0),
        ("card", "element", True, False, "", 1),
        ("cash", "element", True, False, "", 1),
        ("note", "element", False, True, "", 0),
        ("id", "attribute", True, False, "", 0),
        ("lang", "attribute", False, False, "http://www.w3.org/XML/1998/namespace", 0),
    ]


def test_extension_adds_fields_and_restriction_restates_them():
    base = f"""<xs:complexType name="Base">{sequence(a="xs:int", b="xs:int")}
        <xs:attribute name="kept"/><xs:attribute name="gone"/></xs:complexType>"""
    derived = '<xs:complexContent><xs:{0} base="tns:Base">{1}</xs:{0}></xs:complexContent>'
    extended = fields(derived.format("extension", sequence(c="xs:int")), base)
    assert [node.field.name for node in extended["Order"].children] == [
        "a",
        "b",
        "kept",
        "gone",
        "c",
    ]
    prohibited = '<xs:attribute name="gone" use="prohibited"/>'
    restricted = fields(derived.format("restriction", sequence(a="xs:int") + prohibited), base)
    assert [node.field.name for node in restricted["Order"].children] == ["a", "kept"]


def test_simple_types_gather_the_facets_of_their_ancestors():
    found = fields(
        """<xs:simpleContent><xs:extension base="tns:Code"><xs:attribute name="list" fixed="ISO"/>
        </xs:extension></xs:simpleContent>""",
        """<xs:simpleType name="Short"><xs:restriction base="xs:token"><xs:maxLength value="3"/>
        </xs:restriction></xs:simpleType>
        <xs:simpleType name="Code"><xs:restriction base="tns:Short">
          <xs:enumeration value="EUR"><xs:annotation><xs:documentation>Euro</xs:documentation>
          </xs:annotation></xs:enumeration><xs:enumeration value="NOK"/>
        </xs:restriction></xs:simpleType>""",
    )
    code = found["Order/value"].type
    assert found["Order/value"].field.place == "text"
    assert (code.primitive, code.values, code.documentation) == ("token", ("EUR", "NOK"), "Euro")
    assert code.facets == (("maxLength", "3"),)
    assert found["Order/list"].type.values == ("ISO",)


def test_an_abstract_head_becomes_a_choice_of_its_substitutes():
    found = fields(
        '<xs:sequence><xs:element ref="tns:Payment"/></xs:sequence>',
        """<xs:element name="Payment" abstract="true" type="xs:decimal"/>
        <xs:element name="Card" substitutionGroup="tns:Payment"/>
        <xs:element name="Debit" substitutionGroup="tns:Card"/>""",
    )
    assert [(n.field.name, n.field.choice, n.type.primitive) for n in found["Order"].children] == [
        ("Card", 1, "decimal"),
        ("Debit", 1, "decimal"),
    ]


def test_a_flood_of_one_problem_is_counted_not_listed():
    parsed = read_one(wsdl(order_schema(sequence(**{f"f{n}": f"tns:T{n}" for n in range(100)}))))
    assert len(parsed.problems) == 26
    assert "75 more" in parsed.problems[-1].message
