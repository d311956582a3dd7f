"""Reduces CommonMark, and the HTML that it may hold, to plain text.

A full Markdown parser would take longer than all the rest of reading. These patterns remove the
markup that descriptions use in practice, and each runs only if its first character occurs.
"""

import re

from indexer.formats.markup import plain_text

_ANY_MARKUP = re.compile(r"[`*\[<&#\\]")
_CODE = re.compile(r"```[\w+-]*+[ \t\r]*+\n(.*?)```|(?<!`)`++([^`]++)`++", re.DOTALL)
_LINK = re.compile(r"\[([^\[\]]*+)\]\((?:[^()\n]++|\([^()\n]*+\))*+\)")
_AUTOLINK = re.compile(r"<(https?://[^\s<>]++)>")
_EMPHASIS = re.compile(r"\*(?<![\w*\\/]\*)(\*{0,2}+)(?![\s,.)/])([^*\n]++)(?<![\s\\])\*\1(?!\*)")
_UNDERSCORES = re.compile(r"__(?<!\w__)([^_\n]++)__(?!\w)")
_LINE_MARKUP = re.compile(r"\n[ \t]*+(?:#{1,6}+[ \t]|>[ \t]|[-=*_|: \t]{3,}+(?=\r?\n|\Z))")
_HEADING_MARKS = re.compile(r"##(?<!\S##)#*+(?!\S)")
_ESCAPE = re.compile(r"\\([_*\[\]()#`|.-])")
_CLOSING_TAG = re.compile(r"</(\w++)>")
_BARE_TAG = re.compile(r"</?(\w++)>")
_INERT = str.maketrans({character: f"&#{ord(character)};" for character in "&<*_[\\#"})


def plain_prose(markdown: str) -> str:
    if "\n" not in markdown and "__" not in markdown and not _ANY_MARKUP.search(markdown):
        return " ".join(markdown.split())
    if "`" in markdown:
        markdown = _CODE.sub(_literal, markdown)
    if "](" in markdown:
        markdown = _LINK.sub(r"\1", markdown.replace("![", "["))
    if "<http" in markdown:
        markdown = _AUTOLINK.sub(r"\1", markdown)
    if "*" in markdown:
        markdown = _EMPHASIS.sub(r"\2", markdown)
    if "__" in markdown:
        markdown = _UNDERSCORES.sub(r"\1", markdown)
    if "##" in markdown:
        markdown = _HEADING_MARKS.sub(" ", markdown)
    if "\n" in markdown or markdown.startswith("#"):
        markdown = _LINE_MARKUP.sub("\n", f"\n{markdown}")
    if "\\" in markdown:
        markdown = _ESCAPE.sub(r"\1", markdown)
    return _without_tags(markdown)


def _without_tags(markup: str) -> str:
    plain = plain_text(markup)
    if "</" in plain:
        # `<api-key>` alone is a placeholder, but a tag that is closed, like `<note>`, is markup.
        closed = set(_CLOSING_TAG.findall(plain))
        return plain_text(_BARE_TAG.sub(lambda tag: " " if tag[1] in closed else tag[0], markup))
    return plain


def _literal(code: re.Match[str]) -> str:
    """Code is shown as it is, so what looks like markup in it is hidden from the later steps."""
    return (code[1] or code[2] or "").translate(_INERT)
