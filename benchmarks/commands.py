"""Times the commands as new processes against the stand-ins, on random sites. Linux only, for the memory figure.

python -m benchmarks.commands [PART]...

start-up, slow-google
small, usual, agency                       a test's life, with 10, 1,000 and 10,000 tests
small-rounds, usual-rounds, agency-rounds  first drafts, next rounds, and a client leaving
agency-add, agency-export                  `agency` only as far as that command
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from seobandit.basics import clock
from seobandit.sheets.write import write_sheet
from seobandit.simulation.standins.shop import FILE_PUBLISHER, Shop
from tests.standins import open_faulty_shop

# The child keeps the shop's calendar, and reports its own CPU time and peak memory.
CHILD = """
import atexit, re, sys, time, time_machine
time_machine.travel(float(sys.argv.pop(1))).start()
peak = lambda: re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(time.process_time(), peak(), file=sys.stderr))
from seobandit.cli import main
main()
"""
WORDS = ("trail", "merino", "waterproof", "light", "winter", "junior", "classic", "boots", "jacket", "socks", "tent")
BODY = (
    "<h1>{name}</h1><p>Our {name} range is chosen by people who walk, and worn in on the hills behind the shop.</p>"
    "<p>We stock {name} from 12 brands, in half sizes and in three different widths.</p>"
)
DEADLINE_DAYS = 140
RUN_TARGETS = {1000: "15 s, 500 MB, 20 queries", 10_000: "12 times the time for 1,000 tests, 1,000 MB"}


def call(shop: Shop, label: str, *args: str, target: str = "") -> None:
    """Prints the figures if there is a label."""
    shop.google.requests.clear()
    shop.site.requests.clear()
    start = time.perf_counter()
    command = [sys.executable, "-c", CHILD, str(time.time()), *args]
    done = subprocess.run(command, cwd=shop.folder, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    cpu, kilobytes = map(float, done.stderr.split()[-2:])
    requests = shop.google.requests
    asked = f", {requests['query']} queries, {requests['inspect']} inspections" if requests else ""
    if label:
        figures = f"{seconds:.2f} s ({cpu:.2f} s of CPU), {kilobytes / 1024:.0f} MB{asked}"
        print(f"{label}: {figures}" + (f" (target {target})" if target else ""), flush=True)


@contextmanager
def agency(sites: int, pages: int) -> Iterator[list[Shop]]:
    """Sites with half a year of history, and tests.csv with two challengers for each page."""
    with tempfile.TemporaryDirectory() as folder, open_faulty_shop(Path(folder), clock.today(), time.time_ns()) as base:
        shops = [replace(base, prefix=f"/site-{number}/", demand={}) for number in range(sites)]
        others = "".join(f'[[sites]]\nproperty = "{shop.site_property}"\n{FILE_PUBLISHER}\n' for shop in shops[:-1])
        shops[-1].write_settings(others, google="inspections_a_minute = 100000")  # or a run may wait for the quota
        rows = []
        for shop in shops:
            for number in range(pages):
                name = " ".join(base.rng.choice(WORDS, 4))
                path = f"{shop.prefix}products/{name.replace(' ', '-')}-{number}"
                texts = [
                    f"{pitch}: {name}, with sizes, weights and prices compared." for pitch in ("New", "Sale", "Top")
                ]
                lifts = dict(zip(texts[1:], base.rng.normal(0, 0.03, 2), strict=True))
                traffic = {"clicks_a_day": base.rng.lognormal(2.5, 1), "crawl_gap": int(base.rng.integers(1, 12))}
                shop.add_page(path, name, texts[0], lifts=lifts, history_days=180, **traffic)
                rows.append([shop.url(path), *texts[1:]])
        write_sheet(base.folder / "tests.csv", ["url", "variant 1", "variant 2"], rows)
        yield shops


def pass_days(shops: list[Shop], days: int) -> None:
    for _ in range(days):
        for shop in shops:
            shop.play_day(clock.today())
        shops[0].wake_on(clock.today() + timedelta(1))


def size_of(shops: list[Shop]) -> int:
    return sum(len(shop.demand) for shop in shops)


def time_command(shops: list[Shop], command: str, *more: str, target: str = "") -> None:
    """`more` holds the arguments that the label leaves out."""
    call(shops[0], f"{command}, {size_of(shops):,} tests", *command.split(), *more, target=target)


def first_url(shops: list[Shop]) -> str:
    return shops[0].url(next(iter(shops[0].demand)))


def add(shops: list[Shop]) -> None:
    time_command(shops, "add --from", "tests.csv")


def run_to_the_middle(shops: list[Shop]) -> None:
    shop, tests = shops[0], size_of(shops)
    call(shop, f"first run, {tests:,} tests", "run")
    for days in (42, 7):  # with pages at every stage of a period
        pass_days(shops, days)
        call(shop, "", "run")
    pass_days(shops, 1)
    call(shop, f"ordinary run, {tests:,} tests", "run", target=RUN_TARGETS.get(tests, ""))


def export(shops: list[Shop]) -> None:
    time_command(shops, "export")


def look(shops: list[Shop]) -> None:
    time_command(shops, "status", target="1 s" if size_of(shops) <= 1000 else "")
    time_command(shops, "status --json")
    time_command(shops, "report", "--out", "report.html")
    time_command(shops, "report --client", "--site", shops[0].site_property)
    time_command(shops, "report --from", str(clock.today() - timedelta(30)), "--site", shops[0].site_property)
    time_command(shops, "schedule --print systemd")
    if len(shops) == 1:
        for command in ("doctor", "suggest", "suggest --titles", "run --dry-run"):
            time_command(shops, command)


def copy_and_recover(shops: list[Shop]) -> None:
    time_command(shops, "copy-database", "sqlite:///copy.db")
    (shops[0].folder / "seobandit.db").unlink()
    time_command(shops, "recover")


def change_and_stop(shops: list[Shop]) -> None:
    shop, tests, url = shops[0], size_of(shops), first_url(shops)
    for command in ("pause", "resume", "extend"):
        call(shop, f"{command} one of {tests:,} tests", command, url)
    call(shop, f"variant --edit one of {tests:,} tests", "variant", url, "--edit", "A", "Sizes and prices compared.")
    call(shop, f"stop one of {tests:,} tests", "stop", url)
    time_command(shops, "stop --all")
    call(shop, "", "run")
    pass_days(shops, 1)
    call(shop, f"run, {tests:,} finished tests", "run", target="next to nothing")


def draft(shops: list[Shop]) -> None:
    for page in shops[0].site.pages.values():
        page.body = BODY.format(name=page.title)
    time_command(shops, "suggest --draft", "--limit", str(len(shops[0].demand)))


def start_next_rounds(shops: list[Shop]) -> None:
    """A run drafts only so many rounds for a site, so a large site has fewer drafts than tests."""
    shop, tests, url = shops[0], size_of(shops), first_url(shops)
    call(shop, "", "run")
    call(shop, "", "stop", url, "--keep", "A")
    pass_days(shops, DEADLINE_DAYS)
    call(shop, f"run that ends {tests:,} tests", "run")
    pass_days(shops, 1)
    call(shop, f"run on the day after, {tests:,} tests", "run")
    call(shop, f"make-permanent one of {tests:,} tests", "make-permanent", url)
    time_command(shops, "drafts")
    time_command(shops, "drafts --out", "drafts.xlsx")
    for name in ("seobandit.db", "seobandit.progress"):
        shutil.copy(shop.folder / name, shop.folder / f"{name}.before")
    time_command(shops, "reject --all")
    for name in ("seobandit.db", "seobandit.progress"):  # so that the same drafts can be approved
        (shop.folder / f"{name}.before").replace(shop.folder / name)
    time_command(shops, "approve --all")


def remove_a_site(shops: list[Shop]) -> None:
    time_command(shops, "remove-site --withdraw", shops[0].site_property)
    pass_days(shops, 1)
    call(shops[0], "", "run", "--site", shops[0].site_property)
    time_command(shops, "remove-site --delete", shops[0].site_property)


def time_steps(sites: int, pages: int, steps: list[Callable[[list[Shop]], None]]) -> None:
    with agency(sites, pages) as shops:
        for step in steps:
            step(shops)


def time_slow_google() -> None:
    with agency(1, 300) as shops:  # each draws a challenger, and waits for a crawl
        shop = shops[0]
        call(shop, "", "add", "--from", "tests.csv")
        call(shop, "", "run")
        pass_days(shops, 1)
        shop.google.seconds["inspect"] = 6
        call(shop, "run, inspection answering in 6 s", "run", target="240 s")


def time_start_up() -> None:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "seobandit", "--help"], capture_output=True, check=True)
    print(f"--help: {time.perf_counter() - start:.2f} s (target 0.3 s)")
    with tempfile.TemporaryDirectory() as folder:
        for command in ("demo", "simulate"):
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "seobandit", command], cwd=folder, capture_output=True, check=True)
            print(f"{command}: {time.perf_counter() - start:.0f} s" + " (target 60 s)" * (command == "demo"))


LIFE = [add, run_to_the_middle, export, look, copy_and_recover, change_and_stop]
ROUNDS = [draft, add, start_next_rounds, remove_a_site]
PARTS = {
    "start-up": time_start_up,
    "small": partial(time_steps, 1, 10, LIFE),
    "usual": partial(time_steps, 1, 1000, LIFE),
    "agency": partial(time_steps, 100, 100, LIFE),
    "small-rounds": partial(time_steps, 1, 10, ROUNDS),
    "usual-rounds": partial(time_steps, 1, 1000, ROUNDS),
    "agency-rounds": partial(time_steps, 100, 100, ROUNDS),
    "slow-google": time_slow_google,
}
SHORTCUTS = {
    "agency-add": partial(time_steps, 100, 100, [add]),
    "agency-export": partial(time_steps, 100, 100, [add, run_to_the_middle, export]),
}


def main() -> None:
    for name in sys.argv[1:] or PARTS:
        (PARTS | SHORTCUTS)[name]()


if __name__ == "__main__":
    main()
