"""Everything on record, as CSV files."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.basics.labels import LABELS
from seobandit.policy.facts import NOBODY
from seobandit.reports.credited_days import DaysOfATest, histories_in_batches
from seobandit.reports.due import stored_sites
from seobandit.reports.loading import load_standings, on_sites
from seobandit.reports.standing import Standing
from seobandit.settings.model import Settings, SiteSettings
from seobandit.sheets.write import check_not_the_users, csv_line, write_csv_lines, write_sheet
from seobandit.stats.arrays import Floats, Ints
from seobandit.store.history import Sight, Sighting, Text
from seobandit.store.sites import Page
from seobandit.store.tests import Decision, Member, Test

CsvRow = Sequence[object]

# A page can be tested twice under one name, so every file has the test's id.
COLUMNS = {
    "tests": "site pages state verdict leader started finished figures_to days impressions clicks monthly_clicks round",
    "variants": "variant description retired days impressions clicks position alpha beta p_best lift lift_low "
    "lift_high extra_monthly_clicks extra_monthly_clicks_low extra_monthly_clicks_high title idea",
    "descriptions": "page variant description title",
    "periods": "page variant live recrawled recrawl_assumed first_counted last_counted days impressions clicks",
    "days": "page date variant impressions clicks position",
    "texts": "page source variant from to title description",
    "draws": "page date variant chance",
}
LABEL_OF = {NOBODY: "", None: ""} | dict(enumerate(LABELS))


def export_csv(session: Session, settings: Settings, sites: list[SiteSettings], folder: Path) -> list[Path]:
    which = on_sites(stored_sites(session, sites))
    tests = {test.id: test for test in load_standings(session, which)}
    if not tests:
        raise UserError("There is no test to export yet. Start one with `seobandit add`.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    headers = {name: ["test_id", "test", *own.split()] for name, own in COLUMNS.items()}
    for name in headers:
        check_not_the_users(folder / f"{name}.csv", headers[name])
    of_a_test = {"tests": _test, "variants": _variants, "descriptions": _descriptions, "periods": _periods}
    kept: dict[str, list[CsvRow]] = {name: [] for name in of_a_test}

    def days() -> Iterator[str]:
        """There are too many to keep, so the other files' rows are gathered on the way."""
        for some in histories_in_batches(session, settings, list(tests.values())):
            for history in some:
                test = tests[history.test.id]
                for name, rows in of_a_test.items():
                    kept[name] += [(test.id, test.name, *row) for row in rows(test, history)]
            yield from _days(some)

    write_csv_lines(folder / "days.csv", headers["days"], days())
    for name, rows in {**kept, "texts": _texts(session, which), "draws": _draws(session, which)}.items():
        write_sheet(folder / f"{name}.csv", headers[name], rows)
    return [folder / f"{name}.csv" for name in COLUMNS]


def _test(test: Standing, history: DaysOfATest) -> Iterator[CsvRow]:
    figures = test.figures
    yield (
        *(history.test.site.property, test.pages, test.state, test.verdict, test.best.label),
        *(_day(test.started_at), _day(test.finished_at), test.last_day),
        *(figures["days"], figures["impressions"], figures["clicks"], round(figures["monthly_clicks"]), test.round),
    )


def _variants(test: Standing, history: DaysOfATest) -> Iterator[CsvRow]:
    for variant, stored in zip(test.variants, history.test.variants, strict=True):
        own, monthly = variant.figures, variant.monthly
        estimates = own["alpha"], own["beta"], own["p_best"], own["lift"], own["lift_low"], own["lift_high"]
        yield (
            *(variant.label, variant.text, _day(stored.retired_at), own["days"], own["impressions"], own["clicks"]),
            own["position"] and round(own["position"], 2),
            *(round(estimate, 4) for estimate in estimates),
            *(round(clicks) for clicks in (monthly.likely, monthly.low, monthly.high)),
            *(variant.title, variant.idea),
        )


def _descriptions(test: Standing, history: DaysOfATest) -> Iterator[CsvRow]:
    for member in history.test.members:
        for variant in test.variants:
            shown = member.text(variant.number).snippet.over(member.original.snippet)
            yield member.page.url, variant.label, shown.description, shown.title


def _periods(test: Standing, history: DaysOfATest) -> Iterator[CsvRow]:
    for totals in history.periods():
        period = totals.period
        yield (
            *(totals.url, LABEL_OF[totals.variant]),
            period and _day(period.confirmed_at),
            _day(period.crawled_at) if period and not period.opening else None,
            "yes" if period and period.crawl_assumed else None,
            *(totals.first_day, totals.last_day, totals.days, totals.impressions, totals.clicks),
        )


def _days(some: Sequence[DaysOfATest]) -> Iterator[str]:
    """A page's lines at a time. Only the first cells hold users' text, so the rest need no checking."""
    pages = [(one.test.id, one.test.name, member.page.url) for one in some for member in one.test.members]
    clicks = np.concatenate([one.clicks for one in some])
    read = np.isfinite(clicks)
    impressions = np.concatenate([one.impressions for one in some])[read]
    position = np.concatenate([one.position for one in some])[read]
    credited = np.concatenate([one.credited for one in some])[read]
    row, column = np.argwhere(read).T
    cells = [
        _worded(row, lambda row: csv_line(pages[row]).removesuffix("\r\n")),
        _worded(column, lambda column: f",{some[0].day(column)}"),
        _worded(credited, lambda variant: f",{LABEL_OF[variant]}"),
        _worded(impressions, lambda count: f",{count}"),
        _worded(clicks[read], lambda count: f",{count}"),
        # A day with no impressions has no position.
        _worded(np.fmax(100 * position, 0).round(), lambda hundredths: f",{hundredths / 100 or ''}\r\n"),
    ]
    for lines in np.split(np.column_stack(cells), read.sum(1).cumsum()):
        yield "".join(lines.ravel().tolist())


def _worded(whole_numbers: Floats | Ints, word: Callable[[int], str]) -> NDArray[np.object_]:
    """Millions of cells hold a few thousand values, so each is worded once."""
    distinct, which = np.unique(whole_numbers.astype(int), return_inverse=True)
    words: NDArray[np.object_] = np.array([word(number) for number in distinct.tolist()], object)[which]
    return words


def _texts(session: Session, which: ColumnElement[bool]) -> Iterator[CsvRow]:
    """Each version of each variant, then whatever the public page was seen to show."""
    pages = select(Test.id, Test.name, Page.url).select_from(Member).join(Test).join(Page).where(which)
    versions = pages.join(Text).add_columns(Text.variant, Text.at, Text.title, Text.description)
    for *whose, variant, at, title, description in session.connection().execute(versions.order_by(Member.id, Text.id)):
        yield *whose, "variant", LABELS[variant], _day(at), None, title, description
    read = pages.join(Sighting).where(Sighting.kind.in_([Sight.READ, Sight.READ_AS_EDIT]))
    seen = read.add_columns(Sighting.first_at, Sighting.last_at, Sighting.title, Sighting.description)
    for *whose, first_at, last_at, title, description in session.connection().execute(
        seen.order_by(Member.id, Sighting.id)
    ):
        yield *whose, "page", None, _day(first_at), _day(last_at), title, description


def _draws(session: Session, which: ColumnElement[bool]) -> Iterator[CsvRow]:
    columns = Test.id, Test.name, Page.url, Decision.made_at, Decision.variant, Decision.chances
    draws = select(*columns).select_from(Decision).join(Member).join(Test).join(Page).where(which)
    for *whose, made_at, variant, chances in session.connection().execute(draws.order_by(Member.id, Decision.id)):
        yield *whose, _day(made_at), LABELS[variant], chances[variant]


def _day(moment: datetime | None) -> date | None:
    return clock.pacific_day(moment) if moment else None
