"""The sections of the settings file. docs/settings.md describes each setting."""

import re
from datetime import date, time
from email.utils import getaddresses
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator
lazy from babel.numbers import is_currency

from seobandit.basics.errors import UserError
from seobandit.basics.limits import is_loopback
from seobandit.settings.publishers import ManualSettings, PublisherSettings, shared_secret
from seobandit.settings.secrets import secret, variables_named
from seobandit.settings.section import LocalPath, Section


def _email_address(text: str) -> str:
    found = getaddresses([text])
    if len(found) != 1 or not re.fullmatch(r"[^@\s]+@[^@\s]+", found[0][1]) or not text.isprintable():
        raise ValueError(f'{text!r} is not one email address. Write several as ["a@example.com", "b@example.com"]')
    return text


def _web_address(text: str) -> str:
    if not re.match(r"https?://[^/\s]+", text):
        raise ValueError("it must start with https://")
    return text


def _currency(text: str) -> str:
    code = text.strip().upper()
    if code and not is_currency(code):
        raise ValueError(f'{text!r} is not a currency\'s code. Write its three letters, such as "EUR", "GBP" or "USD"')
    return code


def _one_spelling(name: str) -> str:
    return " ".join(name.lower().split())


def _one_or_many(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


EmailAddress = Annotated[str, AfterValidator(_email_address)]
EmailAddresses = Annotated[list[EmailAddress], BeforeValidator(_one_or_many)]
Phrases = Annotated[list[str], BeforeValidator(_one_or_many)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Language = Literal["en", "de", "fr", "es"]
SnippetField = Literal["description", "title"]


class GoogleSettings(Section):
    credentials: LocalPath = Path("service-account.json")
    api_endpoint: WebAddress | None = None
    inspections_a_minute: int = Field(default=600, ge=1)
    inspections_a_day: int = Field(default=2000, ge=0)
    crawl_wait_days: int = Field(default=10, ge=1, le=60)
    status_dashboard: bool | str = True

    @field_validator("status_dashboard", mode="before")
    @classmethod
    def _on_off_or_an_address(cls, given: Any) -> Any:
        if isinstance(given, bool) or re.match(r"https?://[^/\s]+", str(given).strip()):
            return given
        raise ValueError("write true or false with no quotes, or an address that starts with https://")


class EmailSettings(Section):
    host: str = Field(min_length=1)
    port: int | None = Field(default=None, ge=1, le=65535)
    security: Literal["starttls", "ssl", "none"] = "starttls"
    username: str | None = None
    password_env: str = "SMTP_PASSWORD"
    sender: EmailAddress = Field(alias="from")
    to: EmailAddresses = Field(min_length=1)
    frequency: Literal["daily", "weekly"] = "weekly"


class ReportSettings(Section):
    agency: str = ""
    templates: LocalPath | None = None


class TestSettings(Section):
    deadline_weeks: int = Field(default=20, ge=2, le=104)
    at_deadline: Literal["leader", "original"] = "leader"
    period_days: int = Field(default=0, ge=0, le=90)


class ScheduleSettings(Section):
    at: time = Field(default=time(7), alias="time")
    timezone: ZoneInfo | None = None

    @field_validator("at", mode="before")
    @classmethod
    def _allow_one_digit_hours(cls, given: Any) -> Any:
        if isinstance(given, int | float):
            raise ValueError('write it as "07:30"')
        return given.strip().zfill(5) if isinstance(given, str) else given


class Freeze(Section):
    first: date = Field(alias="from")
    last: date = Field(alias="to")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.last < self.first:
            raise ValueError("`to` is before `from`")
        return self


class DraftingSettings(Section):
    base_url: WebAddress
    model: str = Field(min_length=1)
    api_key_env: str | None = None
    most_requests: int = Field(default=100, ge=1)

    @model_validator(mode="after")
    def _key_travels_safely(self) -> Self:
        address = urlsplit(self.base_url)
        if self.api_key_env and address.scheme != "https" and not is_loopback(address.hostname):
            raise ValueError("the key would travel unencrypted. Start `base_url` with https://")
        return self


class IdeaSettings(Section):
    name: Annotated[str, AfterValidator(_one_spelling)] = Field(min_length=1, max_length=40)
    field: SnippetField = "description"
    pattern: str = ""
    instruction: str = ""
    pages: str = "/"

    @model_validator(mode="after")
    def _says_what_to_write(self) -> Self:
        if bool(self.pattern) == bool(self.instruction):
            raise ValueError(f"give the idea {self.name!r} either a `pattern` or an `instruction`")
        if not self.pages.startswith("/"):
            raise ValueError('`pages` is the start of a path, such as "/products/"')
        return self


class SiteSettings(Section):
    property: str
    publisher: PublisherSettings = ManualSettings()
    credentials: LocalPath | None = None
    to: EmailAddresses = Field(default_factory=list)
    clients: EmailAddresses = Field(default_factory=list)
    client_frequency: Literal["weekly", "monthly"] = "weekly"
    language: Language = "en"
    value_per_click: float | None = Field(default=None, gt=0, lt=1e9)
    currency: Annotated[str, AfterValidator(_currency)] = ""
    brand: Phrases = Field(default_factory=list)
    headers: dict[str, str] = Field(default_factory=dict)
    headers_env: dict[str, str] = Field(default_factory=dict)
    freezes: list[Freeze] = Field(default_factory=list)
    at_deadline: Literal["leader", "original"] | None = None
    drafting: bool = False
    tone: str = ""
    forbidden_words: Phrases = Field(default_factory=list)
    ideas: list[IdeaSettings] = Field(default_factory=list)
    next_round: Literal["ask", "auto", "off"] = "ask"
    auto_pages_a_week: int = Field(default=20, ge=1)

    @field_validator("property")
    @classmethod
    def _as_search_console_spells_it(cls, given: str) -> str:
        text = "".join(filter(str.isprintable, given)).strip()
        if domain := re.fullmatch(r"sc-domain:\s*([^/:\s]+)/?", text, re.IGNORECASE):
            return f"sc-domain:{domain[1].lower()}"
        if prefix := re.fullmatch(r"(https?://[^/:\s]+(?::\d{1,5})?)(/\S*)?", text, re.IGNORECASE):
            return prefix[1].lower() + (prefix[2] or "").rstrip("/") + "/"
        raise ValueError(
            f'{text!r} is not a property. Write "sc-domain:example.com" for a domain property, '
            'or "https://www.example.com/" for a URL prefix'
        )

    @model_validator(mode="after")
    def _value_has_a_currency(self) -> Self:
        if self.value_per_click and not self.currency:
            raise ValueError('`value_per_click` needs a `currency`, such as "EUR"')
        return self

    def request_headers(self) -> dict[str, str]:
        headers = self.headers | {name: secret(variable) for name, variable in self.headers_env.items()}
        for name, value in headers.items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not re.fullmatch(r"[ -~]*", value):
                raise UserError(f"The header {name!r} of {self.property} may hold only plain ASCII, on one line.")
        return headers


class Settings(Section):
    database: str = "sqlite:///seobandit.db"
    heartbeat: WebAddress | None = None
    google: GoogleSettings = Field(default_factory=dict)  # type: ignore[assignment]  # validated, to place its paths
    email: EmailSettings | None = None
    drafting: DraftingSettings | None = None
    report: ReportSettings = ReportSettings()
    tests: TestSettings = TestSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    sites: list[SiteSettings] = Field(min_length=1)
    _folder: Path
    _name: str

    def model_post_init(self, context: Any) -> None:
        self._folder, self._name = context["folder"], context["name"]
        secrets = {"PGPASSWORD", *context.get("saved", ()), *variables_named(self.model_dump())}
        for site in self.sites:
            if site.publisher.kind == "file":
                site.publisher.withhold(secrets)

    @property
    def folder(self) -> Path:
        """Where the settings file is."""
        return self._folder

    @property
    def file(self) -> Path:
        return self._folder / self._name

    @field_validator("sites")
    @classmethod
    def _each_once(cls, sites: list[SiteSettings]) -> list[SiteSettings]:
        names = [site.property for site in sites]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} is listed twice")
        return sites

    @field_validator("sites")
    @classmethod
    def _each_with_its_own_secret(cls, sites: list[SiteSettings], info: ValidationInfo) -> list[SiteSettings]:
        if info.context and info.context.get("for_stopping"):  # `Connections` still refuses to send a shared one
            return sites
        publishers = [site.publisher for site in sites]
        for publisher in publishers:
            if clash := shared_secret(publisher, publishers):
                raise ValueError(clash)
        return sites

    def sites_named(self, part: str | None) -> list[SiteSettings]:
        """Every site, or the one that `--site` names."""
        if part is None:
            return self.sites
        exact = [site for site in self.sites if site.property == part]
        found = exact or [site for site in self.sites if part.lower() in site.property.lower()]
        if len(found) != 1:
            choices = ", ".join(site.property for site in found or self.sites)
            raise UserError(f"{part!r} names {'several sites' if found else 'no site'}. Choose from: {choices}")
        return found

    def site(self, site_property: str) -> SiteSettings:
        """A site that has left the settings has the defaults."""
        listed = (site for site in self.sites if site.property == site_property)
        return next(listed, None) or SiteSettings.model_construct(property=site_property)

    def team_of(self, site: SiteSettings) -> list[str]:
        """Who is emailed about a site, and gets its clients' replies."""
        return site.to or (self.email.to if self.email else [])

    def properties_named(self, part: str | None) -> list[str] | None:
        """What `--site` narrows a query to. None is every stored site, even one that has left the settings."""
        return [site.property for site in self.sites_named(part)] if part else None

    def credentials_for(self, site: SiteSettings) -> Path:
        return site.credentials or self.google.credentials
