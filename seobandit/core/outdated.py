"""Finds what a challenger still says, though the page's owner has since taken it out of their own text."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise

from seobandit.basics.labels import ORIGINAL
from seobandit.core.story import Story
from seobandit.core.target import is_over
from seobandit.pages.changes import claims, numbers_and_months
from seobandit.pages.snippet import FIELDS, Snippet, texts_of
from seobandit.sheets.patterns import PLACEHOLDER, placeholder_name
from seobandit.store.history import Text
from seobandit.store.tests import Member

FORTNIGHT = timedelta(days=14)
TOO_MANY_CHANGES = 4  # in a fortnight


def outdated_challengers(story: Story) -> dict[Text, set[str]]:
    """Of those that may yet go onto the page, each with what it should no longer say."""
    member = story.member
    no_text_has_changed = len(member.texts) == len(member.test.variants)
    if no_text_has_changed or story.ends_on_the_original:
        return {}
    texts = [story.target] if is_over(member) else map(member.text, member.test.active_challengers)
    found = {text: _outdated_in(member, text) for text in texts}
    return {text: words for text, words in found.items() if words}


def changes_too_often(story: Story) -> bool:
    """The page has a counter, say. Ours would step aside at each change, or need pasting again."""
    member = story.member
    if len(member.texts) < len(member.test.variants) + TOO_MANY_CHANGES or story.ends_on_the_original:
        return False
    if story.lays_over:
        watched = [ORIGINAL]
    elif member.by_hand:
        watched = member.test.active_challengers
    else:
        return False
    since = story.looks.last.last_at - FORTNIGHT
    return any(_changes_since(member, variant, since) >= TOO_MANY_CHANGES for variant in watched)


def _changes_since(member: Member, variant: int, since: datetime) -> int:
    """In the fields under test."""
    versions, fields = [text for text in member.texts if text.variant == variant], member.fields
    return sum(
        new.at > since and new.snippet.only(fields) != old.snippet.only(fields) for old, new in pairwise(versions)
    )


def _outdated_in(member: Member, text: Text) -> set[str]:
    """The figures and words that it should no longer say."""
    dropped = dropped_since(member, text)
    return _claims_of(text.snippet) & dropped if dropped else set()


def outdated_in_typed_part(member: Member, text: Text) -> set[str]:
    """Those that filling its pattern afresh would not take out."""

    def from_the_sheet(cell: str | None) -> str:
        return PLACEHOLDER.sub(lambda name: member.columns.get(placeholder_name(name[1]), " "), cell or "")

    typed = Snippet(from_the_sheet(text.title_cell), from_the_sheet(text.description_cell))
    return _claims_of(typed) & dropped_since(member, text)


def dropped_since(member: Member, text: Text) -> set[str]:
    """What the owner has taken out since `text` was written."""
    place = member.texts.index(text)
    then = {version.variant: version for version in member.texts[: place + 1]}
    since = {version.variant: version for version in member.texts[place + 1 :] if version.from_page}
    dropped: set[str] = set()
    for variant in since.keys() & then.keys():
        dropped |= _dropped(member, then[variant].snippet, since[variant].snippet)
    return dropped


def _dropped(member: Member, before: Snippet, after: Snippet) -> set[str]:
    """A changed figure anywhere dates a challenger. Deleted words do so only in a field that is under test."""
    dropped = _claims_of(before.only(member.fields)) - _claims_of(after.only(member.fields))
    for field in FIELDS:
        dropped |= set(Counter(numbers_and_months(before[field])) - Counter(numbers_and_months(after[field])))
    return dropped


def _claims_of(snippet: Snippet) -> set[str]:
    return {claim for text in texts_of(snippet).values() for claim in claims(text)}
