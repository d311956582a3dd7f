import json
import subprocess
import sys

import pytest

from tests.support.services import SMALL_ESTATE, write

RESULT_KEYS = {"id", "root", "source", "service", "operation", "score", "qos_class"}
NOISY_API = {
    "openapi": "3.0.0",
    "info": {"title": "Siren \u001b[31m[bold]", "description": "Rings \u001b]0;x\u0007 loudly."},
    "paths": {"/ring": {"get": {"summary": "Ring \u009b2J", "responses": {}}}},
}


def test_index_reports_each_file_and_is_strict_only_on_request(run_cli, tmp_path):
    files = SMALL_ESTATE | {"cut.wsdl": SMALL_ESTATE["fax.wsdl"][:-30], "page": "<html></html>"}
    command = ("index", write(tmp_path / "estate", files), "--embedding", "tfidf")
    place = {"env": {"DISCOVERY_INDEX": str(tmp_path / "index")}}
    result = run_cli(*command, "--json", **place)
    found = {f["source"]: (f["state"], f["operations"]) for f in json.loads(result.stdout)["files"]}
    assert result.exit_code == 0
    assert [found[name] for name in ("fax.wsdl", "cut.wsdl", "page")] == [
        ("indexed", 1),
        ("failed", 0),
        ("skipped", 0),
    ]
    again = run_cli(*command, "--strict", **place)
    assert again.exit_code == 1
    assert "5 files: 3 indexed, 1 skipped, 1 failed." in again.stdout
    assert "HTML page: 1 file" in again.stdout
    assert run_cli("index", tmp_path / "gone", **place).exit_code == 1
    assert "Removed 3 descriptions" in run_cli("forget", "estate", **place).stdout


def test_queries_from_a_file_give_one_line_each(run_cli, sample_index, tmp_path):
    (tmp_path / "queries.tsv").write_text("a\tkind\tvalidate an IBAN\nb\tkind\t-fax\n")
    options = ("--queries", tmp_path / "queries.tsv", "--limit", 500, "--by", "operation")
    lines = run_cli("search", *options, "--json", "--index", sample_index).stdout.splitlines()
    first, second = map(json.loads, lines)
    assert (first["query_id"], first["query"]) == ("a", "validate an IBAN")
    assert first["results"][0].keys() >= RESULT_KEYS
    assert len(first["results"]) > 150
    assert second["results"][0]["source"] == "messaging/FaxService.wsdl"


def test_show_takes_an_id_a_path_or_a_name(run_cli, sample_index):
    def show(reference):
        return run_cli("show", reference, "--json", "--index", sample_index)

    shown = json.loads(show("IbanValidator").stdout)
    for reference in (
        shown["id"],
        shown["source"],
        "IbanValidator.wsdl",
        shown["operation_ids"][0],
    ):
        assert json.loads(show(reference).stdout) == shown
    ambiguous = show("CountryFacts.wsdl")
    assert ambiguous.exit_code == 1
    assert "geography/mirror/CountryFacts.wsdl" in ambiguous.stderr


def test_show_gives_fields_and_a_sample_request(run_cli, sample_index):
    shown = run_cli("show", "IbanValidator", "--operation", "ValidateIban", "--index", sample_index)
    assert "input:" in shown.stdout
    assert "Envelope" in shown.stdout


def test_status_counts_what_the_index_holds(run_cli, sample_index):
    status = json.loads(run_cli("status", "--json", "--index", sample_index).stdout)
    assert status["services"] == sum(status["qos_classes"].values()) == 61
    assert all(status["qos_classes"].values())


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["search", "fax"], "discovery index SOURCE"),
        (["search"], "Give one of"),
        (["search", "fax", "--exclude-self"], "goes with --like"),
        (["search", "sms", "-fax", "--limt", "3"], "--limt"),
        (["index"], "has no sources"),
        (["index", "--vectors", "x"], "needs --embedding"),
    ],
)
def test_a_mistake_gets_advice(run_cli, tmp_path, arguments, advice):
    result = run_cli(*arguments, "--index", tmp_path / "none")
    assert result.exit_code != 0
    assert advice in result.stderr


def test_descriptions_cannot_drive_the_terminal(run_cli, tmp_path):
    estate = write(tmp_path / "estate", {"api.json": json.dumps(NOISY_API)})
    run_cli("index", estate, "--embedding", "tfidf", "--index", tmp_path / "index")
    for command in (["search", "ring"], ["show", "api.json"]):
        printed = run_cli(*command, "--index", tmp_path / "index", color=True).stdout
        assert "[bold]" in printed
        assert not any(code in printed for code in ("\x1b[31m", "\x1b]", "\x07", "\x9b"))


def test_a_search_loads_no_heavy_library(sample_index):
    program = (
        "import sys; from discovery.cli import main;"
        "main(['search', 'validate an IBAN', '--index', sys.argv[1]], standalone_mode=False);"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, sample_index], capture_output=True, text=True
    )
    assert "ValidateIban" in done.stdout
    heavy = {"sklearn", "scipy", "nltk", "gensim", "ot", "lxml", "rich", "huggingface_hub", "flask"}
    assert not heavy & set(done.stderr.split())
