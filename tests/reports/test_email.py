import csv
import io
import json
import re
from datetime import timedelta

import pytest
from selectolax.lexbor import LexborHTMLParser

from benchmarks.reports import invent_notice, invent_test
from seobandit.store.tests import State, Status
from seobandit.words.notices import Kind
from seobandit.words.wording import beside
from tests.bot import A
from tests.reports.reading import ARABIC, GERMAN, JAPANESE, MARKUP, attached, both, html, text, words

INSPECT = "https://search.google.com/search-console/inspect?resource_id=a&id=b"


def test_what_needs_the_reader_comes_first_then_verdicts_then_running_tests(desk):
    desk.test("/running")
    desk.finish(desk.test("/won"))
    desk.notice(Kind.PASTE, url="https://shop.example/a", paste="From  £39 & all.")
    desk.notice(Kind.CRAWL, url="https://shop.example/b", link=INSPECT)
    [mail] = desk.deliver()
    assert mail["Subject"].strip().startswith("1 text to paste; Winner on /won: about 12% more clicks")
    for part in both(mail):
        places = [part.index(said) for said in ("From £39", "Inspect in", "A won", "extra clicks a month", "/running")]
        assert places == sorted(places)
    page = LexborHTMLParser(html(mail))
    assert page.css_first(".paste").text() == "From  £39 & all." and "\nFrom  £39 & all.\n" in text(mail)
    assert INSPECT in [link.attributes["href"] for link in page.css("a")]
    assert page.css_first("table .box").attributes["style"]


def test_a_winner_shows_its_gain_its_texts_and_how_to_make_it_permanent(desk):
    desk.finish(desk.test(texts=["Old text.", "New text."]), monthly_clicks=10_345)
    for part in both(desk.deliver()[0]):
        assert "about 12% more clicks than the original. Likely between +7% and +17%." in part
        assert part.index("Old text.") < part.index("New text.") and "About 1,200 extra clicks a month" in part
        assert "seobandit make-permanent https://shop.example/shoes" in part


@pytest.mark.parametrize(
    ("seen", "clicked", "said"),
    [(0.13, -0.01, "mainly from being seen"), (0.01, 0.11, "mainly from being clicked"), (0.06, 0.06, "both seen")],
)
def test_a_winning_title_is_shown_and_says_where_its_gain_came_from(desk, seen, clicked, said):
    test = desk.test(tests_titles=True)
    test.variants[0].title, test.variants[1].title = "Old title", "New title"
    desk.set_figures(desk.finish(test), 1, seen=seen, clicked=clicked)
    [mail] = desk.deliver()
    one_page = words(desk.report("--site", "shop", "--from", "2026-09-01"))
    for part in (*both(mail), words(attached(mail)), one_page, desk.call("status", "shoes")):
        assert part.index("Old title") < part.index("New title") and said in part
        assert f"Impressions changed by {seen:+.0%}" in part or part is one_page


def test_a_few_days_give_no_figure_anywhere(desk):
    running, stopped = desk.test("/running", leader=1), desk.finish(desk.test("/stopped"), "stopped", variant=0)
    for test in (running, stopped):
        desk.set_figures(test, 1, 2, days=4, lift=-0.23, lift_low=-0.41, lift_high=-0.03, p_best=0.97)
    [mail] = desk.deliver()
    for part in (mail["Subject"], *both(mail), words(attached(mail)), desk.call("status")):
        assert not re.search(r"[ -](23|41|97)%|ahead|best bet", part)


def test_only_a_proven_winner_is_given_near_certainty(desk):
    test = desk.test(leader=1)
    desk.set_figures(test, 1, p_best=0.999)
    assert "not proof yet" in (report := words(desk.report())) and "99%" not in report
    desk.finish(test)
    assert "over 99%" in words(desk.report())


def test_a_later_round_has_a_name_of_its_own(desk):
    first = desk.finish(desk.test())
    desk.test("/again", name=first.name, follows_id=first.id)
    for part in (*both(desk.deliver()[0]), words(desk.report()), desk.call("status")):
        assert "/shoes (round 2)" in part


def test_a_winner_that_is_still_to_be_pasted_is_not_nothing_to_do(desk):
    test = desk.finish(desk.test("/socks", pages=4, name="socks"))
    for member in test.members[:3]:
        member.publisher, member.status, member.live = "manual", Status.AWAITED, 0
    for part in both(desk.deliver()[0]):
        assert "Nothing today" in part and "still need a paste on 3 pages" in part


def test_pastes_for_a_freeze_give_their_reason(desk):
    desk.test(state=State.PAUSED)
    desk.deliver()
    desk.notice(Kind.FREEZE), desk.notice(Kind.PASTE_BACK, url="https://shop.example/a", paste="The original.")
    for part in both(desk.deliver()[0]):
        assert part.index("freeze from 20 Sep 2026 to 1 Oct 2026") < part.index("The original.")


def test_an_email_during_a_freeze_gives_its_dates_first(desk):
    desk.test(state=State.PAUSED), desk.notice(Kind.FREEZE)
    [mail] = desk.deliver()
    assert mail["Subject"].startswith("1 test paused for a freeze")
    for part in both(mail):
        assert part.index("freeze from 20 Sep 2026 to 1 Oct 2026") < part.index("/shoes")


def test_every_open_paste_is_attached_for_a_bulk_import(desk):
    desk.notice(Kind.PASTE, url="https://shop.example/older/", paste=GERMAN)
    desk.deliver()
    desk.notice(Kind.PASTE, url="https://shop.example/a/gr%C3%BCn", paste='=1, "2"', paste_title="A title")
    desk.notice(Kind.PASTE_NONE, url="https://shop.example/none")
    desk.notice(Kind.PASTE, url="https://other.example/b", paste_title="Only a title", site="other")
    sheets = {
        part.get_filename(): list(csv.reader(io.StringIO(part.get_payload(decode=True).decode("utf-8-sig"))))
        for part in desk.deliver()[0].iter_attachments()
    }
    assert sheets == {
        "shop.example-descriptions.csv": [
            ["url", "slug", "description"],
            ["https://shop.example/older/", "older", GERMAN],
            ["https://shop.example/a/gr%C3%BCn", "grün", '\'=1, "2"'],
            ["https://shop.example/none", "none", ""],
        ],
        "shop.example-titles.csv": [["url", "slug", "title"], ["https://shop.example/a/gr%C3%BCn", "grün", "A title"]],
        "other.example-titles.csv": [["url", "slug", "title"], ["https://other.example/b", "b", "Only a title"]],
    }


def test_a_first_list_of_pastes_is_shown_whole(desk):
    for number in range(40):
        desk.notice(Kind.PASTE, url=f"https://shop.example/{number}", paste=f"{GERMAN} {GERMAN}")
    assert len(LexborHTMLParser(html(desk.deliver()[0])).css(".paste")) == 40


def test_a_winner_written_into_the_cms_needs_no_making_permanent(desk):
    test = desk.test()
    test.members[0].publisher = "shopify"
    desk.finish(test)
    assert "permanent" not in text(desk.deliver()[0])


def test_a_best_guess_is_no_winner_and_can_be_undone(desk):
    desk.finish(desk.test("/socks", pages=2, name="free delivery"), "inconclusive")
    [mail] = desk.deliver()
    assert "Winner" not in mail["Subject"]
    assert all("best guess" in part and 'seobandit stop "free delivery"' in part for part in both(mail))


def test_the_sum_is_of_every_sites_worth(desk):
    desk.finish(desk.test("/lucky"), lift=0.12)
    desk.finish(desk.test("/unlucky", site="other"), "stopped", lift=-0.04)
    said = "About 80 extra clicks a month. Likely between +10 and +150."  # 120 - 40, ± 50√2
    assert said in text(desk.deliver()[0])


def test_status_and_the_reports_list_the_same_ideas(desk):
    test = desk.test()
    price = {"name": "price", "field": "title", "pages": 38, "lift": 0.041, "lift_low": 0.012, "lift_high": 0.07}
    desk.learn(test.site, ideas=[price, price | {"name": "{h1}!", "lift_low": -0.02}])
    assert re.search(r"price +title +38 +\+4% \(\+1% to \+7%\)", desk.call("status"))
    for page in (desk.report(), desk.report("--site", "shop", "--from", "2026-09-01")):
        assert "Showing the price Title · 38 pages 4% more clicks Likely between +1% and +7%." in words(page)
        assert "[h1]! Title · 38 pages Not clear yet" in words(page)
        assert "Each figure is for a typical page." in words(page)
    [site] = json.loads(desk.call("status", "--json"))["sites"]
    assert site["ideas"][0] == price and site["worth"] == {"likely": 0, "low": 0, "high": 0}


def test_the_attached_report_has_ideas_that_only_long_finished_tests_have_tried(desk):
    old, new = desk.finish(desk.test("/old")), desk.test("/new")
    price = {"name": "price", "field": "title", "pages": 38, "lift": 0.041, "lift_low": 0.012, "lift_high": 0.07}
    desk.learn(old.site, ideas=[price])
    desk.deliver()
    desk.traveller.shift(timedelta(60))
    desk.set_figures(desk.finish(new, "inconclusive", variant=0), 1, 2, days=0)
    assert "Showing the price" in attached(desk.deliver()[0])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, "On the page: variant A. Google recrawled it on 24 Sep 2026."),
        ({"crawled_at": None}, "On the page: variant A. Google has not recrawled it yet."),
        ({"crawl_assumed": True}, "Google is assumed to have recrawled it by 24 Sep 2026."),
        ({"confirmed_at": None, "crawled_at": None}, "On the page: the original. Waiting for variant A to appear."),
    ],
)
def test_it_says_what_is_live_and_what_google_has_crawled(desk, change, said):
    member = desk.test().members[0]
    period, member.live = member.period, 0 if "confirmed_at" in change else 1
    for name, value in change.items():
        setattr(period, name, value)
    assert f"{said} It ends on 24 Dec 2026, or sooner" in words(attached(desk.deliver()[0]))


def test_a_group_is_one_test(desk):
    test = desk.test("/socks", pages=4, name="socks")
    test.members[0].status, test.members[1].period.crawled_at = Status.BROKEN, None
    report = words(attached(desk.deliver()[0]))
    assert "1 test running" in report and "Group of 4 pages" in report
    assert "variant A on 3. Google has recrawled 2 of the 3 pages changed. Left out: 1 page." in report


def test_news_of_a_retired_variant_names_its_group_and_gives_its_text(desk):
    test = desk.test("/socks", pages=2, name="free delivery", texts=["The original.", "The loser."])
    desk.deliver()
    desk.notice(Kind.RETIRED, cause="Variant A was losing clicks.", test=test)
    for part in both(desk.deliver()[0]):
        assert (
            "free delivery" in part and "On one page of the group, the variant had the description “The loser.”" in part
        )


@pytest.mark.parametrize(("chance", "said"), [(0.9, "by 20%: a 90% chance"), (0.1, "as a group")])
def test_the_report_has_the_forecast_until_there_are_figures(desk, chance, said):
    forecast = [{"lift": 0.05, "chance": 0.02, "weeks": None}, {"lift": 0.2, "chance": chance, "weeks": 6.2}]
    test = desk.test(forecast=forecast)
    assert said not in words(desk.report())
    desk.set_figures(test, 1, 2, days=0)
    assert said in words(desk.report())


def test_users_text_stays_text(desk):
    desk.configure(report="agency = '<b>Ads</b> & {{ co }}'")
    texts = [MARKUP, GERMAN, JAPANESE, ARABIC]
    desk.finish(desk.test('/"><i>', texts=texts, pages=2, name=f"{MARKUP}\r\nBcc: spy@example.com"))
    desk.notice(Kind.TYPO, cause=f"`seobandit {MARKUP}`", url="javascript:go()", paste=MARKUP, link="javascript:go()")
    [mail] = desk.deliver()
    assert mail["Bcc"] is None and all(said in text(mail) for said in texts[:2])
    one_page = desk.report("--site", "shop", "--from", "2026-09-01")
    for source in (html(mail), one_page, attached(mail)):
        page = LexborHTMLParser(source)
        assert all(said in words(source) for said in [*texts[:2], "<b>Ads</b> & {{ co }}"])
        assert not page.css("script, img, link, a[href^=javascript]")
    assert [preview.attributes["dir"] for preview in page.css(".preview")] == ["ltr", "ltr", "ltr", "rtl"]


def test_with_500_tests_and_pastes_the_email_is_small_and_the_report_whole(desk):
    site = desk.site()
    for number in range(500):
        test = invent_test(desk.session, site, desk.rng, f"/page-{number}-", history_days=180 * (number >= 480))
        test.figures = test.figures | {"monthly_clicks": 1e6 if number >= 480 else 1}
        paste = f"{JAPANESE} {number}."
        invent_notice(desk.session, site, Kind.PASTE, test=test, url=test.name, paste=paste)
    test.figures = test.figures | {"monthly_clicks": 1e12}
    [mail] = desk.deliver()
    assert len(mail.get_body(("html",)).as_bytes()) < 80_000 and len(attached(mail).encode()) < 5_000_000
    assert mail["Subject"].startswith("500 texts to paste") and "more in the attached report" in html(mail)
    assert "/page-499-" in text(mail).split("UNDER WAY")[1].splitlines()[1]
    report = LexborHTMLParser(attached(mail))
    assert {paste.text() for paste in report.css(".paste")} == {f"{JAPANESE} {number}." for number in range(500)}
    assert len(report.css("svg[aria-label^=Daily]")) == 20 and len(report.css(".badge")) == 500


def test_the_longest_texts_allowed_still_fit(desk):
    for number in range(3):
        desk.finish(desk.test(f"/{number}", texts=[letter * 1000 for letter in "靴下雨傘山川道花鳥風"]))
    for _ in range(20):
        desk.notice(Kind.PASTE, paste="靴" * 1000)
    assert len(desk.deliver()[0].get_body(("html",)).as_bytes()) < 80_000


def test_a_template_can_be_replaced_or_extended(desk):
    (folder := desk.folder / "mine" / "email").mkdir(parents=True)
    (folder / "subject.txt").write_text("[SEO] {{ briefing.tally.progress }}\n", encoding="utf-8-sig")
    extended = '{% extends "default/email/body.html" %}{% block footer %}Call us.{% endblock %}'
    (folder / "body.html").write_text(extended, encoding="utf-8")
    desk.configure(report='templates = "mine"', shop='clients = ["owner@shop.example"]')
    desk.test()
    team, clients = desk.deliver()
    assert all(mail["Subject"] == "[SEO] 1 test running" and "Call us." in html(mail) for mail in (team, clients))
    assert "/shoes" in html(team) and "What comes next" in html(clients)


@pytest.mark.parametrize("source", ["\n{% if %}", "\n{{ briefing.nonsense }}"])
def test_a_broken_template_is_named_in_an_email_that_still_goes_out(desk, source):
    for name in ("email/body.html", "report/report.html"):
        (path := desk.folder / "mine" / name).parent.mkdir(parents=True)
        path.write_text(source, encoding="utf-8")
    desk.configure(report='templates = "mine"')
    desk.finish(desk.test())
    assert all("body.html, line 2" in part and "A won" in part for part in both(desk.deliver()[0]))
    assert "report.html, line 2" in desk.call("report", "--out", desk.folder / "r.html", exit_code=2)


@pytest.mark.parametrize(("clicks", "scale", "said"), [(1234, 1800, 1200), (-7.4, 30, -7), (-30, 1800, 0)])
def test_clicks_are_rounded_to_what_their_range_supports(clicks, scale, said):
    assert beside(clicks, scale) == said


def test_a_real_run_asks_for_a_paste_and_claims_no_figures_yet(bot):
    bot.configure(site="")
    bot.add()
    bot.run_until(lambda: any("to paste" in email for email in bot.emails()))
    said = bot.emails()[-1]
    assert f"The exact text:\r\n{A}\r\n" in said and "%" not in said
