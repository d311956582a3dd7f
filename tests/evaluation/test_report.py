import csv
import io
import json
import shutil

import lxml.html
import numpy as np
import pytest
from rich.console import Console

from discovery.evaluation.report import (
    Bar,
    BarChart,
    Code,
    Column,
    Details,
    Figure,
    Figures,
    HeatCell,
    HeatMap,
    Paragraph,
    Point,
    Report,
    ScatterMap,
    Section,
    Table,
)
from indexer.errors import DiscoveryError

RANKERS = Table(
    "Rankers",
    [Column("Ranker"), Column("MAP", best="max"), Column("ms", format=".1f", best="min")],
    [["BM25", np.float32(0.5), 0.6], ["Hybrid", 0.75, 3.25], ["Broken", float("nan"), None]],
)


def report_with(text="Weather"):
    cells = [
        [HeatCell(value / 4, "2 s") for value in range(-4, 5)],
        [HeatCell(refused=text), *[HeatCell()] * 8],
    ]
    points = [Point(n % 17, n * n % 23, f"{text} {n % 12}", text, "#more") for n in range(90)]
    return Report(
        text,
        [
            Section(text, [Paragraph(text), Figures([Figure(text, np.int64(1200), note=text)])]),
            Section("Tables", [RANKERS, Table(text, [Column(text)], [[text]], note=text)]),
            Section(
                "Pictures",
                [
                    HeatMap("Grid", [text, "b"], list("abcdefghi"), cells, scale=(-1, 1)),
                    BarChart("Gain", [Bar(text, 3), Bar("Baseline", -1, muted=True)]),
                    ScatterMap("Map", points, axes=(text, "y")),
                    Details(text, [Code(text), RANKERS], anchor="more"),
                ],
            ),
        ],
        summary=text,
    )


def parsed(*blocks):
    return lxml.html.fromstring(Report("Title", [Section("Section", blocks)]).html())


def test_numbers_are_formatted_and_the_best_is_marked():
    page = parsed(RANKERS)
    assert [cell.text_content() for cell in page.xpath("//td")] == [
        *["BM25", "0.500", "0.6", "Hybrid", "0.750", "3.2", "Broken", "–", "–"]
    ]
    assert page.xpath("//strong/text()") == ["0.6", "0.750"]


def test_text_stays_text_in_the_page():
    text = '"><script>alert(1)</script><style>'
    page = lxml.html.fromstring(report_with(text).html())
    assert page.findtext(".//h1") == text
    assert not page.xpath("//script | //*[@style] | //*[@src] | //link")
    assert len(page.xpath("//style")) == 1


def test_points_link_only_within_the_site():
    links = ["#a", "/services/1", "javascript:alert(1)", "//example.org", "/\\example.org"]
    page = parsed(ScatterMap("Map", [Point(0, 0, link=link) for link in links]))
    assert page.xpath("//svg//a/@href") == links[:2]
    assert len(page.xpath("//svg/circle | //svg/a/circle")) == len(links)


@pytest.mark.parametrize(
    ("scale", "classes"),
    [
        (None, ["s0", "s4", "s8"]),
        ((1, 0), ["s8", "s8", "s0"]),
        ((-1, 1), ["s8 negative", "s0", "s8"]),
    ],
)
def test_heat_follows_the_scale(scale, classes):
    heat = HeatMap("Heat", ["r"], list("abc"), [[HeatCell(v) for v in (-1, 0, 1)]], scale=scale)
    assert parsed(heat).xpath("//tbody//td/@class") == classes


def test_bars_grow_both_ways_from_zero():
    bars = parsed(BarChart("Gain", [Bar("up", 3), Bar("down", -1)])).xpath("//rect")
    assert [(b.get("x"), b.get("width")) for b in bars] == [("25.0%", "75.0%"), ("0.0%", "25.0%")]


def test_empty_blocks_render():
    page = parsed(ScatterMap("a", []), BarChart("b", []), HeatMap("c", [], [], []))
    assert page.xpath("//figcaption/text()") == ["a", "b", "c"]


def test_json_keeps_the_numbers(tmp_path):
    report_with().save(tmp_path / "report.JSON")
    table = json.loads((tmp_path / "report.JSON").read_text())["sections"][1]["blocks"][0]
    assert table["rows"] == [["BM25", 0.5, 0.6], ["Hybrid", 0.75, 3.25], ["Broken", None, None]]


def test_csv_holds_every_value_or_the_chosen_table():
    rows = list(csv.reader(io.StringIO(report_with("=1+1").csv())))
    assert ["Tables", "Rankers", "Hybrid", "MAP", "0.75"] in rows
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert Report("t", [], data=RANKERS).csv().splitlines()[1:] == [
        *["BM25,0.5,0.6", "Hybrid,0.75,3.25", "Broken,,"]
    ]


@pytest.mark.parametrize(("name", "cause"), [("a.pdf", "html"), ("no/a.html", "no folder")])
def test_a_bad_path_is_explained(tmp_path, name, cause):
    with pytest.raises(DiscoveryError, match=cause):
        report_with().save(tmp_path / name)


def test_text_stays_text_in_the_terminal():
    console = Console(file=io.StringIO(), width=200)
    report_with("[red]:smile:\x1b[2J\x9b").print(console)
    printed = console.file.getvalue()
    assert "[red]:smile:" in printed
    assert "0.750" in printed
    assert not {"\x1b", "\x9b"} & set(printed)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_is_styled_accessible_and_fits_a_phone(tmp_path):
    from axe_playwright_python.sync_playwright import Axe
    from playwright.sync_api import sync_playwright

    path = tmp_path / "report.html"
    report_with().save(path)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.goto(path.as_uri())
        page.click("summary")
        for scheme, background in [("light", "rgb(255, 255, 255)"), ("dark", "rgb(18, 18, 20)")]:
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("getComputedStyle(document.body).backgroundColor") == background
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            results = Axe().run(page)
            assert results.violations_count == 0, results.generate_report()
