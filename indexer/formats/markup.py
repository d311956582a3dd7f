"""Documentation as plain text, whether or not its author wrote it in HTML."""

import html
import re

INLINE_TAG = re.compile(
    "a|abbr|acronym|b|big|cite|code|del|em|font|i|ins|kbd|mark|s|samp|small|span|strike|strong|"
    "sub|sup|tt|u|var"
)
_BLOCK_TAG = re.compile(
    "article|aside|blockquote|body|br|caption|center|col|colgroup|dd|details|div|dl|dt|"
    "figcaption|figure|h[1-6]|head|hr|html|img|li|ol|p|para|pre|section|summary|"
    "table|tbody|td|tfoot|th|thead|tr|ul"
)
# An HTML parser would swallow `List<String>` and `<api-key>`, so only HTML's own tags are taken.
_TAG = re.compile(r"</?([A-Za-z][A-Za-z0-9]*)((?:\s[^<>]*)?/?)>")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_HIDDEN = re.compile(r"<!--|<(script|style)(?:\s[^<>]*)?>", re.IGNORECASE | re.ASCII)
_CLOSERS = {
    "": re.compile("-->"),
    "script": re.compile(r"</script\s*>", re.IGNORECASE),
    "style": re.compile(r"</style\s*>", re.IGNORECASE),
}


def plain_text(text: str) -> str:
    """Drop HTML tags, decode character references and collapse white space."""
    if "<" in text:
        text = _TAG.sub(_replace_tag, _without_hidden_parts(text))
    if "&" in text:
        # `html.unescape` alone would read the "&copy" of "?a=1&copy=2" as a symbol.
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    return " ".join(text.split())


def _replace_tag(match: re.Match[str]) -> str:
    name, attributes = match[1].lower(), match[2].strip(" /")
    if attributes and "=" not in attributes:  # prose, as in "a <b and c> d"
        return match[0]
    if INLINE_TAG.fullmatch(name):
        return ""
    return " " if _BLOCK_TAG.fullmatch(name) else match[0]


def _without_hidden_parts(text: str) -> str:
    """Remove comments, scripts and style sheets, in one pass."""
    kept, position = [], 0
    while opening := _HIDDEN.search(text, position):
        closing = _CLOSERS[(opening[1] or "").lower()].search(text, opening.end())
        if closing is None:
            break
        kept.append(text[position : opening.start()])
        position = closing.end()
    return " ".join([*kept, text[position:]])
