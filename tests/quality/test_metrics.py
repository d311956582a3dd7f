import json
import math
from itertools import combinations
from statistics import fmean

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery.quality.antipatterns import findings_in
from discovery.quality.metrics import METRICS, QUALITIES, measure
from discovery.quality.sneed import COMPLEXITIES, qualities
from discovery.quality.survey import Survey
from discovery.quality.type_graph import LARGEST, TypeGraph, strong_components
from discovery.quality.wording import cohesion
from indexer.model import Field, Message, Operation, Service, Type
from tests.support.interfaces import record, surveyed, wsdl

TEXT = Type("string", "simple", primitive="string", origin="builtin")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def fields(*positions):
    return tuple(Field(f"f{at}", position) for at, position in enumerate(positions))


def survey_of(types, inputs):
    operations = tuple(
        Operation(f"call{at}", str(at), input=Message("", fields(*parts)))
        for at, parts in enumerate(inputs)
    )
    return Survey(Service("S", "wsdl11", operations=operations, types=tuple(types)))


@st.composite
def surveys(draw, *, recursive):
    count = draw(st.integers(1, 7))
    types = [TEXT]
    for at in range(1, count + 1):
        targets = st.integers(0, count if recursive else at - 1)
        bases = tuple(draw(st.lists(targets.filter(bool), max_size=1))) if recursive else ()
        types.append(Type(f"T{at}", "record", fields(*draw(st.lists(targets, max_size=3))), bases))
    parts = st.lists(st.integers(0, count), max_size=3)
    return survey_of(types, draw(st.lists(parts, max_size=10)))


def test_baski_and_misras_worked_example():
    sizes = [3, 4, 8, 2, 1, 2, 1]
    inputs = [[0] * weight for weight, size in enumerate(sizes) for _ in range(size)]
    found = measure(survey_of([TEXT], inputs))
    assert (found["OPS"], found["DMC"], found["DW"]) == (21, 7, 46)
    assert found["DMR"] == pytest.approx(1 / 3)
    assert found["ME"] == pytest.approx(2.45161, abs=1e-5)
    assert found["MRS"] == pytest.approx(99 / 21)


def test_a_small_service_worked_on_paper():
    text = wsdl({"FindShop": ("city", "shop:t:Place")}, record("Place", "city zip:s:int"))
    survey = surveyed(text)
    found = measure(survey)
    # Two parts and four elements. Three are complex, and the leaves lie at depths 2, 3 and 3.
    expected = {
        "DW": 2 + 5, "IDC": 3 / 6, "IRC": 3 / 9, "IFC": 5 / 6, "ISC": 1 - 3 / 8, "IDFC": 1 / 3,
        "ILC": 5 / 7, "OP": 6 + 6 + 3 + 3 + 8, "DP": 6 + 12 + 6, "FP": 4 + 5 + 21,
        "MRV": 0, "MeRV": 1, "MiRV": 0,
    }  # fmt: skip
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    scores = qualities(survey, found)
    assert scores["conformity"] == pytest.approx(1 - 1 / 14)
    assert scores["testability"] == pytest.approx(1 - (5 / 8 + 1 / 3) / 2)
    assert (scores["reusability"], scores["interoperability"]) == (1, 1)


def test_class_metrics_agree_with_classes_written_out():
    person = Type("Person", "record", fields(0, 0))
    clerk = Type("Clerk", "record", fields(3), bases=(1,))
    office = Type("Office", "record", fields(2, 0, 0))
    found = measure(survey_of([TEXT, person, clerk, office], [[2], [0]]))

    def bean(count):
        every = set(range(count))
        return [set(), *({at} for at in every), *({at} for at in every), every, every]

    classes = [bean(2), bean(1), bean(3), [{"connection"}] * 3]

    def lcom(methods):
        return max(0, sum(-1 if a & b else 1 for a, b in combinations(methods, 2)))

    def lcom3(methods):
        per_field = fmean(sum(f in m for m in methods) for f in set().union(*methods))
        return (per_field - len(methods)) / (1 - len(methods))

    uses = networkx.DiGraph(
        [("Clerk", "Person"), ("Clerk", "Office"), ("Office", "Clerk"), ("client", "Clerk")]
    )
    expected = {
        "WMC": fmean(map(len, classes)),
        "LCOM": fmean(map(lcom, classes)),
        "LCOM3": fmean(map(lcom3, classes)),
        "Ce": fmean(degree for _, degree in uses.out_degree),
        "CBO": fmean(degree for _, degree in uses.to_undirected().degree),
        "NPM": (5 + 3 + 7 + 3) / 4, "DIT": 5 / 4, "NOC": 1 / 4, "MOA": 2 / 4, "DAM": 1,
        "MFA": 4 / 8 / 4, "CAM": fmean([11 / 28, 8 / 20, 14 / 45, 5 / 9]),
    }  # fmt: skip
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@seeded
@given(surveys(recursive=False))
def test_extents_and_overlap_agree_with_trees_written_out(survey):
    types = survey.types

    def leaf_depths(members, depth):
        for member in members:
            yield from leaf_depths(types[member.type].fields, depth + 1) if member.type else [depth]

    def weight(at):
        return 1 + sum(weight(m.type) + bool(types[m.type].fields) for m in types[at].fields)

    def reach(members):
        return {at for m in members if m.type for at in {m.type} | reach(types[m.type].fields)}

    for message, extent in zip(survey.messages, survey.extents, strict=True):
        depths = list(leaf_depths(message.fields, 1))
        assert extent.weight == sum(weight(part.type) for part in message.fields)
        assert (extent.leaves, extent.mean_depth) == pytest.approx(
            (len(depths), fmean(depths or [0]))
        )
    pairs = combinations([reach(message.fields) for message in survey.messages], 2)
    overlap = fmean([len(a & b) / max(len(a | b), 1) for a, b in pairs] or [1])
    assert qualities(survey, measure(survey))["modularity"] == pytest.approx(overlap)


@seeded
@given(surveys(recursive=True))
def test_any_model_gets_finite_metrics_within_their_ranges(survey):
    found = measure(survey)
    scores = qualities(survey, found)
    assert (len(found), list(scores)) == (37, list(QUALITIES))
    assert all(math.isfinite(value) and value >= 0 for value in found.values())
    shares = [*scores.values(), *(found[name] for name in (*COMPLEXITIES, "DMR", "CAM", "MFA"))]
    assert all(0 <= value <= 1 + 1e-9 for value in shares)


@seeded
@given(st.lists(st.lists(st.integers(0, 9), max_size=3), min_size=10, max_size=10))
def test_components_agree_with_networkx_and_follow_what_they_use(edges):
    found = strong_components(edges)
    expected = networkx.strongly_connected_components(networkx.DiGraph(dict(enumerate(edges))))
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
    place = {node: at for at, component in enumerate(found) for node in component}
    assert all(place[target] <= place[node] for node in place for target in edges[node])


@seeded
@given(st.lists(st.frozensets(st.sampled_from("abcde")), min_size=2, max_size=8))
def test_cohesion_is_the_mean_pairwise_cosine(topics):
    cosines = [len(a & b) / math.sqrt(len(a) * len(b) or 1) for a, b in combinations(topics, 2)]
    assert cohesion(topics) == pytest.approx(fmean(cosines), abs=1e-9)


def test_a_field_that_leads_back_weighs_nothing():
    graph = TypeGraph([TEXT, Type("Node", "record", fields(0, 1))])
    assert graph.extent(fields(1))[:2] == (2, 1)


def test_types_that_double_at_each_of_thousands_of_levels_saturate():
    types = [TEXT, *(Type(f"T{at}", "record", fields(at, at), (at,)) for at in range(5000))]
    survey = survey_of(types, [[at] for at in range(3000, 5001)])
    found = measure(survey)
    assert found["DW"] == LARGEST
    assert all(map(math.isfinite, [*found.values(), *qualities(survey, found).values()]))
    assert "enclosed-data-model" in [finding.name for finding in findings_in(survey)]


def test_openapi_is_measured_like_wsdl():
    place = {"properties": {"city": {"type": "string"}, "zip": {"type": "integer"}}}
    operation = {
        "parameters": [{"name": "city", "in": "query", "schema": {"type": "string"}}],
        "responses": {"200": {"content": {"application/json": {"schema": place}}}},
    }
    document = {"openapi": "3.0.3", "info": {"title": "Shops"}, "paths": {"/s": {"get": operation}}}
    found = measure(surveyed(json.dumps(document)))
    assert (found["DW"], found["DMC"], found["OPS"], found["WMC"]) == (4, 2, 1, 4.5)
    assert list(found) == [metric.name for metric in METRICS]
