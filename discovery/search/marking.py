"""Finding a query's words in text that is about to be shown."""

from collections.abc import Collection

from indexer.text import analyze, locate


def mark(text: str, terms: Collection[str]) -> list[tuple[str, bool]]:
    """Cut `text` into pieces that join back into it, each with whether it matched."""
    pieces: list[tuple[str, bool]] = []
    done = 0
    for start, word in locate(text):
        if any(token.term in terms for token in analyze(word)):
            if start > done:
                pieces.append((text[done:start], False))
            pieces.append((text[max(start, done) : start + len(word)], True))
            done = start + len(word)
    return [*pieces, (text[done:], False)] if done < len(text) else pieces
