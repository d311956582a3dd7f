import math
import random
from itertools import product

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from discovery.similarity import vectors, wordnet, wordnet_data
from discovery.similarity.bags import Bags, best_match_distances
from discovery.similarity.google_distance import ngd_similarities
from discovery.similarity.word_movers import word_movers_distances
from indexer.errors import DiscoveryError
from tests.support.topics import topic_vectors

VECTORS = topic_vectors()


def random_bags(count, longest):
    chooser = random.Random(0)
    bags = [chooser.choices(list(VECTORS), k=chooser.randint(1, longest)) for _ in range(count)]
    sets = [chooser.sample(list(VECTORS), min(longest, 16)) for _ in range(3)]
    return [*bags, bags[0][::-1], bags[1] * 2, *sets, [*sets[0][1:], sets[0][1]]]


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize(
    ("measure", "reference"),
    [
        (vectors.cosine_distances, {"metric": "cosine"}),
        (vectors.euclidean_distances, {"metric": "euclidean"}),
        (vectors.minkowski_distances, {"metric": "minkowski", "p": 3}),
    ],
)
def test_vector_distances_equal_scipys(form, measure, reference):
    rows = np.random.default_rng(0).normal(size=(12, 9))
    rows[abs(rows) < 0.5] = 0
    rows[1] = rows[0]
    found = measure(form(rows))
    np.testing.assert_allclose(found, cdist(rows, rows, **reference), atol=1e-9)
    assert found[0, 1] == 0


@pytest.mark.parametrize("longest", [4, 16, 60])
def test_word_movers_distance_equals_gensims(longest):
    model = KeyedVectors(8)
    model.add_vectors(list(VECTORS), np.array(list(VECTORS.values())))
    given = random_bags(12, longest)
    bags = Bags.of(given)
    expected = [[model.wmdistance(a, b) for b in given] for a in given]
    found = word_movers_distances(bags, model[bags.words], jobs=1)
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_best_match_follows_its_definition():
    given = random_bags(10, 6)
    bags = Bags.of(given)

    def alike(a, b):
        return math.exp(-np.linalg.norm(VECTORS[a] - VECTORS[b]))

    def matched(one, other):
        return np.mean([max(alike(a, b) for b in other) for a in one])

    rows = (np.array([alike(a, b) for b in bags.words]) for a in bags.words)
    expected = [[1 - (matched(a, b) + matched(b, a)) / 2 for b in given] for a in given]
    np.testing.assert_allclose(best_match_distances(bags, rows), expected, atol=1e-9)


def test_ngd_of_a_worked_example():
    holders = [range(8), range(2, 6), range(12, 16), range(16)]
    holdings = csr_array([[service in word for word in holders] for service in range(16)])
    found = np.array(list(ngd_similarities(holdings)))
    assert found[0, 1] == pytest.approx(1 - math.log(8 / 4) / math.log(16 / 4))
    assert found[0, 2] == 0
    np.testing.assert_allclose(found.diagonal(), 1)
    np.testing.assert_allclose(found, found.T)


@pytest.mark.parametrize(
    ("rows", "name"),
    [(wordnet.path_similarities, "path"), (wordnet.wu_palmer_similarities, "wup")],
)
def test_wordnet_values_equal_nltks(rows, name):
    if wordnet_data.installed_wordnet() is None:
        pytest.skip("WordNet is not installed")
    reader = wordnet_data.open_wordnet()
    # Instances, senses with two parents, verbs without a common root, and adjectives.
    words = [
        "paris",
        "person",
        "dog",
        "author",
        "wine",
        "buy",
        "pay",
        "cheap",
        "quickly",
        "entity",
        "hospital",
        "cars",
    ]
    expected = [
        max(
            getattr(one, f"{name}_similarity")(other, simulate_root=False) or 0
            for one, other in product(reader.synsets(a), reader.synsets(b))
        )
        for a, b in product(words, words)
    ]
    assert np.ravel(list(rows(reader, words))).tolist() == expected


def test_wordnet_that_cannot_be_had_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    with pytest.raises(DiscoveryError, match=r"has no data\.noun"):
        wordnet_data.installed_wordnet()
    asked = []
    monkeypatch.setattr(wordnet_data, "installed_wordnet", lambda: None)
    monkeypatch.setattr("nltk.download", lambda name, **options: asked.append(name))
    with pytest.raises(DiscoveryError, match="could not be downloaded"):
        wordnet_data.open_wordnet.__wrapped__()
    assert asked == ["wordnet"]
