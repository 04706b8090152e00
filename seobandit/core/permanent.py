"""A winner that has moved into the site's own fields is the owner's text, which no publisher can change for us."""

from collections.abc import Sequence
from datetime import timedelta

from seobandit.basics import clock
from seobandit.core.target import is_over
from seobandit.core.work import Work
from seobandit.pages.snippet import Snippet
from seobandit.pages.urls import page_key
from seobandit.store.tests import Member, Status

LISTS_CATCH_UP = timedelta(minutes=10)  # Cloudflare lists a new override only after a minute or so


def may_be_laid_over(work: Work, member: Member) -> bool:
    """Its test is over, and the page shows what was chosen, through the site's present publisher."""
    if not is_over(member) or member.status != Status.LIVE or member.by_hand:
        return False
    return member.publisher == work.site_settings.publisher.kind and work.connections.publisher.lays_over


def overrides_of(work: Work, members: Sequence[Member]) -> dict[Member, Snippet]:
    """An earlier round's winner is among them, if it is still laid over the page."""
    listed = work.connections.publisher.overrides(work.site.property) if members else {}
    by_key = {page_key(url): snippet for url, snippet in listed.items()}
    return {member: by_key[key] for member in members if (key := page_key(member.page.url)) in by_key}


def needs_no_override(work: Work, member: Member, overrides: dict[Member, Snippet]) -> bool:
    """The page shows its winner though nothing is laid over it, so somebody has pasted it."""
    story = work.story(member)
    is_listed_by_now = clock.now() - story.writes.last.intended_at > LISTS_CATCH_UP
    return member not in overrides and is_listed_by_now and not story.wants_the_original
