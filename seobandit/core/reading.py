"""Recognises a test's texts on a page."""

import re
from collections.abc import Sequence

from seobandit.basics.labels import ORIGINAL
from seobandit.pages.changes import claims, is_small_change, likeness
from seobandit.pages.snippet import FIELDS, Snippet, texts_of
from seobandit.pages.text import is_near_miss, plain, same_text
from seobandit.settings.model import SnippetField
from seobandit.store.history import Sighting, Text
from seobandit.store.tests import Member

TITLE_PARTS = re.compile(r" [-·•»] | ?\| ?")
SHORTEST_FRAGMENT = 10  # characters


def recognise(member: Member, seen: Snippet) -> Text | None:
    """The newest version of any variant that the page shows. Only the fields under test count."""
    fields, original = member.fields, member.original.snippet
    versions = [(text, text.snippet.over(original)) for text in reversed(member.texts)]
    for text, snippet in versions:
        if all(seen[field] == snippet[field] for field in fields):
            return text
    for text, snippet in versions:
        if all(same_text(seen[field], snippet[field]) for field in fields):
            return text
    for text, snippet in versions:
        if text.variant != ORIGINAL and all(shows_field(member, field, seen, snippet) for field in fields):
            return text
    return None


def same_version(member: Member, first: Text, second: Text) -> bool:
    """A restore brings back whatever the page's own text is by then, so all its corrections are one version."""
    if first is second:
        return True
    if first.variant == second.variant == ORIGINAL and member.variant_of(first) == member.variant_of(second):
        return True
    return first.snippet == second.snippet


def own_text(member: Member, seen: Snippet) -> Snippet:
    """The page's own title and description, as far as it shows them. Beneath a challenger's is the known original."""
    challengers = [text.snippet for text in member.texts if text.variant != ORIGINAL]

    def is_covered(field: SnippetField) -> bool:
        return any(field in texts_of(snippet) and shows_field(member, field, seen, snippet) for snippet in challengers)

    return seen.only([field for field in FIELDS if not is_covered(field)]).over(member.original.snippet)


def is_another_page(member: Member, sighting: Sighting) -> bool:
    """A maintenance page or a firewall's: neither its title nor its description has anything to do with ours."""
    seen = sighting.snippet
    if seen.title == member.original.title:
        return False
    if seen.description and any(same_text(seen.description, text.description or "") for text in member.texts):
        return False
    titles = [text.title for text in member.texts if text.title]
    if not titles or any(same_text(seen["title"], title) for title in titles):
        return False
    return not any(_are_related(seen["title"], title) for title in titles)


def is_slip(member: Member, seen: Snippet, awaited: Text, others: Sequence[Text]) -> bool:
    """`awaited` went wrong on its way to the page: it was mistyped, cut short, or only half pasted."""
    original = member.original.snippet
    wanted = awaited.snippet.over(original)
    rivals = [text.snippet.over(original) for text in others]

    def is_close(field: SnippetField) -> bool:
        shown = as_written(member, seen, wanted)[field]
        if is_small_change(shown, wanted[field]):
            return likeness(shown, wanted[field]) >= max((likeness(shown, rival[field]) for rival in rivals), default=0)
        if awaited.variant == ORIGINAL:
            return False  # the owner may have meant to drop those words
        says_nothing_new = claims(shown) <= claims(wanted[field])
        lost_a_word = says_nothing_new and is_near_miss(shown, wanted[field], [rival[field] for rival in rivals])
        return lost_a_word or (_is_cut_from(shown, wanted[field]) and not _is_cut_from(shown, original[field]))

    def is_as_before(field: SnippetField) -> bool:
        return any(shows_field(member, field, seen, rival) for rival in rivals)

    fields = member.fields
    return any(map(is_close, fields)) and all(is_close(field) or is_as_before(field) for field in fields)


def as_written(member: Member, seen: Snippet, ours: Snippet) -> Snippet:
    """Without the shop's name, which some themes add to every title that lacks it."""
    title, own = plain(seen["title"]), member.original.snippet["title"]
    *parts, name = TITLE_PARTS.split(title)
    was_added = parts and name in plain(own) and name not in plain(ours["title"])
    if not was_added or is_small_change(title, own):  # the page's own title is never ours with a name added
        return seen
    return Snippet(title.removesuffix(name).rstrip(" -|·•»"), seen.description)


def shows_field(member: Member, field: SnippetField, seen: Snippet, snippet: Snippet) -> bool:
    if same_text(seen[field], snippet[field]):
        return True
    return field == "title" and same_text(as_written(member, seen, snippet)[field], snippet[field])


def _is_cut_from(fragment: str, whole: str) -> bool:
    start = plain(fragment).rstrip(". ")
    return len(start) >= SHORTEST_FRAGMENT and plain(whole).startswith(start)


def _are_related(title: str, other: str) -> bool:
    """They share a word, other than in a part such as the site's name that both have whole."""
    parts, others = set(TITLE_PARTS.split(plain(title))), set(TITLE_PARTS.split(plain(other)))
    if parts <= others or others <= parts:
        return True
    return bool(claims(" ".join(parts - others)) & claims(" ".join(others - parts)))
