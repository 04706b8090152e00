import pytest

from seobandit.simulation.standins.google import error
from seobandit.simulation.standins.server import Response
from seobandit.store.learned import worth_of
from seobandit.store.sites import PageDay, Site
from seobandit.store.tests import Member
from tests.bot import ORIGINAL, A, B


def sheet(bot, text):
    (bot.folder / "tests.csv").write_text(text.replace("@", bot.site.origin), encoding="utf-8")
    return bot.folder / "tests.csv"


def add_socks(bot, count=3):
    for number in range(count):
        bot.shop.add_page(f"/socks-{number}", f"Socks {number}", f"Pair {number}.", clicks_a_day=20, history_days=20)


def test_add_stores_the_live_description_and_touches_nothing(bot):
    bot.add(variants=(A, B))
    test = bot.test()
    assert [(v["label"], v["description"]) for v in test["variants"]] == [("original", ORIGINAL), ("A", A), ("B", B)]
    assert (test["state"], test["verdict"], test["leader"]) == ("running", None, "original")
    assert test["data"] == {"days": 0, "impressions": 0, "clicks": 0}
    assert test["variants"][1]["impressions"] == 0 < test["variants"][1]["alpha"]
    assert not (bot.folder / "descriptions.json").exists()


def test_the_first_run_reads_half_a_year_of_history(bot):
    bot.shop.add_page("/old", "Old", "An old page.", history_days=300)
    bot.add("/old")
    bot.run()
    test = bot.test("/old")
    assert test["data"]["days"] == 180 - 2
    assert test["variants"][0]["clicks"] == test["data"]["clicks"] > 0


def test_every_command_works_before_the_first_run(bot):
    add_socks(bot, 1)
    forecast = next(line.strip() for line in bot.add().stdout.splitlines() if "Better by 20%" in line)
    bot.add("/socks-0")
    assert "no data yet" in bot.call("status", "shoes").stdout
    bot.call("report", "--out", bot.folder / "report.html")
    assert forecast in (bot.folder / "report.html").read_text(encoding="utf-8")
    bot.call("export", "--out", bot.folder / "export")
    assert A in (bot.folder / "export" / "variants.csv").read_text(encoding="utf-8")
    bot.call("stop", "socks", "--keep", "A")
    for command in (["pause"], ["resume"], ["extend"], ["variant", "--edit", "A", B], ["stop"]):
        bot.call(command[0], "shoes", *command[1:])
    for command in (["report", "--out", bot.folder / "report.html"], ["export", "--out", bot.folder / "export"]):
        bot.call(*command)
    bot.run(days_later=1)
    assert (bot.live(), bot.live("/socks-0")) == (ORIGINAL, A)


def test_the_forecast_of_a_sheet_is_that_of_the_page_alone(bot):
    add_socks(bot)
    alone = bot.call("add", bot.shop.url("/shoes"), "-v", A, "--dry-run").stdout
    rows = "".join(f"@{path},{A}\n" for path in bot.site.pages)
    assert "chance of proof" in alone
    assert alone.removeprefix("Would add") in bot.call("add", "--from", sheet(bot, f"url,variant 1\n{rows}")).stdout


def test_add_says_how_many_pages_the_first_run_will_hold_back(bot):
    for number in range(16):
        bot.shop.add_page(f"/hat-{number}", "Hat", f"Hat {number}.", clicks_a_day=50 + 30 * number, history_days=30)
    rows = "".join(f"@/hat-{number},{A},delivery\n" for number in range(16))
    said = bot.call("add", "--from", sheet(bot, f"url,variant 1,variant 1 idea\n{rows}")).stdout
    bot.run()
    waiting = sum(not member.draws for member in bot.rows(Member))
    assert f"About {waiting} busier pages" in said


@pytest.mark.parametrize("keep", ["A", "original"])
def test_a_next_round_has_the_whole_history_too(bot, keep):
    bot.shop.add_page("/old", "Old", "An old page.", history_days=300)
    bot.add("/old")
    bot.call("stop", "old", "--keep", keep)
    bot.run(days_later=1)
    bot.add("/old", [B])
    bot.run()
    assert len(bot.rows(PageDay)) == bot.test("/old")["data"]["days"] == 180 - 2


def test_a_winner_keeps_its_worth_until_its_next_round_has_been_run(bot):
    add_socks(bot, 1)
    bot.keep_a()
    bot.run(days_later=1)
    worth = worth_of(bot.rows(Site)[0])
    bot.add(variants=[B])
    bot.add("/socks-0")
    bot.call("stop", "socks")
    assert worth_of(bot.rows(Site)[0]).high == pytest.approx(worth.high, rel=0.2)
    assert worth.high > 0


@pytest.mark.parametrize(
    ("page", "variants", "cause"),
    [
        ({"response": Response(301, b"", {"Location": "/boots"})}, [A], "redirects to"),
        ({"response": Response(404)}, [A], "not found"),
        ({"response": Response(403)}, [A], "firewall"),
        ({"head": '<link rel="canonical" href="/boots">'}, [A], "canonical"),
        ({"head": '<meta name="robots" content="noindex">'}, [A], "noindex"),
        ({"head": '<meta name="robots" content="nosnippet">'}, [A], "nosnippet"),
        ({"head": '<meta name="description" content="Another">'}, [A], "2 description tags"),
        ({}, [A, A.replace(" ", "  ")], "identical to variant A"),
        ({}, [ORIGINAL], "identical to the description that the page has now"),
        ({}, [""], "--no-description"),
        ({}, ["x" * 1001], "1,000 characters"),
        ({}, [f"Text {number}" for number in range(10)], "at most 10"),
    ],
)
def test_a_page_that_cannot_be_tested_is_refused_with_the_cause(bot, page, variants, cause):
    vars(bot.site.pages["/shoes"]).update(page)
    assert cause in bot.add(variants=variants, exit_code=2).stderr
    assert not list(bot.folder.glob("seobandit.db*"))


def test_a_url_outside_every_site_is_refused_without_being_fetched(bot):
    url = f"{bot.google.origin}/shoes"
    assert "outside every site" in bot.call("add", url, "-v", A, exit_code=2).stderr
    assert not bot.google.requests


def test_a_page_is_in_one_test_at_a_time(bot):
    bot.add()
    assert "already under test" in bot.add("/shoes?utm_source=mail#top", [B], exit_code=2).stderr


@pytest.mark.parametrize("content", [None, "", "[]", '{"private_key": "x"}', '{"installed": {}}'])
@pytest.mark.parametrize("command", ["add", "run"])
def test_a_wrong_key_file_gives_one_message_and_changes_nothing(bot, content, command):
    key = bot.folder / "service-account.json"
    key.unlink() if content is None else key.write_text(content, encoding="utf-8")
    result = bot.add(exit_code=2) if command == "add" else bot.call("run", exit_code=2)
    assert len(result.stderr.splitlines()) == 1
    assert "service-account.json" in result.stderr
    assert not list(bot.folder.glob("seobandit.db*"))


def test_a_property_that_the_account_cannot_see_is_refused(bot):
    bot.google.properties.clear()
    assert "Users and permissions" in bot.add(exit_code=2).stderr
    assert not bot.tests()


def test_a_test_can_be_added_while_google_is_down(bot):
    bot.google.outages["query"] = error(503, "backendError", "Down")
    bot.add()
    assert bot.test()["data"]["days"] == 0
    bot.google.outages.clear()
    bot.run()
    assert bot.test()["data"]["days"] == 38


def test_a_dry_run_adds_nothing(bot):
    add_socks(bot, 1)
    bot.add("/socks-0")
    assert "Would add" in bot.call("add", bot.shop.url("/shoes"), "-v", A, "--dry-run").stdout
    assert len(bot.tests()) == 1


def test_no_description_is_a_variant(bot):
    bot.call("add", bot.shop.url("/shoes"), "--no-description")
    bot.call("stop", "shoes", "--keep", "A")
    assert bot.live() == ""


def test_every_bad_row_is_reported_at_once_and_nothing_is_added(bot):
    file = sheet(bot, f"url,variant 1\n@/shoes,{A}\n@/gone,{A}\nftp://x,{A}\n@/shoes#top,Other\n")
    errors = bot.call("add", "--from", file, exit_code=2).stderr
    assert [f"Row {number}:" in errors for number in (2, 3, 4, 5)] == [False, True, True, True]
    assert not bot.tests()
    bot.call("add", "--from", file, "--skip-bad-rows")
    assert len(bot.tests()) == 1


def test_importing_a_file_again_changes_nothing_even_after_its_tests_have_finished(bot):
    add_socks(bot, 2)
    file = sheet(bot, f"url,group,variant 1\n@/shoes,,{A}\n@/socks-0,socks,{{original}} Sale.\n@/socks-1,socks,\n")
    bot.call("add", "--from", file)
    for step in (["run"], ["stop", "--all"]):
        bot.call(*step)
        before = bot.tests()
        assert "3 rows" in bot.call("add", "--from", file).stdout
        assert bot.tests() == before


def test_a_pattern_gives_each_page_of_a_group_its_own_text(bot):
    add_socks(bot)
    rows = "@/socks-0,socks,{title} for {Price}. {original},£4\n@/socks-1,socks,,£5\n@/socks-2,socks,Its own,\n"
    bot.call("add", "--from", sheet(bot, f"url,group,variant 1,price\n{rows}"))
    bot.call("stop", "socks", "--keep", "a")
    assert [bot.live(f"/socks-{n}") for n in range(3)] == [
        "Socks 0 for £4. Pair 0.",
        "Socks 1 for £5. Pair 1.",
        "Its own",
    ]
    assert [test["name"] for test in bot.tests()] == ["socks"]


@pytest.mark.parametrize(
    ("first", "cause"),
    [("From {prize}", "nothing to fill {prize}"), ("From {price}", "{price} is empty"), ("Socks", "needs a text")],
)
def test_a_group_row_that_would_get_a_wrong_text_is_refused(bot, first, cause):
    add_socks(bot, 2)
    file = sheet(bot, f"url,group,variant 1,price\n@/socks-0,socks,{first},£4\n@/socks-1,socks,,\n")
    assert cause in bot.call("add", "--from", file, exit_code=2).stderr


def test_new_rows_join_a_group_that_is_under_way(bot):
    add_socks(bot)
    rows = "url,group,variant 1\n@/socks-0,socks,{original} Sale.\n@/socks-1,socks,\n"
    bot.call("add", "--from", sheet(bot, rows))
    bot.call("add", "--from", sheet(bot, rows + "@/socks-2,socks,\n"))
    bot.call("stop", "socks", "--keep", "A")
    assert (len(bot.tests()), bot.live("/socks-2")) == (1, "Pair 2. Sale.")


def test_markup_in_a_description_stays_text(bot):
    text = '[bold]{{ 7*7 }} <b>"x"</b> & more'
    assert text in bot.add(variants=[text]).stdout
    bot.call("stop", "shoes", "--keep", "A")
    assert bot.live() == text
