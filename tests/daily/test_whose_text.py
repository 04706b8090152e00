"""Telling a person's text from our own, through caches, maintenance pages and late pastes."""

import pytest

from seobandit.simulation.standins.server import Response
from seobandit.store.journal import Notice
from seobandit.words.notices import Level
from tests.bot import FILE, ORIGINAL, A, B

pytestmark = pytest.mark.slow

MAINTENANCE = "We will be back soon."


def to_do(bot):
    return {notice.kind: notice for notice in bot.rows(Notice) if notice.level == Level.TODO and not notice.closed_at}


def run_during_maintenance(bot):
    bot.site.cache["/shoes"] = MAINTENANCE
    bot.run(days_later=1)
    bot.site.cache.clear()


def start_with_a_deploy_pending(bot):
    bot.add()
    bot.site.cache["/shoes"] = ORIGINAL
    bot.run()


@pytest.mark.parametrize(
    ("command", "paste"),
    [("stop shoes", ORIGINAL), ("pause shoes", ORIGINAL), ("stop shoes --keep B", B)],
    ids=["stop", "pause", "keep"],
)
def test_a_maintenance_page_does_not_cancel_a_paste(bot, command, paste):
    bot.configure(site="")
    bot.add(variants=(A, B))
    bot.site.pages["/shoes"].description = A
    bot.run(days_later=1)
    bot.call(*command.split())
    run_during_maintenance(bot)
    bot.run_daily(2)
    assert [notice.paste for notice in to_do(bot).values()] == [paste]


def test_a_maintenance_page_in_place_of_a_new_text_is_not_blamed_on_the_theme(bot):
    start_with_a_deploy_pending(bot)
    run_during_maintenance(bot)
    bot.run(days_later=1)
    assert (bot.test()["state"], bot.live()) == ("running", A)


def test_keeping_a_variant_during_maintenance_does_not_take_it_down(bot):
    bot.start_with_challenger_live()
    bot.site.cache["/shoes"] = MAINTENANCE
    bot.call("stop", "shoes", "--keep", "A")
    bot.site.cache.clear()
    bot.run_daily(2)
    assert bot.live() == A


def test_our_own_text_is_still_ours_after_an_outage(bot):
    bot.add(variants=(A, B))
    bot.call("stop", "shoes", "--keep", "A")
    bot.site.pages["/shoes"].response = Response(404)
    bot.call("stop", "shoes", "--keep", "B")
    bot.site.pages["/shoes"].response = None
    bot.run(days_later=7)
    run_during_maintenance(bot)
    bot.run(days_later=7)
    assert bot.live() == B


def test_an_edit_that_a_cache_hides_before_the_first_draw_stops_nothing(bot):
    bot.add()
    bot.site.cache["/shoes"] = ORIGINAL
    bot.edit_file("Written by the marketing team.")
    bot.call("pause", "shoes")
    bot.run_daily(2)
    bot.site.cache.clear()
    assert bot.live() == "Written by the marketing team."


def test_a_person_s_choice_outlasts_a_later_restore(bot):
    start_with_a_deploy_pending(bot)
    bot.call("pause", "shoes")
    bot.site.cache.clear()
    bot.run(days_later=60)
    bot.edit_file(A)
    bot.run(days_later=1)
    bot.configure(site=f"{FILE}\nfreezes = [{{ from = 2026-12-10, to = 2026-12-24 }}]")
    bot.run_daily(3)
    assert bot.live() == A


def test_a_winner_that_was_removed_while_the_page_was_away_is_not_written_back(bot):
    bot.add()
    bot.call("stop", "shoes", "--keep", "A")
    bot.site.pages["/shoes"].response = Response(404)
    bot.run(days_later=7)
    (bot.folder / "descriptions.json").unlink()
    bot.site.pages["/shoes"].response = None
    bot.run(days_later=7)
    assert bot.live() == ORIGINAL


def test_a_variant_can_be_pasted_first_and_kept_afterwards(bot):
    bot.configure(site="")
    bot.add()
    bot.call("pause", "shoes")
    bot.site.pages["/shoes"].description = A
    bot.run(days_later=1)
    assert "A is live" in bot.call("stop", "shoes", "--keep", "A").stdout


def test_a_winner_with_a_word_changed_on_purpose_is_not_asked_for_for_ever(bot):
    bot.configure(site="")
    bot.add()
    bot.call("stop", "shoes", "--keep", "A")
    bot.site.pages["/shoes"].description = A.replace("trainers", "trainer")
    bot.run(days_later=1)
    assert "typo" in to_do(bot)
    bot.run(days_later=30)
    assert not to_do(bot)


def test_withdrawing_a_winner_that_was_made_permanent_says_so_once(bot):
    bot.add()
    bot.call("stop", "shoes", "--keep", "A")
    bot.site.pages["/shoes"].description = A
    bot.call("stop", "shoes")
    for days in (3, 1, 7, 30):
        bot.run(days_later=days)
    assert sum("saved in the CMS" in email for email in bot.emails()) == 1


def test_a_mistyped_variant_does_not_become_the_next_original(bot):
    bot.configure(site="")
    bot.add()
    bot.run()
    bot.site.pages["/shoes"].description = A.replace("delivery", "delivry")
    assert "Put the original" in bot.call("stop", "shoes").stdout
    assert "Take it down first." in bot.add(variants=[B], exit_code=2).stderr


def test_a_garbled_variant_does_not_become_the_original_on_resume(bot):
    start_with_a_deploy_pending(bot)
    bot.site.cache["/shoes"] = A[::2]
    bot.run(days_later=1)
    assert "garbled" in bot.call("resume", "shoes").stdout
    assert bot.test()["variants"][0]["description"] == ORIGINAL
    bot.run(days_later=3)
    bot.call("resume", "shoes")
    assert bot.test()["variants"][0]["description"] == A[::2]  # it outlasted the rollback, so a person wrote it
