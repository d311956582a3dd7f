"""Shortening documentation."""


def first_sentences(text: str, most: int) -> str:
    """At most `most` characters, ending with a sentence if one ends late enough, else a word."""
    opening = " ".join(text[: 2 * most].split())
    if len(opening) <= most:
        return opening
    end = opening.rfind(". ", most // 3, most)
    if end > 0:
        return opening[: end + 1]
    space = opening.rfind(" ", most // 2, most)
    return opening[: space if space > 0 else most - 1] + "…"
