"""What the steps share while they work on one site."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.core.story import Story
from seobandit.core.target import is_over
from seobandit.publishers.choose import publisher_for
from seobandit.publishers.protocol import Publisher
from seobandit.settings.model import Settings, SiteSettings
from seobandit.settings.publishers import shared_secret
from seobandit.store.journal import Notice
from seobandit.store.sites import Site
from seobandit.store.tests import Member, Test
from seobandit.words.notices import WORDS, Kind
lazy from seobandit.search_console.client import SearchConsole


@dataclass
class Connections:
    """A site's outside services, each set up on first use. That raises UserError if its settings are wrong."""

    settings: Settings
    site: SiteSettings

    @cached_property
    def console(self) -> SearchConsole:
        return SearchConsole(self.settings.credentials_for(self.site), self.settings.google.api_endpoint)

    @cached_property
    def publisher(self) -> Publisher:
        if clash := shared_secret(self.site.publisher, [site.publisher for site in self.settings.sites]):
            raise UserError(clash)
        return publisher_for(self.site.publisher, self.site.request_headers())

    @cached_property
    def publisher_or_none(self) -> Publisher | None:
        """Its error is reported when there is something to write."""
        try:
            return self.publisher
        except UserError:
            return None


@dataclass
class Work:
    session: Session
    connections: Connections
    site: Site
    tests: Sequence[Test]
    dry_run: bool = False
    problems: dict[Kind, dict[str, str]] = field(default_factory=dict)  # of the whole site, each with its details

    @property
    def settings(self) -> Settings:
        return self.connections.settings

    @property
    def site_settings(self) -> SiteSettings:
        return self.connections.site

    @property
    def unfinished(self) -> list[Test]:
        return [test for test in self.tests if not test.finished]

    @property
    def members(self) -> list[Member]:
        """Less those whose page has gone on to a later test."""
        return [member for test in self.tests for member in test.members if not member.released]

    @property
    def due(self) -> list[Member]:
        """Those whose page is to be looked at now."""
        now = clock.now()
        return [member for member in self.members if not is_over(member) or _is_due(member, now)]

    def story(self, member: Member) -> Story:
        publisher = None if member.by_hand else self.connections.publisher_or_none
        if publisher is None:
            return Story(member, patience_hours=math.inf, lays_over=False)
        return Story(member, publisher.patience_hours, publisher.lays_over)

    def tell(
        self, kind: Kind, details: dict[str, str], test: Test | None = None, url: str | None = None, key: str = ""
    ) -> None:
        """Queues something that happened, in the transaction that makes it true. A `key` is told only once."""
        if key and self.session.scalar(select(Notice.id).filter_by(site_id=self.site.id, kind=kind, key=key)):
            return
        self.session.add(
            Notice(
                site_id=self.site.id,
                test_id=test.id if test else None,
                level=WORDS[kind].level,
                kind=kind,
                key=key,
                url=url,
                details=details,
                created_at=clock.now(),
            )
        )


def _is_due(member: Member, now: datetime) -> bool:
    return member.check_at is not None and member.check_at <= now
