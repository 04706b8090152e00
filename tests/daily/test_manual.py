from itertools import pairwise

import pytest

from seobandit.basics import clock
from seobandit.store.journal import Notice
from tests.bot import ORIGINAL, A, B

pytestmark = pytest.mark.slow


@pytest.fixture
def bot(bot):
    bot.configure(site="")
    return bot


def to_paste(bot):
    return next((notice.paste for notice in bot.rows(Notice) if notice.paste and not notice.closed_at), None)


def wait_to_be_asked(bot):
    for _ in range(20):
        bot.run()
        if to_paste(bot):
            return
        bot.shop.pass_days(14)
    pytest.fail("the user was never asked")


def test_the_user_is_told_what_to_paste_and_it_is_noticed(bot):
    bot.add()
    wait_to_be_asked(bot)
    assert A in bot.emails()[-1]
    bot.run(days_later=5)
    assert bot.test()["variants"][0]["clicks"] == bot.test()["data"]["clicks"]
    bot.site.pages["/shoes"].description = A
    bot.run_daily(2)
    bot.run(days_later=6)
    assert not to_paste(bot)
    assert bot.test()["variants"][1]["clicks"] > 0


def test_a_run_does_not_claim_a_change_that_the_user_has_yet_to_paste(bot):
    bot.add()
    assert bot.run().stdout.splitlines() == [
        f"To paste on {bot.shop.url('/shoes')}: A: {A}",
        "1 test, 0 changes, 1 to paste, 0 verdicts.",
    ]


def test_a_typo_is_shown_as_a_difference_and_not_taken_for_an_edit(bot):
    bot.add()
    wait_to_be_asked(bot)
    bot.site.pages["/shoes"].description = A.replace("delivery", "delivry")
    bot.run(days_later=1)
    assert "“delivry” should be “delivery”" in bot.emails()[-1]
    bot.run(days_later=8)
    assert (bot.test()["state"], bot.test()["variants"][1]["clicks"], to_paste(bot)) == ("running", 0, A)
    bot.site.pages["/shoes"].description = A
    bot.run(days_later=1)
    assert not to_paste(bot)


def test_the_user_is_asked_at_most_once_in_two_weeks(bot):
    bot.add(variants=(A, B), lifts=[-0.03, -0.03])
    for _ in range(24):
        bot.run(days_later=3)
        bot.site.pages["/shoes"].description = to_paste(bot) or bot.live()
    asked = [notice.created_at for notice in bot.rows(Notice) if notice.kind == "paste"]
    assert len(asked) >= 2
    assert all(clock.days_between(*pair) >= 14 for pair in pairwise(asked))


def test_a_stopped_variant_is_to_be_taken_down_at_once(bot):
    bot.add()
    wait_to_be_asked(bot)
    bot.site.pages["/shoes"].description = A
    assert ORIGINAL in bot.call("stop", "shoes").stdout
    bot.site.pages["/shoes"].description = ORIGINAL
    bot.run(days_later=1)
    assert not to_paste(bot)


def test_the_deadline_comes_though_nothing_was_pasted(bot):
    bot.add()
    wait_to_be_asked(bot)
    bot.run(days_later=140)
    assert (bot.test()["state"], bot.test()["leader"], to_paste(bot)) == ("finished", "original", None)


def test_a_paste_that_was_called_off_is_withdrawn_and_noticed_if_it_comes_anyway(bot):
    bot.add()
    wait_to_be_asked(bot)
    bot.call("stop", "shoes")
    bot.run(days_later=1)
    assert "Do not paste it" in bot.emails()[-1]
    bot.site.pages["/shoes"].description = A
    bot.run(days_later=7)
    assert to_paste(bot) == ORIGINAL


def test_a_variant_that_was_to_be_taken_down_does_not_become_the_next_original_unasked(bot):
    bot.add()
    wait_to_be_asked(bot)
    bot.site.pages["/shoes"].description = A
    bot.call("stop", "shoes")
    assert "--keep A" in bot.add(variants=[B], exit_code=2).stderr
    bot.call("stop", "shoes", "--keep", "A")
    bot.add(variants=[B])
    assert bot.test()["variants"][0]["description"] == A
