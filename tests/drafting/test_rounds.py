"""Next rounds, through the daily run."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from seobandit.basics import clock
from seobandit.core.orders import finish
from seobandit.drafting.brief import read_briefs
from seobandit.drafting.offers import add_offer
from seobandit.drafting.own_descriptions import own_descriptions
from seobandit.drafting.proposal import Draft, DraftedPage, DraftSource, Proposal
from seobandit.experiments.acting import changing_site
from seobandit.reports.delivery import deliver
from seobandit.settings.load import load_settings
from seobandit.simulation.standins.server import Response
from seobandit.store.offers import Fate, Offer
from seobandit.store.tests import Ending, Test
from tests.bot import FILE, ORIGINAL, A, B
from tests.drafting.sheet import read_rows, save_rows

pytestmark = pytest.mark.slow

OPENING = "Our running shoes are fitted by people who run, and worn in on the hills behind the shop."
FACT = "We stock running shoes from 12 brands, in half sizes and in three different widths."
BODY = f"<h1>Running shoes</h1><p>{OPENING}</p><p>{FACT}</p>"
COLOURS = ["red", "green", "blue", "grey", "black", "white"]
PATTERN = "{original} Free delivery."
AUTO = f'{FILE}\nnext_round = "auto"'


def finish_first_round(bot, paths=("/shoes",), body=BODY):
    for path in paths:
        bot.shop.add_page(path, "Running shoes", ORIGINAL, history_days=30)
        bot.site.pages[path].body = body if path == "/shoes" else body.replace("running", f"{path[1:]} running")
        bot.add(path)
    give_verdicts(bot)


def give_verdicts(bot, lift=0):
    """And runs until the winners are on their pages, and the next rounds drafted. Real verdicts take weeks."""
    with bot.session() as session:
        for test in session.scalars(select(Test)):
            test.figures = test.figures | {"variants": [one | {"lift": lift} for one in test.figures["variants"]]}
            finish(test, Ending.WINNER, 1)
        session.commit()
    bot.run(1)
    bot.run(6)  # a day short of the week after which an announced round may start


def wait(bot, until):
    for _ in range(10):
        bot.run(4)
        if until():
            return
    raise AssertionError("it never happened")


def fates(bot):
    return [offer.fate for offer in bot.rows(Offer)]


def test_a_next_round_is_drafted_against_the_winner_offered_once_and_waits_for_approval(bot):
    finish_first_round(bot)
    assert f"The description now: {A}" in bot.call("drafts").output
    bot.run(10)
    [offer] = [email for email in bot.emails() if "seobandit approve" in email]
    assert len(bot.rows(Test)) == 1

    bot.call("drafts", "--out", bot.folder / "client.html")
    assert A in (bot.folder / "client.html").read_text("utf-8")
    assert "No draft is named" in bot.call("approve", "/socks", exit_code=2).output
    bot.call("approve", "/shoes")
    first, second = bot.rows(Test)
    assert second.follows_id == first.id
    assert second.variants[0].description == A
    assert all(one.idea and one.source and one.description in " ".join(offer.split()) for one in second.variants[1:])
    assert bot.call("drafts").output.startswith("No drafts are waiting")


def test_an_automatic_round_starts_a_week_after_an_email_showed_its_texts(bot):
    bot.configure(site=AUTO)
    finish_first_round(bot)
    shown_on = next(
        mail["Date"].datetime for mail in bot.mailbox.messages if "by itself" in mail.get_body(("plain",)).get_content()
    )
    wait(bot, until=lambda: len(bot.rows(Test)) == 2)
    second = bot.rows(Test)[1]
    assert second.started_at - shown_on >= timedelta(days=7)
    assert {one.description for one in second.variants[1:]} == {OPENING, FACT}
    assert any(OPENING in email and FACT in email for email in bot.emails())


def test_an_announced_round_does_not_start_once_rejected_or_overtaken_by_its_page(bot):
    bot.configure(site=AUTO)
    finish_first_round(bot, ["/shoes", "/rejected", "/rewritten", "/edited", "/gone", "/cheap"])
    assert fates(bot) == [Fate.WAITING] * 6
    bot.call("reject", "/rejected")
    bot.site.pages["/rewritten"].body = "<h1>Running shoes</h1>"
    bot.edit_file("The owner's own words, written this week.", "/edited")
    bot.site.pages["/gone"].response = Response(404)
    bot.configure(site=f'{AUTO}\nforbidden_words = "cheap"')
    bot.run(8)
    assert [test.name for test in bot.rows(Test) if not test.finished] == [bot.shop.url("/shoes")]
    assert Fate.WAITING not in fates(bot)


def test_no_round_starts_near_a_freeze_or_on_a_site_that_asks_and_stop_all_cancels_it(bot):
    bot.configure(site=AUTO)
    finish_first_round(bot)
    soon = clock.today() + timedelta(20)
    bot.configure(site=f"{AUTO}\nfreezes = [{{ from = {soon}, to = {soon} }}]")
    bot.run(8)
    bot.configure()
    bot.run()
    assert fates(bot) == [Fate.WAITING]
    bot.configure(site=AUTO)
    assert "Would start" in bot.call("run", "--dry-run").output
    bot.call("stop", "--all")
    bot.run()
    assert fates(bot) == [Fate.REJECTED]


def test_no_round_starts_by_itself_while_its_site_is_paused(bot):
    bot.configure(site=AUTO)
    finish_first_round(bot)
    bot.call("pause", "--site", "127.0.0.1")
    bot.run(8)
    assert fates(bot) == [Fate.WAITING]
    bot.call("resume", "--site", "127.0.0.1")
    bot.run()
    assert fates(bot) == [Fate.STARTED_ITSELF]


def test_the_week_starts_only_when_the_email_has_gone(bot):
    bot.configure(site=f'{FILE}\nnext_round = "off"')
    finish_first_round(bot)
    assert not fates(bot)
    bot.configure(site=AUTO)
    bot.mailbox.down = True
    bot.run(7, exit_code=1)
    bot.mailbox.down = False
    bot.run(10)
    bot.run(6)
    assert fates(bot) == [Fate.WAITING]
    bot.shop.pass_days(2)
    assert "Would start" in bot.call("run", "--dry-run").output
    assert fates(bot) == [Fate.WAITING]
    bot.run()
    assert fates(bot) == [Fate.STARTED_ITSELF]


def test_the_week_starts_late_if_a_run_for_another_site_sends_the_email_late(bot):
    bot.configure(site=f'{FILE}\nnext_round = "off"')
    finish_first_round(bot)
    bot.configure(site=AUTO)
    bot.mailbox.down = True
    bot.run(7, exit_code=1)
    bot.mailbox.down = False
    bot.shop.pass_days(7)
    with bot.session() as session:
        deliver(session, load_settings(bot.config), sites=[], dry_run=False)
    assert "by itself" in bot.emails()[-1]
    bot.run(1)
    assert fates(bot) == [Fate.WAITING]


def test_a_draft_is_withdrawn_once_what_it_was_put_together_from_has_changed(bot):
    site = load_settings(bot.config).sites[0]
    url, page = bot.shop.url("/shoes"), bot.site.pages["/shoes"]
    page.body = f'{BODY}<script type="application/ld+json">{{"@type": "BlogPosting"}}</script>'
    brief = read_briefs({url: []}, site)[url]
    drafts = [
        next(one for one in own_descriptions(brief) if one.source == DraftSource.PHRASE and OPENING in one.text),
        Draft("heading", f"{ORIGINAL} Running shoes.", DraftSource.PATTERN, "{original} {heading}."),
    ]
    page.body = page.body.replace(OPENING, "We no longer sell them.").replace("Running shoes", "Walking boots")
    bot.run()  # makes the database
    for draft in drafts:
        drafted = DraftedPage(url, brief.title, brief.description, [draft], brief.placeholders)
        with changing_site(load_settings(bot.config), "127.0.0.1") as work:
            add_offer(work, Proposal("", "description", [drafted]))
        assert "The page has changed" in bot.call("approve", "--all", exit_code=None).output


def test_automatic_rounds_keep_to_the_weekly_cap(bot):
    bot.configure(site=f"{AUTO}\nauto_pages_a_week = 1")
    finish_first_round(bot, ["/shoes", "/trail"])
    wait(bot, until=lambda: fates(bot).count(Fate.STARTED_ITSELF) == 2)
    first, second = sorted(offer.closed_at for offer in bot.rows(Offer) if offer.fate == Fate.STARTED_ITSELF)
    assert second - first >= timedelta(days=7)


def test_a_models_drafts_wait_for_a_person_even_on_an_automatic_site(bot, model):
    bot.configure(top=model.settings(), site=f"{AUTO}\ndrafting = true")
    finish_first_round(bot, body="<h1>Running shoes</h1>")
    bot.run(8)
    assert len(model.requests) == 1
    assert "source: model" in bot.call("drafts").output
    assert fates(bot) == [Fate.WAITING]


def test_a_model_that_fails_does_not_fail_the_run(bot, model):
    bot.configure(top=model.settings('api_key_env = "UNSET_KEY"'), site=f"{FILE}\ndrafting = true")
    finish_first_round(bot)
    assert any("UNSET_KEY" in email for email in bot.emails())
    assert "source: page" in bot.call("drafts").output


def test_drafts_can_be_reworded_in_a_sheet(bot):
    finish_first_round(bot)
    sheet = bot.folder / "next.xlsx"
    bot.call("drafts", "--out", sheet)
    save_rows(sheet, [row | {"variant 1": B, "approved": "yes"} for row in read_rows(sheet)])
    bot.call("add", "--from", sheet)
    assert bot.rows(Test)[1].variants[1].description == B
    assert "No drafts are waiting" in bot.call("drafts").output


def test_a_stopped_test_gets_no_next_round(bot):
    bot.site.pages["/shoes"].body = BODY
    bot.add()
    bot.run()
    bot.call("stop", "/shoes")
    bot.run_daily(2)
    assert not fates(bot)
    assert f"No next round for {bot.shop.url('/shoes')}\n  You stopped the test." in bot.call("drafts").output


def test_drafts_says_when_a_page_has_no_words_for_a_next_round(bot):
    finish_first_round(bot, body="")
    assert fates(bot) == [Fate.NO_DRAFT]
    assert "No draft was good enough" in bot.call("drafts").output


def start_socks(bot):
    """A group that tries a pattern, beside two untested pages."""
    rows = []
    for path in [*(f"/socks/{colour}" for colour in COLOURS), "/socks/untested", "/tents/untested"]:
        text = f"Socks that last, from {path[1:].replace('/', ' ')}."
        body = f"<h1>Wool socks</h1><p>{OPENING.replace('running shoes', f'{path[7:]} wool socks')}</p>"
        bot.shop.add_page(path, "Socks", text, clicks_a_day=600, history_days=30, body=body)
        if "untested" not in path:
            rows.append(
                {"url": bot.shop.url(path), "group": "socks", "variant 1": PATTERN, "variant 1 idea": "Delivery"}
            )
    save_rows(bot.folder / "plan.xlsx", rows)
    bot.call("add", "--from", bot.folder / "plan.xlsx")


def test_a_group_gets_its_second_round_as_a_new_group(bot):
    start_socks(bot)
    give_verdicts(bot)
    bot.call("approve", "socks round 2")
    assert [(test.name, len(test.members)) for test in bot.rows(Test)] == [("socks", 6), ("socks round 2", 6)]


def test_the_email_shows_every_text_that_will_start_by_itself(bot):
    bot.configure(site=AUTO)
    start_socks(bot)
    give_verdicts(bot)
    assert all(f"Our {colour} wool socks" in bot.emails()[-1] for colour in COLOURS)


def test_a_proved_pattern_is_offered_to_the_untested_pages_of_its_folder(bot):
    start_socks(bot)
    give_verdicts(bot)
    assert "/tents" not in bot.call("drafts").output
    bot.call("approve", "/socks/untested")
    challenger = bot.rows(Test)[-1].variants[1]
    assert (challenger.idea, challenger.pattern) == ("delivery", PATTERN)


def test_no_round_is_offered_against_a_winner_that_is_unlikely_to_be_beaten(bot):
    bot.site.pages["/shoes"].body = BODY
    bot.add()
    give_verdicts(bot, lift=0.5)
    assert fates(bot) == [Fate.NO_DRAFT]
    assert "more clicks than its test would cost" in bot.call("drafts").output
