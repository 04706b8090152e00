"""What an email or a report has to say, before any of it is laid out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.basics.labels import LABELS
from seobandit.pages.urls import site_name
from seobandit.reports import sentences
from seobandit.reports.due import local_day
from seobandit.reports.for_the_team import what_it_said
from seobandit.reports.loading import on_sites
from seobandit.reports.names import short_name
from seobandit.reports.period import PeriodReport
from seobandit.reports.standing import Standing, by_importance
from seobandit.reports.tally import Tally
from seobandit.reports.topics import Topic, fold
from seobandit.reports.tried_ideas import TriedIdea, tried_ideas
from seobandit.settings.model import Settings
from seobandit.store.journal import Notice
from seobandit.store.sites import Page, Site
from seobandit.store.tests import Member, State, Status, Test, Variant
from seobandit.words.language import _
from seobandit.words.notices import FOR_CLIENTS, MOVES, Kind, Level
from seobandit.words.wording import count, date_range, long_date, ngettext, percent

NO_NEW_DATA = (Kind.GOOGLE, Kind.STALE, Kind.NO_FIGURES, Kind.SITE)
ORIGINAL_BACK = (Kind.PASTE_BACK, Kind.PASTE_NONE)
TOPICS_IN_SUBJECT = 2
SITES_NAMED = 3


@dataclass(frozen=True)
class Briefing:
    day: date
    agency: str
    for_clients: bool
    sites: dict[int, str]  # names, by id
    stale: dict[int, str]  # by site id, why the figures are not fresh
    groups: dict[int, str]  # names, by test id
    losing_texts: dict[int, str]  # by the id of a notice that a variant was retired, what that variant said
    tally: Tally
    topics: list[Topic]  # told in full
    still_open: list[Topic]  # told before
    caveats: list[Topic]
    verdicts: list[Standing]  # the new ones
    under_way: list[Standing]
    finished: list[Standing]  # earlier
    ideas: dict[int, list[TriedIdea]]  # by site id
    pastes_to_come: int  # pages of finished tests that will be asked for
    period: PeriodReport | None = None  # on the one page that clients get

    @property
    def scope(self) -> str:
        return next(iter(self.sites.values())) if len(self.sites) == 1 else count(len(self.sites), "site")

    @property
    def staleness(self) -> str:
        if len(self.sites) == 1:
            return " ".join(self.stale.values())
        return (
            f"There is no new data from Search Console for {self._named(self.stale)}, so those figures are out of date."
        )

    @property
    def freezes(self) -> list[str]:
        """Their dates explain both the paused tests and the originals to paste, so they are said first."""
        asks_for_originals = any(notice.kind in ORIGINAL_BACK for topic in self.needs for notice in topic.notices)
        if not (self.under_way or asks_for_originals):
            return []
        sites_by_message = defaultdict(list)
        for freeze in self._freezes:
            sites_by_message[freeze.message].append(freeze.site_id)
        if len(self.sites) == 1:
            return list(sites_by_message)
        return [f"{self._named(site_ids)}: {message}" for message, site_ids in sites_by_message.items()]

    @property
    def needs(self) -> list[Topic]:
        return [topic for topic in self.topics if topic.needs_reader]

    @property
    def news(self) -> list[Topic]:
        return [topic for topic in self.topics if not topic.needs_reader]

    @property
    def to_do(self) -> str:
        if self.needs:
            return "; ".join(topic.heading for topic in self.needs)
        if self.still_open:
            return "Nothing new"
        return "Nothing today" if self.pastes_to_come else "Nothing"

    @property
    def to_do_later(self) -> str:
        said = []
        if self.still_open:
            said.append(f"Still open: {'; '.join(topic.heading for topic in self.still_open)}.")
        if self.pastes_to_come:
            pages = count(self.pastes_to_come, "page")
            said.append(f"Finished tests still need a paste on {pages}. The texts will come on the next paste day.")
        return " ".join(said)

    @property
    def footnotes(self) -> list[Topic]:
        """The caveats that belong under this email or report: those about its figures, and not said above."""
        if self.period or not (self.verdicts or self.under_way or self.finished):
            return []
        return [caveat for caveat in self.caveats if caveat.kind != Kind.FREEZE]

    @property
    def has_estimates(self) -> bool:
        if self.period:
            return bool(self.period.extra or self.period.winners)
        return any(test.measured for test in self.verdicts + self.under_way + self.finished)

    @property
    def too_early(self) -> bool:
        return not self.tally.finished and not any(test.measured for test in self.under_way)

    @property
    def headline(self) -> str:
        if self.period:
            return _for_clients(self.period)
        parts = [topic.heading for topic in self._pressing[:TOPICS_IN_SUBJECT]]
        if self.verdicts:
            parts.insert(1, _verdicts(self.verdicts))
        return "; ".join(parts) or self._no_news()

    @property
    def title(self) -> str:
        """The headline, less the to-dos that stand right under it."""
        if self.verdicts:
            return _verdicts(self.verdicts)
        return self._pressing[0].heading if self._pressing else self.headline

    def about(self, notice: Notice) -> str:
        """What a notice with no page is about: its group, or its site if there are several."""
        if notice.test_id in self.groups:
            return self.groups[notice.test_id]
        return self.sites[notice.site_id] if len(self.sites) > 1 else ""

    def _named(self, site_ids: Collection[int]) -> str:
        if len(site_ids) > SITES_NAMED:
            return count(len(site_ids), "site")
        return ", ".join(self.sites[site_id] for site_id in site_ids)

    @property
    def _freezes(self) -> list[Notice]:
        return [notice for caveat in self.caveats if caveat.kind == Kind.FREEZE for notice in caveat.notices]

    @property
    def _pressing(self) -> list[Topic]:
        return [topic for topic in self.topics if topic.level != Level.NEWS or topic.kind in MOVES]

    def _no_news(self) -> str:
        if not self.under_way:
            return self.news[0].heading if self.news else self.tally.progress
        tests = count(len(self.under_way), "test")
        if not self.tally.running:
            frozen = {freeze.site_id for freeze in self._freezes}
            all_frozen = all(test.site_id in frozen for test in self.under_way)
            return f"{tests} paused for a freeze" if all_frozen else f"{tests} paused"
        return f"{tests} under way, {'no results yet' if self.too_early else 'no new verdict'}"


def _verdicts(tests: list[Standing]) -> str:
    winners = [test for test in tests if test.won]
    if len(winners) == 1:
        return f"Winner on {short_name(winners[0])}: about {percent(winners[0].named.figures['lift'])} more clicks"
    if winners:
        return count(len(winners), "new winner")
    if len(tests) > 1:
        return f"{count(len(tests), 'test')} finished with no winner"
    return f"{sentences.badge(tests[0])} on {short_name(tests[0])}"


def _for_clients(period: PeriodReport) -> str:
    parts = [move.heading for move in period.moves]
    if winners := len(period.winners) + period.more_winners:
        parts.append(ngettext("%(count)s new winning text", "%(count)s new winning texts", winners))
    if period.extra:
        parts.append(_("Test results, %(days)s", days=date_range(period.days.first, period.days.last)))
    return "; ".join(parts) or _("How the tests are going")


def make_briefing(
    session: Session,
    settings: Settings,
    sites: list[Site],
    tests: Sequence[Standing],
    tally: Tally,
    notices: Sequence[Notice],
    told: Sequence[Notice],
    verdict_ids: Sequence[int] = (),
    for_clients: bool = False,
) -> Briefing:
    """`tests` are those to show. Of the open `notices`, `told` come in full."""
    tests, new, in_full = by_importance(tests), set(verdict_ids), set(told)
    late = {notice.site_id: notice.kind for notice in notices if notice.kind in NO_NEW_DATA}
    addressed = [] if for_clients else [notice for notice in notices if notice.level != Level.CAVEAT]
    caveats = [notice for notice in notices if notice.level == Level.CAVEAT]
    groups = session.execute(select(Test.id, Test.name).where(on_sites(sites), Test.is_group))
    return Briefing(
        day=local_day(clock.now(), settings),
        agency=settings.report.agency,
        for_clients=for_clients,
        sites={site.id: site_name(site.property) for site in sites},
        stale={site.id: _staleness(site, late[site.id], for_clients) for site in sites if site.id in late},
        groups={group.id: group.name for group in groups},
        losing_texts=_losing_texts(session, told),
        tally=tally,
        topics=fold(notice for notice in addressed if notice in in_full),
        still_open=[topic for topic in fold(n for n in addressed if n not in in_full) if topic.needs_reader],
        caveats=fold(notice for notice in caveats if notice.kind in FOR_CLIENTS or not for_clients),
        verdicts=[test for test in tests if test.id in new],
        under_way=[test for test in tests if not test.finished_at],
        finished=[test for test in tests if test.finished_at and test.id not in new],
        ideas=tried_ideas(sites),
        pastes_to_come=0 if for_clients else _pastes_to_come(session, sites, notices),
    )


def _pastes_to_come(session: Session, sites: list[Site], notices: Sequence[Notice]) -> int:
    by_hand = select(Page.url).join(Member).join(Test).where(on_sites(sites), Member.by_hand)
    waiting = by_hand.where(Test.state == State.FINISHED, Member.status == Status.AWAITED, ~Member.released)
    asked = {notice.url for notice in notices if notice.level == Level.TODO}
    return len(set(session.scalars(waiting)) - asked)


def _losing_texts(session: Session, notices: Sequence[Notice]) -> dict[int, str]:
    said = {}
    for notice in notices:
        if notice.kind == Kind.RETIRED:
            variant = session.get_one(Variant, (notice.test_id, LABELS.index(notice.details["label"])))
            said[notice.id] = what_it_said(variant, in_a_group=not notice.url)
    return said


def _staleness(site: Site, kind: Kind, for_clients: bool) -> str:
    if kind == Kind.SITE:
        return _("The last update did not finish, so the figures may be out of date.")
    if not site.final_day:
        return _("No figures have arrived from Search Console yet.")
    day = long_date(site.final_day)
    if kind == Kind.GOOGLE and not for_clients:
        return f"Search Console could not be reached, so the figures end on {day}."
    return _("Newer data has not arrived from Search Console, so the figures end on %(day)s.", day=day)
