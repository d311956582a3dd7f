import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery.sql_log.reader import read_log
from discovery.sql_log.statements import split_statements
from discovery.sql_log.times import read_times
from indexer.errors import DiscoveryError

STATEMENTS = [
    "SELECT 'a;b', \"c;d\" FROM t -- not here;\nWHERE e = 'it''s;\nSELECT 1'",
    "SELECT a /* ; */ FROM t\nUNION ALL\nSELECT a FROM u",
    "INSERT INTO t (a)\nSELECT a FROM u",
    "WITH x AS (\nSELECT 1\n)\nSELECT * FROM x",
    "SELECT a FROM t\nWITH (NOLOCK)",
    "SELECT a FROM t FOR\nUPDATE",
    "UPDATE t\nSET a = (\nSELECT 1)",
    "INSERT INTO t VALUES (1)",
    "COMMIT",
]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(STATEMENTS)),
    st.sampled_from([";", ";;\n-- don't\n", "\nGO\n", "\n/\n", "\n", "\n\n"]),
)
def test_joined_statements_split_back(statements, separator):
    assert list(split_statements(separator.join(statements))) == statements


@pytest.mark.parametrize(
    "first",
    [
        "CREATE FUNCTION f() RETURNS int AS $$ BEGIN RETURN 1; END; $$ LANGUAGE plpgsql",
        "CREATE PROCEDURE p() BEGIN IF a THEN SELECT CASE WHEN b THEN 1 END; END IF; SELECT 2; END",
        "BEGIN",
        "SELECT 'it\\'s; ok', 'don\\'t'",
        "SELECT 'C:\\'",
        "SELECT 'lost quote",
        "SELECT (a FROM t",
    ],
)
def test_a_statement_does_not_swallow_the_next(first):
    assert list(split_statements(f"{first};\nSELECT 'x';")) == [first, "SELECT 'x'"]


def test_stray_text_and_colours_do_not_hide_a_query():
    script = "Monday's log\n\x1b[1;32mSELECT 1\x1b[0m"
    assert list(split_statements(script)) == ["Monday's log", "SELECT 1"]


def test_a_changed_delimiter():
    script = "DELIMITER //\nCREATE EVENT e DO a; b '//' //\nDELIMITER ;\nSELECT 1; SELECT 2"
    assert list(split_statements(script)) == ["CREATE EVENT e DO a; b '//'", "SELECT 1", "SELECT 2"]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31T23:59:59Z", "2024-02-01T01:00:01+01:00"],
        ["2024-01-31 23:59:59.500 UTC", "2024-02-01 00:00:01,5 UTC"],
        ["01/02/2024 23:59:59", "02/02/2024 00:00:01"],
        ["2/1/24 11:59:59 PM", "2/2/24 12:00:01 AM"],
        ["31-Jan-2024 09:00:00", "31-Jan-2024 09:00:02"],
        ["9:00:59", "9:01:01"],
        ["1706745599000", "1706745601000"],
        ["0.5", "2.5"],
        ["45304.3958333333", "45304.3958564815"],
    ],
)
def test_times_two_seconds_apart(cells):
    earlier, later = read_times(cells)
    assert later - earlier == pytest.approx(2)


@pytest.fixture
def read(tmp_path):
    def read(content, name="log.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_log(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.csv", 'SQL_Text\n"select a, b from t"\nselect 2\n'),
        (
            "log.csv",
            "\ufeffExport\r\n\r\nupdate time;Statement\r\n;select a, b from t\r\n;select 2\r\n",
        ),
        ("log.SQL", "\ufeffselect a, b from t;\r\nselect 2"),
        ("log.txt", "-- Monday\nselect a, b from t\nselect 2\n"),
    ],
)
def test_queries_without_ids_are_numbered(read, name, content):
    log = read(content, name)
    assert [(e.id, e.sql) for e in log.entries] == [("1", "select a, b from t"), ("2", "select 2")]
    assert not log.ordered


def test_date_and_time_columns_are_read_together(read):
    log = read("date,time,query\n2024-01-31,23:59:59,select 1\n2024-02-01,00:00:01,select 2\n")
    assert log.entries[1].time - log.entries[0].time == 2


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (("0.31", "0.02"), "durations"),
        (("3 ms", "4 ms"), "times of day"),
        (("9:30", "9:31"), "no seconds"),
    ],
)
def test_a_column_that_is_no_clock_is_set_aside(read, times, cause):
    log = read("time,query\n" + "".join(f"{time},select 1\n" for time in times))
    assert not log.ordered
    assert cause in log.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("log.csv", "a,b\n1,2\n", "no column named query"),
        ("log.csv", "id,query\n", "holds no queries"),
        ("log.sql", "-- nothing\n", "holds no queries"),
        ("log.sql", "select 1".encode("utf-16"), "UTF-8"),
        ("log.sql", "select 1; /* oops\nselect 2;\n", "never closes"),
        ("log.csv", "ts,query\n10:00:00,select 1\nsoon,select 2\n", "line 3.*'soon' is not a time"),
    ],
)
def test_mistakes_are_explained(read, name, content, cause):
    with pytest.raises(DiscoveryError, match=f"{name}.*{cause}"):
        read(content, name)
