"""docs/walkthrough.md is played from an empty folder, and its output is what seobandit prints, figures included."""

import re
import shlex
from datetime import timedelta
from pathlib import Path

from sqlalchemy import select

from seobandit.basics import clock
from seobandit.store.database import open_database
from seobandit.store.offers import Fate, Offer
from seobandit.store.tests import Member
from tests.drafting.sheet import read_rows, save_rows

WALKTHROUGH = Path(__file__).parents[2] / "docs/walkthrough.md"
SHOES = """<h1>Running shoes</h1>
<p>Our running shoes are fitted by people who run, and worn in on the hills behind the shop.</p>
<p>We stock running shoes from 12 brands, in half sizes and in three different widths.</p>"""
SOCKS = """<h1>Wool socks</h1>
<p>Our wool socks are knitted in a small mill, from the fleece of sheep that graze beside it.</p>
<p>We stock wool socks in 14 colours, in six sizes and in two different weights.</p>"""
PLANTED_LIFTS = {"/shoes": 0.25, "/socks": -0.2}


def without_layout(text):
    """A table's width follows the terminal's."""
    return " ".join(text.replace("─", "").split())


class Reader:
    """Types the walkthrough's commands in order, and does by hand what it says to."""

    def __init__(self, user):
        self.user, self.shop = user, user.shop
        blocks = re.findall(r"```console\n(.*?)```", WALKTHROUGH.read_text(encoding="utf-8"), re.DOTALL)
        self.steps = re.findall(r"^\$ seobandit ([^\n]*)\n([^$]*)", "".join(blocks), re.MULTILINE)

    def types(self, name, *options, answers=None):
        command, shown = self.steps.pop(0)
        assert command.split()[0] == name
        output = self.user.call(*shlex.split(command), *options, types=answers).output
        output = output.replace(self.shop.site.origin, "https://example.com")
        parts = [re.escape(without_layout(part)) for part in re.split(r"^\.\.\.$", shown, flags=re.MULTILINE)]
        assert re.fullmatch(".*".join(parts), without_layout(output)), f"`{command}` now prints:\n{output}"

    def keeps_one_draft_for_each_page(self):
        sheet = self.shop.folder / "tests.xlsx"
        rows = read_rows(sheet)
        for row in rows:
            row.update({"approved": "yes", "variant 2": "", "variant 2 idea": ""})
            path = row["url"].removeprefix(self.shop.site.origin)
            self.shop.demand[path].lifts = {row["variant 1"]: PLANTED_LIFTS[path]}
        save_rows(sheet, rows)

    def pastes_until(self, condition):
        """A run a week stands for the daily ones, which would be slow."""
        for _ in range(25):
            with open_database(self.user.settings()) as database, database.session() as session:
                if condition(session):
                    return
                for member in session.scalars(select(Member)):
                    page = self.shop.site.pages[member.page.url.removeprefix(self.shop.site.origin)]
                    page.description = member.text(member.target).description
            self.user.call("run")
            self.shop.pass_days(7)
            self.user.call("run")
        raise AssertionError("it did not happen in 25 weeks")


def both_verdicts_are_on_their_pages(session):
    return all(member.test.finished and member.live == member.target for member in session.scalars(select(Member)))


def test_the_walkthrough_prints_what_it_shows(user, monkeypatch):
    # Ideas are picked at random, seeded by the page's address, whose port differs from run to run.
    monkeypatch.setattr("seobandit.drafting.drafter.thompson_order", lambda ideas, *_: list(ideas))
    shop, reader = user.shop, Reader(user)
    shop.add_page("/shoes", "Running shoes", "Browse our range of running shoes.", body=SHOES, clicks_a_day=200)
    shop.add_page("/socks", "Wool socks", "Warm wool socks, delivered free.", body=SOCKS, clicks_a_day=150)
    user.download_key()
    email = ["seo@example.com", "127.0.0.1", shop.mailbox.port, "none", "", "", ""]

    reader.types("init", *user.endpoint, answers=["", "", *email, "", "Example Agency", "y"])
    reader.types("doctor")
    reader.types("suggest")
    reader.keeps_one_draft_for_each_page()
    reader.types("add")
    reader.types("run")
    began = clock.today()
    reader.pastes_until(both_verdicts_are_on_their_pages)
    assert clock.today() - began == timedelta(weeks=3), "The walkthrough's words give this time, in two places."
    reader.types("status")
    reader.types("report")
    reader.pastes_until(lambda session: session.scalar(select(Offer).filter_by(fate=Fate.WAITING)))
    reader.types("drafts")
    reader.types("approve")
    assert not reader.steps
    assert any("Winner on /shoes" in mail["Subject"] for mail in shop.mailbox.messages)
