"""The pages in Chromium. Every test also fails on a script error, a breach of the content security
policy, or a request to another host."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.pages import MARKUP, awkward_catalog, service_address
from tests.support.serving import serving

SERVICES = Path(__file__).parents[2] / "corpora" / "services"
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
PHONE = {"width": 360, "height": 740}
# The axe rules that colour and width bear on. The others would only repeat the first run.
RULES_OF_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH.")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def watched(browser, server, **options):
    faults = []

    def note_request(request):
        if not request.url.startswith(f"{server}/"):
            faults.append(request.url)

    def note_message(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with browser.new_context(base_url=server, **options) as context:
        page = context.new_page()
        page.on("request", note_request)
        page.on("console", note_message)
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert not faults, faults


@pytest.fixture
def page(browser, server):
    with watched(browser, server) as page:
        yield page


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    catalog = awkward_catalog(tmp_path_factory.mktemp("awkward"))
    with serving("serve", "--index", catalog.folder, "--workers", 1) as running:
        yield catalog, running.url


def titles(page):
    return page.locator("[data-stop]")


def expect_classes(page, name):
    badges = page.locator(".hit header .badge")
    expect(badges.filter(has_not_text=name)).to_have_count(0)
    expect(badges).to_have_count(titles(page).count())
    assert badges.count()


def test_the_policy_stops_inline_styles_and_the_watch_notices(browser, server):
    with pytest.raises(AssertionError, match="Content Security"), watched(browser, server) as page:
        page.goto("/example")
        with page.expect_console_message(lambda message: "style" in message.text):
            page.evaluate("document.body.setAttribute('style', 'color: red')")


def test_results_follow_typing_and_history(page, server):
    page.goto("/")
    box = page.locator("#q")
    page.keyboard.type("validate")
    expect(page).to_have_url(f"{server}/?q=validate")
    page.keyboard.type(" an IBAN")
    expect(page).to_have_url(f"{server}/?q=validate+an+IBAN")
    expect(titles(page).first).to_have_text("IbanValidator")
    expect(box).to_be_focused()

    page.go_back()
    expect(page.get_by_text("Browse all services")).to_be_visible()
    expect(box).to_have_value("")
    page.go_forward()
    expect(box).to_have_value("validate an IBAN")
    titles(page).first.click()
    expect(page.locator("h1")).to_have_text("IbanValidator")
    page.go_back()
    expect(titles(page).first).to_have_text("IbanValidator")
    expect(box).to_have_value("validate an IBAN")


def test_a_late_answer_is_dropped(page, server):
    held = []
    page.route("**/?q=hotel", lambda route: held.append(route))
    page.goto("/")
    with page.expect_request("**/?q=hotel"):
        page.locator("#q").fill("hotel")
    with page.expect_event("requestfailed"):
        page.locator("#q").fill("iban")
    expect(titles(page).first).to_have_text("IbanValidator")
    held[0].continue_()
    expect(page).to_have_url(f"{server}/?q=iban")
    expect(page.locator("#offline")).to_be_hidden()


def test_a_lost_server_is_reported_until_it_answers(page):
    page.goto("/")
    page.route("**/?q=hotel", lambda route: route.abort())
    page.locator("#q").fill("hotel")
    expect(page.get_by_text("The server did not answer")).to_be_visible()
    page.locator("#q").fill("iban")
    expect(page.get_by_text("The server did not answer")).to_be_hidden()


def test_keyboard(page):
    page.goto("/?q=validate+an+IBAN")
    box = page.locator("#q")
    for key, focused in [
        ("/", box),
        ("ArrowDown", titles(page).first),
        ("ArrowDown", titles(page).nth(1)),
        ("ArrowUp", titles(page).first),
        ("Escape", box),
    ]:
        page.keyboard.press(key)
        expect(focused).to_be_focused()
    expect(box).to_have_value("validate an IBAN")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Browse all services")).to_be_visible()
    page.keyboard.type("iban")
    expect(titles(page).first).to_have_text("IbanValidator")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("IbanValidator")


def test_class_filter_keeps_focus_and_is_in_the_address(page, server):
    page.goto("/services")
    gold = page.get_by_role("checkbox", name="Gold")
    gold.check()
    expect(page).to_have_url(f"{server}/services?class=gold")
    expect_classes(page, "Gold")
    expect(gold).to_be_focused()
    page.get_by_role("link", name="Next").click()
    expect(page).to_have_url(f"{server}/services?class=gold&offset=10")
    page.reload()
    expect(gold).to_be_checked()
    expect_classes(page, "Gold")


def test_ticks_for_comparison_outlast_a_new_search(page):
    page.goto("/?q=iban")
    page.get_by_label("Compare IbanValidator").check()
    expect(page.get_by_role("button", name="Compare")).to_be_disabled()
    page.locator("#q").fill("visa")
    expect(page).to_have_url(re.compile("q=visa"))
    page.get_by_label("Compare VisaRules").check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("thead a")).to_have_text(["IbanValidator", "VisaRules"])


def test_everything_works_without_javascript(browser, server):
    with watched(browser, server, java_script_enabled=False, viewport=PHONE) as page:
        page.goto("/")
        page.locator("#q").fill("weather")
        page.keyboard.press("Enter")
        page.get_by_label("Show filters").check()
        page.get_by_role("checkbox", name="Gold").check()
        page.get_by_role("button", name="Apply filters").click()
        expect(page).to_have_url(re.compile(r"q=weather.*class=gold"))
        expect_classes(page, "Gold")

        names = titles(page).all_inner_texts()[:2]
        for name in names:
            page.get_by_label(f"Compare {name}").first.check()
        page.get_by_role("button", name="Compare").click()
        expect(page.locator("thead a")).to_have_text(names)

        page.goto("/example")
        page.locator("[type=file]").set_input_files(SERVICES / "banking" / "IbanValidator.wsdl")
        page.get_by_role("button", name="Find similar").click()
        expect(titles(page).first).to_have_text("IbanValidator")


def test_operations_are_filtered_and_a_sample_is_copied(browser, awkward):
    catalog, server = awkward
    with watched(browser, server, permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto(service_address(catalog, "Ledger"))
        page.get_by_label("Filter operations").fill("reconcile")
        expect(page.locator(".operation h3")).to_have_text(["POST /audit"])
        page.get_by_role("button", name="Copy").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == page.locator("pre").text_content()


def test_map_is_clickable(page, sample_catalog):
    page.goto("/clusters")
    label = sample_catalog.clusters.all()[0].label
    page.locator(".map text").first.click()
    expect(page.locator("h1")).to_have_text(label)


def test_markup_in_descriptions_and_queries_stays_text(browser, awkward):
    catalog, server = awkward
    painter, copy = (
        service_address(catalog, f"{name}<b id=planted>.wsdl") for name in ("painter", "copy")
    )
    ids = [address.rpartition("/")[2] for address in (painter, copy)]
    with watched(browser, server) as page:

        def expect_only_text():
            assert MARKUP in page.locator("main").text_content(), page.url
            assert page.locator("#planted, [href^=javascript]").count() == 0, page.url

        page.goto("/")
        page.locator("#q").fill("paint a fence")
        page.locator("[form=compare]").first.check()
        expect_only_text()
        for address in (
            painter,
            f"/?q={quote(MARKUP)}&class={quote(MARKUP)}&source={quote(MARKUP)}",
            f"/compare?service={','.join(ids)}",
            "/clusters",
            f"/clusters/{catalog.clusters.of(ids[0]).id}",
            "/estate",
        ):
            page.goto(address)
            expect_only_text()


@pytest.mark.parametrize(
    "address",
    [
        "/",
        "/?q=curency+converter&class=gold,platinum,silver,bronze",
        "/?q=mail&where=speed>3",
        "/example",
        "/services/CardPayments.wsdl",
        "/compare?service=IbanValidator,VisaRules,BulkSMS",
        "/clusters",
        "/clusters/1",
        "/clusters/report",
        "/estate",
        "/classify?response_time=450&throughput=3&latency=80",
        "/nothing",
    ],
)
def test_page_is_accessible_in_light_and_dark_and_fits_a_phone(page, address):
    assert page.goto(address).status == {"/nothing": 404, "/?q=mail&where=speed>3": 400}.get(
        address, 200
    )
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    light = Axe().run(page)
    assert light.violations_count == 0, light.generate_report()
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    dark = Axe().run(page, options={"runOnly": RULES_OF_LOOKS, "resultTypes": ["violations"]})
    assert dark.violations_count == 0, dark.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_cluster_report_is_a_styled_page_of_the_app(page):
    page.goto("/clusters/report")
    assert page.evaluate("getComputedStyle(document.querySelector('.legend')).display") == "flex"
    page.locator(".report svg a").last.click()
    expect(page.locator(".report details[open]")).to_have_count(1)
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Clusters").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Clusters")


def test_a_phone_shows_the_whole_map(page):
    page.set_viewport_size(PHONE)
    page.goto("/clusters")
    assert page.locator("svg.map").bounding_box()["width"] <= PHONE["width"]
