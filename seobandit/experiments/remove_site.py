"""`remove-site`: sees a client off."""

import re
from pathlib import Path

from sqlalchemy import select, text
from sqlalchemy.orm import Session

from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.labels import ORIGINAL, called
from seobandit.core.observe import observe
from seobandit.core.orders import keep
from seobandit.core.work import Connections, Work
from seobandit.experiments.acting import Result, carry_out
from seobandit.experiments.stop import go_back_to_first_text, stop_all
from seobandit.experiments.strays import strays
from seobandit.pages.urls import site_name
from seobandit.reports.export import export_csv
from seobandit.reports.report import write_report
from seobandit.settings.edit import editing, writing
from seobandit.settings.model import Settings, SiteSettings
from seobandit.store.database import open_database
from seobandit.store.history import Outcome
from seobandit.store.queries import all_tests, site_for
from seobandit.store.sites import Site
from seobandit.store.tables import delete_site
from seobandit.store.tests import Member
from seobandit.words.wording import command_line, count

CHARTS = 200


def close_site(settings: Settings, part: str, out: Path | None, withdraw: bool, delete: bool) -> Result:
    """Without `withdraw` and `delete` it only writes files."""
    listed, site = settings.sites, _named(settings, part)
    if withdraw and site not in listed:
        raise UserError(f"--withdraw needs the publisher of {site.property}. Put the site back in the settings first.")
    result = stop_all(settings, site.property) if withdraw else Result()
    with open_database(settings, create=False) as database, database.lock(site.property), database.session() as session:
        stored = site_for(session, site.property)
        work = Work(session, Connections(settings, site), stored, all_tests(session, stored))
        if withdraw:
            _withdraw_winners(work, result)
        result.lines += _still_live(work, withdraw)
        result.lines += _unowned(work) if site in listed else []
        if work.tests:
            result.lines += _hand_over(session, settings, site, out or _folder_for(site))
        if obstacle := _obstacle(work):
            (result.failures if delete else result.lines).append(f"Its data cannot be deleted yet. {obstacle}")
        elif not delete:
            result.lines.append(f"To delete its data, run `{command_line('remove-site', site.property, '--delete')}`.")
        elif not result.failures:
            if database.file:
                session.execute(text("PRAGMA secure_delete = ON"))  # or else the file would keep the rows' bytes
            delete_site(session, stored.id)
            session.commit()
            result.lines.append(f"Deleted the data of {site.property}.")
            result.lines += _unlist(settings, site) if site in listed else []
    return result


def _named(settings: Settings, part: str) -> SiteSettings:
    """It may have left the settings already."""
    with open_database(settings, create=False) as database, database.session() as session:
        stored = set(session.scalars(select(Site.property)))
    unlisted = [SiteSettings(property=name) for name in sorted(stored - {site.property for site in settings.sites})]
    return settings.model_copy(update={"sites": settings.sites + unlisted}).sites_named(part)[0]


def _withdraw_winners(work: Work, result: Result) -> None:
    retested = {member.page_id for test in work.tests for member in test.members if member.released}
    members = [member for member in work.members if member.target != ORIGINAL or member.page_id in retested]
    observe(work, members)
    for test in {member.test for member in members}:
        keep(test, ORIGINAL)
    for member in members:
        try:
            result.lines += go_back_to_first_text(work, member) if member.page_id in retested else []
        except UserError as error:  # the other pages can still go back
            result.lines.append(str(error))
    carry_out(work, members, result, looked=True)


def _still_live(work: Work, withdrawn: bool) -> list[str]:
    """A page's later round stands on its earlier one, so its "original" may be an earlier winner."""
    rounds: dict[int, list[Member]] = {}
    for member in sorted((member for test in work.tests for member in test.members), key=lambda member: member.id):
        rounds.setdefault(member.page_id, []).append(member)
    lines = []
    for first, *later in rounds.values():
        last = later[-1] if later else first
        fields = {field for member in (first, *later) for field in member.fields}
        shown = last.text(last.live or ORIGINAL).snippet.over(last.original.snippet).only(fields)
        has_won = any(member.live for member in (first, *later))
        if last.live is not None and has_won and shown != first.original.snippet.only(fields):
            what = called(last.live) if last.live else "an earlier winner"
            lines.append(f"  {last.page.url}: {what}, “{shown}”. Before: “{first.original.snippet.only(fields)}”.")
    if not lines:
        return [f"When they were last seen, no page of {work.site.property} showed a text from a test."]
    advice = "They stay as they are. To put the originals back, add --withdraw."
    if withdrawn:
        advice = "If one stays once caches have cleared, put its text back in the site's own content."
    return [f"Still live on {count(len(lines), 'page')} of {work.site.property}:", *lines, advice]


def _unowned(work: Work) -> list[str]:
    try:
        found = strays(work)
    except (ServiceError, UserError) as error:  # the client may have closed our access already
        return [f"The site could not be asked for overrides that no test owns. {error}"]
    return [
        f"{url} has an override that no test owns, “{snippet}”. "
        f"`{command_line('recover', '--withdraw', '--page', url)}` removes it."
        for url, snippet in found.items()
    ]


def _folder_for(site: SiteSettings) -> Path:
    return Path("-".join(re.findall(r"[\w.]+", site_name(site.property))))


def _hand_over(session: Session, settings: Settings, site: SiteSettings, folder: Path) -> list[str]:
    own, report = settings.model_copy(update={"sites": [site]}), folder / "report.html"
    with writing(report):
        write_report(session, own, [site], report, CHARTS, for_clients=True)
    export_csv(session, own, [site], folder)
    return [f"Wrote the last report, {report}, and the export beside it."]


def _obstacle(work: Work) -> str | None:
    """The database alone knows the originals."""
    if work.unfinished:
        stop = command_line("stop", "--all", "--site", work.site.property)
        return f"It has {count(len(work.unfinished), 'test')} under way. With the site in the settings, run `{stop}`."
    failed = [member.page.url for member in work.members if member.writes[-1].outcome in (None, Outcome.FAILED)]
    if failed and work.site_settings in work.settings.sites:
        return (
            f"The last change to {', '.join(failed)} failed, and each run tries it again. "
            "To give that up, take the site out of the settings."
        )
    return None


def _unlist(settings: Settings, site: SiteSettings) -> list[str]:
    if len(settings.sites) == 1:
        return ["It is the only site in the settings, so it stays there. `seobandit schedule --remove` ends the runs."]
    with editing(settings.file) as document:
        del document["sites"][settings.sites.index(site)]
    return ["It is no longer in the settings. Delete its passwords from .env."]
