"""Everything that has happened to a page's text, through all its tests, for `status NAME`."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from seobandit.basics import clock
from seobandit.basics.labels import ORIGINAL, called
from seobandit.core.reading import recognise
from seobandit.core.target import orders_for
from seobandit.settings.model import Settings
from seobandit.store.database import open_database
from seobandit.store.history import Instruction, Outcome, Sighting, Text
from seobandit.store.queries import find_test, member_at
from seobandit.store.tests import Member
from seobandit.words.wording import long_date

Entry = tuple[datetime, str]

WRITES = {
    Outcome.DONE: "Published {}.",
    Outcome.ASKED: "Asked you to paste {}.",
    Outcome.FAILED: "Could not publish {}.",
    Outcome.REFUSED: "Did not publish {}, since a person's text was there.",
}
ORDERS = {
    Instruction.PAUSE: "Paused.",
    Instruction.RESUME: "Resumed.",
    Instruction.FREEZE: "A freeze began.",
    Instruction.THAW: "The freeze ended.",
    Instruction.KEEP: "The test is over, and {} is to stay.",
    Instruction.LEAVE: "Taken out of its group.",
}


def page_history(settings: Settings, name: str, site: str | None, page: str | None) -> list[str]:
    """Lines to print, oldest first. A group's pages are asked for one at a time."""
    with open_database(settings, create=False) as database, database.session() as session:
        test = find_test(session, name, settings.properties_named(site))
        if test.is_group and not page:
            return ["Add --page URL for the history of one of its pages."]
        member = member_at(test, page) if page else test.members[0]
        entries = sorted((entry for own in member.rounds for entry in _entries(own)), key=lambda entry: entry[0])
    lines = [f"History of {member.page.url}"]
    for day, of_day in groupby(entries, lambda entry: clock.pacific_day(entry[0])):
        lines += [f"  {long_date(day)}", *(f"    {sentence}" for _, sentence in of_day)]
    return lines


def _entries(member: Member) -> Iterator[Entry]:
    for text in member.texts:
        yield text.at, _text(member, text)
    for write in member.writes:
        if write.outcome in WRITES:
            yield write.intended_at, WRITES[write.outcome].format(called(write.text.variant))
    for order in orders_for(member):
        yield order.at, ORDERS[order.instruction].format(called(order.variant or ORIGINAL))
    for sighting in member.sightings[1:]:
        yield sighting.first_at, _sighting(member, sighting)


def _text(member: Member, text: Text) -> str:
    name, snippet = called(text.variant), text.snippet.only(member.fields)
    if text is member.texts[0]:
        return f"A test began. The page had “{snippet}”"
    is_first = text is next(own for own in member.texts if own.variant == text.variant)
    return f"Added {name}: “{snippet}”" if is_first else f"Changed {name} to “{text.snippet}”"


def _sighting(member: Member, sighting: Sighting) -> str:
    if not sighting.was_read:
        return f"The page {(sighting.reason or '').rstrip('.')}."
    text = recognise(member, sighting.snippet)
    return f"Saw {called(text.variant)} on the page." if text else f"Saw “{sighting.snippet}” on the page."
