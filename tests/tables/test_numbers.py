import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery.tables import decimal_mark, parse_number, parse_quantity


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("99.5%", (99.5, "%")),
        ("99,5 %", (99.5, "%")),
        ("1 234,5 ms", (1234.5, "ms")),
        ("1,234,567", (1234567, "")),
        ("1’234.5", (1234.5, "")),
        ("0,123", (0.123, "")),
        ("−1.5E3", (-1500, "")),
        ("１２", (12, "")),
        ("N/A", None),
        ("", None),
    ],
)
def test_spellings(text, expected):
    assert parse_quantity(text) == expected


@pytest.mark.parametrize(
    "text", ["inf", "1e999", "1.2.3", "12-15", "(5)", "5-", "1 2", "<5", "5 m"]
)
def test_what_is_not_a_number(text):
    with pytest.raises(ValueError, match=r"not a|too large"):
        parse_number(text)


def test_other_cells_settle_a_doubtful_mark():
    assert parse_number("1,234", decimal_mark(["1,234", "2,5"])) == 1.234
    assert parse_number("1,234", decimal_mark(["1,234", "2.5"])) == 1234
    assert parse_number("1.234", decimal_mark(["1.234", "7"])) == 1.234


@pytest.mark.parametrize(
    ("cells", "delimiter"),
    [(["1,234", "7"], ","), (["1.234"], ";"), (["1.234", "1,5", "2.5"], ",")],
)
def test_a_mark_that_nothing_settles_is_refused(cells, delimiter):
    with pytest.raises(ValueError, match=r"could mean 1234 or 1\.2340"):
        parse_number(cells[0], decimal_mark(cells, delimiter))


@settings(max_examples=200, derandomize=True)
@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers_keep_their_value(hundredths, marks):
    text = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(text) == hundredths / 100
