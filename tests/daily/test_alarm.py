"""Settings that go wrong, and clocks, while a challenger is live."""

import shutil
import socket
import threading
import time
from datetime import timedelta

import pytest

from seobandit.basics import clock
from seobandit.daily import heartbeat
from seobandit.store.history import Order
from seobandit.store.journal import Run
from seobandit.store.tests import Member
from tests.bot import FILE, ORIGINAL, A
from tests.store.test_recover import Monitor

pytestmark = pytest.mark.slow

TYPOS = {
    "in the site": lambda text: text + 'client = ["x@example.com"]\n',
    "at the top": lambda text: "hartbeat = 1\n" + text,
    "a wrong value": lambda text: text + '[tests]\ndeadline_weeks = "many"\n',
    "another site": lambda text: text + '[[sites]]\nproperty = "example"\n',
}
WORSE_TYPOS = {
    "curly quotes": lambda text: text + "tone = “warm”\n",
    "the database": lambda text: text.replace("database =", "databse ="),
    "the publisher": lambda text: text.replace("publisher =", "publsher ="),
}


@pytest.mark.parametrize("typo", TYPOS | WORSE_TYPOS)
def test_a_typo_is_emailed_once_a_day_and_does_not_block_stop(bot, typo):
    with Monitor() as monitor:
        bot.configure(f'heartbeat = "{monitor.origin}/ping"')
        bot.start_with_challenger_live()
        if typo in TYPOS:  # these need no earlier copy of the settings
            (bot.folder / "backups/seobandit.toml").unlink()
        bot.config.write_text((TYPOS | WORSE_TYPOS)[typo](bot.config.read_text()), encoding="utf-8")
        bot.mailbox.messages.clear()
        bot.call("run", "--dry-run", exit_code=2)
        assert not bot.emails()
        for days in (0, 0, 1):
            bot.run(days, exit_code=2)
        assert [str(bot.config) in email for email in bot.emails()] == [True, True]
        assert monitor.paths[-1] == "/ping/fail"
    bot.call("stop", "--all")
    assert bot.live() == ORIGINAL


def test_stop_does_not_guess_at_a_misspelt_database(bot):
    bot.config.write_text(WORSE_TYPOS["the database"](bot.config.read_text()))
    assert "Did you mean `database`" in bot.call("stop", "--all", exit_code=2).stderr


def test_a_key_that_has_gone_is_emailed_and_does_not_block_stop(bot):
    bot.start_with_challenger_live()
    (bot.folder / "service-account.json").unlink()
    bot.run(1, exit_code=2)
    assert "service-account.json" in bot.emails()[-1]
    bot.call("stop", "shoes")
    assert bot.live() == ORIGINAL


def rename(bot, name):
    bot.google.properties[name] = bot.shop.performance
    bot.config.write_text(bot.config.read_text().replace(f'"{bot.shop.site_property}"', f'"{name}"'))


def test_a_renamed_property_keeps_its_tests(bot):
    bot.start_with_challenger_live()
    seen = bot.test()["variants"][0]["impressions"]
    rename(bot, "sc-domain:127.0.0.1")
    assert "1 test" in bot.run(1).stdout
    assert bot.test()["variants"][0]["impressions"] >= seen > 0
    bot.call("stop", "--all", "--site", "sc-domain")
    assert bot.live() == ORIGINAL


def test_a_property_that_does_not_cover_the_pages_is_another_site_and_that_is_emailed(bot):
    bot.start_with_challenger_live()
    rename(bot, bot.shop.url("/blog/"))
    bot.run(1, exit_code=1)
    assert any(f"{bot.shop.site_property} has tests under way" in email for email in bot.emails())
    assert bot.live() == A


def test_a_wider_site_that_was_there_all_along_does_not_inherit_tests(bot):
    bot.google.properties["sc-domain:127.0.0.1"] = bot.shop.performance
    wider = '[[sites]]\nproperty = "sc-domain:127.0.0.1"\n'
    bot.config.write_text(bot.config.read_text() + wider)
    bot.add()
    bot.run()
    bot.config.write_text(bot.config.read_text().partition("[[sites]]")[0] + wider)
    assert "has tests under way" in bot.run(1, exit_code=1).stderr


@pytest.mark.parametrize("days", [20, 365])
def test_a_clock_that_was_ahead_ends_no_test_and_silences_no_email(bot, days):
    bot.configure("[tests]\ndeadline_weeks = 3")
    bot.start_with_challenger_live()
    today = bot.google.stalled_on = clock.today()
    bot.shop.wake_on(today + timedelta(days))
    assert ("clock" in bot.run(exit_code=1).stderr) == (days > 30)
    assert (bot.live(), bot.test()["state"]) == (A, "running")
    bot.call("pause", "shoes")
    bot.call("resume", "shoes")
    bot.shop.wake_on(today)
    bot.google.stalled_on = None
    bot.mailbox.messages.clear()
    bot.run_daily(9)
    assert bot.emails()
    assert bot.test()["state"] == "running"
    assert max([run.finished_at for run in bot.rows(Run)] + [order.at for order in bot.rows(Order)]) <= clock.now()


def test_a_clock_that_is_behind_changes_nothing(bot):
    bot.start_with_challenger_live()
    runs = [run.finished_at for run in bot.rows(Run)]
    bot.shop.wake_on(clock.today() - timedelta(365))
    assert "clock" in bot.run(exit_code=1).stderr
    assert [run.finished_at for run in bot.rows(Run)] == runs


def test_a_real_month_away_is_no_wrong_clock(bot):
    bot.add()
    bot.run()
    bot.run(days_later=40)


def test_a_heartbeat_that_trickles_is_given_up(monkeypatch, caplog):
    def trickle(server):
        with server.accept()[0] as connection, pytest.raises(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nX: ")
            for _ in range(200):
                connection.sendall(b"x")
                time.sleep(0.02)

    monkeypatch.setattr(heartbeat, "SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as server:
        (thread := threading.Thread(target=trickle, args=[server])).start()
        heartbeat.beat(f"http://127.0.0.1:{server.getsockname()[1]}/", succeeded=True)
        thread.join()
    assert "TimeoutError" in caplog.text


def test_stop_carries_on_beside_sites_that_share_a_password_and_sends_it_to_neither(bot, monkeypatch):
    monkeypatch.setenv("WORDPRESS_PASSWORD", "whose?")
    bot.keep_a()
    bot.shop.add_page("/blog/post", "Post", "A post.", history_days=1)
    blog = f'[[sites]]\nproperty = "{bot.shop.url("/blog/")}"\n'
    bot.google.properties[bot.shop.url("/blog/")] = bot.shop.performance
    bot.configure(site=f"{FILE}\n{blog}{FILE}")
    bot.add("/blog/post")
    bot.call("stop", "post", "--keep", "A")
    with bot.session() as session:
        session.get(Member, 2).publisher = "wordpress"
        session.commit()
    with Monitor() as first, Monitor() as second:
        wordpress = 'publisher = {{ kind = "wordpress", username = "seo", url = "{}" }}\n'.format
        other = '[[sites]]\nproperty = "sc-domain:other.test"\n'
        bot.configure(site=f"{FILE}\n{blog}{wordpress(first.origin)}{other}{wordpress(second.origin)}")
        shutil.rmtree(bot.folder / "backups")
        bot.call("stop", "shoes")
        assert bot.live() == ORIGINAL
        failure = bot.call("stop", "post", exit_code=1).stderr.splitlines()[-1]
        assert "/blog/post" in failure and "both use WORDPRESS_PASSWORD" in failure
        bot.call("stop", "--all", exit_code=1)
        assert first.paths == second.paths == []


@pytest.mark.parametrize(("what", "misses"), [("shoes", 1), ("--all", 1), ("shoes", 2)])
def test_stop_tries_again_after_a_restore_that_went_to_a_mistyped_file(bot, what, misses):
    bot.keep_a()
    bot.configure(site=FILE.replace("descriptions", "descripions"))
    for _ in range(misses):
        bot.call("stop", "shoes")
    bot.configure()
    bot.call("stop", what)
    assert bot.live() == ORIGINAL
