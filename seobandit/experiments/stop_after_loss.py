"""`stop`, when the database is lost or older than it should be."""

from collections.abc import Callable

from seobandit.basics.errors import ServiceError, UserError
from seobandit.core.work import Connections, Work
from seobandit.experiments.acting import Result
from seobandit.experiments.catch_up import lost_tests
from seobandit.experiments.recover import recover_database
from seobandit.experiments.strays import strays, withdraw
from seobandit.pages.urls import in_property, page_key
from seobandit.settings.model import Settings, SiteSettings
from seobandit.store import progress
from seobandit.store.database import Database, open_database
from seobandit.store.queries import site_for


def stop_after_loss(
    settings: Settings, name: str | None, site: str | None, stopping: Callable[[], Result], whole: bool
) -> Result:
    """Recovers first. A test that no copy has is stopped by withdrawing its overrides, if it is to go `whole`."""
    last = progress.read(settings)
    result = recover_database(settings, None)
    with open_database(settings) as database:
        with database.session() as session:
            lost = [test for test in lost_tests(session, last.tests if last else []) if test["originals"]]
        named = [test for test in lost if whole and (name or "").casefold() in test["name"].casefold()]
        is_a_lost_test = name is not None and len(named) == 1
        if name is None or is_a_lost_test:
            originals = {url: text for test in named for url, text in test["originals"].items()}
            for own in settings.sites_named(site):
                _take_down(database, settings, own, originals, result)
    if not is_a_lost_test:
        try:
            stopped = stopping()
        except UserError as error:  # what the recovery did must still be told
            stopped = Result(failures=[str(error)])
        result.lines += stopped.lines
        result.failures += stopped.failures
    if lost and name:
        result.lines.append("`seobandit recover` lists the overrides that other lost tests have left.")
    return result


def _take_down(
    database: Database, settings: Settings, site: SiteSettings, originals: dict[str, str], result: Result
) -> None:
    pages = {page_key(url): url for url in originals if in_property(url, site.property)}
    if not pages:
        return
    with database.lock(site.property), database.session() as session:
        work = Work(session, Connections(settings, site), site_for(session, site.property), [])
        try:
            if work.connections.publisher.lays_over:
                withdraw(work, {url: text for url, text in strays(work).items() if page_key(url) in pages}, result)
            else:
                result.failures += [f"{url}: put “{originals[url]}” back by hand." for url in pages.values()]
        except (ServiceError, UserError) as error:
            result.failures.append(f"{site.property}: {error}")
