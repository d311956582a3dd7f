import shutil

import numpy as np
import pytest

from discovery import Catalog
from discovery.clustering import stored
from discovery.clustering.method import Method
from discovery.clustering.upkeep import save_clusters
from indexer.errors import DiscoveryError, NotFoundError
from tests.support.topics import TOPICS, write_service, write_topics


@pytest.fixture
def services(tmp_path):
    return write_topics(tmp_path / "services")


@pytest.fixture
def catalog(tmp_path, services):
    catalog = Catalog(tmp_path / "index")
    catalog.index(services, embedding="tfidf", jobs=1)
    return catalog


def ids_by_path(catalog):
    generation = catalog.snapshot.generation
    paths = [service.source for service in generation.services]
    return dict(zip(paths, stored.service_clusters(generation).tolist(), strict=True))


def test_a_build_stores_named_clusters_and_a_map(catalog):
    assert [cluster.size for cluster in catalog.clusters.all()] == [8, 8, 8]
    details = catalog.clusters.details(catalog.clusters.of("money/0.json").id)
    assert set(details.cluster.label.split(", ")) < set(TOPICS["money"])
    assert {member.service.source.split("/")[0] for member in details.members} == {"money"}
    assert details.representative.source.startswith("money/")
    assert details.misfits == []
    assert len({(point.x, point.y) for point in catalog.clusters.points()}) == 24
    with pytest.raises(NotFoundError, match="id 99"):
        catalog.clusters.details(99)


def test_a_small_change_joins_and_moves_nothing_else(catalog, services):
    before, points = ids_by_path(catalog), set(catalog.clusters.points())
    write_service(services / "new.json", ["loan", "cash", "invoice"])
    write_service(services / "weather" / "0.json", TOPICS["animals"])
    catalog.index(jobs=1)
    moved = {"new.json": before["money/0.json"], "weather/0.json": before["animals/0.json"]}
    assert ids_by_path(catalog) == before | moved
    assert len(points - set(catalog.clusters.points())) == 1


def test_ids_outlast_a_large_change_and_are_never_used_again(catalog, services):
    before = ids_by_path(catalog)
    shutil.rmtree(services / "money")
    catalog.index(jobs=1)
    write_topics(services, ["music"])
    catalog.index(jobs=1)
    kept = {path: number for path, number in before.items() if not path.startswith("money")}
    assert kept.items() < ids_by_path(catalog).items()
    assert catalog.clusters.of("music/0.json").id > max(before.values())


def test_small_changes_add_up_to_a_new_cluster(catalog, services):
    for number in range(7):
        write_service(
            services / f"music{number}.json", [*TOPICS["music"][number : number + 2], "song"]
        )
        catalog.index(jobs=1)
    assert len(catalog.clusters.all()) == 4
    assert catalog.clusters.of("music0.json").size == 7


def test_saved_clusters_outlast_builds_until_auto_is_saved(catalog, services):
    generation = catalog.snapshot.generation
    catalog.clusters.compute(Method(k=2))
    assert catalog.snapshot.generation is generation
    found = catalog.clusters.compute(Method(k=2), save=True)
    assert catalog.clusters.all() == found.clusters
    catalog.snapshot.generation.verify()

    saved = ids_by_path(catalog)
    write_topics(services, ["music"])
    write_service(services / "new.json", ["loan", "cash", "tax"])
    catalog.index(rebuild=True, jobs=1)
    after = ids_by_path(catalog)
    assert saved.items() < after.items()
    assert after["new.json"] == saved["money/0.json"]
    assert catalog.clusters.of("music/0.json").size == 8

    catalog.clusters.compute(save=True)
    assert len(catalog.clusters.all()) == 4
    assert not stored.read_history(catalog.snapshot.generation).saved


def test_clusters_of_an_outdated_index_are_not_saved(catalog, services):
    outdated = catalog.snapshot.generation
    write_service(services / "new.json", ["loan"])
    catalog.index(jobs=1)
    with pytest.raises(DiscoveryError, match="changed while"):
        save_clusters(outdated, np.zeros(24, int), "hac")


@pytest.mark.parametrize("embedding", ["tfidf", "skipgram"])
@pytest.mark.parametrize(
    ("bags", "sizes"),
    [
        ([["rain"]], [1]),
        ([["rain"], ["loan"]], [1, 1]),
        ([["rain", "snow"]] * 5, [5]),
        ([["the"], ["of"]], [2]),
    ],
)
def test_tiny_and_uniform_catalogues(tmp_path, embedding, bags, sizes):
    for number, words in enumerate(bags):
        write_service(tmp_path / "services" / str(number) / "openapi.json", words)
    catalog = Catalog(tmp_path / "index")
    catalog.index(tmp_path / "services", embedding=embedding, jobs=1)
    assert [cluster.size for cluster in catalog.clusters.all()] == sizes
    assert all(cluster.label for cluster in catalog.clusters.all())
    assert all(0 <= point.x <= 1 and 0 <= point.y <= 1 for point in catalog.clusters.points())
    assert "Silhouette" in catalog.clusters.report().html()

    catalog.forget("services")
    assert catalog.clusters.all() == catalog.clusters.compute(save=True).clusters == []
    assert "no services" in catalog.clusters.report().summary
