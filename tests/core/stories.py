"""Builds a page's stored facts from a line such as "drew A, wrote A, saw A, next day, saw edit".

"wrote", "asked", "failed" and "refused" are writes, with the publisher's answer. "kept" ends the test on a variant.
"followed" takes a text as the original's new version. "got" is a text on the page that the user has let us replace.
"pause", "resume", "freeze" and "thaw" are orders.
"""

import math
from datetime import UTC, datetime, timedelta

from seobandit.basics.labels import LABELS
from seobandit.core.story import Story
from seobandit.store.history import Instruction, Order, Outcome, Sight, Sighting, Text, Write
from seobandit.store.tests import Member, Test, Variant

TITLE = "Running shoes | Acme"
TEXTS = {
    "original": "Waterproof running shoes from £49, for road and trail.",
    "A": "Free delivery on every pair of trainers, from £49.",
    "B": "Twelve brands, half sizes and three widths, all in stock.",
    "edit": "Written by the marketing team.",
    "new price": "Waterproof running shoes from £69, for road and trail.",
    "A with a new price": "Free delivery on every pair of trainers, from £69.",
    "A mistyped": "Free delivry on every pair of trainers, from £49.",
    "A cut short": "Free delivery on every",
}
WAITS = {"next day": timedelta(days=1), "three days later": timedelta(days=3), "a month later": timedelta(days=30)}
OUTCOMES = {
    "wrote": Outcome.DONE,
    "asked": Outcome.ASKED,
    "failed": Outcome.FAILED,
    "refused": Outcome.REFUSED,
    "got": Outcome.HANDED_OVER,
}


class Teller:
    def __init__(self, by_hand):
        self.now = datetime(2026, 10, 5, tzinfo=UTC)
        self.member = Member(id=1, drawn=0, publisher="manual" if by_hand else "file")
        self.member.tests_title, self.member.tests_description = False, True
        self.test = Test(members=[self.member], variants=[Variant(number=number) for number in range(3)])
        self.member.texts = [
            Text(variant=number, at=self.now, description=TEXTS[LABELS[number]]) for number in range(3)
        ]
        self.member.original.title = TITLE
        self.see(Sight.READ, TITLE, TEXTS["original"])
        self.write("original", Outcome.FOUND)

    def tell(self, event):
        self.now += WAITS.get(event, timedelta(minutes=1))
        match event.split(maxsplit=1):
            case ["saw", "404"]:
                self.see(Sight.BROKEN, reason="is not found (404)")
            case ["saw", "503"]:
                self.see(Sight.UNREADABLE, reason="answered with status 503.")
            case ["saw", "maintenance"]:
                self.see(Sight.READ, "Back soon", "")
            case ["saw", text]:
                self.see(Sight.READ, TITLE, TEXTS[text])
            case ["followed", text]:
                version = Text(variant=0, at=self.now, title=TITLE, description=TEXTS[text], from_page=True)
                self.member.texts.append(version)
            case ["drew", label]:
                self.member.drawn, self.member.drawn_at = LABELS.index(label), self.now
            case ["rolled", "back"]:
                self.write("original", Outcome.DONE, is_rollback=True)
            case ["kept", label]:
                self.test.finished_at = self.now
                self.test.orders.append(Order(at=self.now, instruction=Instruction.KEEP, variant=LABELS.index(label)))
            case [verb, label] if verb in OUTCOMES:
                self.write(label, OUTCOMES[verb])
            case [instruction]:
                self.test.orders.append(Order(at=self.now, instruction=Instruction(instruction)))
            case _:
                assert event in WAITS

    def see(self, kind, title=None, description=None, reason=None):
        last = self.member.sightings[-1] if self.member.sightings else None
        if last and (last.kind, last.title, last.description) == (kind, title, description):
            last.last_at = self.now
        else:
            seen = {"kind": kind, "title": title, "description": description, "reason": reason}
            self.member.sightings.append(Sighting(first_at=self.now, last_at=self.now, **seen))

    def write(self, label, outcome, is_rollback=False):
        text = self.member.text(LABELS.index(label))
        write = Write(text=text, intended_at=self.now, done_at=self.now, outcome=outcome, is_rollback=is_rollback)
        self.member.writes.append(write)


def story(events, by_hand=False):
    teller = Teller(by_hand)
    for event in filter(None, events.split(", ")):
        teller.tell(event)
    return Story(teller.member, patience_hours=math.inf if by_hand else 48, lays_over=not by_hand)
