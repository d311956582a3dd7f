"""Identifier splitting, stop words and lemmas."""

from indexer.text.analysis import Token, analyze, is_english, stem, surfaces, token
from indexer.text.splitting import fold, locate, split

__all__ = ["Token", "analyze", "fold", "is_english", "locate", "split", "stem", "surfaces", "token"]
