import openpyxl
import pytest

from discovery.qos.attributes import NAMES
from discovery.qos.join import Joiner
from discovery.qos.reading.files import read_mapping, read_measurements
from indexer.errors import DiscoveryError


def measured(row):
    return {name: value for name, value in zip(NAMES, row.values, strict=True) if value == value}


@pytest.mark.parametrize(
    "content",
    [
        "service,response_time,availability,latency\na,1234.5,99.5,\n",
        "Service;Response Time (ms);Availability (%);Latency\na;1.234,5;99,5;n/a\n",
        "service,response_time_s,uptime (fraction)\na,1.2345,0.995\n",
        "service,response time,availability\na,1.2345 s,99.5%\n",
        "service,response time,availability\n,s,%\na,1.2345,99.5\n",
    ],
)
def test_units_and_marks(saved, content):
    (row,) = read_measurements(saved(content)).rows
    assert (row.key, measured(row)) == ("a", {"response_time": 1234.5, "availability": 99.5})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('service,latency\na,"1,234"\n', "line 2, column 'latency': '1,234' could mean"),
        ("service,Uptime\na,99\nb,140\n", "line 3, column 'Uptime': .* cannot exceed 100%"),
        ("service,latency\na,-4\n", "line 2, .* cannot be negative"),
        ("service,availability\na,0.99\nb,1\n", "line 2, .* a percentage or a fraction"),
        ("service,latency (kg)\na,4\n", "line 1, .* not a unit"),
        ("service,price\na,4\n", "no header row that names a QoS attribute"),
        ("service,duration,status\na,0.25,200\n", "could be seconds or milliseconds"),
        ("service,response_time,status\na,0.25,200\n", "could be seconds or milliseconds"),
        ("service,response_time\na,0.25\nb,1.2\nc,8\n", "could be seconds or milliseconds"),
        ("service,duration,status\na,25,maybe\n", "line 2, column 'status'"),
        ("service,duration,status\n,25,200\n", "names no service"),
    ],
)
def test_doubtful_values_are_refused(saved, content, message):
    with pytest.raises(DiscoveryError, match=message):
        read_measurements(saved(content))


def test_a_time_too_long_for_seconds_settles_the_unit(saved):
    rows = read_measurements(saved("service,response_time\na,0.5\nb,2\nc,30000\n")).rows
    assert [measured(row)["response_time"] for row in rows] == [0.5, 2, 30000]


def test_unused_columns_are_named(saved):
    reading = read_measurements(saved("service,latency,avilability,status\na,4,99,retired\n"))
    assert (reading.layout, reading.ignored_columns) == ("table", ["avilability", "status"])


@pytest.mark.parametrize(("layout", "ranks", "label"), [("qws1", "77,2,", "2"), ("qws2", "", "")])
def test_qws_layouts(saved, layout, ranks, label):
    line = f"1,2,3,4,5,6,7,8,9,{ranks}Latency,http://a.example/~raw,r=1/a.wsdl"
    reading = read_measurements(saved(f'## Invented, "rows ##\r\n\r\n{line}\r\n'))
    (row,) = reading.rows
    assert (reading.layout, row.line, row.label) == (layout, 3, label)
    assert (row.values, row.name) == (tuple(range(1, 10)), "Latency")
    assert row.address == "http://a.example/~raw,r=1/a.wsdl"


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["2024-03-04T23:00:00+02:00"], "2024-03-04"),
        (["04/03/2024", "25/03/2024"], "2024-03-04"),
        (["03/04/2024", "03/25/2024"], "2024-03-04"),
        (["03/04/2024"], "03/04/2024"),
        (["4.3.2024"], "2024-03-04"),
        (["04/Mar/2024:10:00:00 +0000"], "2024-03-04"),
        (["1709546400000"], "2024-03-04"),
        (["45355"], "2024-03-04"),
    ],
)
def test_dates(saved, dates, first):
    content = "service,latency,date\n" + "".join(f"a,1,{date}\n" for date in dates)
    assert read_measurements(saved(content)).rows[0].date == first


def test_a_log_is_summed_up_by_service(saved, services):
    log = """id,time,endpoint,duration_s,status
1,2024-03-01T10:00:00Z,https://pets.example/pets/1?key=secret,0.1,200
2,2024-03-03T10:00:00Z,https://pets.example/pets/2,0.2,ok
3,2024-03-02T10:00:00Z,Pets,0.9,201 Created
4,2024-03-02T10:00:00Z,https://pets.example/pets/3,0.001,500
5,2024-03-02T10:00:00Z,https://pets.example/owners,30,timeout
6,2024-03-02T10:00:00Z,https://me:secret@other.example/x?key=secret,,503
"""
    pets, other = read_measurements(saved(log), Joiner(services)).rows
    assert measured(pets) == {"response_time": 200, "availability": 80, "successability": 60}
    assert (pets.calls, pets.date, pets.address) == (5, "2024-03-03", "https://pets.example")
    assert measured(other) == {"availability": 0, "successability": 0}
    assert other.address == "https://other.example/x"


def test_a_success_column_overrules_a_good_status(saved):
    log = "service,elapsed,responseCode,success\na,10,200,true\na,90,200,false\n"
    (row,) = read_measurements(saved(log)).rows
    assert measured(row) == {"response_time": 10, "availability": 100, "successability": 50}


def test_a_failed_connection_in_jmeter_is_unanswered(saved):
    log = "URL,elapsed,responseCode\na,10,200\na,1,Non HTTP response code: ConnectException\n"
    (row,) = read_measurements(saved(log)).rows
    assert measured(row) == {"response_time": 10, "availability": 50, "successability": 50}


def test_a_log_without_statuses_gives_only_a_response_time(saved):
    (row,) = read_measurements(saved("service,duration_s\na,0.1\na,0.3\n")).rows
    assert measured(row) == {"response_time": 200}


@pytest.mark.parametrize(("heading", "time"), [("time", "120"), ("Time (s)", "0.12")])
def test_a_time_column_may_hold_durations(saved, heading, time):
    (row,) = read_measurements(saved(f"service,{heading},status\na,{time},200\n")).rows
    assert (measured(row)["response_time"], row.date) == (120, "")
    table = read_measurements(saved(f"service,{heading},availability\na,{time},99\n"))
    assert table.ignored_columns == [heading]


@pytest.mark.parametrize("header", ["", "key,service\n", "Name,Path\n", "url,id\n"])
def test_a_map_may_have_a_header(saved, header):
    assert read_mapping(saved(f"{header}Old billing,a.wsdl\n")) == {"Old billing": ["a.wsdl"]}


def test_calls_are_counted_together_however_a_name_is_cased(saved):
    (row,) = read_measurements(saved("service,status\nAlpha,200\nALPHA,503\n")).rows
    assert measured(row)["availability"] == 50


def workbook(path, *latencies):
    book = openpyxl.Workbook()
    for row in [("service", "latency"), *enumerate(latencies)]:
        book.active.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("others", [["0,5"], ["0,5", 2.5]])
def test_a_workbook_number_is_not_reread_by_the_mark_of_text_cells(tmp_path, others):
    rows = read_measurements(workbook(tmp_path / "qos.xlsx", 1.234, *others)).rows
    assert [measured(row)["latency"] for row in rows[:2]] == [1.234, 0.5]


def test_an_uncalculated_formula_is_not_taken_for_an_empty_cell(tmp_path):
    with pytest.raises(DiscoveryError, match=r"line 3, column 'latency': '=B2\*2' is not a number"):
        read_measurements(workbook(tmp_path / "qos.xlsx", 12, "=B2*2"))
