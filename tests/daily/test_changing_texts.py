"""Prices, dates and words change, on the page and in the variants."""

import pytest

from seobandit.words.notices import Kind
from tests.bot import EDIT, FILE, ORIGINAL, A, B

pytestmark = pytest.mark.slow

AT_49, AT_69 = "Waterproof running shoes from £49.", "Waterproof running shoes from £69."
PATTERN, TYPED = "{original} Free delivery.", "Free delivery on waterproof trainers, from £49."


@pytest.fixture
def page(bot):
    """On a site whose template lets the owner's later change win."""
    bot.configure(site=FILE.replace(" }", ', titles = "titles.json", originals = "originals.json" }'))
    bot.site.pages["/shoes"].description = AT_49
    return bot.site.pages["/shoes"]


def clicks(bot):
    return [variant["clicks"] for variant in bot.test()["variants"]]


def test_a_pattern_follows_a_new_price_and_keeps_its_evidence(bot, page):
    bot.add(variants=[PATTERN])
    bot.run_until(lambda: clicks(bot)[1] and "Free" in bot.live())
    before = clicks(bot)
    page.description = AT_69
    bot.run()
    assert (bot.live(), bot.test()["state"], clicks(bot)) == (f"{AT_69} Free delivery.", "running", before)
    bot.call("stop", "shoes")
    assert bot.live() == AT_69


def test_a_winner_follows_a_new_price_and_keeps_its_credit(bot, page):
    bot.keep_a(PATTERN)
    page.description = AT_69
    bot.run(days_later=7)
    assert (bot.live(), bot.live_winners()) == (f"{AT_69} Free delivery.", [1])


def test_a_permanent_winner_whose_price_changes_keeps_its_credit(bot, page):
    bot.keep_a(TYPED)
    page.description = TYPED.replace("49", "69")
    bot.run(days_later=7)
    bot.run(days_later=1)
    assert (bot.live(), bot.live_winners(), bot.open_notices()) == (page.description, [1], set())


def test_a_typed_text_with_the_old_price_comes_down_until_it_is_corrected(bot, page):
    bot.keep_a(TYPED)
    page.description = AT_69
    bot.run(days_later=7)
    assert (bot.live(), bot.live_winners(), bot.open_notices()) == (AT_69, [], {Kind.OUTDATED})
    assert "“49”" in bot.emails()[-1]
    assert "carries on" in bot.call("variant", "shoes", "--edit", "A", TYPED.replace("49", "69")).stdout
    assert (bot.live(), bot.live_winners(), bot.open_notices()) == (TYPED.replace("49", "69"), [1], set())


def test_resume_never_publishes_words_that_the_edit_deleted(bot, page):
    bot.add(variants=[PATTERN, TYPED])
    page.description = "Running shoes from £49."
    bot.run()
    said = bot.call("resume", "shoes").stdout
    assert "still paused" in said and "“waterproof”" in said
    bot.run(days_later=10)
    assert bot.live() == page.description
    bot.call("variant", "shoes", "--retire", "B")
    bot.run_until(lambda: bot.live() != page.description)
    assert bot.live() == "Running shoes from £49. Free delivery."


def test_by_hand_the_page_s_new_price_is_accepted_in_place_of_the_original(bot, page):
    bot.start_by_hand()
    bot.call("stop", "shoes")
    page.description = AT_69
    bot.run(days_later=1)
    assert not bot.open_notices()
    bot.add(variants=[B])
    assert bot.test()["variants"][0]["description"] == AT_69


def test_by_hand_a_new_price_in_the_challenger_reaches_the_original_too(bot, page):
    bot.start_by_hand(TYPED)
    page.description = TYPED.replace("49", "69")
    bot.run(days_later=1)
    assert bot.test()["state"] == "running"
    assert AT_69 in bot.call("stop", "shoes").stdout


@pytest.mark.parametrize(("text", "keeps_evidence"), [(A.replace("trainers", "trainer"), True), (B, False)])
def test_a_mended_typo_keeps_a_variant_s_evidence_and_other_words_do_not(bot, text, keeps_evidence):
    bot.add()
    bot.run_until(lambda: clicks(bot)[1] and bot.live() == A)
    before = clicks(bot)
    bot.call("variant", "shoes", "--edit", "A", text)
    assert (bot.live(), clicks(bot)[1]) == (text, before[1] * keeps_evidence)


def test_a_winner_that_is_reworded_is_no_longer_counted(bot):
    bot.keep_a()
    assert "no longer counted" in bot.call("variant", "shoes", "--edit", "A", B).stdout
    assert (bot.live(), bot.live_winners()) == (B, [])


def test_one_page_of_a_group_can_be_corrected_or_taken_out(bot):
    first, second, third = bot.add_group(3)
    bot.call("stop", "socks", "--keep", "A")
    assert "--page" in bot.call("variant", "socks", "--edit", "A", B, exit_code=2).stderr
    bot.call("variant", "socks", "--edit", "A", B, "--page", first)
    bot.call("stop", "socks", "--page", bot.shop.url(second))
    bot.run(days_later=7)
    assert [bot.live(path) for path in (first, second, third)] == [B, f"About {second}.", f"About {third}. Sale."]
    assert bot.live_winners() == [1]


def test_a_page_that_has_left_its_running_group_can_be_tested_alone(bot):
    first, _ = bot.add_group(2)
    bot.call("stop", "socks", "--page", first)
    bot.add(first, [B])
    bot.run_until(lambda: bot.live(first) == B)
    bot.call("stop", "socks", "--keep", "A")
    assert (bot.live(first), bot.test(first)["state"]) == (B, "running")


def test_rounds_add_up_until_the_page_is_rewritten(bot):
    bot.keep_a()
    bot.keep_a(B)
    assert bot.live_winners() == [1, 1]
    bot.edit_file(EDIT)
    bot.run(days_later=7)
    bot.run(days_later=1)
    assert bot.live_winners() == []


def test_every_text_stays_in_the_history_and_the_first_can_be_put_back(bot):
    bot.keep_a()
    bot.keep_a(B)
    history = bot.call("status", "shoes").stdout.partition("History of")[2]
    assert all(text in history for text in (ORIGINAL, A, B))
    assert "original is live" in bot.call("stop", "shoes", "--first").stdout
    assert (bot.live(), bot.live_winners()) == (ORIGINAL, [])


def test_by_hand_the_first_text_is_asked_for(bot):
    bot.start_by_hand()
    bot.call("stop", "shoes", "--keep", "A")
    bot.add(variants=[B])
    assert f"  {ORIGINAL}" in bot.call("stop", "shoes", "--first").stdout
    bot.site.pages["/shoes"].description = ORIGINAL
    bot.run(days_later=1)
    assert (bot.open_notices(), bot.live_winners()) == (set(), [])


def test_by_hand_the_original_follows_a_corrected_price_but_no_other_number(bot, page):
    page.description = "Running shoes in 30 colours, from £49."
    bot.start_by_hand("Trainers from £49, with 30-day returns.")
    bot.call("variant", "shoes", "--edit", "A", "Trainers from £69, with 14-day returns.")
    page.description = "Trainers from £69, with 14-day returns."
    assert "Running shoes in 30 colours, from £69." in bot.call("stop", "shoes").stdout


def test_by_hand_a_new_price_in_the_title_dates_the_description_that_we_put_there(bot, page):
    page.title = "Running shoes from £49"
    bot.start_by_hand(TYPED)
    page.title = "Running shoes from £69"
    bot.run(days_later=1)
    assert bot.open_notices() == {Kind.OUTDATED, Kind.PASTE_BACK}
    assert AT_69 in bot.call("status").stdout


def test_by_hand_a_claim_that_the_owner_dropped_is_not_asked_back(bot, page):
    page.description = "Vegan running shoes for road and trail, in half sizes and three widths. Order today."
    bot.start_by_hand()
    bot.call("stop", "shoes")
    page.description = "Running shoes for road and trail, in half sizes and three widths. Order today."
    bot.run_daily(2)
    assert not bot.open_notices()
    bot.add(variants=[B])


@pytest.mark.parametrize(
    ("before", "after", "typed"),
    [
        ("Running shoes from £49.00.", "Running shoes from £69.00.", "Trainers from £49."),
        ("Shoes from £49. Free delivery over £49.", "Shoes from £69. Free delivery over £49.", "Trainers from £49."),
        ("防水シューズ 4,980円。", "防水シューズ 6,980円。", "4980円で買える防水シューズ。"),
        ("Bio Kaffee aus Peru.", "Kaffee aus Peru.", "Frischer Bio Kaffee."),
    ],
)
def test_an_old_claim_is_held_back_however_it_is_written(bot, page, before, after, typed):
    page.description = before
    bot.add(variants=[typed])
    page.description = after
    bot.run()
    bot.call("resume", "shoes")
    assert (bot.open_notices(), bot.live()) == ({Kind.OUTDATED}, after)


def test_our_title_comes_down_when_the_owner_rewrites_the_description_beside_it(bot, page):
    bot.call("add", bot.shop.url("/shoes"), "-t", "Trainers from £49", "-v", TYPED)
    bot.call("stop", "shoes", "--keep", "A")
    page.description = "Our new trail range, now from £69."
    bot.run(days_later=7)
    bot.run(days_later=1)
    assert (bot.live_title(), bot.live()) == (page.title, page.description)


def test_an_earlier_round_s_title_with_the_old_price_comes_down(bot, page):
    bot.call("add", bot.shop.url("/shoes"), "-t", "Trainers from £49")
    bot.call("stop", "shoes", "--keep", "A")
    bot.add(variants=[PATTERN])
    page.description = AT_69
    bot.run()
    assert (bot.live_title(), bot.live_winners()) == (page.title, [])
    assert "Trainers from £49" in bot.emails()[-1]


def test_an_earlier_winner_is_still_watched_after_a_round_that_changed_nothing(bot, page):
    bot.keep_a()
    bot.add(variants=[B])
    bot.call("stop", "shoes")
    bot.run(days_later=40)
    assert bot.live_winners() == [1]
    page.description = EDIT
    bot.run(days_later=7)
    bot.run(days_later=1)
    assert bot.live_winners() == [] and "an earlier test chose" in bot.emails()[-1]


def test_a_winner_on_a_page_that_was_rewritten_altogether_is_not_counted(bot, page):
    bot.keep_a()
    page.title, page.description = "Trainers for all", EDIT
    bot.run(days_later=7)
    bot.run(days_later=3)
    assert bot.live_winners() == []


def test_the_page_s_own_title_is_not_taken_for_a_winner_that_differs_only_in_capitals(bot, page):
    page.title = "Running shoes from £49"
    bot.call("add", bot.shop.url("/shoes"), "-t", "Running Shoes From £49")
    bot.call("stop", "shoes", "--keep", "A")
    page.title = "Running shoes from £69"
    bot.run(days_later=7)
    assert (bot.live_winners(), bot.open_notices()) == ([], {Kind.OUTDATED})


def test_by_hand_a_new_separator_is_not_taken_for_the_title_without_its_brand(bot, page):
    bot.configure(site="")
    page.title = "Running shoes | Acme"
    bot.call("add", bot.shop.url("/shoes"), "-t", "Running shoes")
    page.title = "Running shoes - Acme"
    bot.run(days_later=1)
    assert "Saw variant A" not in bot.call("status", "shoes").stdout


def test_a_page_whose_own_text_has_a_counter_waits_and_says_why(bot, page):
    page.description = "Browse 1,234 jobs in Leeds."
    bot.add()
    for number in range(5):
        page.description = f"Browse {990 + number} jobs in Leeds."
        bot.run(days_later=1)
    assert (bot.open_notices(), bot.test()["state"]) == ({Kind.RESTLESS}, "paused")
    bot.run(days_later=14)
    assert bot.test()["state"] == "running"


def test_a_winner_counts_again_once_a_seasonal_title_has_gone(bot, page):
    bot.keep_a("{title}: free delivery on every pair.")
    for title, counted in (("Running shoes Black Friday sale", []), ("Running shoes", [1])):
        page.title = title
        bot.run(days_later=7)
        bot.run(days_later=7)
        assert (bot.live(), bot.live_winners()) == (f"{title}: free delivery on every pair.", counted)
