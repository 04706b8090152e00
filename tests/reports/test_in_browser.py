import re
import shutil
from datetime import date
from urllib.parse import quote

import pytest
from sqlalchemy import update

from seobandit.reports.tried_ideas import PLAIN_NAMES
from seobandit.store.offers import Fate, Offer
from seobandit.store.sites import SiteDay
from seobandit.store.tests import State
from seobandit.words.notices import Kind
from tests.reports.reading import ARABIC, GERMAN, JAPANESE, MARKUP, attached, html

pytestmark = pytest.mark.integration

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
FAULTS = """() => {
    document.querySelectorAll("details").forEach(folded => folded.open = true);
    document.querySelectorAll(".brief").forEach(far => far.style.contentVisibility = "visible");
    const all = selector => [...document.querySelectorAll(selector)];
    return [
        ...(document.documentElement.scrollWidth > innerWidth ? ["scrolls sideways"] : []),
        ...all(".inside").filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.innerText.slice(0, 80)),
        ...all("img").filter(image => !image.naturalWidth).map(image => `missing ${image.src}`),
        ...all("svg path").filter(path => !path.getBBox().width).map(path => `empty ${path.classList}`),
    ];
}"""


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()


def test_the_email_and_the_report_fit_a_phone_and_a_desktop_and_load_nothing(page, desk):
    long_path = "/" + quote("靴") * 30 + "x" * 150
    big = desk.finish(desk.test(long_path, texts=[MARKUP, ARABIC, GERMAN, JAPANESE, "w" * 300, ""]), monthly_clicks=9e6)
    big.figures["variants"][0] |= {"impressions": 1_234_567_890, "clicks": 12_345_678}
    desk.finish(desk.test("/socks", pages=3, name="socks"))
    desk.finish(desk.test("/guess"), "inconclusive")
    for number in range(20):
        desk.test(f"/{number}{long_path}", history_days=0)
    desk.notice(Kind.PASTE, url=big.name, paste="w" * 300)
    desk.notice(Kind.GOOGLE, cause=f"Run `seobandit resume {big.name}`.")
    desk.call("note", "n" * 200, "--on", "2026-09-01", "--all-sites")
    [mail] = desk.deliver()
    requests = []
    page.route("**/*", lambda route: (requests.append(route.request.url), route.abort()))
    for source in (html(mail), attached(mail), desk.report("--site", "shop", "--from", "2026-09-01")):
        page.set_content(source)
        for width in (375, 900):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(FAULTS) == []
        assert page.title() != "ran" and not requests
        assert page.locator(".preview", has_text=ARABIC).evaluate("box => getComputedStyle(box).direction") == "rtl"
        colours = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            colours.add(page.locator(".box").first.evaluate("box => getComputedStyle(box).backgroundColor"))
        assert len(colours) == 2

    page.set_content('<p style="width: 2000px"><img src="data:,">')
    assert page.evaluate(FAULTS) == ["scrolls sideways", "missing data:,"]


def test_the_fullest_page_on_a_period_prints_as_one_sheet(page, desk, monkeypatch):
    monkeypatch.setattr("seobandit.reports.period.extra_clicks", lambda *_: (1200, -100, 2500))
    monkeypatch.setattr("seobandit.reports.period._clicks_won", lambda *_: 1000)
    fill_a_period(desk, "de")  # the wordiest language
    for first, moves in (("2026-09-01", 1), ("2026-09-30", 0)):
        page.set_content(desk.report("--site", "shop", "--from", first, "--to", "2026-10-05"))
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
        assert (page.locator(".sides").count(), page.locator(".todo").count()) == (3 - moves, moves)
        said = page.locator("body").inner_text()
        assert len(said.split()) < 600 and "Für 1 weiteren Test" in said and "Die meisten dieser Klicks" in said


def fill_a_period(desk, language):
    """With more winners and ideas than fit, long texts, a fall and a freeze."""
    freeze = "freezes = [{ from = 2026-11-20, to = 2026-12-01 }]"
    desk.configure(shop=f'language = "{language}"\nvalue_per_click = 1.2\ncurrency = "EUR"\n{freeze}')
    for number in range(5):
        test = desk.test(f"/products/walking-boots-{number}", pages=2, tests_titles=True, name=f"Boots {number}")
        test.variants[0].title = test.variants[1].title = "Walking boots for men, women and children | Trailhead"
        desk.set_figures(desk.finish(test), 1, seen=0.1, clicked=0.02)
    desk.finish(desk.test("/tie"), "original", variant=0), desk.test("/running"), desk.test("/x", state=State.PAUSED)
    idea = {"field": "title", "pages": 38, "lift": 0.041, "lift_low": 0.012, "lift_high": 0.07}
    desk.learn(test.site, ideas=[idea | {"name": name} for name in PLAIN_NAMES])
    waiting = Offer(site=test.site, proposal={}, clicks_a_day=1, fate=Fate.WAITING, made_at=test.finished_at)
    desk.session.add(waiting)
    desk.session.execute(update(SiteDay).where(SiteDay.day > date(2026, 9, 25)).values(clicks=2000))
    desk.session.commit()
