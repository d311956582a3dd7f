import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery.qos.attributes import ATTRIBUTES, NAMES, value_row
from discovery.qos.classes import parse_class
from discovery.qos.ratings import Ratings
from discovery.qos.settings import DEFAULT_LEVELS, Settings
from discovery.qos.thresholds import parse_threshold
from discovery.qos.wsrf import wsrf_scores
from indexer.errors import DiscoveryError

BEST = {name: levels.best for name, levels in DEFAULT_LEVELS.items()}


def rate(values, chosen=None):
    return Ratings(value_row(values)[None], chosen or Settings()).rating(0)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("level", ["silver", "gold", "platinum"])
def test_one_attribute_earns_the_class_whose_level_it_reaches(name, level):
    rating = rate({name: getattr(DEFAULT_LEVELS[name], level)})
    assert (rating.qos_class, rating.rests_on) == (level, 1)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"response_time": 0, "latency": 0}, "platinum"),
        ({"throughput": 1e9}, "platinum"),
        ({"documentation": 0}, "platinum"),
        ({"availability": 45}, "bronze"),
        ({"successability": 0}, "bronze"),
        ({"response_time": 60_000}, "bronze"),
    ],
)
def test_zeros_and_extremes(change, expected):
    assert rate(BEST | change).qos_class == expected


def test_mostly_down_is_bronze_whatever_its_weight():
    chosen = Settings().adjusted({"availability": 0}, {})
    assert rate(BEST | {"availability": 60}, chosen).qos_class == "platinum"
    assert rate(BEST | {"availability": 40}, chosen).qos_class == "bronze"


def test_weights_and_levels_change_the_class():
    values = {"availability": 100, "documentation": 0}
    assert rate(values).score == 0.5
    assert rate(values, Settings().adjusted({"availability": 3}, {})).score == 0.75
    strict = Settings().adjusted({}, {"Response Time": [500, 100, 50, 20, 5]})
    assert rate({"response_time": 100}, strict).qos_class == "silver"


@pytest.mark.parametrize(
    ("weights", "levels"),
    [
        ({"latency": -1}, {}),
        ({"latency": float("nan")}, {}),
        (dict.fromkeys(NAMES, 0), {}),
        ({"speed": 1}, {}),
        ({}, {"latency": [1, 2, 3, 4, 5]}),
        ({}, {"availability": [50, 90, 99]}),
    ],
)
def test_impossible_settings_are_refused(weights, levels):
    with pytest.raises(DiscoveryError):
        Settings().adjusted(weights, levels)


def test_the_explanation_leads_with_what_caps_the_class():
    reasons = rate(BEST | {"availability": 60, "documentation": 0}).held_back_by
    assert reasons == [
        "Availability is 60%, which alone rules out silver; the silver level is 80%.",
        "Documentation is 0%; the silver level is 10%.",
    ]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(NAMES), st.integers(0, 100), min_size=1), st.data())
def test_a_better_value_never_lowers_the_score(values, data):
    name = data.draw(st.sampled_from(sorted(values)))
    before = rate(values)
    better = 0 if ATTRIBUTES[NAMES.index(name)].lower_is_better else 100
    assert 0 <= before.score <= rate(values | {name: better}).score <= 1
    assert bool(before.held_back_by) == (before.qos_class != "platinum")


def test_other_services_change_wsrf_but_not_the_default(examples):
    joined = np.vstack([examples.values, value_row(BEST | {"latency": 1, "response_time": 1})])
    for classifier, unchanged in (("reference", True), ("wsrf", False)):
        before, after = (Ratings(v, Settings(classifier)).classes for v in (joined[:-1], joined))
        assert (before == after[:-1]).all() == unchanged


def test_wsrf_follows_the_published_formula(examples):
    rows = examples.values[:20].tolist()
    columns = list(zip(*rows, strict=True))
    sums = [
        sum(min(columns[j]) / x if j in (0, 7) else x / max(columns[j]) for j, x in enumerate(row))
        for row in rows
    ]
    expected = [round(total / max(sums), 2) for total in sums]
    assert wsrf_scores(np.array(rows), np.ones(9)).tolist() == expected


def test_wsrf_copes_with_zeros_and_gaps():
    rows = [{"latency": 0, "throughput": 0}, {"latency": 5, "throughput": 0}, {}]
    scores = wsrf_scores(np.array([value_row(row) for row in rows]), np.ones(9))
    np.testing.assert_array_equal(scores, [1, 0.5, np.nan])


def test_derived_values_need_all_their_inputs():
    derived = rate({"compliance": 80, "reliability": 60, "response_time": 120}).derived
    assert {value.name: value.value for value in derived} == {"security": 70, "robustness": 0.5}


def test_thresholds_pass_only_measured_services():
    rows = [{"response_time": 299}, {"response_time": 300}, {"availability": 99}]
    ratings = Ratings(np.array([value_row(row) for row in rows]), Settings())
    for text, expected in {
        "response_time<300": [True, False, False],
        " Response Time <= 0.3 s": [True, True, False],
        "availability≥99%": [False, False, True],
    }.items():
        assert ratings.passing([parse_threshold(text)]).tolist() == expected


@pytest.mark.parametrize("text", ["latency", "latency< ", "speed<3", "latency<3%", "uptime>140"])
def test_bad_thresholds(text):
    with pytest.raises(DiscoveryError):
        parse_threshold(text)


def test_class_names():
    names = [parse_class(text) for text in ("1", " Good", "3.0", "POOR", "unrated")]
    assert names == ["platinum", "gold", "silver", "bronze", "unrated"]
    with pytest.raises(DiscoveryError, match="not a QoS class"):
        parse_class("5")
