import json
import math

import ir_measures
import pytest
from scipy import stats

from discovery import DiscoveryError
from discovery.evaluation.search import Run, score_rankings
from discovery.evaluation.search_report import paired_test
from discovery.evaluation.trec import read_judgments
from discovery.search.query_files import NamedQuery, read_queries
from tests.conftest import CORPORA


def test_measures_match_a_worked_example():
    judgments = {"q": {"a": 2, "b": 0, "c": 1, "d": 1}, "lost": {"a": 1}, "none": {"a": 0}}
    scores = score_rankings({"q": ["x", "a", "b", "c"], "lost": [], "none": ["a"]}, judgments)
    ideal = 2 + 1 / math.log2(3) + 1 / 2
    assert scores["MAP"] == pytest.approx({"q": (1 / 2 + 2 / 4) / 3, "lost": 0})
    assert scores["nDCG@10"]["q"] == pytest.approx((2 / math.log2(3) + 1 / math.log2(5)) / ideal)
    assert scores["Judged nDCG@10"]["q"] == pytest.approx((2 + 1 / 2) / ideal)
    assert scores["Recall@5"]["q"] == pytest.approx(2 / 3)
    assert scores["Judged@10"]["q"] == pytest.approx(3 / 4)


def test_the_paired_test_pairs_by_query():
    first, second = {"a": 0.9, "b": 0.5, "c": 0.7}, {"c": 0.6, "a": 0.5, "b": 0.5}
    found = paired_test(Run({}, {}, {"MAP": first}), Run({}, {}, {"MAP": second}), "MAP")
    assert found == pytest.approx(
        (0.5 / 3, stats.ttest_rel([0.9, 0.5, 0.7], [0.5, 0.5, 0.6]).pvalue)
    )


def test_exported_runs_score_the_same_in_another_tool(run_cli, sample_index, tmp_path):
    files = ("--queries", CORPORA / "queries.tsv", "--qrels", CORPORA / "qrels.txt")
    outputs = ("--runs", tmp_path, "--report", tmp_path / "report.html", "--json")
    result = run_cli("evaluate", "search", *files, *outputs, "--index", sample_index)
    table = json.loads(result.stdout)["sections"][0]["blocks"][1]
    assert [row[0] for row in table["rows"]] == ["default", "words", "embedding"]
    judged = ir_measures.read_trec_qrels(str(CORPORA / "qrels.txt"))
    run = ir_measures.read_trec_run(str(tmp_path / "default.run"))
    assert ir_measures.AP.calc_aggregate(judged, run) == pytest.approx(table["rows"][0][1])
    assert "By kind of query" in (tmp_path / "report.html").read_text()


def test_judgments_that_name_nothing_indexed_are_an_error(run_cli, sample_index, tmp_path):
    (tmp_path / "q").write_text("q1\tfax\n")
    (tmp_path / "j").write_text("q1 0 elsewhere.wsdl 1\n")
    files = ("--queries", tmp_path / "q", "--qrels", tmp_path / "j")
    assert (
        "No result is named"
        in run_cli("evaluate", "search", *files, "--index", sample_index).stderr
    )


@pytest.mark.parametrize(
    "text",
    [
        "q1 0 GET /pets 2\nq1 0 b.wsdl 0\n",
        "\ufeff# judged\r\nq1\t0\tGET%20/pets\t2\r\n\r\nq1\t0\tb.wsdl\t0\r\n",
        "query,document,grade\nq1,GET /pets,2.0\nq1,b.wsdl,0\n",
    ],
)
def test_judgments_as_people_save_them(tmp_path, text):
    (tmp_path / "qrels").write_bytes(text.encode())
    assert read_judgments(tmp_path / "qrels") == {"q1": {"GET /pets": 2, "b.wsdl": 0}}


@pytest.mark.parametrize(
    "text",
    [
        'q1\tsend a fax, "fast"\nq2\tweather\n',
        '\ufeffMy queries\r\n\r\nid\tquery\t\r\nq1\t"send a fax, ""fast"""\t\r\nq2\tweather\t\r\n',
        'ID;Query\nq1;"send a fax, ""fast"""\nq2;weather\n',
    ],
)
def test_queries_as_people_save_them(tmp_path, text):
    (tmp_path / "queries").write_bytes(text.encode())
    expected = [NamedQuery("q1", "", 'send a fax, "fast"'), NamedQuery("q2", "", "weather")]
    assert read_queries(tmp_path / "queries") == expected


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_queries, "a\tfax\na\tsms\n", "line 2.*twice"),
        (read_queries, "a\tfax\nb sms\nc\tmail\n", "line 2"),
        (read_queries, "send sms\nweather, by zip\n", "line 2"),
        (read_queries, "", "no query"),
        (read_judgments, "a 0 x 1\na 0 y high\n", "line 2"),
        (read_judgments, "a 0 x 1\na 0 x 2\n", "another grade"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, reader, text, cause):
    (tmp_path / "file").write_text(text)
    with pytest.raises(DiscoveryError, match=cause):
        reader(tmp_path / "file")
