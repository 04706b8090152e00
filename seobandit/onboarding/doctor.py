"""`doctor`: tries each link in turn. It changes neither the site nor the database."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Literal

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError, in_words
from seobandit.core.work import Connections
from seobandit.drafting.writer import Writer
from seobandit.onboarding import account, google_files
from seobandit.onboarding.database_check import check_database
from seobandit.pages.fetch import fetch_pages
from seobandit.pages.live import Broken, Healthy, Unknown
from seobandit.pages.urls import in_property, property_url
from seobandit.publishers.protocol import Failed
from seobandit.reports.mail import check_smtp, send_test_email
from seobandit.scheduling.install import is_installed, own_scheduler
from seobandit.scheduling.job import log_file
from seobandit.search_console.client import SearchConsole
from seobandit.search_console.inspection import inspect_page
from seobandit.settings.load import load_settings
from seobandit.settings.model import Settings, SiteSettings
from seobandit.words.wording import count, long_date

CHECKED_DAYS = 28
SAMPLE_PAGES = 3

Grade = Literal["ok", "warning", "skipped", "FAILED"]
Graded = tuple[Grade, str]


@dataclass(frozen=True)
class Finding:
    link: str
    state: Grade
    words: str
    exit_code: int = 0
    site: str = ""


def examine(config: Path, site: str | None, send_email: bool) -> Iterator[Finding]:
    try:
        settings = load_settings(config)
    except UserError as error:
        yield Finding("Settings", "FAILED", str(error), 2)
        return
    sites = settings.sites_named(site)
    yield Finding("Settings", "ok", f"{config} names {count(len(settings.sites), 'site')}.")
    yield _tried("Database", partial(check_database, settings))
    yield _tried("Email", partial(_email, settings, send_email))
    yield _tried("Schedule", partial(_schedule, config))
    if settings.drafting or any(each.drafting for each in sites):
        yield _tried("Drafting", partial(_drafting, settings))
    accounts: dict[Path, _Account | Exception] = {}
    for each in sites:
        for link, check in _SiteChecks(settings, each, accounts).in_turn():
            yield _tried(link, check, each.property)


def _tried(link: str, check: Callable[[], Graded], site: str = "") -> Finding:
    try:
        return Finding(link, *check(), site=site)
    except Exception as error:  # whatever broke here, the other links are still worth trying
        return Finding(link, "FAILED", in_words(error), 2 if isinstance(error, UserError) else 1, site)


def _email(settings: Settings, send: bool) -> Graded:
    if not settings.email:
        if send:
            raise UserError("There is nowhere to send a test email. Add an [email] section to the settings.")
        return (
            "warning",
            f"With no [email] in the settings, emails are saved in {settings.folder / 'emails'}, not sent.",
        )
    if send:
        send_test_email(settings.email)
        return "ok", f"Sent a test to {', '.join(settings.email.to)}. If it does not arrive, look in spam."
    check_smtp(settings.email)
    did = "accepts the login" if settings.email.username else "answers"
    return "ok", f"{settings.email.host} {did}. To try delivery too, add --send-test-email."


def _schedule(config: Path) -> Graded:
    if is_installed(config):
        return "ok", f"{own_scheduler().title} starts a run every day, which is recorded in {log_file(config)}."
    return "warning", (
        "Nothing is scheduled with this computer's scheduler. "
        "Run `seobandit schedule --install`, unless GitHub, cron or `seobandit schedule` does the daily run."
    )


def _drafting(settings: Settings) -> Graded:
    if not settings.drafting:
        return "warning", "A site has `drafting = true`, but there is no [drafting] section to name a model."
    writer = Writer(settings.drafting)
    writer.check()
    works = f"{writer.model} at {writer.host} answers"
    if allowed := [site.property for site in settings.sites if site.drafting]:
        return "ok", f"{works}, and may be sent the pages of {', '.join(allowed)}."
    return "warning", f"{works}, but no site has `drafting = true`, so drafts come from the pages alone."


@dataclass(frozen=True)
class _Account:
    console: SearchConsole
    visible: list[str]


class _SiteChecks:
    def __init__(self, settings: Settings, site: SiteSettings, accounts: dict[Path, _Account | Exception]) -> None:
        self.settings, self.site, self.accounts = settings, site, accounts
        self.credentials = settings.credentials_for(site)
        self.console: SearchConsole | None = None  # once the property has answered
        self.urls = [property_url(site.property).rstrip("/") + "/"]  # until Google names busier ones
        self.healthy_url: str | None = None

    def in_turn(self) -> list[tuple[str, Callable[[], Graded]]]:
        return [
            ("Google", self._google),
            ("Property", self._property),
            ("Inspection", self._inspection),
            ("Page", self._page),
            ("Publisher", self._publisher),
        ]

    def _google(self) -> Graded:
        if self.credentials not in self.accounts:  # an agency's sites share one, and so wait for it once
            try:
                self.accounts[self.credentials] = self._sign_in()
            except (UserError, ServiceError) as error:
                self.accounts[self.credentials] = error
        if isinstance(found := self.accounts[self.credentials], Exception):
            raise found
        if warning := google_files.expiry_warning(self.credentials):
            return "warning", warning
        who = found.console.service_account
        return "ok", f"Signed in as {who}." if who else f"Signed in with {self.credentials.name}."

    def _sign_in(self) -> _Account:
        if not self.credentials.exists() and (others := google_files.files_in(self.settings.folder, "key", "token")):
            raise UserError(
                f"There is no {self.credentials}, but there is {others[0].name}. "
                "Name that as `credentials` in the settings, or run `seobandit login`."
            )
        console = account.open_console(self.credentials, self.settings.google.api_endpoint)
        return _Account(console, account.visible_properties(console))

    def _property(self) -> Graded:
        name, found = self.site.property, self.accounts.get(self.credentials)
        if not isinstance(found, _Account):
            return "skipped", "It needs Google."
        if name not in found.visible:
            raise ServiceError(account.why_unseen(name, found.visible, found.console.service_account))
        today = clock.today()
        days = {"startDate": str(today - timedelta(CHECKED_DAYS)), "endDate": str(today)}
        rows = found.console.query(name, days | {"dimensions": ["page"], "rowLimit": 25}).get("rows", [])
        self.console = found.console
        if not rows:
            return "warning", f"It has no impressions in {CHECKED_DAYS} days. Check its http or https, and its www."
        busiest = [url for row in rows if "#" not in (url := row["keys"][0]) and in_property(url, name)]
        self.urls = busiest[:SAMPLE_PAGES] or self.urls
        return "ok", "Its clicks and impressions can be read."

    def _inspection(self) -> Graded:
        if not self.console:
            return "skipped", "It needs the property."
        if not self.settings.google.inspections_a_day:
            return "skipped", "`inspections_a_day` is 0."
        url = self.urls[0]
        found = inspect_page(self.console, self.site.property, url)
        if found.crawl_failure:
            return "warning", f"It works, but Google's last crawl of {url} failed: {found.crawl_failure}."
        if not found.last_crawl:
            return "ok", f"It works, though Google knows of no crawl of {url}."
        return "ok", f"Google last crawled {url} on {long_date(found.last_crawl.date())}."

    def _page(self) -> Graded:
        pages = fetch_pages(self.urls, self.site.request_headers())
        problems: dict[type, str] = {}
        for url, page in pages.items():
            if isinstance(page, Healthy):
                self.healthy_url = url
                return "ok", f"{url} can be read, and has {count(len(page.descriptions), 'description tag')}."
            problems.setdefault(type(page), f"{url} {page.reason}")
        if Unknown in problems:
            raise ServiceError(f"{problems[Unknown]} Check that this computer can open the site's public pages.")
        return "warning", f"The site answers, but {problems[Broken]}, so that page cannot be tested."

    def _publisher(self) -> Graded:
        kind = self.site.publisher.kind
        if kind == "manual":
            return "ok", "manual: you paste each text, so no access is needed."
        publisher = Connections(self.settings, self.site).publisher
        publisher.check()
        if (url := self.healthy_url) and isinstance(stored := publisher.read([url])[url], Failed):
            return "warning", f"{kind}: access works, but not for {url}. {stored.reason}"
        if warnings := publisher.warnings():
            return "warning", f"{kind}: access works. {' '.join(warnings)}"
        return "ok", f"{kind}: access works."
