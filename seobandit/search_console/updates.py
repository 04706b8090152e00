"""Answers "was that Google?" from the Search Status Dashboard and the events that ship with seobandit."""

import logging
from datetime import date

import httpx2
from anyio.from_thread import start_blocking_portal
from pydantic import BaseModel, Field

from seobandit.basics import clock
from seobandit.pages.download import DownloadFailed, download, open_client
from seobandit.search_console.events import KNOWN_DATA_FAULTS, KNOWN_UPDATES, GoogleEvent
from seobandit.search_console.incidents import read_feed
from seobandit.settings.model import GoogleSettings, Settings

FEED = "https://status.search.google.com/incidents.json"
FILE_NAME = "google-updates.json"

log = logging.getLogger(__name__)


class _Saved(BaseModel):
    tried_on: date | None = None
    events: dict[str, GoogleEvent] = Field(default_factory=dict)  # by id; they stay when the short feed drops them


def events_between(settings: Settings | None, first_day: date, last_day: date) -> list[GoogleEvent]:
    """Every event that overlaps those days, both included, oldest first. It never uses the network.

    Without settings, only those that seobandit was shipped with are known.
    """
    events = _merged(list(_load(settings).events.values()) if settings else [])
    overlapping = [event for event in events if event.first_day <= last_day and first_day <= event.last_day]
    return sorted(overlapping, key=lambda event: (event.first_day, event.name))


def refresh_updates(settings: Settings) -> None:
    """Reads the dashboard, unless it is off or was tried today. A failure is only logged."""
    address, saved, today = feed_address(settings.google), _load(settings), clock.today()
    if address is None or saved.tried_on == today:
        return
    try:
        _save(settings, _Saved(tried_on=today, events=saved.events))  # first, so that a failure counts as today's try
        latest = saved.events | read_feed(_fetch(address), today)
        _save(settings, _Saved(tried_on=today, events={key: event for key, event in latest.items() if event}))
    except DownloadFailed as failure:
        _warn(str(failure))
    except ValueError, httpx2.InvalidURL:
        _warn("its address gives no list of incidents")
    except OSError as error:
        _warn(f"{settings.folder / FILE_NAME} cannot be written ({error.strerror})")


def feed_address(google: GoogleSettings) -> str | None:
    if isinstance(google.status_dashboard, str):
        return google.status_dashboard
    if google.api_endpoint:  # whoever keeps seobandit away from Google means its dashboard too
        return None
    return FEED if google.status_dashboard else None


def _merged(read: list[GoogleEvent]) -> list[GoogleEvent]:
    """The dashboard's word stands, unless it was last read before a shipped update had finished."""
    finished_names = {event.name.lower() for event in read if event.finished}
    shipped = [event for event in KNOWN_UPDATES if event.name.lower() not in finished_names]
    shipped_names = {event.name.lower() for event in shipped}
    return [*shipped, *KNOWN_DATA_FAULTS, *(event for event in read if event.name.lower() not in shipped_names)]


def _fetch(address: str) -> str:
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(open_client()) as client:
        found = portal.call(download, client, httpx2.URL(address), {})
    if found.response.status_code != 200:
        raise DownloadFailed(f"it answered with status {found.response.status_code}")
    return found.text


def _load(settings: Settings) -> _Saved:
    try:
        return _Saved.model_validate_json((settings.folder / FILE_NAME).read_bytes())
    except OSError, ValueError:  # the next reading starts it again
        return _Saved()


def _save(settings: Settings, saved: _Saved) -> None:
    draft = settings.folder / f"{FILE_NAME}.part"
    draft.write_text(saved.model_dump_json(indent=2), encoding="utf-8")
    draft.replace(settings.folder / FILE_NAME)


def _warn(cause: str) -> None:
    log.warning(
        "Google's Search Status Dashboard was not read today: %s. Reports may miss the newest updates. "
        "If this lasts, check `status_dashboard` under [google], or set it to false.",
        cause,
    )
