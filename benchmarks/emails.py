"""How many emails eight weeks of ten automatic tests bring, and how long they are. Played through the stand-ins.

python -m benchmarks.emails [SITES]
"""

import logging
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from statistics import median

from selectolax.lexbor import LexborHTMLParser

from seobandit.basics import clock
from seobandit.daily.run import run_sites
from seobandit.experiments.add import add_tests
from seobandit.reports.due import Days
from seobandit.reports.on_request import write_period
from seobandit.settings.load import load_settings
from seobandit.settings.model import Settings
from seobandit.sheets.patterns import Challenger
from seobandit.sheets.plan import PlanRow, PlanSheet
from seobandit.simulation.standins.shop import Shop, open_shop
from seobandit.store.database import open_database

TESTS, DAYS = 10, 56
LIFT_SD = 0.15  # large, so that verdicts and retirements bring their emails within the eight weeks
SITE = 'publisher = { kind = "file", path = "descriptions.json" }\nvalue_per_click = 1.2\ncurrency = "EUR"'
PITCHES = {"price": "From £39", "benefit": "Dry feet on every walk"}
GOODS = ("boots", "jackets", "socks", "tents", "packs", "stoves", "poles", "maps", "gloves", "lamps")


def words_in(html: str) -> int:
    return len(LexborHTMLParser(html).body.text(separator=" ").split())


def start_tests(shop: Shop, settings: Settings) -> None:
    rows = []
    for number, goods in enumerate(GOODS[:TESTS], 1):
        original = (
            f"Our {goods} are tested in the hills by our own staff. Compare sizes, weights and prices, "
            "and order by noon for delivery on the next working day."
        )
        challengers = [Challenger(description=f"{pitch}. {original}", idea=idea) for idea, pitch in PITCHES.items()]
        lifts = {challenger.description: shop.rng.normal(0, LIFT_SD) for challenger in challengers}
        traffic = {"clicks_a_day": shop.rng.lognormal(4.5, 1), "crawl_gap": int(shop.rng.integers(1, 8))}
        shop.add_page(f"/{goods}", f"Walking {goods} | Trailhead", original, lifts=lifts, **traffic)
        rows.append(PlanRow(number, shop.url(f"/{goods}"), "", challengers, {}))
    shop.add_page("/", "Trailhead", "Gear for walking.", clicks_a_day=3000)
    add_tests(settings, PlanSheet(rows, []), site=None, from_file=True, skip_bad_rows=False, dry_run=False)


def measure(folder: Path) -> None:
    with open_shop(folder, clock.today(), time.time_ns()) as shop:
        settings = load_settings(shop.write_settings(site=SITE))
        start_tests(shop, settings)
        for _ in range(DAYS):
            run_sites(settings)
            shop.pass_days()
        lengths = [words_in(mail.get_body(("html",)).get_content()) for mail in shop.mailbox.messages]
        with open_database(settings) as database, database.session() as session:
            days = Days(clock.today() - timedelta(DAYS), clock.today())
            write_period(session, settings, settings.sites[0], days, page := folder / "page.html")
        print(
            f"{len(lengths)} emails (target 18); median {median(lengths):.0f} words (target 500), "
            f"longest {max(lengths)}; one page {words_in(page.read_text(encoding='utf-8'))} words (target 600)",
            flush=True,
        )


def main() -> None:
    logging.getLogger("seobandit").setLevel(logging.ERROR)
    for _ in range(int(sys.argv[1]) if sys.argv[1:] else 5):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder))


if __name__ == "__main__":
    main()
