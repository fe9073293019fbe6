import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from report.filled import HOSTILE, SCORES, evaluation, fill, sweep, town
from serendip.config import Settings
from serendip.report import render_report

pytestmark = pytest.mark.integration

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MODEL, REGION, NAME, CATEGORY = (f"{kind} {HOSTILE}" for kind in ("model", "region", "name", "category"))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "Install Chromium, so that `chromium` is on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    regions = [REGION, "Bree", "Alby"]
    tables = town(REGION, MODEL, NAME, CATEGORY) | evaluation(
        SCORES | {MODEL: 0.04}, regions, served_share=0.8
    )
    tables["tuning"] = sweep(MODEL, regions=regions)
    return page_of(tmp_path_factory.mktemp("hostile"), tables, MODEL)


def page_of(folder, tables, model):
    warehouse = fill(folder, tables, {"recommendations": {"settings": {"model": model}}})
    (folder / "report.html").write_text(render_report(warehouse, Settings(), user="ann"), "utf-8")
    return folder / "report.html"


@contextmanager
def opened(browser, path, width=1280):
    """Fails if the page complains or asks for anything but itself."""
    page = browser.new_page(viewport={"width": width, "height": 900})
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    expect(page.locator(".chart:visible:not(:has(svg))")).to_have_count(0, timeout=120_000)
    yield page
    page.close()
    assert complaints == []
    assert requests == [path.as_uri()]


def test_hostile_names_stay_text_in_the_page_its_charts_and_their_tooltips(browser, hostile):
    with opened(browser, hostile) as page:
        expect(page.locator("h1")).to_have_text(f"{MODEL} is more accurate than plain popularity")
        expect(page.locator("#table-regions td").filter(has_text=REGION)).to_have_count(1)
        expect(page.locator("#table-list-1 td").nth(1)).to_have_text(f"{NAME} 5 ({CATEGORY})")
        for chart, mark, text in (
            ("trade-off", ".mark-symbol", MODEL),
            ("f_measure-all", ".mark-symbol", MODEL),
            ("map-1", ".mark-text", f"5. {NAME} 9 ({CATEGORY})"),
        ):
            target = page.locator(f"[data-chart={chart}] .role-mark{mark} > *").last
            target.scroll_into_view_if_needed()
            target.hover()
            expect(page.locator("#tip")).to_be_visible()
            expect(page.locator("#tip")).to_contain_text(text)
            expect(page.locator("img")).to_have_count(0)
        assert page.title().startswith(f"Serendip: {MODEL}")


def test_downloads_and_folded_charts_work_at_phone_width(browser, hostile):
    with opened(browser, hostile, width=375) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.get_by_text("Accuracy for the users who get a list").click()
        expect(page.locator("[data-chart=f_measure-served] svg")).to_be_visible(timeout=60_000)
        for name, suffix, start in (
            ("trade-off", "svg", b"<svg"),
            ("map-1", "png", b"\x89PNG"),
            ("models", "csv", b"Model,F-measure"),
            ("models", "tex", b"\\begin{tabular}"),
        ):
            with page.expect_download() as download:
                page.click(f"[data-file={name}][data-suffix={suffix}]")
            assert download.value.suggested_filename == f"{name}.{suffix}"
            assert download.value.path().read_bytes().startswith(start)


def test_415_regions_and_eight_models_fit_and_sort(browser, tmp_path):
    regions = [f"City {number}" for number in range(415)]
    scores = SCORES | {f"peer_{number}": 0.01 * number for number in range(1, 6)}
    tables = town("City 0") | evaluation(scores, regions) | {"tuning": sweep(regions=regions, peers=scores)}
    path = page_of(tmp_path, tables, "discovery_v2")
    assert path.stat().st_size < 10_000_000
    with opened(browser, path) as page:
        table = page.locator("#table-regions")
        names = table.locator("tbody tr:visible td:first-child")
        expect(names).to_have_count(415)
        for column, first in (("Region", "City 0"), ("Users", "City 414"), ("Users", "City 0")):
            table.get_by_role("button", name=column, exact=True).click()
            expect(names.first).to_have_text(first)
        table.get_by_role("searchbox").fill("city 1,414")
        expect(names).to_have_text(["City 414"])
