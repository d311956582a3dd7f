import pytest

from indexer.formats.markup import plain_text


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("  two\n\twords ", "two words"),
        ("<p>One</p><P class='x'>two<br/>three</P>", "One two three"),
        ("un<b>believ</b>able", "unbelievable"),
        ("caf&eacute; &amp; b&#228;r&nbsp;", "café & bär"),
        ("a<!-- b --><script>alert(1)</script><style>p{}</style>c", "a c"),
        ("&lt;b&gt; is a tag", "<b> is a tag"),
    ],
)
def test_html_becomes_its_text(written, expected):
    assert plain_text(written) == expected


@pytest.mark.parametrize(
    "text",
    ["a < b", "List<String>", "Bearer <api-key>", "if a <b and c> d", "?x=1&copy=2", "a <!-- b"],
)
def test_text_that_only_resembles_html_survives(text):
    assert plain_text(text) == text
