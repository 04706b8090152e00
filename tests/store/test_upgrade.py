"""A database that version 0.1 wrote, with a page in each of its states; see write_states_0001.py."""

import json
from datetime import date

import pytest
import sqlalchemy as sa

from seobandit.settings.load import load_settings
from seobandit.simulation.standins.server import Response
from seobandit.store import schema
from seobandit.store.database import database_url
from seobandit.store.journal import Notice
from seobandit.words.notices import LASTING
from tests.bot import ORIGINAL, A, B, Bot
from tests.store.test_database import FORMATS

pytestmark = pytest.mark.slow

EDIT = "Written by the owner, who knows best."
SAVED = (FORMATS / "0001-states.json").read_text(encoding="utf-8")
OLD_ORIGIN = json.loads(SAVED)["origin"]


@pytest.fixture
def bot(shop, database):
    """On the day that 0.1 last ran, with its site, its settings and its database in format 1."""
    bot = Bot(shop, database)
    bot.world = world = json.loads(SAVED.replace(OLD_ORIGIN, bot.site.origin))
    shop.wake_on(date.fromisoformat(world["day"]))
    for path, (title, description, status) in world["pages"].items():
        shop.add_page(path, title, description, history_days=45)
        bot.site.pages[path].response = Response(status) if status else None
    for prefix in ("/hand/", "/killed/", "/sale/", "/failing/"):
        bot.google.properties[shop.url(prefix)] = shop.performance
    bot.site.cache |= world["cache"]
    (bot.folder / "descriptions.json").write_text(json.dumps(world["days"][0]["entries"]), encoding="utf-8")
    bot.configure("[tests]\nperiod_days = 90", site=world["sites"])
    bot.counts = load_format_1(database_url(load_settings(bot.config)), bot.site.origin)
    return bot


def load_format_1(url, origin):
    """The stand-in's port differs from run to run. Returns the number of rows in each table."""

    def moved(value):
        return value.replace(OLD_ORIGIN, origin) if isinstance(value, str) else value

    source = sa.create_engine(f"sqlite:///{FORMATS / '0001-states.sqlite'}", poolclass=sa.NullPool)
    target, metadata, counts = sa.create_engine(url, poolclass=sa.NullPool), sa.MetaData(), {}
    schema.upgrade(target, None, to="0001")
    metadata.reflect(source, only=lambda name, _: name != "alembic_version")
    with source.connect() as reading, target.begin() as writing:
        for table in metadata.sorted_tables:
            rows = [{name: moved(row[name]) for name in row} for row in reading.execute(table.select()).mappings()]
            counts[table.name] = len(rows)
            if rows:
                writing.execute(sa.Table(table.name, sa.MetaData(), autoload_with=writing).insert(), rows)
            if target.name == "postgresql" and "id" in table.c:
                numbering = sa.func.pg_get_serial_sequence(table.name, "id")
                writing.execute(sa.select(sa.func.setval(numbering, sa.func.max(table.c.id))))
    return counts


def entries(bot):
    return json.loads((bot.folder / "descriptions.json").read_bytes())


def todos(bot):
    standing = [notice for notice in bot.rows(Notice) if notice.level in LASTING and not notice.closed_at]
    return {(notice.url, notice.paste) for notice in standing if notice.url}


def mend_the_site(bot):
    bot.site.cache.clear()
    for page in bot.site.pages.values():
        page.response = None
    bot.config.write_text(bot.config.read_text().replace(', command = ["false"]', ""))


def test_it_opens_whole_and_the_first_runs_do_what_0_1_did(bot):
    first, *following = bot.world["days"]
    assert [[test[key] for key in ("name", "state", "verdict", "leader")] for test in bot.tests()] == bot.world["tests"]
    with bot.session() as session:
        kept = {name: session.scalar(sa.text(f"SELECT count(*) FROM {name}")) for name in bot.counts}
    assert kept == bot.counts
    assert todos(bot) == {(url, paste) for url, _, paste in first["todos"]}
    bot.call("report", "--out", bot.folder / "report.html")
    bot.call("export", "--out", bot.folder / "export")

    differences = []
    for number, day in enumerate(following):
        bot.shop.pass_days()
        bot.shop.traveller.shift(7200)  # as 0.1's runs were
        bot.run(exit_code=1)
        ours, theirs = entries(bot), day["entries"]
        changed = [url for url in ours | first["entries"] if ours.get(url) != first["entries"].get(url)]
        differences += [(number, url, ours.get(url)) for url in changed if ours.get(url) != theirs.get(url)]
        differences += [(number, *todo) for todo in todos(bot) ^ {(url, paste) for url, _, paste in day["todos"]}]
    assert not differences, "\n".join(map(str, differences))
    assert entries(bot) == following[-1]["entries"]  # a garbled text is given two more days to come right


def test_the_winners_that_are_still_on_their_pages_count_towards_worth(bot):
    verdicts = [test for test in bot.tests() if test["verdict"]]
    bot.call("stop", bot.shop.url("/stopped"))  # takes stock from 0.1's own days, which the stand-in no longer has
    worth = json.loads(bot.call("status", "--json").stdout)["sites"][0]["worth"]
    assert bot.live_winners() == [1, 1, 1]  # those named winner, winner-permanent and retested
    assert worth["low"] > 0
    assert [test for test in bot.tests() if test["verdict"]] == verdicts


def test_stop_takes_down_every_challenger_and_no_persons_text(bot):
    mend_the_site(bot)
    told = bot.call("stop", "--all").stdout
    edited = ["/edited", "/edited-today", "/hidden-edit", "/hidden-restore", "/resumed", "/group-edited"]
    left = dict.fromkeys([*edited, "/winner-edited"], EDIT) | {"/paused-chosen": B}
    winners = dict.fromkeys(["/winner", "/winner-broken", "/retested"], A)
    assert entries(bot) == {bot.shop.url(path): text for path, text in (left | winners).items()}
    pastes = {url.rpartition("/")[2]: paste for url, paste in todos(bot) if paste}
    assert pastes == dict.fromkeys(["pasted", "typo", "paste-back", "paused"], ORIGINAL) | {"kept": B}
    assert ORIGINAL in told

    for path in ("/winner", "/winner-broken", "/winner-edited", "/winner-permanent", "/winner-gone"):
        bot.call("stop", bot.shop.url(path))
    bot.call("stop", bot.shop.url("/retested"), "--first")
    bot.run(1)
    assert entries(bot) == {bot.shop.url(path): text for path, text in left.items()}


def test_resume_gets_every_test_going_again(bot):
    mend_the_site(bot)
    bot.run(1, exit_code=None)
    bot.run(1, exit_code=None)
    edits = {url: text for url, text in entries(bot).items() if text == EDIT}
    for name in ["shoes", *(test["name"] for test in bot.tests() if test["state"] == "paused")]:
        if "/sale/frozen" not in name:
            bot.call("resume", name)
    bot.run(1)
    waiting = [test["name"] for test in bot.tests() if test["state"] == "paused"]
    assert waiting == [bot.shop.url("/sale/frozen"), bot.shop.url("/sale/paused")]
    bot.call("stop", "--all")
    assert entries(bot).items() >= edits.items()
    assert bot.live("/garbled") == bot.live("/stuck") == ORIGINAL
