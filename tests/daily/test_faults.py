from datetime import date, timedelta

import pytest
import sqlalchemy as sa

from seobandit.basics import clock
from seobandit.simulation.standins.analytics import Performance
from seobandit.simulation.standins.google import error
from seobandit.simulation.standins.server import Response, json_response
from seobandit.simulation.standins.website import Website
from seobandit.store.journal import Run
from seobandit.store.sites import PageDay
from seobandit.store.tests import Decision, Period
from tests.bot import FILE, ORIGINAL, SQLITE, A, Bot


def true_clicks(bot):
    final_day = clock.today() - timedelta(3)
    url = bot.shop.url("/shoes")
    return sum(rows[url][0] for day, rows in bot.shop.performance.days.items() if day <= final_day and url in rows)


@pytest.mark.parametrize(
    ("request_kind", "fault", "words"),
    [
        ("query", error(403, "quotaExceeded", "Search Analytics load quota exceeded"), "quota"),
        ("query", error(429, "rateLimitExceeded", "Too many requests"), "quota"),
        ("query", error(503, "backendError", "Unavailable"), "status 503"),
        ("token", json_response({"error": "invalid_grant"}, 400), "no longer accepts"),
    ],
)
def test_when_google_fails_nothing_is_drawn_the_email_says_so_and_no_day_is_lost(bot, request_kind, fault, words):
    bot.add()
    bot.google.outages[request_kind] = fault
    bot.run(days_later=2, exit_code=1)
    assert words in bot.emails()[-1]
    assert not bot.rows(Decision)
    assert "Last successful run: never" in bot.call("status").stdout
    bot.google.outages.clear()
    bot.run(days_later=10)
    assert bot.test()["data"]["clicks"] == true_clicks(bot)
    assert words not in bot.call("status").stdout


def test_status_tells_a_failed_email_from_a_failed_run(bot):
    bot.add()
    bot.shop.mailbox.down = True
    bot.run(exit_code=1)
    said = bot.call("status").stdout
    assert "Last successful run: 2026" in said and "could not send its email" in said and "451" in said
    bot.shop.mailbox.down = False
    bot.run(days_later=1)
    assert "could not send" not in bot.call("status").stdout


def test_data_that_stalls_is_not_read_as_zeros_and_no_variant_is_drawn_on_it(bot):
    bot.add()
    bot.google.stalled_on = clock.today()
    bot.run(days_later=10, exit_code=1)
    assert (bot.test()["data"]["days"], bot.rows(Decision)) == (38, [])
    assert "stale" in bot.emails()[-1]
    bot.google.stalled_on = None
    bot.run(days_later=1)
    assert bot.test()["data"]["days"] == 38 + 11


@pytest.mark.parametrize("days_ago", [4, 30])
def test_a_revised_day_replaces_the_old_one(bot, days_ago):
    bot.add()
    bot.shop.performance.days[clock.today() - timedelta(days_ago)][bot.shop.url("/shoes")] = 7, 70, 3.0
    bot.run(days_later=1)
    assert bot.test()["data"]["clicks"] == true_clicks(bot)


def test_adding_a_test_does_not_hide_a_revised_day_from_the_others(bot):
    bot.shop.add_page("/boots", "Boots", "Walking boots.", history_days=40)
    bot.add()
    bot.shop.performance.days[clock.today() - timedelta(30)][bot.shop.url("/shoes")] = 7, 70, 3.0
    bot.add("/boots")
    bot.run(days_later=1)
    assert (7, 70) in {(day.clicks, day.impressions) for day in bot.rows(PageDay)}


def test_a_freeze_restores_the_original_though_learning_fails(bot, monkeypatch):
    bot.start_with_challenger_live()
    bot.configure(site=f"{FILE}\nfreezes = [{{ from = {clock.today()}, to = {clock.today() + timedelta(9)} }}]")
    monkeypatch.setattr("seobandit.daily.run.learn", lambda work: 1 / 0)
    assert "failed for this site" in bot.run(days_later=1, exit_code=1).stderr
    assert bot.live() == ORIGINAL


def test_a_day_that_google_lost_is_not_a_zero(bot):
    del bot.shop.performance.days[clock.today() - timedelta(9)]
    bot.add()
    bot.run()
    assert bot.test()["data"]["days"] == 37


def test_the_row_cap_of_a_large_site_does_not_cut_off_a_small_page(bot):
    for number in range(6):
        bot.shop.add_page(f"/busy-{number}", "Busy", "", clicks_a_day=5000, history_days=40)
    bot.shop.performance.rows_a_day = 5
    bot.add()
    bot.run()
    assert bot.test()["data"]["clicks"] == true_clicks(bot)


def test_mail_that_could_not_be_sent_goes_with_the_next_run(bot):
    bot.configure("[tests]\ndeadline_weeks = 2")
    bot.add()
    bot.mailbox.down = True
    bot.run(days_later=14, exit_code=1)
    assert bot.test()["state"] == "finished"
    bot.mailbox.down = False
    bot.run(days_later=1)
    assert len(bot.emails()) == 1
    assert "/shoes" in bot.emails()[0]


def test_a_full_disk_stops_the_run_before_it_touches_the_site(shop):
    bot = Bot(shop, SQLITE)
    bot.add()

    def leave_no_room(connection):
        connection.connection.execute("PRAGMA max_page_count = 1")

    sa.event.listen(sa.Engine, "engine_connect", leave_no_room)
    try:
        assert "disk is full" in bot.run(days_later=100, exit_code=1).stderr
    finally:
        sa.event.remove(sa.Engine, "engine_connect", leave_no_room)
    assert (bot.live(), bot.rows(Decision)) == (ORIGINAL, [])
    bot.run()
    assert bot.test()["data"]["clicks"] == true_clicks(bot)


def test_a_bot_that_was_off_for_a_month_catches_up_and_credits_no_day_wrongly(bot):
    bot.start_with_challenger_live()
    before = bot.test()["data"]["clicks"] + sum(
        bot.shop.performance.days[clock.today() - timedelta(back)][bot.shop.url("/shoes")][0] for back in (1, 2)
    )
    bot.run(days_later=30)
    assert bot.test()["data"]["clicks"] == true_clicks(bot)
    assert bot.test()["variants"][0]["clicks"] == before


def test_the_end_of_daylight_saving_time_neither_drops_nor_doubles_a_day(bot):
    bot.add()
    bot.run(days_later=(date(2026, 10, 31) - clock.today()).days)
    bot.run_daily(5)
    days = [row.day for row in bot.rows(PageDay)]
    assert days == [days[0] + timedelta(number) for number in range(len(days))]
    assert (days[-1], len(bot.rows(Run))) == (date(2026, 11, 2), 6)
    assert all(period.started_at.utcoffset() == timedelta(0) for period in bot.rows(Period))


@pytest.mark.parametrize("fault", ["refused", "key", "bug"])
def test_one_site_s_failure_never_stops_the_others(bot, fault, monkeypatch):
    with Website(bot.folder / "other.json") as other:
        other.pages, name = bot.site.pages, f"{other.origin}/"
        bot.google.properties[name] = Performance(bot.shop.performance.days)
        bot.google.write_key(bot.folder / "own-key.json")
        bot.configure(f'[[sites]]\nproperty = "{name}"\ncredentials = "own-key.json"')
        bot.call("add", f"{name}shoes", "-v", A)
        bot.add()
        if fault == "refused":
            del bot.google.properties[name]
        elif fault == "key":
            (bot.folder / "own-key.json").unlink()
        else:
            monkeypatch.setattr("seobandit.daily.run.apply_freezes", lambda work: 1 / (work.site.property != name))
        assert name in bot.run(days_later=1, exit_code=1).stderr
    assert len(bot.rows(Decision)) == 1
    assert bot.test(bot.shop.url("/shoes"))["data"]["clicks"] == true_clicks(bot)


def test_a_site_that_was_dropped_from_the_settings_mid_test_is_reported(bot):
    bot.add()
    bot.config.write_text(
        bot.config.read_text("utf-8").replace(bot.shop.site_property, "sc-domain:example.com"), "utf-8"
    )
    assert "not in the settings" in bot.run(exit_code=1).stderr
    assert "not in the settings" in bot.call("stop", "--all", exit_code=1).stderr


def test_the_heartbeat_tells_success_from_failure(bot):
    bot.configure(f'heartbeat = "{bot.site.origin}/ping/abc"', site=FILE)
    bot.add()
    bot.run()
    bot.call("run", "--dry-run")
    bot.google.outages["query"] = Response(500)
    bot.run(exit_code=1)
    assert [request.path for request in bot.site.requests if "ping" in request.path] == ["/ping/abc", "/ping/abc/fail"]
