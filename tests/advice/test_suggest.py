import csv
import re
from datetime import timedelta

import pytest
from python_calamine import CalamineWorkbook

from seobandit.basics import clock
from seobandit.sheets.write import write_sheet
from seobandit.simulation.standins.analytics import Performance
from seobandit.simulation.standins.server import Response
from tests.bot import FILE, ORIGINAL, A

PRODUCTS = [f"/products/item-{number}" for number in range(16)]


@pytest.fixture(autouse=True)
def pages(bot, shop):
    """At position 6 the site's usual CTR is 4%, and /weak gets half that."""
    for name in "abcd":
        shop.add_page(f"/{name}", name, f"All about {name}.", clicks_a_day=200, history_days=35)
    shop.add_page("/weak", "Weak", "Boots. " * 30, clicks_a_day=100, ctr=0.02, history_days=35)
    for path in PRODUCTS:
        shop.add_page(path, f"Title of {path}", f"Buy {path}.", clicks_a_day=2, history_days=35)


def add_row(shop, url, clicks, impressions, position=6):
    shop.performance.days[clock.today() - timedelta(5)][url] = clicks, impressions, position


def listed(bot, *options):
    output = bot.call("suggest", *options).stdout
    return re.findall(rf"^\d+\. {bot.site.origin}(\S+)$", output, re.MULTILINE)


def read(path):
    if path.suffix == ".xlsx":
        header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    else:
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def sheet(bot, *options, name="ideas.csv"):
    bot.call("suggest", "--out", bot.folder / name, *options)
    return {row["url"].removeprefix(bot.site.origin): row for row in read(bot.folder / name)}


def save(path, rows):
    write_sheet(path, list(next(iter(rows.values()))), [list(row.values()) for row in rows.values()])


def test_the_page_furthest_below_the_sites_curve_comes_first(bot, shop):
    shop.add_page("/low", "Low", "Ranks low.", clicks_a_day=60, ctr=0.008, position=30, history_days=35)
    rows = sheet(bot)
    assert next(iter(rows)) == "/weak"
    assert 2400 <= int(rows["/weak"]["clicks below usual"]) <= 3300
    assert int(rows["/low"]["clicks below usual"]) < 300


def test_a_tiny_page_without_a_click_comes_after_the_busy_ones(bot, shop):
    add_row(shop, shop.url("/tiny"), 0, 200)
    order = listed(bot, "--limit", 99)
    assert order[0] == "/weak"
    assert set(order[:6]) == {"/weak", "/shoes", "/a", "/b", "/c", "/d"}


def test_the_table_tells_what_is_wrong_and_proposes_groups(bot, shop):
    shop.performance.queries[shop.url("/weak")] = {"boots": (0.2, 0.2), "hiking boots": (0.4, 0.4)}
    bot.site.pages["/a"].description = ""
    bot.site.pages["/b"].description = ORIGINAL
    output = bot.call("suggest", "--limit", 40).stdout
    for words in (
        "The description is cut off on desktop and mobile.\n   Top queries: hiking boots; boots",
        f"{shop.url('/a')}\n   The description is missing.",
        f"duplicated on {shop.url('/b')}",
        f"duplicated on {shop.url('/shoes')}",
    ):
        assert words in output
    assert re.search(r"/products/\* +16 ", output)


def test_only_the_pages_shown_are_fetched_and_google_is_asked_little(bot):
    assert listed(bot, "--limit", 3)[0] == "/weak"
    assert len(bot.site.requests) == 3 + 1  # and robots.txt
    assert bot.google.requests["query"] == 4
    assert not (bot.folder / "seobandit.db").exists()


def test_jump_links_files_and_tracked_addresses_are_no_pages(bot, shop):
    for url in ("/a#sizes", "/guide.PDF", "/a?srsltid=1", "/photo.jpg?w=2"):
        add_row(shop, shop.url(url), 1, 10**6)
    add_row(shop, "android-app://com.example/a", 1, 10**6)
    assert set(listed(bot, "--limit", 99)) == set(shop.demand)


def test_branded_clicks_cannot_hide_a_weak_page_and_anonymised_ones_are_kept(bot, shop):
    shop.add_page("/home", "Home", "Welcome.", clicks_a_day=800, history_days=35)
    shop.performance.queries[shop.url("/home")] = {"trail head": (0.75, 0.05), "tents": (0.05, 0.2)}
    assert listed(bot)[0] == "/weak"
    bot.configure(site=f'{FILE}\nbrand = "Trailhead"')
    rows = sheet(bot)
    assert next(iter(rows)) == "/home"
    assert float(rows["/home"]["CTR %"]) == pytest.approx(4 * 0.25 / 0.95, abs=0.15)
    assert rows["/home"]["top query"] == "tents"


def test_a_page_that_has_left_its_group_is_suggested_again(bot, shop):
    left, stayed, *_ = bot.add_group(3)
    bot.call("stop", "socks", "--page", shop.url(left))
    rows = sheet(bot, "--limit", 99)
    assert left in rows and stayed not in rows


def test_pages_under_test_are_left_out_and_refused_ones_marked(bot, shop):
    bot.add("/weak")
    bot.site.pages["/a"].response = Response(404)
    bot.site.pages["/b"].head = '<meta name="description" content="Another">'
    bot.site.pages[PRODUCTS[0]].head = '<meta name="robots" content="noindex">'
    rows = sheet(bot, "--limit", 99)
    assert "/weak" not in rows
    assert rows["/a"]["problems"] == "Cannot be tested. The page is not found (404)."
    assert "2 description tags" in rows["/b"]["problems"]
    assert [path for path, row in rows.items() if row["group"]].count(PRODUCTS[0]) == 0
    assert "Under test already" in bot.call("suggest", shop.url("/weak")).stdout
    bot.call("stop", "/weak")
    assert listed(bot)[0] == "/weak"


@pytest.mark.parametrize("name", ["ideas.csv", "ideas.xlsx"])
def test_add_takes_the_sheet_and_ignores_untouched_rows(bot, shop, name):
    bot.site.pages["/weak"].description = '=HYPERLINK("x"), “靴”'
    rows = sheet(bot, name=name)
    assert "no variants" in bot.call("add", "--from", bot.folder / name, exit_code=2).stderr
    first = next(row for row in rows.values() if row["group"])
    rows["/weak"]["variant 1"], first["variant 1"] = A, "{title}: {original} Free delivery."
    save(bot.folder / name, rows)
    bot.call("add", "--from", bot.folder / name)
    tests = {test["name"]: test for test in bot.tests()}
    assert set(tests) == {shop.url("/weak"), first["group"]}
    assert [variant["description"] for variant in tests[shop.url("/weak")]["variants"]][1:] == [A]
    bot.run()
    changed = [path for path in PRODUCTS if bot.live(path) != f"Buy {path}."]
    assert changed
    assert all(bot.live(path) == f"Title of {path}: Buy {path}. Free delivery." for path in changed)


def test_a_sheet_with_variants_is_never_overwritten(bot):
    path = bot.folder / "ideas.csv"
    sheet(bot)
    rows = sheet(bot)
    assert rows["/weak"]["variant 1"] == ""
    rows["/weak"]["variant 1"] = A
    save(path, rows)
    assert "would be lost" in bot.call("suggest", "--out", path, exit_code=2).stderr
    assert read(path)[0]["variant 1"] == A
    assert "End it with" in bot.call("suggest", "--out", bot.config, exit_code=2).stderr


def test_a_new_group_does_not_take_the_name_of_a_running_one(bot):
    rows = sheet(bot)
    name = rows[PRODUCTS[0]]["group"]
    save(bot.folder / "few.csv", {path: rows[path] | {"variant 1": A} for path in PRODUCTS[:2]})
    bot.call("add", "--from", bot.folder / "few.csv")
    assert sheet(bot)[PRODUCTS[2]]["group"] == f"{name} 2"


def test_one_page_gets_a_forecast_and_links(bot, shop):
    shop.performance.queries[shop.url("/shoes")] = {"running shoes": (0.5, 0.5)}
    output = bot.call("suggest", shop.url("/shoes?utm_source=mail")).stdout
    assert ORIGINAL in output
    assert "https://www.google.com/search?q=running+shoes" in output
    assert re.search(r"Better by 20%: .* weeks", output)
    assert f"To test it: seobandit add {shop.url('/shoes')} -v" in output
    assert len(bot.site.requests) == 1 + 1  # and robots.txt


def test_a_hopeless_page_is_pointed_to_its_group(bot, shop):
    output = bot.call("suggest", shop.url(PRODUCTS[0])).stdout
    assert "unlikely to prove anything alone" in output
    assert re.search(r"in the group \S+/products/\*", output)
    assert "To test it" not in output


def test_a_page_that_google_never_showed_or_that_is_elsewhere_is_told_so(bot, shop):
    assert "did not show this page" in bot.call("suggest", shop.url("/new")).stdout
    assert "outside every site" in bot.call("suggest", "https://example.com/", exit_code=2).stderr


def test_pasting_by_hand_is_slower(bot):
    def chances():
        forecast = bot.call("suggest", bot.shop.url("/shoes")).stdout
        return sum(map(int, re.findall(r"(\d+)% chance", forecast)))

    automatic = chances()
    bot.configure(site="")
    by_hand = chances()
    assert by_hand < automatic
    bot.configure(top="[tests]\nperiod_days = 60", site="")
    assert chances() < by_hand


def test_a_failing_or_empty_site_does_not_stop_the_others(bot, shop):
    bot.google.properties["sc-domain:empty.test"] = Performance()
    others = '[[sites]]\nproperty = "sc-domain:refused.test"\n[[sites]]\nproperty = "sc-domain:empty.test"'
    bot.configure(top=others)
    result = bot.call("suggest", exit_code=1)
    assert "refused sc-domain:refused.test" in result.stderr
    assert "sc-domain:empty.test: Google showed no pages" in result.stdout
    assert shop.url("/weak") in result.stdout


def test_a_page_in_two_properties_is_listed_once(bot, shop):
    inner = bot.google.properties[shop.url("/products/")] = Performance()
    for day, rows in shop.performance.days.items():
        inner.days[day] = {url: row for url, row in rows.items() if "/products/" in url}
    bot.configure(top=f'[[sites]]\nproperty = "{shop.url("/products/")}"')
    assert sorted(listed(bot, "--limit", 99)) == sorted(shop.demand)


def test_titles_are_judged_by_their_own_faults_and_the_home_page_is_left_out(bot, shop):
    shop.add_page("/", "Home", "Welcome.", clicks_a_day=100, ctr=0.01, history_days=35)
    shop.performance.queries[shop.url("/weak")] = {"hiking boots": (0.4, 0.4)}
    bot.site.pages["/a"].title = "Walking boots " * 6
    output = bot.call("suggest", "--titles").stdout
    assert "The title is without the top query's “hiking”, “boots”." in output
    assert "The title is too wide." in output
    assert "Left out: 1 page whose title carries the brand" in output
    assert "A new title is risky: the page is a home page" in bot.call("suggest", "--titles", shop.url("/")).stdout
    rows = sheet(bot, "--titles")
    assert "/" not in rows
    assert (rows["/weak"]["current title"], rows["/weak"]["variant 1 title"]) == ("Weak", "")


def test_the_shortfall_is_not_called_a_gain(bot):
    output = bot.call("suggest").stdout
    assert "is no forecast" in output
    assert "gain" not in output.lower()
