"""Checks the pages that a user wants to test, and changes nothing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload, selectinload

from seobandit.advice.brand import brand_pattern
from seobandit.basics.errors import UserError
from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.basics.long_work import batches
from seobandit.core.reading import recognise
from seobandit.core.target import is_over
from seobandit.core.texts import check_snippets
from seobandit.core.work import Connections
from seobandit.pages.snippet import Snippet, texts_of
from seobandit.pages.testable import Untestable, fetch_to_test
from seobandit.pages.text import same_text, tidy
from seobandit.pages.urls import clean_url, page_key, site_of
from seobandit.publishers.protocol import Failed, Stored
from seobandit.settings.model import SiteSettings
from seobandit.sheets.filling import columns_used, fill, suits_any_page
from seobandit.sheets.patterns import Challenger, pattern_of
from seobandit.sheets.plan import PlanRow
from seobandit.store.history import Outcome
from seobandit.store.queries import of_sites
from seobandit.store.sites import Page
from seobandit.store.tests import Member, Outlook, Status, Test
from seobandit.words.wording import command_line


@dataclass
class Entrant:
    """One page on its way into a test. Each check fills in more of it."""

    row: PlanRow
    url: str = ""
    key: str = ""  # pages.urls.page_key
    site: str = ""
    challengers: list[Challenger] = field(default_factory=list)  # as typed, or taken from the group
    columns: dict[str, str] = field(default_factory=dict)  # the row's cells that they are filled from
    snippets: list[Snippet] = field(default_factory=list)  # the page's own first
    stored: Stored | None = None
    problem: str | None = None
    known: bool = False  # this very row was added before

    @property
    def group(self) -> str:
        return tidy(self.row.group)

    @property
    def test_name(self) -> str:
        return self.group or self.url

    @property
    def cells(self) -> list[str]:
        return [
            f"{typed.title}\n{typed.description}" if typed.title else typed.description for typed in self.challengers
        ]

    @property
    def tests_title(self) -> bool:
        return any(challenger.title for challenger in self.challengers)

    @property
    def tests_description(self) -> bool:
        return any(challenger.description for challenger in self.challengers)


class AddedVariant(NamedTuple):
    """As store.tests.Variant has it."""

    number: int
    title: str | None
    description: str | None
    pattern: str | None
    idea: str | None
    source: str | None


@dataclass
class AddedTest:
    name: str
    pages: list[Entrant]  # those that are added just now
    joins: Test | None  # their group, if it is already under way
    # These come from the pages' recent traffic, if Google has any.
    forecast: list[Outlook] = field(default_factory=list)
    clicks_a_day: float = 0
    days_to_wait: int = 0  # before its first challenger

    @property
    def is_group(self) -> bool:
        return bool(self.pages[0].group)

    @property
    def tests_titles(self) -> bool:
        return self.pages[0].tests_title

    @property
    def page_keys(self) -> list[str]:
        earlier = self.joins.members if self.joins else []
        return [member.page.key for member in earlier] + [entrant.key for entrant in self.pages]

    @cached_property
    def variants(self) -> list[AddedVariant]:
        first, variants = self.pages[0], []
        for number, (typed, shown) in enumerate(zip([Challenger(), *first.challengers], first.snippets, strict=True)):
            title = shown.title if self.tests_titles else None
            about = pattern_of(typed), typed.idea or None, typed.source or None
            variants.append(AddedVariant(number, title, shown.description, *about))
        return variants


def pending(entrants: Sequence[Entrant]) -> list[Entrant]:
    return [entrant for entrant in entrants if not entrant.problem and not entrant.known]


def _check_each(entrants: Sequence[Entrant], check: Callable[[Entrant], None]) -> None:
    for entrant in pending(entrants):
        try:
            check(entrant)
        except UserError as error:
            entrant.problem = str(error)


def read_rows(rows: Sequence[PlanRow], sites: Sequence[SiteSettings]) -> list[Entrant]:
    groups = defaultdict(list)
    for row in rows:
        groups[tidy(row.group)].append(row.variants)
    firsts = {name: [_first_cells(column) for column in zip(*own, strict=True)] for name, own in groups.items() if name}
    first_rows: dict[str, int] = {}  # by page key
    group_sites: dict[str, str] = {}

    def check(entrant: Entrant) -> None:
        entrant.url = clean_url(entrant.row.url)
        entrant.key = page_key(entrant.url)
        entrant.site = site_of(entrant.url, sites).property
        first_row = first_rows.setdefault(entrant.key, entrant.row.number)
        if first_row != entrant.row.number:
            raise UserError(f"The page is in row {first_row} already.")
        if not entrant.group:
            entrant.challengers = [challenger for challenger in entrant.row.variants if challenger.cells]
            return
        if group_sites.setdefault(entrant.group, entrant.site) != entrant.site:
            raise UserError(f"The pages of a group must be on one site, and {entrant.group} is on another.")
        entrant.challengers = _with_shared_patterns(entrant.row.variants, firsts[entrant.group])
        if entrant.tests_title != any(first.title for first in firsts[entrant.group]):
            raise UserError("Other pages of its group test a title. Give this one a title too, or share a pattern.")

    entrants = [Entrant(row) for row in rows]
    _check_each(entrants, check)
    return entrants


def _first_cells(column: Sequence[Challenger]) -> Challenger:
    """The first title, description and idea that a group's rows give for one of its variants."""
    return Challenger(
        title=next((challenger.title for challenger in column if challenger.title), ""),
        description=next((challenger.description for challenger in column if challenger.description), ""),
        idea=next((challenger.idea for challenger in column if challenger.idea), ""),
    )


def _with_shared_patterns(typed: Sequence[Challenger], firsts: Sequence[Challenger]) -> list[Challenger]:
    challengers = []
    for number, (own, first) in enumerate(zip(typed, firsts, strict=True), 1):
        if not first.cells:
            continue
        if not own.cells and not all(map(suits_any_page, first.cells)):
            raise UserError(f"Each page of a group needs a text for variant {number}, or a pattern to share.")
        title = own.title or (first.title if suits_any_page(first.title) else "")
        description = own.description or (first.description if suits_any_page(first.description) else "")
        challengers.append(Challenger(title, description, first.idea, own.source))
    return challengers


def holders_near(session: Session, entrants: Sequence[Entrant]) -> dict[str, Member]:
    """By page key, the test that has or last had each of the entrants' pages, and the other pages of their groups."""
    held: dict[str, Member] = {}
    for some in batches(entrants):
        pages = select(Page.id).where(Page.key.in_([entrant.key for entrant in some]))
        groups = select(Test.id).where(Test.name.in_({entrant.group for entrant in some}))
        members = select(Member).where(~Member.released, Member.page_id.in_(pages) | Member.test_id.in_(groups))
        history = joinedload(Member.test), selectinload(Member.sightings), selectinload(Member.writes)
        held |= {member.page.key: member for member in session.scalars(members.options(*history))}
    return held


def check_against_tests(entrants: Sequence[Entrant], held: dict[str, Member], may_be_known: bool) -> None:
    """With `may_be_known`, a row that was added before is marked as known, and not refused."""
    tests = sorted({member.test for member in held.values()}, key=lambda test: test.id)
    groups = {test.name: test for test in tests if test.is_group}

    def check(entrant: Entrant) -> None:
        previous = held.get(entrant.key)
        if previous and may_be_known and _is_the_same_row(entrant, previous):
            entrant.known = True
            return
        if previous:
            _check_page_is_free(previous)
        if group := groups.get(entrant.group):
            _check_group_name(entrant, group)

    _check_each(entrants, check)


def _is_the_same_row(entrant: Entrant, member: Member) -> bool:
    group = member.test.name if member.test.is_group else ""
    return entrant.cells == member.cells and entrant.group == group


def _check_page_is_free(previous: Member) -> None:
    if not is_over(previous):
        where = f", in {previous.test.name}" if previous.test.is_group else ""
        raise UserError(f"The page is already under test{where}.")
    if _is_still_changing(previous):
        raise UserError("The last change of the page's previous test is not live yet. Try after the next run.")


def _check_group_name(entrant: Entrant, group: Test) -> None:
    """`group` is the newest test with the name of the entrant's group."""
    if group.finished:
        if group.leader != ORIGINAL:  # its name is the only way to withdraw its winner
            raise UserError(f"{group.name} has finished. Give the new group another name.")
        return
    if group.site.property != entrant.site:
        raise UserError(f"{group.site.property} has a group named {group.name}. Choose another name.")
    if len(group.variants) != len(entrant.cells) + 1:
        raise UserError(f"{group.name} is under way with {len(group.variants) - 1} challengers; give as many.")
    if group.tests_titles != entrant.tests_title:
        raise UserError(f"{group.name} is under way as a test of {'titles' if group.tests_titles else 'descriptions'}.")


def _is_still_changing(member: Member) -> bool:
    if member.by_hand or not member.check_at:
        return False
    return member.status == Status.AWAITED or member.writes[-1].outcome in (None, Outcome.FAILED)


def check_on_site(
    session: Session, entrants: Sequence[Entrant], connections: Connections, held: dict[str, Member]
) -> None:
    """The entrants belong to one site."""
    publisher, brand = connections.publisher, brand_pattern(connections.site)
    with_titles = {entrant.url for entrant in entrants if entrant.tests_title}
    pages = fetch_to_test([entrant.url for entrant in entrants], connections.site, titles_of=with_titles)
    taken = _resources_under_test(session, connections.site.property)

    def check_page(entrant: Entrant) -> None:
        if isinstance(page := pages[entrant.url], Untestable):
            raise UserError(page.reason)
        own = page.snippet
        if previous := held.get(entrant.key):
            _refuse_a_leftover(previous, own)
        for challenger in entrant.challengers:
            entrant.columns |= columns_used(challenger, own, entrant.row.columns)
        entrant.snippets = [
            own,
            *(fill(challenger, own, entrant.row.columns, brand) for challenger in entrant.challengers),
        ]
        check_snippets(entrant.snippets, publisher)

    def check_platform(entrant: Entrant) -> None:
        if isinstance(found := stored[entrant.url], Failed):
            raise UserError(found.reason)
        other = taken.setdefault(found.resource, entrant.url)
        if page_key(other) != entrant.key:
            raise UserError(f"The page shares its snippet with {other}, which is under test.")
        _refuse_a_stray(entrant, publisher.laid_by_us(found.value), held.get(entrant.key))
        entrant.stored = found

    _check_each(entrants, check_page)
    urls = [entrant.url for entrant in pending(entrants)]
    stored = publisher.read(urls) if urls else {}
    _check_each(entrants, check_platform)


def _resources_under_test(session: Session, site_property: str) -> dict[str, str]:
    """Each with its page's URL."""
    members = select(Member.resource, Page.url).join(Page).join(Test).where(~Member.released)
    return dict(session.execute(members.where(of_sites([site_property]), Test.finished_at.is_(None))).all())


def _refuse_a_leftover(previous: Member, seen: Snippet) -> None:
    """As the new original, it would take the place of the real one for good."""
    if not previous.check_at or previous.status == Status.EDITED:
        return
    text = recognise(previous, seen)
    shown = text.variant if text else None
    awaits_the_original = previous.status == Status.AWAITED and previous.target == ORIGINAL
    is_mistyped = awaits_the_original and text is None and seen == previous.sightings[-1].snippet
    shows_an_old_challenger = shown not in (None, ORIGINAL, previous.target)
    if shows_an_old_challenger or is_mistyped:
        advice = "Take it down first"
        if shown and not previous.test.is_group:  # in a group, --keep would change every page
            advice += f", or keep it with `{command_line('stop', previous.test.name, '--keep', LABELS[shown])}`"
        raise UserError(f"The page still shows a variant that its previous test was to take down. {advice}.")


def _refuse_a_stray(entrant: Entrant, override: Snippet, previous: Member | None) -> None:
    """A lost test's text would pass for the original, and every `stop` would put it back."""
    if previous and previous.status == Status.EDITED:  # the user has been told whose text it is
        return
    known = [text.snippet for member in (previous.rounds if previous else []) for text in member.texts]
    for part, text in texts_of(override).items():
        is_showing = same_text(entrant.snippets[ORIGINAL][part], text)
        if is_showing and not any(same_text(snippet[part], text) for snippet in known):
            withdraw = command_line("recover", "--withdraw", "--page", entrant.url)
            raise UserError(
                f"Its {part} is not its own, but an override that no test in this database made: “{text}”. "
                f"Remove that with `{withdraw}`. To keep the text, first save it in the page's own content."
            )
