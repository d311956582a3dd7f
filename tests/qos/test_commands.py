import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from discovery import Catalog
from discovery.qos.settings import DEFAULT_LEVELS

CORPORA = Path(__file__).parents[2] / "corpora"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("qos") / "index"
    Catalog(folder).index(CORPORA / "services/weather", embedding="tfidf", jobs=1)
    return folder


@pytest.fixture
def index(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


@pytest.fixture
def qos(run_cli, index):
    def run(*arguments):
        result = run_cli("qos", *arguments, "--index", index)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


def test_import_explain_reindex_and_remove(qos, index):
    report = qos("import", CORPORA / "qos.csv", "--json")
    assert report["matched"] == report["rules"]["path"] >= 4
    assert len(report["unmatched_rows"]) == report["unmatched"] > 10
    assert "more: `discovery qos imports qos.csv`" in qos("import", CORPORA / "qos.csv")
    assert qos("imports", "qos.csv").count("  line ") == report["unmatched"]
    service = report["matched_rows"][0]["services"][0]["id"]
    explained = qos("show", service)
    assert "9 attributes" in explained
    assert "joined by path" in explained
    Catalog(index).index(rebuild=True, jobs=1)
    assert qos("show", service) == explained
    qos("remove", CORPORA / "qos.csv")
    assert qos("show", service).startswith("unrated")


def test_a_wsdl_declares_its_own_values(qos):
    assert "declared in the service's description" in qos("show", "SnowReport.wsdl")


def test_the_template_never_overwrites_a_file(qos, run_cli, index, tmp_path):
    qos("template", "-o", tmp_path / "t.csv")
    header = (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()[0]
    assert header in (CORPORA / "qos.csv").read_text().splitlines()
    again = run_cli("qos", "export", "-o", tmp_path / "t.csv", "--index", index)
    assert "already exists" in again.stderr


def test_settings_are_kept(qos):
    qos("settings", "--weight", "uptime=3", "--levels", "latency=2s,800,300,100,20")
    shown = qos("settings", "--json")
    assert (shown["weights"]["availability"], shown["levels"]["latency"]["worst"]) == (3, 2000)
    assert qos("settings", "--reset", "--json")["weights"]["availability"] == 1


def test_a_trained_tree_is_shown_and_searched_without_scikit_learn(
    qos, index, labelled_file, tmp_path
):
    qos("train", labelled_file, "--classifier", "id3", "--attributes", "paper")
    assert qos("tree").startswith("IF ")
    path = qos("tree", "SnowReport.wsdl", "--svg", tmp_path / "tree.svg", "--json")["path"]
    assert "taken" in (tmp_path / "tree.svg").read_text().partition("</style>")[2]
    script = (
        "import sys, discovery; print(discovery.Catalog(sys.argv[1]).service('SnowReport.wsdl')"
        ".qos.tree_path, {'sklearn', 'scipy'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, index], text=True)
    assert printed.strip() == f"{path} set()"


def test_classify_needs_no_index(run_cli, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = saved("service,availability\nz,99.9\na,\nm,20\n")
    rows = json.loads(run_cli("qos", "classify", table, "--json").stdout)["rows"]
    assert [(row["service"], row["qos_class"]) for row in rows] == [
        ("z", "platinum"),
        ("a", "unrated"),
        ("m", "bronze"),
    ]
    assert list(tmp_path.iterdir()) == [table]


def test_classify_learns_from_the_attributes_that_both_files_have(run_cli, saved):
    labelled = "latency,compliance,uptime,label\n" + "10,9,90,4\n900,9,90,1\n" * 3
    arguments = [saved("service,latency\nslow,800\n"), "--train", saved(labelled, "l.csv")]
    result = run_cli("qos", "classify", *arguments, "--json")
    assert json.loads(result.stdout)["rows"][0]["qos_class"] == "platinum"
    assert "using latency." in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--classifier", "svm"], "Add --train"),
        (["--eqws"], "Add --train"),
        (["--train", CORPORA / "qos.csv"], "at least two classes"),
        (["--weight", "latency"], "should look like"),
        (["--weight", "latency=n/a"], "a weight is a number"),
        (["--levels", "latency=1,2"], "five values"),
    ],
)
def test_mistakes_get_a_message(run_cli, arguments, message):
    result = run_cli("qos", "classify", CORPORA / "qos.csv", *arguments)
    assert result.exit_code != 0
    assert message in result.stderr


def test_evaluation_says_where_a_method_does_not_help(run_cli, labelled_file, tmp_path):
    result = run_cli(
        *("evaluate", "qos", labelled_file, "--unlabelled", labelled_file, "--splits", 2),
        *("--classifier", "xgboost", "--classifier", "knn", "--rounds", 2, "--json"),
        *("--report", tmp_path / "report.html"),
    )
    figures = {tuple(row[:4]): row[4:] for row in json.loads(result.stdout)["data"]["rows"]}
    assert len(figures) == (2 * 4 + 4) * 3
    assert all(0 < mean <= most <= 1 for mean, most, _ in figures.values())
    page = (tmp_path / "report.html").read_text()
    assert "is no evidence about other labels" in page
    assert "does not help xgboost" in page


def test_a_report_never_replaces_the_labels(run_cli, labelled_file):
    before = labelled_file.read_bytes()
    result = run_cli(
        *("evaluate", "qos", labelled_file, "--splits", 2, "--classifier", "knn"),
        *("--report", labelled_file),
    )
    assert "is one of the inputs" in result.stderr
    assert labelled_file.read_bytes() == before


def test_the_manual_lists_the_default_levels():
    manual = (CORPORA.parent / "docs/qos.md").read_text(encoding="utf-8")
    for name, levels in DEFAULT_LEVELS.items():
        assert f"| `{name}` | {' | '.join(map(str, levels))} |" in manual
