"""A run that dies at any side effect is finished by the next."""

import shutil
import smtplib
import threading
from contextlib import contextmanager

import pytest
from sqlalchemy.orm import Session

from seobandit.daily.run import run_sites
from seobandit.experiments.stop import stop_all
from seobandit.publishers.file import FilePublisher
from seobandit.settings.load import load_settings
from seobandit.store.history import Write
from seobandit.store.journal import Notice
from seobandit.store.tests import Decision, Member, Period
from tests.bot import ORIGINAL, SQLITE, A, Bot

pytestmark = pytest.mark.slow

SIDE_EFFECTS = [(Session, "commit"), (FilePublisher, "write"), (smtplib.SMTP, "data")]


class Killed(BaseException):
    pass


@contextmanager
def dying_at(step):
    """Steps count the moments just before and just after each side effect."""
    passed = []

    def moment():
        passed.append(None)
        if len(passed) >= step:
            raise Killed

    def mortal(effect):
        def wrapper(*args, **options):
            if effect is not real_commit:  # just before a commit is just after the effect before it
                moment()
            result = effect(*args, **options)
            moment()
            return result

        return wrapper

    real_commit = Session.commit
    with pytest.MonkeyPatch.context() as patch:
        for owner, name in SIDE_EFFECTS:
            patch.setattr(owner, name, mortal(getattr(owner, name)))
        yield


def record(bot):
    return {
        "live": [bot.live(path) for path in bot.site.pages],
        "tests": bot.tests(),
        "draws": [(row.member_id, row.variant, row.chances) for row in bot.rows(Decision)],
        "periods": [(row.member_id, row.variant, bool(row.confirmed_at)) for row in bot.rows(Period)],
        "originals": [(row.original.snippet, row.original.stored, row.status) for row in bot.rows(Member)],
        "writes": [(row.member_id, row.text_id, row.outcome) for row in bot.rows(Write)],
        "notices": [(row.kind, row.test_id, bool(row.told_at)) for row in bot.rows(Notice)],
    }


def test_a_run_killed_at_each_side_effect_in_turn_ends_as_an_unbroken_one(shop, tmp_path_factory):
    bot = Bot(shop, SQLITE)
    bot.configure("[tests]\ndeadline_weeks = 2")
    bot.add()
    shop.pass_days(14)  # so that this day has a verdict, as well as new draws
    for number in range(5):
        shop.add_page(f"/socks-{number}", "Socks", ORIGINAL, history_days=10)
        bot.add(f"/socks-{number}")
    morning = shutil.copytree(bot.folder, tmp_path_factory.mktemp("morning") / "copy")
    bot.run()
    expected, (email,) = record(bot), bot.mailbox.messages
    assert A in expected["live"]
    assert expected["tests"][0]["verdict"]

    for step in range(1, 100):
        (bot.folder / "descriptions.json").unlink(missing_ok=True)
        shutil.copytree(morning, bot.folder, dirs_exist_ok=True)
        bot.mailbox.messages.clear()
        try:
            with dying_at(step):
                bot.run()
            break
        except Killed:
            bot.run()
        assert record(bot) == expected, step
        # Death between sending and recording it repeats the email, which is better than losing it.
        assert {mail["Subject"] for mail in bot.mailbox.messages} == {email["Subject"]}, step
    assert 12 < step < 99


def in_threads(*jobs):
    threads = [threading.Thread(target=job) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def test_two_runs_at_once_draw_once_and_send_once(bot):
    bot.add()
    bot.google.seconds["query"] = 0.2
    outcomes = []
    in_threads(*[lambda: outcomes.append(run_sites(load_settings(bot.config)))] * 2)
    assert sorted((outcome.tests, outcome.failures) for outcome in outcomes) == [(0, []), (1, [])]
    assert (len(bot.rows(Decision)), len(bot.emails())) == (1, 1)


def test_stop_during_a_run_waits_for_it_and_has_the_last_word(bot, monkeypatch):
    for number in range(5):
        bot.shop.add_page(f"/socks-{number}", "Socks", ORIGINAL, history_days=10)
        bot.add(f"/socks-{number}")
    settings, about_to_write, stopped = load_settings(bot.config), threading.Event(), threading.Event()
    write = FilePublisher.write

    def slow_write(publisher, changes):
        if any(change.snippet for change in changes):
            about_to_write.set()
            stopped.wait(0.5)
        return write(publisher, changes)

    def stop():
        assert about_to_write.wait(30)
        stop_all(settings, None)
        stopped.set()

    monkeypatch.setattr(FilePublisher, "write", slow_write)
    in_threads(lambda: run_sites(settings), stop)
    assert {bot.live(path) for path in bot.site.pages} == {ORIGINAL}
    assert {test["verdict"] for test in bot.tests()} == {"stopped"}
