"""What `add --from` and `variant --add` show, and the pages that they find."""

from dataclasses import replace

import pytest

from seobandit.experiments.add import add_tests
from seobandit.settings.load import load_settings
from seobandit.sheets.patterns import Challenger
from seobandit.sheets.plan import PlanRow, PlanSheet
from seobandit.simulation.standins.server import Response
from seobandit.store import progress
from seobandit.store.journal import Checkpoint
from tests.bot import A, B
from tests.experiments.test_add import add_socks, sheet


@pytest.mark.parametrize("typed", ["/boots/", "/boots", "boots"])
def test_a_path_or_a_slug_finds_its_page_with_or_without_a_final_slash(bot, typed):
    for path in ("/boots", "/boots/"):
        bot.shop.add_page(path, "Boots", "Our boots.", history_days=5)
    bot.site.pages["/boots"].response = Response(301, b"", {"Location": "/boots/"})
    bot.call("add", "--from", sheet(bot, f"url,meta_description\n{typed},{A}\n"))
    assert [test["name"] for test in bot.tests()] == [bot.shop.url("/boots/")]


def test_every_page_of_a_group_is_shown_before_it_can_go_live(bot):
    add_socks(bot, 7)
    rows = "".join(f"@/socks-{number},socks,{{title}} on sale.,Heading\n" for number in range(7))
    shown = bot.call("add", "--from", sheet(bot, f"url,group,variant 1,H1-1\n{rows}")).stdout
    assert "Columns ignored: 'H1-1'" in shown
    shown += bot.call("variant", "socks", "--add", "Buy {title}.").stdout
    assert all(f"Socks {number} on sale." in shown and f"Buy Socks {number}." in shown for number in range(7))


@pytest.mark.parametrize("text", ["From {price}.", "{{title}} today.", "From Â£7."])
def test_a_variant_that_is_added_later_is_checked_too(bot, text):
    bot.add()
    bot.call("variant", "shoes", "--add", text, exit_code=2)
    assert len(bot.test()["variants"]) == 2


@pytest.mark.parametrize("header", ["url,variant 1,notes", "test_id,test,site,my notes"])
def test_export_replaces_its_own_files_and_never_the_users(bot, header):
    bot.add()
    plan = sheet(bot, f"{header}\nhours of work\n")
    assert "would be lost" in bot.call("export", "--out", bot.folder, exit_code=2).stderr
    assert "hours of work" in plan.read_text("utf-8") and not (bot.folder / "days.csv").exists()
    plan.unlink()
    for _ in range(2):
        bot.call("export", "--out", bot.folder)


@pytest.fixture
def two_sites(bot):
    """A sheet with a page of each."""
    outlet = replace(bot.shop, prefix="/outlet/", demand={})
    outlet.add_page("/outlet/boots", "Boots", "Our boots.", history_days=5)
    bot.configure(f'[[sites]]\nproperty = "{outlet.site_property}"\n')
    return sheet(bot, f'url,variant 1\n@/shoes,{A}\n@/outlet/boots,"{B}"\n')


def test_a_sheet_of_several_sites_is_backed_up_once_and_in_full(bot, two_sites):
    bot.call("add", "--from", two_sites)
    assert len(bot.rows(Checkpoint)) == 1
    assert [test["name"] for test in progress.read(load_settings(bot.config)).tests] == [
        bot.shop.url("/shoes"),
        bot.shop.url("/outlet/boots"),
    ]


def test_what_was_added_is_shown_even_if_a_later_site_fails(bot, two_sites):
    answer, boots = bot.site.answer, bot.shop.url("/outlet/boots")

    def let_a_colleague_get_there_first(request):
        if request.path == "/outlet/boots":
            bot.site.answer = answer
            plan = PlanSheet([PlanRow(1, boots, "", [Challenger(description="Dry boots.")], {})], [])
            add_tests(load_settings(bot.config), plan, site=None, from_file=False, skip_bad_rows=False, dry_run=False)
        return answer(request)

    bot.site.answer = let_a_colleague_get_there_first
    result = bot.call("add", "--from", two_sites, exit_code=1)
    assert A in result.stdout and B not in result.stdout
    assert f"Nothing was added for {bot.shop.url('/outlet/')}. Another command" in result.stderr
    assert len(progress.read(load_settings(bot.config)).tests) == 2
