"""A season of tests on a made-up shop, played through the real client, database, publisher and mailer."""

import logging
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.long_work import track
from seobandit.daily.run import run_sites
from seobandit.drafting.proposal import Proposal
from seobandit.experiments.add import add_tests
from seobandit.experiments.approve import read_waiting
from seobandit.reports.standing import Standing
from seobandit.reports.status import read_status
from seobandit.settings.load import load_settings
from seobandit.sheets.patterns import Challenger
from seobandit.sheets.plan import PlanRow, PlanSheet
from seobandit.simulation.demo_pages import GROUP, GROUP_PATTERN, GROUP_STORY, PAGES, SOCKS, UNTESTED, sock_page
from seobandit.simulation.standins.shop import Shop, open_shop

FIRST_DAY = date(2026, 3, 2)
DEADLINE_WEEKS = 12
MARK = ".seobandit-demo"


@dataclass(frozen=True)
class DemoResult:
    standing: Standing
    story: str
    true_lifts: list[float]  # of the challengers


def play_demo(folder: Path) -> list[DemoResult]:
    _clear(folder)
    with open_shop(folder, FIRST_DAY) as shop:
        top = f'[tests]\ndeadline_weeks = {DEADLINE_WEEKS}\n\n[report]\nagency = "Demo Agency"\n'
        settings = load_settings(shop.write_settings(top))
        plan = PlanSheet(_stock(shop), [])
        # The daily steps' own progress would bury the season's.
        days = track(range(7 * DEADLINE_WEEKS + 1), "Playing a season, a day at a time", 7 * DEADLINE_WEEKS + 1)
        logger = logging.getLogger("seobandit")
        level = logger.level
        logger.setLevel(logging.WARNING)
        try:
            add_tests(settings, plan, site=None, from_file=True, skip_bad_rows=False, dry_run=False)
            for _ in days:
                if failures := run_sites(settings).failures:
                    raise ServiceError(failures[0])
                _save_emails(shop, folder / "emails")
                shop.pass_days()
        finally:
            logger.setLevel(level)
        standings = read_status(settings, None, None).standings
    truths = [(page.story, page.true_lifts) for page in PAGES] + [(GROUP_STORY, [GROUP_PATTERN[1]])]
    return [DemoResult(standing, *truth) for standing, truth in zip(standings, truths, strict=True)]


def drafted_rounds(folder: Path) -> list[Proposal]:
    """Those that the season has left waiting for approval."""
    return [one.proposal for one in read_waiting(load_settings(folder / "seobandit.toml"), None)]


def _clear(folder: Path) -> None:
    """Removes an earlier demo's files, and nobody else's."""
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir()) and not (folder / MARK).exists()):
        raise UserError(f"{folder} is not empty. Name a new folder with --out.")
    database = ("seobandit.db*", "seobandit.progress", "backups/seobandit*")
    for pattern in (*database, "descriptions*.json", "titles.json", "emails/*.eml", "emails/*.html"):
        for path in folder.glob(pattern):
            path.unlink()
    (folder / "emails").mkdir(parents=True, exist_ok=True)
    (folder / MARK).touch()


def _stock(shop: Shop) -> list[PlanRow]:
    rows = []
    for page in PAGES:
        shop.add_page(
            page.path,
            page.title,
            page.original,
            clicks_a_day=page.clicks_a_day,
            lifts=page.lifts,
            title_effects=page.title_effects,
            body=page.body,
            crawl_gap=2,
        )
        rows.append((shop.url(page.path), "", page.challengers))
    pattern, lift = GROUP_PATTERN
    for kind in SOCKS:
        path, title, original = sock_page(kind)
        lifts = {pattern.format(original=original): lift}
        shop.add_page(path, title, original, clicks_a_day=12, lifts=lifts, crawl_gap=3)
        rows.append((shop.url(path), GROUP, [Challenger(description=pattern)]))
    for path in UNTESTED:
        shop.add_page(path, "Trailhead", "Gear for walking and running.", clicks_a_day=500)
    return [PlanRow(number, url, group, challengers, {}) for number, (url, group, challengers) in enumerate(rows, 1)]


def _save_emails(shop: Shop, folder: Path) -> None:
    for number, message in enumerate(shop.mailbox.messages):
        name = f"{clock.today()}-{number + 1}" if number else str(clock.today())
        (folder / f"{name}.eml").write_bytes(bytes(message))
        if html := message.get_body(("html",)):
            (folder / f"{name}.html").write_text(html.get_content(), encoding="utf-8")
    shop.mailbox.messages.clear()
