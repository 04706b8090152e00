"""Finding sites and tests."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from urllib.parse import unquote

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from seobandit.basics.errors import UserError
from seobandit.pages.urls import clean_url, page_key, without_invisibles
from seobandit.store.journal import Notice
from seobandit.store.sites import Site
from seobandit.store.tests import Member, State, Test

NAMES_LISTED = 8
# Options for a query of tests. Only the rules read these, so reports do not pay for loading them.
WITH_HISTORY = [selectinload(Test.members).selectinload(rows) for rows in (Member.sightings, Member.writes)]


def site_for(session: Session, site_property: str) -> Site:
    site = session.scalar(select(Site).where(Site.property == site_property))
    if not site:
        session.add(site := Site(property=site_property))
        session.flush()
    return site


def of_sites(properties: Iterable[str] | None) -> ColumnElement[bool]:
    """A condition on Test; None is every site."""
    sites = select(Site.id) if properties is None else select(Site.id).where(Site.property.in_(properties))
    return Test.site_id.in_(sites)


def all_tests(session: Session, site: Site) -> Sequence[Test]:
    return session.scalars(select(Test).where(Test.site_id == site.id).options(*WITH_HISTORY)).all()


def tests_at_work(session: Session, site: Site, now: datetime) -> Sequence[Test]:
    """Those under way, and the finished ones with a page that is due for a look."""
    due = Test.members.any(Member.check_at <= now)
    chosen = select(Test).where(Test.site_id == site.id, (Test.state != State.FINISHED) | due)
    return session.scalars(chosen.order_by(Test.id).options(*WITH_HISTORY)).all()


def unlisted_sites(session: Session, listed: Iterable[str]) -> list[str]:
    """A complaint for each site that has left the settings with tests under way."""
    sites = select(Site.property).join(Test).where(Test.state != State.FINISHED, Site.property.not_in(listed))
    return [
        f"{name} has tests under way but is not in the settings. Put it back, and stop them first."
        for name in session.scalars(sites.distinct())
    ]


def find_test(session: Session, name: str, properties: Iterable[str] | None = None) -> Test:
    """The newest test with that name, or with it as a unique part of its name."""
    rows = session.execute(select(Test.id, Test.name).where(of_sites(properties)).order_by(Test.id))
    newest = {row.name: row.id for row in rows}
    found = find_name(name, list(newest))
    if not found:
        raise UserError(f"No test is named {name!r}. `seobandit status` lists them; a group goes by its own name.")
    return session.get_one(Test, newest[found])


def find_name(name: str, names: Sequence[str]) -> str | None:
    """Of tests' names, the one that is `name`, is the same page, or has it as a unique part."""
    part = without_invisibles(name)
    found = [known for known in names if known == part]
    if not found and (key := _key_of(part)):
        found = [known for known in names if _key_of(known) == key][-1:]
    holding = [known for known in names if part and unquote(part).casefold() in unquote(known).casefold()]
    # "/shoes" names that page even beside "/shoes-for-children".
    ending = [known for known in holding if known.rstrip("/").endswith("/" + part.strip("/"))]
    found = found or (ending if len(ending) == 1 else holding)
    if len(found) > 1:
        more = f", and {len(found) - NAMES_LISTED} more" if len(found) > NAMES_LISTED else ""
        raise UserError(f"{name!r} fits several tests: {', '.join(found[:NAMES_LISTED])}{more}.")
    return found[0] if found else None


def _key_of(name: str) -> str | None:
    """None for a name that is no page's address."""
    try:
        return page_key(clean_url(name))
    except UserError:
        return None


def member_at(test: Test, page: str) -> Member:
    """`page` is an address or a path."""
    if page.startswith("/"):
        found = [member for member in test.members if member.page.url.rstrip("/").endswith(page.rstrip("/"))]
    else:
        key = page_key(clean_url(page))
        found = [member for member in test.members if member.page.key == key]
    if len(found) != 1:
        raise UserError(
            f"{test.name} has {'several pages like' if found else 'no page'} {page}. Give its whole address."
        )
    return found[0]


def open_notices(session: Session, site_ids: Iterable[int]) -> Sequence[Notice]:
    return session.scalars(
        select(Notice).where(Notice.site_id.in_(site_ids), Notice.closed_at.is_(None)).order_by(Notice.id)
    ).all()
