"""What a period earned a site: the one page that its clients get."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from heapq import nlargest

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.core.moves import moves_between
from seobandit.reports.credited_days import CreditedDays, histories
from seobandit.reports.due import Days
from seobandit.reports.loading import in_full
from seobandit.reports.names import short_name
from seobandit.reports.sentences import likely_clicks
from seobandit.reports.standing import Clicks, Standing
from seobandit.settings.model import Freeze, Settings, SiteSettings
from seobandit.store.earnings import extra_clicks
from seobandit.store.offers import Fate, Offer
from seobandit.store.sites import Site
from seobandit.store.tests import Ending
from seobandit.words.language import _
from seobandit.words.site_move import SiteMove
from seobandit.words.wording import money, ngettext, roughly

# What fits on one sheet. A move takes the room of a winner.
WINNERS_SHOWN, MOVES_SHOWN = 3, 1
EARNERS_WEIGHED = 5  # a test that won most of a site's clicks is among those with most at stake
FREEZE_NOTICE = timedelta(weeks=8)


@dataclass(frozen=True)
class PeriodReport:
    days: Days  # as asked for
    figures_end: date | None  # where Search Console's figures end before those days do
    extra: Clicks | None  # None until it means something
    main_earner: Standing | None  # a test that won most of those, and had not ended
    value_per_click: float | None
    currency: str
    winners: list[Standing]  # those shown, in full
    more_winners: int
    others_ended: int
    moves: list[SiteMove]
    freezes: list[Freeze]  # under way, or soon
    drafted: int  # further tests that are waiting to start

    @property
    def clicks(self) -> int:
        """The extra clicks, no more exactly than their range allows."""
        return self.extra.rounded(self.extra.likely) if self.extra else 0

    @property
    def earned(self) -> str:
        if self.clicks > 0:
            return ngettext("About %(count)s extra click", "About %(count)s extra clicks", self.clicks)
        if self.clicks < 0:
            return ngettext("About %(count)s click fewer", "About %(count)s fewer clicks", -self.clicks)
        return _("About as many clicks")

    @property
    def certainty(self) -> str:
        if not self.extra:
            return ""
        likely = likely_clicks(self.extra)
        if self.clicks < 0:
            return likely + " " + _("Testing costs some clicks while weaker texts have their turn.")
        if self.extra.low <= 0 < self.clicks:
            return likely + " " + _("So it is not yet certain that this is a gain.")
        return likely

    @property
    def in_money(self) -> str:
        worth = roughly(self.clicks * (self.value_per_click or 0))
        if not (self.value_per_click and worth):
            return ""
        amount, value = money(abs(worth), self.currency), money(self.value_per_click, self.currency, whole=False)
        if worth < 0:
            return _("At %(value)s a click, that cost about %(amount)s.", value=value, amount=amount)
        return _("At %(value)s a click, that is worth about %(amount)s.", value=value, amount=amount)

    @property
    def mostly_from(self) -> str:
        if not (self.main_earner and self.clicks > 0):
            return ""
        name = short_name(self.main_earner)
        return _(
            "Most of these clicks came from the test of %(name)s, which had no verdict by the period's end.", name=name
        )


def report_on_period(
    session: Session, settings: Settings, site: Site, days: Days, tests: Sequence[Standing], ended: Sequence[Standing]
) -> PeriodReport:
    """`tests` are all of the site's, and `ended` those whose end is to be told, the most important first."""
    own = settings.site(site.property)
    known_to = min(days.last, site.final_day or date.min)
    has_figures = days.first <= known_to and any(_has_figures_by(test, known_to) for test in tests)
    winners = [test for test in ended if test.won]
    moves = moves_between(session, settings, site.id, days.first, known_to) if days.first <= known_to else []
    moves = sorted(moves, key=_weight, reverse=True)[:MOVES_SHOWN]
    room = WINNERS_SHOWN - len(moves)
    extra = Clicks(*extra_clicks(session, site, days.first, known_to)) if has_figures else None
    told = {test.id for test in ended}
    unfinished = [test for test in tests if test.measured and test.id not in told and _outlasted(test, days.last)]
    return PeriodReport(
        days=days,
        figures_end=known_to if has_figures and known_to < days.last else None,
        extra=extra,
        main_earner=_main_earner(session, settings, unfinished, Days(days.first, known_to), extra) if extra else None,
        value_per_click=own.value_per_click,
        currency=own.currency,
        winners=in_full(session, winners[:room]),
        more_winners=len(winners[room:]),
        others_ended=sum(test.verdict not in (Ending.WINNER, Ending.STOPPED) for test in ended),
        moves=moves,
        freezes=_freezes_ahead(own),
        drafted=session.scalar(select(func.count()).where(Offer.site_id == site.id, Offer.fate == Fate.WAITING)) or 0,
    )


def _main_earner(
    session: Session, settings: Settings, unfinished: Sequence[Standing], days: Days, extra: Clicks
) -> Standing | None:
    likeliest = {test.id: test for test in nlargest(EARNERS_WEIGHED, unfinished, key=lambda test: test.stakes)}
    won = {
        credited.test.id: _clicks_won(likeliest[credited.test.id], credited, days)
        for credited in histories(session, settings, list(likeliest.values()))
    }
    best = max(won, key=won.__getitem__, default=None)
    return likeliest[best] if best and won[best] > extra.likely / 2 else None


def _clicks_won(test: Standing, credited: CreditedDays, days: Days) -> float:
    """By its challengers, on those of the days that were wholly theirs."""
    columns = slice(max(0, credited.column(days.first)), max(0, credited.column(days.last) + 1))
    clicks, shown = credited.clicks[:, columns], credited.credited[:, columns]
    lifts = {variant.number: variant.figures["lift"] for variant in test.variants[1:]}
    return sum(float(clicks[shown == number].sum()) * lift / (1 + lift) for number, lift in lifts.items())


def _has_figures_by(test: Standing, day: date) -> bool:
    return test.measured and test.started_at is not None and clock.pacific_day(test.started_at) <= day


def _outlasted(test: Standing, day: date) -> bool:
    return not test.finished_at or clock.pacific_day(test.finished_at) > day


def _weight(move: SiteMove) -> float:
    return abs(move.change) * ((move.last_day - move.first_day).days + 1)


def _freezes_ahead(site: SiteSettings) -> list[Freeze]:
    return [freeze for freeze in site.freezes if freeze.first - FREEZE_NOTICE <= clock.today() <= freeze.last]
