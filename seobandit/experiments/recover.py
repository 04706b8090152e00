"""`recover`: carries on from a copy of the database, after checking it against the pages."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import select

from seobandit.basics.errors import ServiceError, UserError
from seobandit.core.work import Connections, Work
from seobandit.experiments.acting import Result
from seobandit.experiments.catch_up import catch_up, lost_tests, repeat_orders
from seobandit.experiments.strays import strays, withdraw
from seobandit.pages.urls import clean_url, page_key
from seobandit.settings.model import Settings
from seobandit.store import backups, progress
from seobandit.store.database import Database, database_url, has_reached, open_as_it_is, open_database, sqlite_file
from seobandit.store.progress import KnownTest, Progress
from seobandit.store.queries import all_tests, site_for
from seobandit.store.tests import Test


def recover_database(settings: Settings, file: Path | None) -> Result:
    """It changes no page. Other commands go on refusing an older database until this has run to its end."""
    last, result = progress.read(settings), Result()
    was_replaced = _put_back(settings, file, last, result)
    with open_as_it_is(settings) as database:
        is_older = last is not None and not has_reached(database, last)
        if not (was_replaced or is_older):
            return Result(["The database is up to date, as far as this folder knows."])
        known = last.tests if last and is_older else []
        with database.lock("recover"), database.session() as session:
            result.lines += repeat_orders(session.scalars(select(Test)).all(), known)
            session.commit()
        for site in settings.sites:
            with database.lock(site.property), database.session() as session:
                stored = site_for(session, site.property)
                work = Work(session, Connections(settings, site), stored, all_tests(session, stored))
                catch_up(work, work.members, days_are_lost=is_older)
        with database.lock("checkpoint"), database.session() as session:
            result.lines += [line for test in lost_tests(session, known) for line in _farewell(test)]
            if is_older:
                progress.record(settings, session)
                result.lines.append("The days since this database was last in use count for no variant.")
    result.lines.append("The database agrees with the pages, and the next run carries on from it.")
    return result


def sweep(settings: Settings, take_down: bool, pages: Sequence[str]) -> Result:
    """Reports the overrides that no test owns, or withdraws them: all, or those of some pages."""
    result, keys = Result(), {page_key(clean_url(page)) for page in pages}
    with open_database(settings) as database:
        for site in settings.sites:
            with database.lock(site.property), database.session() as session:
                work = Work(session, Connections(settings, site), site_for(session, site.property), [])
                try:
                    found = {url: text for url, text in strays(work).items() if not keys or page_key(url) in keys}
                    if take_down:
                        withdraw(work, found, result)
                    else:
                        result.lines += [f"{url}: no test owns its override, “{text}”." for url, text in found.items()]
                except (ServiceError, UserError) as error:
                    result.failures.append(f"{site.property}: {error}")
    if take_down and not (result.lines or result.failures):
        result.lines.append("There was no such override to withdraw.")
    if result.lines and not take_down:
        result.lines.append(
            "Each is a lost test's, or was typed in by a person. `seobandit recover --withdraw` removes them all, "
            "and with `--page URL` only one. Do that before you add those pages again."
        )
    return result


def _put_back(settings: Settings, file: Path | None, last: Progress | None, result: Result) -> bool:
    """Returns whether the database was replaced."""
    database = sqlite_file(settings)
    if not database:
        if file:
            raise UserError("The database is on PostgreSQL. Restore its backup there, then run `recover` by itself.")
        return False
    if file and not backups.age_of(file, last):
        raise UserError(f"{file} is not a whole seobandit database, so nothing was changed.")
    with Database(database_url(settings)).lock("recover"):
        copy = file or backups.newest(settings, last, database)
        if not copy and database.exists():
            aside = backups.set_aside(database)
            result.lines.append(f"The database cannot be read, and has no copy. It is kept as {aside}")
            return True
        if not copy or copy.resolve() == database.resolve():
            return False
        replaced = backups.put_back(copy, database)
    result.lines.append(f"Put back {copy}." + (f" The file that it replaced is kept as {replaced}" if replaced else ""))
    return True


def _farewell(test: KnownTest) -> list[str]:
    return [
        f"The test of {test['name']} is not in this database, and is lost.",
        *(f"  The original of {url} was “{text}”." for url, text in test["originals"].items()),
    ]
