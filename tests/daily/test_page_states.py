"""Turns in a test's life at which a person's text could be lost, or a gain wrongly counted."""

import json

import pytest

from seobandit.simulation.standins.server import Response
from seobandit.store.sites import TitleChange
from seobandit.words.notices import Kind
from tests.bot import EDIT, FILE, ORIGINAL, A, B

pytestmark = pytest.mark.slow

HTML = {"Content-Type": "text/html"}
MAINTENANCE_PAGES = [
    Response(200, b"<html><head><title>Down for maintenance</title></head><body><p>Back soon", HTML),
    Response(200, b'<title>Hang tight</title><meta name="description" content="Our elves are busy."><h1>Hi', HTML),
]


def test_resume_works_after_an_edit_that_was_made_while_a_deploy_was_pending(bot):
    bot.add()
    bot.site.cache["/shoes"] = ORIGINAL
    bot.run()
    bot.edit_file(EDIT)
    bot.site.cache.clear()
    bot.run_daily(4)
    bot.call("resume", "shoes")
    assert (bot.test()["state"], bot.test()["variants"][0]["description"]) == ("running", EDIT)


def test_a_winner_that_has_gone_is_not_counted_again_later(bot):
    bot.keep_a()
    assert bot.live_winners() == [1]
    (bot.folder / "descriptions.json").unlink()
    bot.run(days_later=7)
    for days in (1, 7, 7):
        bot.run(days_later=days)
        assert (bot.live(), bot.live_winners()) == (ORIGINAL, [])


def test_stop_spares_a_person_s_choice_after_a_404(bot):
    bot.start_with_challenger_live()
    bot.call("pause", "shoes")
    bot.edit_file(A)
    bot.run_daily(2)
    assert "will not be overwritten" in bot.call("status").stdout
    bot.site.pages["/shoes"].response = Response(404)
    bot.run(days_later=1)
    bot.call("stop", "shoes")
    assert bot.live() == A


def test_stop_spares_a_choice_made_since_the_last_run_and_says_where_it_is(bot):
    bot.start_with_challenger_live()
    bot.call("pause", "shoes")
    bot.run(days_later=1)
    bot.edit_file(A)
    assert A in bot.call("stop", "shoes").stdout
    assert bot.live() == A


def test_the_end_of_a_freeze_spares_a_choice_and_only_then_tells_of_it(bot):
    bot.add(variants=(A, B), lifts=[-0.1, 0.1])
    bot.configure(site=f"{FILE}\nfreezes = [{{ from = 2026-10-06, to = 2026-10-12 }}]")
    bot.run()
    bot.edit_file(A)
    bot.run_daily(2)
    assert bot.open_notices() == {Kind.FREEZE}
    for days in (6, 1, 14):
        bot.run(days_later=days)
        assert bot.live() == A
    assert "will not be overwritten" in bot.call("status").stdout


def test_a_stuck_page_waits_for_resume_though_it_answers_404_once(bot):
    bot.add()
    bot.site.cache["/shoes"] = ORIGINAL
    bot.run()
    assert "rolled back" in bot.run(days_later=3, exit_code=1).stderr
    bot.site.pages["/shoes"].response = Response(404)
    bot.run(days_later=1, exit_code=1)
    bot.site.pages["/shoes"].response = None
    bot.site.cache.clear()
    for days in (1, 13):
        bot.run(days_later=days, exit_code=1)
        assert (bot.test()["state"], bot.live()) == ("paused", ORIGINAL)


def test_one_odd_fetch_at_the_finish_does_not_cost_a_group_s_page_the_winner(bot):
    paths = bot.add_group(3)
    bot.site.cache[paths[0]] = "We will be back soon."
    bot.call("stop", "socks", "--keep", "A")
    bot.site.cache.clear()
    bot.run(days_later=1)
    assert all(bot.live(path).endswith("Sale.") for path in paths)


@pytest.mark.parametrize("maintenance", MAINTENANCE_PAGES, ids=["a known notice", "some other page"])
def test_a_maintenance_page_changes_nothing(bot, maintenance):
    bot.start_with_challenger_live()
    bot.site.pages["/shoes"].response = maintenance
    bot.run_daily(2)
    bot.site.pages["/shoes"].response = None
    bot.run(days_later=1)
    assert (bot.rows(TitleChange), bot.open_notices(), bot.test()["state"]) == ([], set(), "running")


def test_a_cache_that_is_stale_on_some_fetches_does_not_take_a_winner_away(bot, monkeypatch):
    bot.keep_a()
    answers = iter([ORIGINAL, A, A] * 10)
    with monkeypatch.context() as patch:
        patch.setattr(bot.site, "description", lambda path: next(answers))
        for days in (7, 1, 7, 1, 7):
            bot.run(days_later=days)
    assert (bot.live(), bot.live_winners()) == (A, [1])
    assert not any("was to stay" in email for email in bot.emails())


def test_a_resume_that_is_refused_changes_nothing(bot):
    bot.start_with_challenger_live()
    bot.site.cache["/shoes"] = "We will be back soon."
    bot.run(days_later=1)
    bot.site.cache.clear()
    bot.site.pages["/shoes"].response = Response(503)
    assert "503" in bot.call("resume", "shoes", exit_code=2).stderr
    assert bot.live() == A


def test_resume_tells_the_truth_while_a_cache_hides_the_edit(bot):
    bot.start_with_challenger_live()
    bot.site.cache["/shoes"] = A
    bot.edit_file(EDIT)
    bot.call("pause", "shoes")
    assert "still paused" in bot.call("resume", "shoes").stdout
    assert bot.test()["state"] == "paused"
    bot.site.cache.clear()
    bot.run(days_later=1)
    assert "Resumed" in bot.call("resume", "shoes").stdout
    assert (bot.live(), bot.test()["variants"][0]["description"]) == (EDIT, EDIT)


def test_resume_carries_on_from_a_person_s_choice_of_one_of_our_texts(bot):
    bot.add(variants=(A, B))
    bot.call("pause", "shoes")
    bot.edit_file(B)
    bot.run_daily(2)
    assert "Resumed" in bot.call("resume", "shoes").stdout
    bot.call("stop", "shoes")
    assert json.loads((bot.folder / "descriptions.json").read_bytes()) == {}


def test_a_paste_of_the_original_that_is_called_off_is_told(bot):
    bot.start_by_hand()
    bot.call("pause", "shoes")
    bot.call("stop", "shoes", "--keep", "A")
    bot.run(days_later=1)
    assert "no longer needs the original" in bot.emails()[-1]


def test_a_page_that_has_moved_with_our_text_on_it_is_to_get_its_original_back(bot):
    bot.start_by_hand()
    bot.site.pages["/shoes"].response = Response(301, b"", {"Location": "/trainers"})
    bot.run(days_later=1)
    assert ORIGINAL in bot.call("stop", "--all").stdout
    bot.run(days_later=1)
    assert bot.open_notices() == {Kind.PASTE_BACK}
    bot.run(days_later=30)
    assert not bot.open_notices()


def test_a_paste_that_the_cms_cuts_short_never_becomes_the_original(bot):
    bot.configure(site="")
    bot.add()
    bot.run_until(bot.open_notices)
    bot.site.pages["/shoes"].description = A[:25]
    bot.run_daily(2)
    bot.call("resume", "shoes")
    assert (bot.open_notices(), bot.test()["variants"][0]["description"]) == ({Kind.TYPO}, ORIGINAL)
    assert ORIGINAL in bot.call("stop", "shoes").stdout


def test_seasonal_texts_raise_no_to_do_during_a_freeze(bot):
    bot.start_with_challenger_live()
    bot.configure(site=f"{FILE}\nfreezes = [{{ from = 2026-10-19, to = 2026-10-25 }}]")
    bot.run(days_later=1)
    bot.site.pages["/shoes"].description = "Half price until Sunday."
    bot.run_daily(3)
    assert bot.open_notices() == {Kind.FREEZE}
    bot.site.pages["/shoes"].description = ORIGINAL
    bot.run(days_later=25)
    assert (bot.open_notices(), bot.test()["state"]) == (set(), "running")
