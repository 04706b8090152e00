import re
from datetime import timedelta

import pytest

from seobandit.basics import clock
from seobandit.stats.total import Total
from seobandit.words.wording import roughly
from tests.bot import FILE, FIRST_DAY, ORIGINAL, A
from tests.reports.reading import both, text, words

CLIENT = 'clients = ["owner@example.com"]\nvalue_per_click = 1.5\ncurrency = "eur"'


def extra_clicks(said):
    found = re.search(r"About ([\d,]+) (extra|fewer) clicks(?! a month)", said)
    return int(found[1].replace(",", "")) * (1 if found[2] == "extra" else -1) if found else 0


def test_a_period_gives_what_a_real_winner_earned_and_adjoining_periods_add_up(bot):
    def page(first, last):
        bot.call("report", "--client", "--from", first, "--to", last, "--out", bot.folder / "page.html")
        return words((bot.folder / "page.html").read_text(encoding="utf-8"))

    bot.configure(site=f"{FILE}\n{CLIENT}")
    bot.add(lifts=[0.4])
    for _ in range(20):
        bot.run(days_later=4)
        if bot.test()["verdict"]:
            break
    won = clock.today()
    bot.run(days_later=30)
    whole, until, since = page(FIRST_DAY, clock.today()), page(FIRST_DAY, won), page(won + timedelta(1), clock.today())
    assert extra_clicks(whole) == pytest.approx(extra_clicks(until) + extra_clicks(since), abs=100)  # each is rounded
    assert extra_clicks(since) == pytest.approx(27 * 300 * 0.4, rel=0.35)
    assert f"At €1.50 a click, that is worth about €{roughly(1.5 * extra_clicks(whole)):,}." in whole
    assert until.index(ORIGINAL) < until.index(A) and A not in since
    assert "figures end on" in since and "figures end on" not in until
    assert "began on 5 Oct 2026" in bot.call("report", "--from", "2026-01-01", "--to", "2026-02-01", exit_code=2).output


def test_the_unfinished_test_that_earned_most_of_the_clicks_is_named(bot):
    def page():
        bot.call("report", "--client", "--from", FIRST_DAY, "--out", bot.folder / "page.html")
        return words((bot.folder / "page.html").read_text(encoding="utf-8"))

    bot.configure(site=f"{FILE}\n{CLIENT}")
    bot.add(lifts=[0.08])
    for _ in range(20):
        bot.run(days_later=4)
        if extra_clicks(page()) > 0:
            break
    assert "Most of these clicks came from the test of /shoes, which had no verdict by the period's end." in page()
    bot.call("stop", "shoes")
    assert "Most of these clicks" not in page()


@pytest.mark.parametrize(
    ("worth", "said"),
    [
        (Total(120, 70, 170), "120 extra clicks a month. Likely between +70 and +170."),
        (Total(40, -10, 90), "40 extra clicks a month. Likely between -10 and +90. So it is not yet certain"),
        (Total(-40, -90, 10), "seem to cost about 40 clicks a month. Likely between -90 and +10."),
    ],
)
def test_clients_hear_of_a_doubtful_gain_and_of_a_loss_as_well_as_of_a_sure_gain(desk, worth, said):
    desk.configure(shop=CLIENT)
    desk.learn(desk.finish(desk.test(), "inconclusive").site, worth=worth._asdict())
    [mail] = [mail for mail in desk.deliver() if mail["To"] == "owner@example.com"]
    assert all(said in part for part in both(mail))
    assert ("not yet certain" in text(mail).partition("WHAT COMES NEXT")[2]) == ("certain" in said)


def test_a_period_after_the_last_test_is_not_too_early_for_figures(bot):
    bot.add()
    bot.run()
    bot.call("stop", "/shoes")
    bot.run(days_later=30)
    bot.call("report", "--client", "--from", clock.today() - timedelta(14), "--out", bot.folder / "page.html")
    said = words((bot.folder / "page.html").read_text(encoding="utf-8"))
    assert "There are no figures for this period." in said and "We are trying" not in said


def test_each_email_to_clients_starts_where_the_last_figure_ended(desk):
    def next_email():
        test.site.final_day = clock.today() + timedelta(7 - 3)
        return text(desk.deliver(7)[1])

    desk.configure(shop=CLIENT)
    test = desk.test()
    desk.set_figures(test, 1, 2, days=2)
    assert "too early for figures" in next_email()
    desk.set_figures(test, 1, 2, days=9)
    assert "6 Aug to 16 Oct 2026" in next_email()
    desk.call("report", "--site", "shop", "--from", "2026-10-01", "--send")
    assert desk.mailbox.messages[-1]["To"] == "owner@example.com"
    assert "17 Oct to 23 Oct 2026" in next_email()


@pytest.mark.parametrize(
    ("total", "said"),
    [
        (Total(-40, -90, 10), "About 40 fewer clicks. At €1.50 a click, that cost about €60."),
        (Total(40, -10, 90), "Likely between -10 and +90. So it is not yet certain that this is a gain."),
        (Total(3127, 1482, 4772), "About 3,100 extra clicks. At €1.50 a click, that is worth about €4,600."),
        (Total(3127, 1482, 4772), "Likely between +1,500 and +4,800."),
    ],
)
def test_a_sum_is_not_dressed_up_as_a_gain_or_as_exact(desk, monkeypatch, total, said):
    monkeypatch.setattr("seobandit.reports.period.extra_clicks", lambda *_: total)
    desk.configure(shop=CLIENT)
    desk.test()
    assert said in text(desk.deliver()[1])


def test_clients_get_the_dates_of_a_freeze_and_hear_of_a_winner_that_has_gone(desk):
    desk.configure(shop=f"{CLIENT}\nfreezes = [{{ from = 2026-11-20, to = 2026-12-01 }}]")
    desk.test()
    desk.finish(desk.test("/won")).members[0].live = None
    for part in both(desk.deliver()[1]):
        assert "From 20 Nov to 1 Dec 2026, the pages under test" in part and "is not on the page at present" in part
