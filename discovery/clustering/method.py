"""What the user may choose of a clustering, and which choices make no sense together."""

from msgspec import Struct
from msgspec.structs import replace

from indexer.embeddings import EMBEDDINGS
from indexer.errors import DiscoveryError
from indexer.store import EmbeddingChoice

WORD_EMBEDDINGS = ("word2vec", "glove", "skipgram")
PRETRAINED = ("word2vec", "glove")
VECTOR_SIMILARITIES = ("cosine", "euclidean", "minkowski")
SEMANTIC_SIMILARITIES = ("path", "wup", "ngd")
SIMILARITIES = (*VECTOR_SIMILARITIES, "wmd", *SEMANTIC_SIMILARITIES)
ALGORITHMS = ("auto", "ap", "hac", "kmeans", "xmeans", "bagged-xmeans")
NEEDING_K = ("hac", "kmeans")
BAG_WORDS = 16


class Method(Struct, frozen=True, kw_only=True):
    """A way to cluster. What is left empty follows from the rest, and from the index."""

    embedding: str = ""
    vectors: str = ""
    """The name or path of pre-trained word vectors, or of a sentence model."""
    similarity: str = ""
    algorithm: str = ""
    k: int | None = None
    """The number of clusters; for X-means, the most that it may find."""
    words: int = BAG_WORDS
    """The most words in a service's bag."""
    seed: int = 0

    def resolved(self, index: EmbeddingChoice) -> "Method":
        """With every choice made. The embedding stays empty where none of the five is used."""
        similarity = self.similarity or "cosine"
        algorithm = self.algorithm or ("kmeans" if self.k else "auto")
        embedding = self.embedding
        if self.vectors and not embedding:
            embedding = index.name if index.name in PRETRAINED else "word2vec"
        if similarity in SEMANTIC_SIMILARITIES:
            # Their bags are chosen by TF-IDF, so naming it contradicts nothing.
            embedding = "" if embedding == "tfidf" else embedding
        elif (similarity, algorithm) != ("cosine", "auto"):
            embedding = embedding or index.name
        method = replace(self, embedding=embedding, similarity=similarity, algorithm=algorithm)
        if reason := method.objection():
            raise DiscoveryError(reason)
        return replace(method, vectors=self.vectors or (index.model * (embedding == index.name)))

    def with_k(self, fallback: int) -> "Method":
        """With `fallback` clusters, if the algorithm needs a number and was given none."""
        return replace(self, k=self.k or fallback) if self.algorithm in NEEDING_K else self

    def objection(self) -> str:
        """Why a resolved method is meaningless; empty if it is not."""
        for kind, given, offered in (
            ("embedding", self.embedding or "tfidf", EMBEDDINGS),
            ("similarity", self.similarity, SIMILARITIES),
            ("algorithm", self.algorithm, ALGORITHMS),
        ):
            if given not in offered:
                return f"No {kind} is called {given!r}. Use {', '.join(offered)}."
        if self.words < 1 or (self.k is not None and self.k < 1) or not 0 <= self.seed < 2**31:
            return "k and words must be at least 1, and the seed from 0 to 2,147,483,647."
        if self.similarity == "wmd" and self.embedding not in WORD_EMBEDDINGS:
            return (
                f"Word Mover's Distance needs a vector for each word, and {self.embedding} has "
                "only one for each service. Use --embedding word2vec, glove or skipgram."
            )
        if self.similarity in SEMANTIC_SIMILARITIES and (self.embedding or self.vectors):
            return (
                f"The {self.similarity} similarity compares words themselves and uses no vectors. "
                "Leave out --embedding and --vectors."
            )
        if self.vectors and self.embedding in ("tfidf", "skipgram"):
            return f"{self.embedding} is learned from the services themselves. Leave out --vectors."
        if self.k and self.algorithm in ("auto", "ap"):
            return (
                f"{self.algorithm} finds the number of clusters itself. Leave out --k, or use "
                "--algorithm kmeans or hac."
            )
        return ""

    @property
    def name(self) -> str:
        """Of a resolved method, such as `word2vec, wmd, ap`. The default is just `auto`."""
        is_default = not self.embedding and self.similarity == "cosine"
        parts = (
            self.embedding,
            "" if is_default else self.similarity,
            self.algorithm,
            f"k={self.k}" if self.k else "",
            f"seed {self.seed}" if self.seed else "",
        )
        return ", ".join(filter(None, parts))
