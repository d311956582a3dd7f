"""What search computes once per build."""

from discovery.search.families import save_families
from discovery.search.vectors import save_quantized
from discovery.search.words import save_word_weights
from indexer.store.staging import Staged


def prepare_search(staged: Staged) -> None:
    save_word_weights(staged)
    save_families(staged)
    if staged.has("vectors"):
        save_quantized(staged)
