import csv
import json

import pytest
from click.testing import CliRunner

from discovery.cli import main

LOG = """\
id,session,label,antipatterns,query
q9,a,user,DW Stifle,select name from users where id = 1
q2,a,user,dw-stifle,select name from users where id = 2
=q5,b,order,Implicit Columns; Random Selection,select * from orders order by rand()
q1,c,order,,select * from orders order by (<script>\x1b[2J
"""


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    return tmp_path / "log.csv"


def run(*arguments):
    return CliRunner().invoke(main, ["sql-log", *map(str, arguments)], color=True)


def test_json_follows_the_files_order(log):
    answer = json.loads(run(log, "--json").stdout)
    assert [(query["id"], query["antipatterns"]) for query in answer["queries"]] == [
        ("q9", ["dw-stifle"]),
        ("q2", ["dw-stifle"]),
        ("=q5", ["random-selection", "implicit-columns"]),
        ("q1", []),
    ]
    assert answer["queries"][3]["error"]
    group = answer["groups"][answer["queries"][0]["cluster"] - 1]
    assert group["template"] == "SELECT name FROM users WHERE id = ?"
    assert "IN list" in group["antipatterns"][0]["fix"]
    assert {score["accuracy"] for score in answer["detection"]} == {1}
    assert answer["agreement"]["accuracy"] == 1


def test_text_and_reports_keep_queries_as_text(log, tmp_path):
    result = run(log, "--report", tmp_path / "r.html", "--report", tmp_path / "r.csv")
    assert "2 queries in a row, from id q9" in result.stdout
    assert "\x1b[2j" not in result.output.lower()
    page = (tmp_path / "r.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    with (tmp_path / "r.csv").open(newline="") as file:
        assert [row["id"] for row in csv.DictReader(file)] == ["q9", "q2", "'=q5", "q1"]


def test_a_report_never_replaces_the_log(log):
    result = run(log, "--report", log)
    assert result.exit_code != 0
    assert "one of the inputs" in result.stderr
    assert log.read_text() == LOG


def test_an_unknown_dialect_lists_the_known(log):
    result = run(log, "--dialect", "klingon")
    assert result.exit_code != 0
    assert "postgres" in result.stderr
