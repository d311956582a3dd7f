import json

import pytest

from discovery import DiscoveryError
from discovery.quality.antipatterns import ANTIPATTERNS, findings_in, select
from tests.support.interfaces import record, surveyed, wsdl

ONE = {"PlaceOrder": ("item", "receipt")}
RECORDS = "".join(record(f"Kind{n}", f"first{n} second{n}") for n in range(5))
SUBJECTS = "Invoice Parcel Employee Ticket Vehicle Patient Course Room Loan Recipe Song Match"
VERBS = "Approve Print Audit Cancel Rate Merge Share Lock Review Archive Export Verify Hide"


def many(names, takes="key", gives="first second"):
    return dict.fromkeys(names.split(), (takes, gives))


def tasks(subjects):
    verbs = VERBS.split()
    return " ".join(
        f"{verbs[(3 * at + n) % len(verbs)]}{subject}"
        for at, subject in enumerate(subjects)
        for n in range(3)
    )


def holding(count):
    return {"Describe": (" ".join(f"k{n}:t:Kind{n}" for n in range(count)), "receipt")}


# For each: a service that shows it, words of the evidence, and a near miss that does not.
CASES = {
    "missing-definitions": (
        wsdl({"Pay": ("card:t:Card", "")}),
        "Card is not defined",
        wsdl({"Pay": ("card:t:Card", "")}, record("Card", "number")),
    ),
    "soap-encoding": (wsdl(ONE, use="encoded"), "PlaceOrder", wsdl(ONE)),
    "whatever-types": (wsdl({"Pay": ("card:s:anyType", "")}), "Pay: card", wsdl(ONE)),
    "undercover-faults": (
        wsdl({"Pay": ("card", "receipt errorCode")}),
        "Pay returns errorCode",
        wsdl({"Pay": ("card", "defaultCard terror errorMargin")}),
    ),
    "ambiguous-names": (
        wsdl({"Pay": ("arg0 in1", "")}),
        "Pay takes arg0, in1",
        wsdl({"Pay": ("address1 ipv6 x", "")}),
    ),
    "god-object": (
        wsdl(many(tasks(SUBJECTS.split()))),
        "Its 36 operations",
        wsdl(many(tasks(f"{subject}Order" for subject in SUBJECTS.split()))),
    ),
    "chatty": (
        wsdl(many("GetTo GetFrom GetDate GetSubject GetBody Send Store Sign", "mail", "value")),
        "same arguments (mail)",
        wsdl(many("GetTo GetFrom GetDate GetSubject GetAllParts Send Store Sign", "mail", "value")),
    ),
    "missing-documentation": (
        wsdl(ONE, documentation="Place the order."),
        "PlaceOrder",
        wsdl(ONE, documentation="Place the order and reserve stock."),
    ),
    "low-cohesion": (
        wsdl(many("PlaceOrder CancelOrder TrackOrder") | many("GetWeather", "city", "wind")),
        "GetWeather",
        wsdl(many("PlaceOrder CancelOrder TrackOrder Logout") | many("GetWeather", "orderId")),
    ),
    "redundant-port-types": (wsdl(ONE, port_types=("Old", "New")), "Old, New", wsdl(ONE)),
    "redundant-data-model": (
        wsdl(
            {"Ship": ("a:t:Home b:t:Work", "")}, record("Home", "x y z") + record("Work", "z y x")
        ),
        "Home = Work",
        wsdl(
            {"Ship": ("a:t:Home b:t:Work", "")}, record("Home", "x y z") + record("Work", "w x y")
        ),
    ),
    "enclosed-data-model": (wsdl(holding(5), RECORDS), "All 5", wsdl(holding(4), RECORDS)),
    "crudy": (
        wsdl(many("AddUser GetUsers DeleteUser TeamCreate TeamUpdate TeamDelete")),
        "AddUser, GetUsers, DeleteUser",
        wsdl(many("AddUser GetUsers DeleteUser TeamCreate TeamMerge TeamDelete")),
    ),
    "data-service": (
        wsdl(many("GetCity GetState GetCounty GetRegion GetCountry")),
        "5 of 5",
        wsdl(many("GetCity GetState GetCounty GetRegion GetCountry", "north south east west")),
    ),
}


def test_every_rule_on_one_service_has_a_case():
    assert set(CASES) == {name for name, each in ANTIPATTERNS.items() if each.detect}


@pytest.mark.parametrize("name", CASES)
def test_a_rule_finds_its_antipattern_and_spares_a_near_miss(name):
    guilty, words, innocent = CASES[name]
    (finding,) = findings_in(surveyed(guilty))
    assert finding.name == name
    assert words in " ".join([finding.evidence, *finding.examples])
    assert list(findings_in(surveyed(innocent))) == []


UNRELATED = many("getWeather", "city") | many("sendSms", "phone") | many("payBill", "amount")
GRAB_BAG = (
    "getWeather sendSms convertCurrency validateEmail createInvoice bookFlight translateText "
    "calculateTax searchProducts registerUser uploadPhoto trackParcel getStockQuote printLabel "
    "generateBarcode checkSpelling playMusic reserveHotel payBill geocodeAddress"
)


@pytest.mark.parametrize(
    ("operations", "expected"),
    [
        (many(GRAB_BAG), ["god-object"]),
        (UNRELATED, ["low-cohesion"]),
        (many("getCity getState getLatitude", "postcode"), []),
        (many("Add Subtract Multiply Divide"), []),
        (many("createCustomer getCustomerById deleteCustomer"), ["crudy"]),
        (many("createCart getCart deleteCart priceCart payCart"), []),
        (many("process"), ["ambiguous-names"]),
        (many("PlaceOrder", "p1 p2"), ["ambiguous-names"]),
    ],
)
def test_textbook_cases(operations, expected):
    assert [finding.name for finding in findings_in(surveyed(wsdl(operations)))] == expected


def test_an_error_field_beside_a_declared_fault_is_not_undercover():
    assert list(findings_in(surveyed(wsdl({"Pay": ("card", "errorCode")}, faults=True)))) == []


def test_long_evidence_is_cut_and_counted():
    (finding,) = findings_in(surveyed(wsdl(many(VERBS), documentation="")))
    assert (len(finding.examples), finding.more) == (8, 5)


def test_rest_resources_are_not_blamed_for_being_crud():
    untyped = {"content": {"application/json": {"schema": {"properties": {"extra": {}}}}}}
    operation = {"summary": "Takes effect at midnight", "responses": {"200": untyped}}
    item = dict.fromkeys(("get", "put", "post", "delete"), operation)
    paths = {f"/{name}": item for name in ("users", "teams", "roles")}
    document = {"openapi": "3.0.3", "info": {"title": "Staff"}, "paths": paths}
    assert [f.name for f in findings_in(surveyed(json.dumps(document)))] == ["whatever-types"]


def test_a_severity_includes_those_above_it():
    assert select(["major"]) == {"missing-definitions", "soap-encoding"}
    assert select(["major"]) < select(["Medium"]) < select(["minor"]) == select(["any"])
    assert select([" God Object", "crudy"]) == {"god-object", "crudy"}
    with pytest.raises(DiscoveryError, match="'godobject' is neither"):
        select(["godobject"])
