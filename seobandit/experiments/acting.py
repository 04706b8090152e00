"""Holds a site while a user's command changes its tests, and then brings the pages into line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import select

from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.core.notices import update_notices
from seobandit.core.observe import observe
from seobandit.core.settle import settle
from seobandit.core.stock import take_stock
from seobandit.core.story import Story
from seobandit.core.target import target
from seobandit.core.work import Connections, Work
from seobandit.settings.model import Settings
from seobandit.store.database import open_database
from seobandit.store.history import Outcome
from seobandit.store.queries import WITH_HISTORY, find_test, member_at, site_for, tests_at_work
from seobandit.store.tests import Member, Status, Test
from seobandit.words.notices import Kind

FAILURES = (Kind.WRITE, Kind.RESTORE)
TO_DO_NOW = (Kind.PASTE, Kind.PASTE_BACK, Kind.PASTE_NONE, Kind.TYPO, Kind.TYPO_BACK, Kind.OUTDATED, Kind.RESTLESS)


@dataclass
class Result:
    lines: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@contextmanager
def changing_test(settings: Settings, name: str, site: str | None) -> Iterator[tuple[Work, Test]]:
    """Locks the test's site. An error before the first commit changes nothing."""
    properties = settings.properties_named(site)
    with open_database(settings, create=False) as database:
        with database.session() as session:
            found = find_test(session, name, properties)
            test_id, site_property = found.id, found.site.property
        listed = {site.property: site for site in settings.sites}
        if site_property not in listed:
            raise UserError(f"That test belongs to {site_property}, which is no longer in the settings. Put it back.")
        with database.lock(site_property), database.session() as session:
            test = session.scalars(select(Test).where(Test.id == test_id).options(*WITH_HISTORY)).one()
            connections = Connections(settings, listed[site_property])
            yield Work(session, connections, site_for(session, site_property), [test]), test
            session.commit()


@contextmanager
def changing_site(settings: Settings, part: str) -> Iterator[Work]:
    """The same, for all the tests of the site that `--site` names."""
    [listed] = settings.sites_named(part)
    with (
        open_database(settings, create=False) as database,
        database.lock(listed.property),
        database.session() as session,
    ):
        site = site_for(session, listed.property)
        yield Work(session, Connections(settings, listed), site, tests_at_work(session, site, clock.now()))
        session.commit()


def unfinished(test: Test) -> Test:
    if test.finished:
        raise UserError(f"{test.name} has finished. To test it again, use `seobandit add`.")
    return test


def variant_named(test: Test, label: str) -> int:
    labels = LABELS[: len(test.variants)]
    for number, known in enumerate(labels):
        if known.lower() == label.strip().lower():
            return number
    raise UserError(f"{test.name} has no variant {label!r}. Choose from {', '.join(labels)}.")


def members_named(work: Work, page: str | None) -> list[Member]:
    """The page with that address or path, or else all the pages that the test still has."""
    name = work.tests[0].name
    if not work.members:
        raise UserError(f"The pages of {name} have gone on to a later test. Name that one.")
    if page is None:
        return work.members
    member = member_at(work.tests[0], page)
    if member.released:
        raise UserError(f"{member.page.url} has gone on to a later test. Name that one.")
    return [member]


def carry_out(work: Work, members: Sequence[Member], result: Result, looked: bool = False) -> None:
    """Publishes what the command has decided, without Google, and says where each page stands."""
    work.session.commit()  # whatever fails from here on, the next run carries the decision out
    if not looked:
        observe(work, [member for member in members if not _can_restore_unseen(work.story(member))])
    settle(work, members)
    take_stock(work)
    notices = update_notices(work, whole_site=False)
    stories = map(work.story, members)
    result.lines += [f"{story.member.page.url}: {line}" for story in stories if (line := _where_it_stands(story))]
    urls = {member.page.url for member in members}
    for notice in notices:
        if notice.url in urls and notice.kind in FAILURES:
            result.failures.append(f"{notice.url}: {notice.message}")
        elif notice.url in urls and notice.kind in TO_DO_NOW:
            result.lines += [f"{notice.url}: {notice.message}", *(f"  {line}" for line in notice.to_paste)]


def _can_restore_unseen(story: Story) -> bool:
    """A publisher's restore spares a person's text, so taking ours down need not wait for the site to answer."""
    return not story.member.by_hand and target(story.member) == ORIGINAL and not story.writes.original_was_sent


def _where_it_stands(story: Story) -> str | None:
    member, label = story.member, LABELS[story.target.variant]
    if story.writes.last.outcome == Outcome.FAILED or member.status == Status.OUTDATED:
        return None  # its notice says more
    if member.status == Status.EDITED and (challenger := story.looks.shown_challenger):
        return f"it shows {LABELS[challenger.variant]}, but somebody else now keeps its text, and their text stays."
    if member.status == Status.EDITED:
        return "somebody has edited the page, and their text stays."
    if member.status in (Status.STRANGE, Status.CORRECTED):
        return f"it shows “{story.looks.seen.snippet.only(member.fields)}”. If a person wrote that, their text stays."
    if member.status == Status.STUCK:
        return "a change never appeared on the page, and was rolled back."
    if story.awaits_a_paste:
        return None
    if member.status in (Status.BROKEN, Status.AWAY):
        cause = story.looks.why_broken if member.status == Status.BROKEN else "could not be read just now"
        if story.target_was_sent:
            return f"{label} is published, but the page {cause}."
        return f"the page {cause}, so {label} waits until it is back."
    if member.status == Status.AWAITED and not story.target_was_sent:
        return f"you will be asked to paste {label}."
    if member.status == Status.AWAITED:
        still = f" It still shows {LABELS[story.looks.shown.variant]}." if story.looks.shown else ""
        return f"{label} is published, but not yet seen on the page.{still} The next run checks."
    return f"{label} is live."
