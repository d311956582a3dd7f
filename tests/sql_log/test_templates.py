import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery.sql_log.analysis import template_of
from discovery.sql_log.features import features
from discovery.sql_log.lexer import mask


def template(sql):
    return template_of(mask(sql).shape)


@pytest.mark.parametrize(
    "sql",
    [
        "select name from users where id = 1",
        "SELECT  u.Name\nFROM Users AS u -- it's a comment\nWHERE u.id=-2.5e3;",
        "/* app */ SELECT `name` FROM `users` WHERE `id` = 'it\\'s'",
        "SELECT [name] FROM [users] WHERE [id] = N'O''Neil'",
        'SELECT "users"."name" FROM "users" WHERE "users"."id" = $1',
        'SELECT name FROM users WHERE id = "bob"',
        "SELECT name FROM users WHERE id = 'C:\\'",
        "SELECT name FROM users WHERE id = $a$ -- ' $a$",
        *(
            f"SELECT name FROM users WHERE id = {mark}"
            for mark in ("?", ":id", "%s", "%(id)s", "@p0")
        ),
    ],
)
def test_spelling_does_not_change_the_template(sql):
    assert template(sql).text == "SELECT name FROM users WHERE id = ?"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select a from t2 where b in (1, 2,'c')", "SELECT a FROM t2 WHERE b IN (?)"),
        ("insert into t (a) values (1), (2)", "INSERT INTO t (a) VALUES (?)"),
        ("select a, sum(b) from t group by 1", "SELECT a, SUM(b) FROM t GROUP BY 1"),
        ("select top 5 a from t", "SELECT TOP ? a FROM t"),
        ("select a.x from t a, t b", "SELECT a.x FROM t AS a, t AS b"),
        ('select a from t where "a" = "b"', "SELECT a FROM t WHERE a = b"),
    ],
)
def test_templates(sql, expected):
    assert template(sql).text == expected


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("select a from t where b = 5) or (", "Syntax error"),
        ("hello world", "Not a statement"),
        ("select " + "(" * 5000 + "1" + ")" * 5000, ("Nested too deeply", "Syntax error")),
        ("select " + "a, " * 40_000 + "b", "Longer than"),
        ("select a from t" + " join u" * 40, "Syntax error"),
    ],
    ids=["brackets", "prose", "deep", "long", "backtracking"],
)
def test_what_does_not_parse_says_why(sql, cause):
    assert template(sql).error.startswith(cause)


def test_a_broken_query_has_the_features_of_its_sound_twin():
    sound = template("select o.total from orders o where o.state = 'new'")
    broken = template("select x.total from orders x where x.state = 'old')")
    assert broken.error
    assert features(broken.text) == features(sound.text)
    assert ("", "filter", "state") in features(sound.text)


WORDS = "select from where join on group by order not in like union with as insert into values"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), *"(),*='\"ta1.;", "null", "max(", "/*"])))
def test_any_soup_of_tokens_gets_features(tokens):
    assert features(template("select " + " ".join(tokens)).text)
