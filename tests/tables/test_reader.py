import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery.tables import MissingHeaderError, read_rows, read_table, records, write_csv
from indexer.errors import DiscoveryError

COLUMNS = {"service": ["path"], "response_time": []}
EXPECTED = [("a.wsdl", "12"), ("b.wsdl", "")]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def cells_of(table):
    return [tuple(table.cell(row, name) for name in COLUMNS) for row in table]


@pytest.mark.parametrize(
    "content",
    [
        "service,response_time\na.wsdl,12\nb.wsdl,\n",
        "service;response_time\na.wsdl;12\nb.wsdl",
        "service\tresponse_time\na.wsdl\t12\nb.wsdl\t\n",
        "| service | response_time |\n|---|---|\n| a.wsdl | 12 |\n| b.wsdl | |\n",
        "\ufeffservice,response_time\r\na.wsdl,12\r\nb.wsdl,\r\n",
        'Our services, "measured"\n\nservice,response_time\n\na.wsdl,12\n,\nb.wsdl,\n',
        '# it is 5" wide\nservice,response_time\na.wsdl,12\n# c.wsdl,3\nb.wsdl,\n',
        "# path; response time\nservice,response_time\na.wsdl,12\nb.wsdl,\n",
        "# service,response_time\na.wsdl,12\nb.wsdl,\n",
        "#,Path,responseTime\n1,a.wsdl,12\n2,b.wsdl,\n",
        ' RESPONSE TIME (ms) , Service,\n12, "a.wsdl",\n, b.wsdl,\n',
        "service,response_time\n,ms\na.wsdl,12\nb.wsdl,\n",
        "service,response_time\na.wsdl,12\nservice,response_time\nb.wsdl,\n",
    ],
)
def test_untidy_files_read_as_the_clean_one(saved, content):
    assert cells_of(read_table(saved(content), COLUMNS, units=["ms"])) == EXPECTED


@pytest.mark.parametrize(
    "heading", ["Response Time (s)", "response_time_s", "responseTime [in s]", "response time in s"]
)
def test_units_are_kept(saved, heading):
    table = read_table(saved(f"service,{heading}\n"), COLUMNS, units=["s"])
    assert table.units == {"service": "", "response_time": "s"}


def test_rows_know_the_line_they_start_on(saved):
    path = saved('id\tquery\n1\t"SELECT a,\n# b\n\nFROM t"\n\n2\tSELECT 1, 2\n')
    rows = list(read_table(path, {"query": []}))
    assert rows == [(2, ["1", "SELECT a,\n# b\n\nFROM t"]), (7, ["2", "SELECT 1, 2"])]


def test_a_spreadsheet_error_is_not_a_comment(saved):
    table = read_table(saved("response_time,service\n#DIV/0!,a.wsdl\n"), COLUMNS)
    assert cells_of(table) == [("a.wsdl", "#DIV/0!")]


def test_headerless_files(saved):
    path = saved("a.wsdl;12\nb.wsdl;\n")
    assert cells_of(read_table(path, COLUMNS, headerless=list(COLUMNS))) == EXPECTED
    with pytest.raises(MissingHeaderError, match="service, response_time"):
        read_table(path, COLUMNS)


def test_quotes_can_be_plain_text(saved):
    rows = read_rows(saved('q1\t"send fax" now, please\n'), quoted=False)
    assert [row.cells for row in rows] == [["q1", '"send fax" now, please']]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("service,response_time\na.wsdl,12,5\n", "line 2: 3 cells"),
        ('service,response_time\na,1\n"b,2\nc,3\n', "line 3: a cell opens with a quote"),
        ("service,response_time,Response Time\n", "both give response_time"),
        ("service,response_time\nWährung,1\n".encode("cp1252"), "not UTF-8"),
        ("service,response_time\n".encode("utf-16-le"), "not UTF-8"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        ("service,response_time\n" + "x" * 2000, "line 2: longer than"),
    ],
)
def test_problems_name_their_cause(saved, monkeypatch, content, message):
    monkeypatch.setattr(records, "MAX_LINE_CHARACTERS", 1000)
    with pytest.raises(DiscoveryError, match=message):
        list(read_table(saved(content), COLUMNS))


def test_a_missing_file_is_a_users_mistake(tmp_path):
    with pytest.raises(DiscoveryError, match="Cannot read"):
        read_table(tmp_path / "absent.csv", COLUMNS)


def test_a_workbook_reads_as_it_is_shown(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet("Data")
    sheet["B2"] = "Measured in March"
    sheet.append([None, "Service", "Response time"])
    for value in (12, 0.995, 0.07, 99.5, "#DIV/0!", datetime(2024, 3, 14, 10)):
        sheet.append([None, "a", value])
    for cell, shown_as in {"C5": "0.0%", "C6": "0%", "C7": '0.0"%"'}.items():
        sheet[cell].number_format = shown_as
    workbook.save(tmp_path / "table.csv")
    table = read_table(tmp_path / "table.csv", COLUMNS)
    assert [(row.line, table.cell(row, "response_time")) for row in table] == list(
        enumerate(["12", "99.5%", "7%", "99.5", "#DIV/0!", "2024-03-14 10:00:00"], 4)
    )


@pytest.mark.parametrize("problem", ["more than one sheet", "stray cells"])
def test_a_workbook_that_cannot_be_read_whole_is_refused(tmp_path, problem):
    workbook = openpyxl.Workbook()
    workbook.active.append(list(COLUMNS))
    other = workbook.copy_worksheet(workbook.active)
    if problem == "stray cells":
        other["XFD4000"] = "x"
    workbook.save(tmp_path / "table.xlsx")
    with pytest.raises(DiscoveryError, match=problem):
        read_table(tmp_path / "table.xlsx", COLUMNS)


def test_formulas_are_written_as_text():
    stream = io.StringIO(newline="")
    write_csv(stream, ["a"], [["=1+1", " @x", "-", -1.0, 0.25, None, float("nan"), "it's"]])
    assert stream.getvalue().splitlines()[1] == "'=1+1,' @x,'-,-1,0.25,,,it's"


TEXTS = st.text("ab'=+-@#\",;\t\n é", max_size=6).map(str.strip)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=4))
def test_what_is_written_is_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, list(COLUMNS), [(text, 1) for text in texts])
    assert cells_of(read_table(path, COLUMNS)) == [(text, "1") for text in texts]
