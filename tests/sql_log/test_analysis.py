import random

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.sql_workload import synthetic_log
from discovery.sql_log import grouping
from discovery.sql_log.analysis import analyse
from discovery.sql_log.catalogue import Antipattern
from discovery.sql_log.features import Feature
from discovery.sql_log.reader import Entry, Log

USER = "select name from users where id = {}".format


def timed(*rows):
    """The antipatterns of rows of (session, time, query)."""
    entries = [Entry(str(n), sql, session, time) for n, (session, time, sql) in enumerate(rows)]
    return [query.antipatterns for query in analyse(Log(entries, ordered=True)).queries]


def in_a_row(*queries):
    return timed(*(("s", time, sql) for time, sql in enumerate(queries)))


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("dw-stifle", USER(1), USER(2)),
        ("dw-stifle", USER("?"), USER("?")),
        ("ds-stifle", USER(1), "select email from users where id = 1"),
        ("df-stifle", USER(1), "select photo from profiles where id = 1"),
        ("circuitous-treasure-hunt", "select user_id from orders where code = 'a'", USER(7)),
        (
            "circuitous-treasure-hunt",
            "select id from users",
            "select a from orders where user_id = 7",
        ),
        (None, USER(1), USER(1)),
        (None, USER(1), "select email from users where id = 2"),
        (None, USER("1 and age > 3"), USER("2 and age > 3")),
        (None, "select id from products", USER(7)),
    ],
)
def test_pairs_of_queries(name, first, second):
    assert in_a_row(first, second) == [[name] if name else []] * 2


def test_a_run_ends_at_a_pause_or_another_query():
    assert timed(("s", 0, USER(1)), ("s", 5, USER(2)), ("s", 11, USER(3))) == [
        ["dw-stifle"]
    ] * 2 + [[]]
    assert in_a_row(USER(1), "commit", USER(2)) == [[], [], []]


def test_sessions_are_untangled_and_put_in_order():
    found = timed(("a", 9, USER(1)), ("b", 9, USER(2)), ("a", 0, USER(3)), ("a", 10, USER(4)))
    assert found == [["dw-stifle"], [], [], ["dw-stifle"]]


def test_without_times_or_sessions_there_are_no_sequences():
    assert not analyse(Log([Entry("1", USER(1)), Entry("2", USER(2))])).antipatterns


def clusters(*queries):
    return [q.cluster for q in analyse(Log([Entry("", sql) for sql in queries])).queries]


def test_small_logs_group_by_table_and_verb():
    assert clusters("?") == [1]
    first, twin, broken, *others = clusters(
        USER(1),
        USER("2 limit 1"),
        USER("3)"),
        "select name from products where id = 1",
        "update users set name = 'a' where id = 1",
    )
    assert first == twin == broken
    assert len({first, *others}) == 3


def test_a_feature_counts_towards_similarity_by_its_rarity():
    common, rare, other = (Feature("", "column", name) for name in "abc")
    sets = [frozenset({common, rare}), frozenset({common}), frozenset({common, other})]
    rows = grouping.vectors(sets).toarray()
    rarity = TfidfVectorizer(analyzer=list).fit(["ab", "a", "ac"]).idf_
    assert (rows[0] @ rows[1]) ** 2 == pytest.approx(rarity[0] / (rarity[0] + rarity[1]))


def labelled(pairs):
    return analyse(Log([Entry(sql, sql, label=label) for label, sql in pairs]))


def test_families_are_recovered_whatever_their_order():
    pairs = synthetic_log(300, families=8, tables=6, seed=3)
    analysis = labelled(pairs)
    assert analysis.agreement.nmi > 0.95
    random.Random(0).shuffle(pairs)
    assert {q.id: q.cluster for q in labelled(pairs).queries} == {
        q.id: q.cluster for q in analysis.queries
    }


def test_a_log_larger_than_the_sample_and_the_batch(monkeypatch):
    monkeypatch.setattr(grouping, "_SAMPLE", 20)
    monkeypatch.setattr(grouping, "_BATCH", 25)
    assert labelled(synthetic_log(500, families=60, tables=40, seed=4)).agreement.nmi > 0.95


def test_detection_is_scored_against_labels():
    star, none = frozenset({Antipattern.IMPLICIT_COLUMNS}), frozenset()
    rows = [("*", star), ("*", none), ("a", star), ("a", none), ("b", none)]
    entries = [Entry("", f"select {columns} from t", expected=labels) for columns, labels in rows]
    overall, named = analyse(Log(entries)).detection
    assert (overall.accuracy, overall.false_positive_rate) == pytest.approx((3 / 5, 1 / 3))
    assert (named.antipattern, named.precision, named.recall) == ("implicit-columns", 0.5, 0.5)
