import csv
import json
from pathlib import Path

import pytest

from discovery import Catalog
from discovery.clustering import algorithms, space, workbench
from discovery.clustering.method import ALGORITHMS, Method
from discovery.evaluation.clusters import read_labels
from discovery.similarity.wordnet_data import installed_wordnet
from indexer.errors import DiscoveryError
from tests.support.topics import TOPICS, topic_vectors, write_service, write_topics, write_vectors

needs_wordnet = pytest.mark.skipif(installed_wordnet() is None, reason="WordNet is not installed")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three topics, and one service whose words neither the vectors nor WordNet know."""
    folder = tmp_path_factory.mktemp("topics")
    write_service(write_topics(folder / "services") / "<i>zzyx.json", ["zzyx", "qwfp"])
    write_vectors(folder / "vectors.txt", topic_vectors())
    Catalog(folder / "index").index(folder / "services", embedding="tfidf", jobs=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCOVERY_VECTOR_CACHE", str(folder / "cache"))
        yield folder


@pytest.fixture
def catalog(folder):
    return Catalog(folder / "index")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_keeps_topics_apart_and_reports_the_unknown(run_cli, folder, algorithm):
    count = ["--k", 3] if algorithm in ("hac", "kmeans") else []
    method = ["--vectors", folder / "vectors.txt", "--similarity", "wmd", "--algorithm", algorithm]
    result = run_cli("cluster", *method, *count, "--json", "--index", folder / "index")
    answer = json.loads(result.stdout)
    topics = [{path.split("/")[0] for path in c["members"]} for c in answer["clusters"]]
    assert all(len(topic) == 1 for topic in topics)
    assert 4 <= len(topics) <= 7
    assert sum(len(cluster["members"]) for cluster in answer["clusters"]) == 25
    assert answer["unknown"] == ["<i>zzyx.json"]
    assert "zzyx.json" in result.stderr


def test_the_sentence_model_serves_an_index_built_without_it(catalog):
    found = catalog.clusters.compute(Method(embedding="sentence", algorithm="hac", k=4))
    truth = read_labels(catalog.snapshot.generation, Path("folders"))
    assert truth.score(found.labels).ari > 0.8


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--similarity wmd", "needs a vector for each word"),
        ("--embedding sentence --similarity wmd", "needs a vector for each word"),
        ("--embedding glove --similarity ngd", "uses no vectors"),
        ("--embedding skipgram --vectors v.txt", "Leave out --vectors"),
        ("--algorithm ap --k 3", "finds the number of clusters itself"),
        ("--k 26", "25 services cannot make 26"),
        ("--vectors missing.txt", "neither a file"),
        ("--stored --save", "takes no other choices"),
    ],
)
def test_a_meaningless_choice_is_refused_with_the_reason(run_cli, folder, options, reason):
    result = run_cli("cluster", *options.split(), "--index", folder / "index")
    assert result.exit_code != 0
    assert reason in result.stderr


def test_vectors_that_know_no_service_are_refused(catalog, tmp_path):
    foreign = write_vectors(tmp_path / "v.txt", {"regen": [1, 0]})
    with pytest.raises(DiscoveryError, match="No service has a word"):
        catalog.clusters.compute(Method(vectors=str(foreign)))


def test_only_methods_with_a_matrix_have_a_limit(catalog, monkeypatch):
    monkeypatch.setattr(space, "MOST_SERVICES_IN_A_MATRIX", 20)
    with pytest.raises(DiscoveryError, match="up to 20; here there are 25"):
        catalog.clusters.compute(Method(algorithm="ap"))
    for algorithm in ("auto", "xmeans"):
        assert catalog.clusters.compute(Method(algorithm=algorithm)).clusters


def test_affinity_propagation_that_does_not_converge_gives_no_result(catalog, monkeypatch):
    monkeypatch.setattr(algorithms, "_ITERATIONS", 5)
    with pytest.raises(DiscoveryError, match="did not converge"):
        catalog.clusters.compute(Method(algorithm="ap"))


@needs_wordnet
def test_the_grid_runs_the_papers_tables_and_measures_each_matrix_once(
    run_cli, folder, tmp_path, monkeypatch
):
    calls, measure = [], workbench.word_movers_distances
    monkeypatch.setattr(
        workbench, "word_movers_distances", lambda *a, **k: calls.append(a) or measure(*a, **k)
    )
    page, table = tmp_path / "report.html", tmp_path / "report.csv"
    result = run_cli(
        *("evaluate", "clusters", "--labels", "folders", "--grid", "--index", folder / "index"),
        *("--word2vec", folder / "vectors.txt", "--report", page, "--report", table, "--json"),
    )
    scores = {row["Method"]: row for row in csv.DictReader(table.read_text().splitlines())}
    matrices = [
        *(f"tfidf, {name}" for name in ("cosine", "euclidean", "minkowski")),
        *(
            f"{embedding}, {name}"
            for embedding in ("word2vec", "skipgram")
            for name in ("cosine", "euclidean", "minkowski", "wmd")
        ),
        *("path", "wup", "ngd"),
    ]
    assert set(scores) == {"auto", *(f"{m}, {a}" for m in matrices for a in ALGORITHMS[1:])}
    assert all(
        -1 <= float(row[name]) <= 1 for row in scores.values() for name in ("F", "NMI", "ARI")
    )
    assert scores["word2vec, wmd, hac"]["ARI"] == scores["wup, hac"]["ARI"] == "1"
    assert len(calls) == 2
    html = page.read_text()
    assert "Add --glove" in html and "Confusion matrix" in html and "<i>" not in html
    assert json.loads(result.stdout)["title"] == "Cluster quality"


def test_a_report_shows_misfits_and_repeats_no_saved_method(tmp_path):
    catalog = Catalog(tmp_path / "index")
    catalog.index(write_topics(tmp_path / "services"), embedding="tfidf", jobs=1)

    def figures():
        return {f.label: f.value for f in catalog.clusters.report().sections[0].blocks[0].figures}

    assert (figures()["Stability"], figures()["Misfits"]) == (1, 0)
    catalog.clusters.compute(Method(algorithm="hac", k=3), save=True)
    write_service(tmp_path / "services" / "money" / "0.json", TOPICS["weather"])
    catalog.index(jobs=1)
    assert (figures()["Stability"], figures()["Misfits"]) == (None, 1)
    [misfit] = catalog.clusters.details(catalog.clusters.of("money/1.json").id).misfits
    assert misfit.service.source == "money/0.json"
    assert misfit.nearer == catalog.clusters.of("weather/0.json")


@pytest.mark.parametrize(
    "text",
    [
        "service,label\nmoney/0.json,Money\nmoney/1.json,Money\ngone.wsdl,x\n",
        "Domain;File\nMoney;money\\0.json\nmoney ;./Money/1.json\nx;gone.wsdl\n;money/2.json",
        "services/money/0.json\tMoney\nmoney/1.json\tMoney\nmoney/1.json\tTax\ngone.wsdl\tx\n",
    ],
)
def test_labels_as_users_write_them(catalog, tmp_path, text):
    (tmp_path / "labels.txt").write_text(text)
    generation = catalog.snapshot.generation
    truth = read_labels(generation, tmp_path / "labels.txt")
    named = {generation.services[row].source: label for row, label in truth.labels.items()}
    assert named == {"money/0.json": "Money", "money/1.json": "Money"}
    assert truth.unmatched == ["gone.wsdl"]


@pytest.mark.parametrize(
    ("text", "cause"), [("0.json,x\n", "line 1.*fits 3 services"), ("a,b\n", "labels none")]
)
def test_unusable_labels_are_refused(catalog, tmp_path, text, cause):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(DiscoveryError, match=cause):
        catalog.clusters.evaluate(labels=tmp_path / "labels.csv")


@pytest.mark.parametrize("given", [[], ["folders"], ["services"], ["services/by-topic/"], ["."]])
def test_folders_label_services_however_they_are_asked_for(run_cli, tmp_path, monkeypatch, given):
    monkeypatch.chdir(tmp_path)
    write_topics(tmp_path / "services" / "by-topic", each=2)
    write_service(tmp_path / "services" / "stray.json", ["rain"])
    Catalog("index").index("services", embedding="tfidf", jobs=1)
    result = run_cli("evaluate", "clusters", "--labels", *given, "--json", "--index", "index")
    assert "6 of 7 services have a label" in result.stdout


def test_a_folder_without_indexed_subfolders_labels_nothing(catalog, folder, tmp_path):
    for unsorted in (tmp_path, folder / "services" / "money"):
        with pytest.raises(DiscoveryError, match="not sorted into folders"):
            catalog.clusters.evaluate(labels=unsorted)


def test_fields_that_every_operation_repeats_do_not_name_a_cluster(tmp_path):
    services = write_topics(tmp_path / "services")
    for path in (services / "money").iterdir():
        description = json.loads(path.read_text())
        for item in description["paths"].values():
            item["get"]["parameters"] = [{"name": "zqsig", "in": "query"}]
        path.write_text(json.dumps(description))
    catalog = Catalog(tmp_path / "index")
    catalog.index(services, embedding="tfidf", jobs=1)
    assert set(catalog.clusters.of("money/0.json").terms[:8]) == set(TOPICS["money"])
