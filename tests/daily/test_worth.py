"""What a site learns from its tests, and what it claims for them, through the real commands."""

import json
from datetime import timedelta

import pytest
import sqlalchemy as sa

from seobandit.basics import clock
from seobandit.store.earnings import extra_clicks
from seobandit.store.learned import crawl_gap_of, ideas_of, prior_of, while_testing_of, worth_of
from seobandit.store.sites import PageDay, Site
from seobandit.store.tests import Test
from tests.bot import EDIT, FILE, FIRST_DAY, ORIGINAL, A, B

pytestmark = pytest.mark.slow


def site(bot):
    return bot.rows(Site)[0]


def earned(bot, first_days_ago, last_days_ago):
    first, last = (clock.today() - timedelta(days) for days in (first_days_ago, last_days_ago))
    with bot.session() as session:
        return extra_clicks(session, session.scalar(sa.select(Site)), first, last)


def clicks_a_day(bot):
    return sum(day.clicks for day in bot.rows(PageDay)[-28:]) / 28


def win(bot, text=A, lift=0.4):
    bot.add(variants=[text], lifts=[lift])
    for _ in range(40):
        bot.run(days_later=3)
        if bot.test()["verdict"]:
            break
    assert (bot.test()["verdict"], bot.live()) == ("winner", text)


def test_worth_follows_the_pages_traffic_while_the_verdict_stays_as_it_was_sent(bot):
    win(bot)
    verdict = bot.test()
    bot.run(days_later=35)
    before = worth_of(site(bot))
    assert before.low < clicks_a_day(bot) * 365 / 12 * (1 - 1 / 1.4) < before.high
    assert while_testing_of(site(bot)).low > 0

    bot.shop.demand["/shoes"].clicks_a_day /= 2
    bot.run(days_later=35)
    assert worth_of(site(bot)).likely == pytest.approx(before.likely / 2, rel=0.25)
    assert bot.test() == verdict

    bot.edit_file(EDIT)
    bot.run(days_later=8)
    bot.run(days_later=1)
    assert worth_of(site(bot)) == (0, 0, 0)


def test_a_lost_likelihood_is_rebuilt_from_the_facts(bot):
    win(bot)
    before = worth_of(site(bot))
    with bot.session() as session:
        session.execute(sa.update(Test).values(likelihood=sa.null()))
        session.commit()
    bot.run()
    assert worth_of(site(bot)) == pytest.approx(before, rel=0.01)
    assert bot.rows(Test)[0].likelihood


def test_rounds_compound_and_adjoining_periods_add_up(bot):
    win(bot)
    bot.run(days_later=30)
    first_round = worth_of(site(bot))
    assert earned(bot, 20, 5).likely == pytest.approx(16 * first_round.likely * 12 / 365, rel=0.25)

    bot.add(variants=[B])
    bot.run()
    assert worth_of(site(bot)).likely == pytest.approx(first_round.likely, rel=0.05)
    bot.shop.demand["/shoes"].lifts[B] = 1.0
    for _ in range(20):
        bot.run(days_later=3)
    bot.run(days_later=35)
    assert bot.live_winners() == [1, 1]
    both = worth_of(site(bot))
    assert both.likely == pytest.approx(clicks_a_day(bot) * 365 / 12 / 2, rel=0.2)

    whole, early, late = earned(bot, 400, 0), earned(bot, 400, 70), earned(bot, 69, 0)
    assert early.likely + late.likely == pytest.approx(whole.likely)
    assert 0 < early.likely < late.likely
    assert earned(bot, 500, 400) == earned(bot, -5, -9) == (0, 0, 0)


def test_a_page_too_quiet_to_prove_anything_gets_the_idea_that_works_on_the_others(bot):
    rows = ["url,variant 1,variant 1 idea,variant 2,variant 2 idea"]
    for number, clicks in enumerate([300] * 6 + [0.2]):
        price, question = f"Item {number} is on sale.", f"Why choose item {number}?"
        lifts = {price: 0.2, question: -0.1}
        bot.shop.add_page(f"/item-{number}", "Item", "An item.", clicks_a_day=clicks, lifts=lifts, history_days=30)
        rows.append(f"{bot.shop.url(f'/item-{number}')},{price},Price,{question},question")
    (bot.folder / "plan.csv").write_text("\n".join(rows), encoding="utf-8")
    bot.configure("[tests]\ndeadline_weeks = 9")
    bot.call("add", "--from", bot.folder / "plan.csv")
    for _ in range(22):
        bot.run(days_later=3)

    assert bot.live("/item-6") == "Item 6 is on sale."
    price, question = ideas_of(site(bot))
    assert (price["name"], price["field"], price["pages"], question["name"]) == ("price", "description", 7, "question")
    assert price["lift_low"] > max(0.05, question["lift"])
    assert prior_of(site(bot)).of_idea("price")[0] > 0.1
    assert crawl_gap_of(site(bot)) < 7


def test_an_idea_is_listed_once_two_tests_have_shown_it_and_only_their_pages_count(bot):
    def add(idea, *paths):
        for path in paths:
            text = f"About {path}. Sale."
            bot.shop.add_page(path, path, f"About {path}.", clicks_a_day=60, lifts={text: 0.2}, history_days=30)
            bot.call("add", bot.shop.url(path), "-v", text, "--idea", idea)

    def listed():
        [own] = json.loads(bot.call("status", "--json").stdout)["sites"]
        bot.call("report", "--client", "--from", FIRST_DAY, "--out", bot.folder / "page.html")
        for said in (bot.call("status").output, (bot.folder / "page.html").read_text(encoding="utf-8")):
            assert ("What works" in said) == bool(own["ideas"])
        return [(idea["name"], idea["pages"]) for idea in own["ideas"]]

    bot.add_group(6)  # its pattern is an idea that no other test has
    add("price", "/hats", "/caps")
    bot.run()
    bot.run(days_later=5)
    assert listed() == []
    for _ in range(12):
        bot.run(days_later=4)
    assert bot.test("socks")["verdict"] == "winner"
    assert listed() == [("price", 2)]

    add("price", "/belts")
    add("question", "/gloves", "/scarves")
    bot.run()
    assert listed() == [("price", 2)]


def test_a_site_may_keep_its_originals_at_the_deadline_whatever_the_general_setting(bot):
    bot.configure("[tests]\ndeadline_weeks = 2", site=f'{FILE}\nat_deadline = "original"')
    bot.add(lifts=[0.1])
    bot.run_daily(3)
    bot.run(days_later=12)
    assert bot.test()["variants"][1]["lift"] > 0.005
    assert (bot.test()["verdict"], bot.live()) == ("inconclusive", ORIGINAL)
    assert "no proof either way; the original was kept" in bot.call("status").output


def test_the_busiest_page_of_a_large_batch_waits_and_the_user_is_told(bot):
    rows = ["url,variant 1,variant 1 idea"]
    for number, clicks in enumerate([10] * 11 + [30]):
        bot.shop.add_page(f"/item-{number}", "Item", "An item.", clicks_a_day=clicks, history_days=20)
        rows.append(f"{bot.shop.url(f'/item-{number}')},Item {number} is on sale.,sale")
    (bot.folder / "plan.csv").write_text("\n".join(rows), encoding="utf-8")
    assert "will follow within" in bot.call("add", "--from", bot.folder / "plan.csv").output
    bot.run()
    assert (bot.live("/item-0"), bot.live("/item-11")) == ("Item 0 is on sale.", "An item.")
