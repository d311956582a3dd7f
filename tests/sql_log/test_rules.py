import pytest

from discovery.sql_log.analysis import template_of
from discovery.sql_log.lexer import mask

FIVE_JOINS = "select t0.a from t0" + "".join(f" join t{n} using (a)" for n in range(1, 6))
CASES = {
    "fear-of-the-unknown": [
        "select a from t where b = null",
        "delete from t where null != b",
        "update t set a = null where b <> null",
        "select a from t where b not in (1, null)",
        "select a from t where b not in (select b from u)",
        "select a from t where b not in (select b from u where b is not null or c = 1)",
    ],
    "ambiguous-groups": [
        "select a, b, max(c) from t group by a",
        "select a, max(c) from t",
        "select a, b + 1 from t group by 1",
        "select t.a, u.a from t join u on t.i = u.i group by t.a",
        "select born from t group by year(born)",
    ],
    "random-selection": [
        f"select a from t order by {call}"
        for call in ("rand()", "RANDOM()", "newid()", "dbms_random.value")
    ],
    "poor-mans-search-engine": [
        "select a from t where b like '%x%'",
        'select a from t where b like "%x"',
        "select a from t where b not ilike '_x'",
        "select a from t where b like concat('%', ?, '%')",
        "select a from t where b like '%' || :term",
        "select a from t where b regexp 'x+'",
        "select a from t where b ~* 'x+'",
    ],
    "spaghetti-query": [
        FIVE_JOINS,
        "select a from t, u",
        "select a from t cross join u",
        "select t.a from t, u, v where t.i = u.i and v.b = 1",
    ],
    "implicit-columns": [
        "select * from t",
        "select x.* from t x join u on x.i = u.i",
        "insert into t values (1)",
        "insert into t select a from u",
        "select a from (select * from t) x",
    ],
}
CLEAN = [
    "select count(*) from t",
    "select a from t where b is null and c = 'x = null' -- order by rand()",
    "update t set a = null where b = 1",
    "insert into t (a) values (1) on conflict (a) do update set b = null",
    "insert into t (a) values (1) on duplicate key update b = null",
    "insert into t set a = null",
    "select a from t where b not in (1, 2)",
    "select a from t where b not in (select b from u where c = 1 and b is not null)",
    "select a from t where exists (select * from u where u.a = t.a)",
    "select * from (select a from t) x",
    "with x as (select a from t) select * from x",
    "select a, b, sum(c) from t group by 1, 2",
    "select t.a, u.b from t, u where t.id = u.id(+)",
    "select lower(a), b, sum(c) from t group by 1, lower(z), 2",
    "select year(d) as y, sum(c) from t group by y",
    "select year(d), sum(c) from t group by year(d)",
    "select t.a, count(*) filter (where b > 1) from t group by rollup (a)",
    "select a, sum(b) over (partition by c) from t",
    "select a, (select max(b) from u) from t",
    "select a, my_median(b) from t group by a",
    "select a, sum(b) from t group by all",
    "select rand() from t order by a",
    "select a from t where b like 'x%'",
    "select a from t, u where t.i = u.i",
    "select a from t, u where t_id = u_id",
    "select a from t natural join u",
    "select a from t, (select max(b) as m from u) x",
    "select a from t cross join unnest(t.tags) as tag",
    "select a from t, lateral (select b from u where u.i = t.i) x",
    FIVE_JOINS.rpartition(" join")[0],
    "commit",
]


def found(sql):
    template = template_of(mask(sql).shape)
    assert template.error is None
    return dict(template.findings)


@pytest.mark.parametrize(("name", "sql"), [(n, sql) for n, cases in CASES.items() for sql in cases])
def test_each_antipattern_is_found_alone(name, sql):
    assert list(found(sql)) == [name]


@pytest.mark.parametrize("sql", CLEAN)
def test_lookalikes_are_left_alone(sql):
    assert found(sql) == {}


def test_evidence_names_the_culprit():
    assert found("select a, b, max(c) from t, u group by a") == {
        "ambiguous-groups": "b is neither grouped nor aggregated",
        "spaghetti-query": "Nothing joins t to u: a Cartesian product",
    }
