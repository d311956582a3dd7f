"""All-pairs Word Mover's Distance against gensim, and all-pairs WordNet against NLTK.

Usage: python -m benchmarks.similarity DATA_DIR [--services N]

We compute every pair, on all cores for WMD. The peers are timed on a sample of the same pairs.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from discovery import Catalog
from discovery.clustering.corpus import ServiceCorpus
from discovery.clustering.method import BAG_WORDS
from discovery.similarity.bags import Bags
from discovery.similarity.word_movers import word_movers_distances
from discovery.similarity.wordnet import path_similarities, wu_palmer_similarities
from discovery.similarity.wordnet_data import open_wordnet
from indexer.text import surfaces

SAMPLED_PAIRS = 2000
NAME = re.compile(rb"""\sname\s*=\s*["']([^"']*)""")


def compare(
    title: str, items: Sequence[Any], ours: Callable[[], Any], peer: Callable[[Any, Any], float]
) -> None:
    start = time.perf_counter()
    matrix = ours()
    seconds, pairs = time.perf_counter() - start, len(items) * (len(items) - 1) // 2
    random = np.random.default_rng(0)
    sample = [random.choice(len(items), 2, replace=False) for _ in range(SAMPLED_PAIRS)]
    start = time.process_time()
    expected = [peer(items[a], items[b]) for a, b in sample]
    peer_seconds = (time.process_time() - start) / SAMPLED_PAIRS * pairs
    error = max(abs(matrix[a][b] - value) for (a, b), value in zip(sample, expected, strict=True))
    print(
        f"| {title} | {pairs:,} | {seconds:.1f} | {peer_seconds:,.0f} | "
        f"{peer_seconds / seconds:,.1f} | {error:.0e} |",
        flush=True,
    )


def every_name(corpus: ServiceCorpus, vectors: Any) -> list[list[str]]:
    """The words of each `name` attribute in a service's file, with their repeats."""
    generation, bags = corpus.generation, []
    for service in generation.services:
        names = NAME.findall(generation.original(service.root, service.source))
        words = surfaces(b" ".join(names).decode(errors="replace"))
        bags.append([word for word in words if word in vectors])
    return bags


def word_movers(title: str, bags: list[list[str]], vectors: Any, most: int | None) -> None:
    bags = [bag for bag in bags if bag]
    bags = [bags[row] for row in np.random.default_rng(0).permutation(len(bags))[:most]]
    distinct = np.mean([len(set(bag)) for bag in bags])

    def ours() -> Any:
        packed = Bags.of(bags)
        return word_movers_distances(packed, vectors[packed.words])

    vectors.wmdistance(*bags[:2])  # Its first call imports POT.
    compare(f"{title} ({distinct:.0f} distinct on average)", bags, ours, vectors.wmdistance)


def wordnet_pairs(name: str, corpus: ServiceCorpus) -> None:
    bags = corpus.bags(BAG_WORDS, lambda word: bool(open_wordnet().synsets(word)))
    words = sorted({word for bag in bags for word in bag})
    for measure, rows in (("path", path_similarities), ("wup", wu_palmer_similarities)):
        open_wordnet.cache_clear()
        wordnet = open_wordnet()  # We start with no synset read; NLTK, second, finds them all read.

        def peer(a: str, b: str, measure: str = measure, wordnet: Any = wordnet) -> float:
            return max(
                getattr(one, f"{measure}_similarity")(other, simulate_root=False) or 0
                for one in wordnet.synsets(a)
                for other in wordnet.synsets(b)
            )

        title = f"{name}: WordNet {measure}, {len(words):,} words"
        compare(title, words, lambda r=rows, w=wordnet: list(r(w, words)), peer)  # type: ignore[misc]


def main(data: Path, most: int | None) -> None:
    path = data / "vectors" / "word2vec-google-news-300.bin"
    vectors = KeyedVectors.load_word2vec_format(path, binary=True)
    print("| Work | Pairs | Seconds | Peer, projected | Times faster | Largest difference |")
    print("|---|---:|---:|---:|---:|---:|")
    for name in ("sawsdl-tc3", "crawl"):
        with tempfile.TemporaryDirectory() as folder:
            catalog = Catalog(folder)
            catalog.index(data / name / "services", embedding="tfidf")
            corpus = ServiceCorpus(catalog.snapshot.generation)
            short = corpus.bags(BAG_WORDS, vectors.has_index_for)
            word_movers(f"{name}: WMD, up to {BAG_WORDS} words", short, vectors, None)
            word_movers(f"{name}: WMD, every name", every_name(corpus, vectors), vectors, most)
            wordnet_pairs(name, corpus)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--services", type=int, help="a sample size for the bags of every name")
    arguments = parser.parse_args()
    main(arguments.data, arguments.services)
