"""Makes events of the incidents in the Search Status Dashboard's feed."""

import logging
from datetime import date, datetime

from pydantic import AwareDatetime, BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from seobandit.basics.clock import pacific_day
from seobandit.pages.text import tidy
from seobandit.search_console.events import EventKind, GoogleEvent

log = logging.getLogger(__name__)


class _Post(BaseModel):
    when: AwareDatetime
    text: str = ""


class _Incident(BaseModel):
    id: str
    name: str = Field(alias="external_desc")
    begin: AwareDatetime
    end: AwareDatetime | None = None
    status_impact: str = ""
    posts: list[_Post] = Field(default_factory=list, alias="updates")


def read_feed(text: str, today: date) -> dict[str, GoogleEvent | None]:
    """By the incident's id; None where it has not touched web results. Raises ValueError if this is no feed."""
    events = {}
    for entry in TypeAdapter(list[JsonValue]).validate_json(text):
        try:
            incident = _Incident.model_validate(entry)
            events[incident.id] = _event(incident, today)
        except ValidationError, OverflowError:
            log.warning("An entry of Google's Search Status Dashboard could not be read, and was left out.")
    return events


def _event(incident: _Incident, today: date) -> GoogleEvent | None:
    if "discover" in incident.name.lower().split():  # even a "Discover core update" leaves web results alone
        return None
    start = _start(incident)
    if start is None:
        return None
    first_day = pacific_day(start)
    last_day = pacific_day(incident.end) if incident.end else today
    if last_day < first_day:
        return None
    return GoogleEvent(tidy(incident.name), _kind(incident), first_day, last_day, finished=incident.end is not None)


def _start(incident: _Incident) -> datetime | None:
    """An update that is announced ahead is listed from the announcement, which may be weeks before it starts."""
    announcements = _times_of("preannounced", incident)
    if not announcements or incident.begin > max(announcements):
        return incident.begin
    if releases := _times_of("released", incident):
        return min(releases)
    return incident.begin if incident.end else None


def _times_of(first_word: str, incident: _Incident) -> list[datetime]:
    return [post.when for post in incident.posts if tidy(post.text).lower().startswith(first_word)]


def _kind(incident: _Incident) -> EventKind:
    if incident.status_impact in ("SERVICE_DISRUPTION", "SERVICE_OUTAGE"):
        return EventKind.OUTAGE
    words = incident.name.lower().split()  # no field gives the kind of update
    if "core" in words:
        return EventKind.CORE_UPDATE
    if "spam" in words:
        return EventKind.SPAM_UPDATE
    return EventKind.OTHER_UPDATE
