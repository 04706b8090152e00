"""Changes to a test's variants and its deadline."""

from datetime import timedelta

from seobandit.advice.brand import brand_pattern
from seobandit.advice.warnings import folded, snippet_warnings
from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.core.learn import learn
from seobandit.core.orders import retire
from seobandit.core.outdated import outdated_challengers
from seobandit.core.revise import add_typed_version, as_typed, carry_numbers, refill_patterns
from seobandit.core.target import is_over, target
from seobandit.core.texts import check_snippets
from seobandit.core.work import Work
from seobandit.experiments.acting import Result, carry_out, changing_test, members_named, unfinished, variant_named
from seobandit.pages.changes import is_small_revision
from seobandit.pages.snippet import Snippet, texts_of
from seobandit.settings.model import Settings
from seobandit.sheets.filling import NO_DESCRIPTION, fill, suits_any_page
from seobandit.sheets.patterns import Challenger, pattern_of
from seobandit.store.history import Text
from seobandit.store.record import age
from seobandit.store.tests import Member, Variant
from seobandit.words.wording import long_date

NEEDS_A_PATTERN = "Each page of a group needs its own text. Build it from {title} or {original}"


def add_variant(settings: Settings, name: str, site: str | None, typed: Challenger) -> Result:
    with changing_test(settings, name, site) as (work, test):
        if unfinished(test).is_group and not all(map(suits_any_page, typed.cells)):
            raise UserError(f"{NEEDS_A_PATTERN}.")
        number = len(test.variants)
        snippets = {member: _checked(work, member, number, typed) for member in test.members}
        test.variants.append(Variant(number=number, pattern=pattern_of(typed), idea=typed.idea or None))
        for member, snippet in snippets.items():
            add_typed_version(member, number, typed, snippet)
        learn(work)
        lines = [f"  {member.page.url}: {snippet}" for member, snippet in snippets.items() if not is_over(member)]
        lines += _warnings(work, number, snippets)
        return Result([f"Added variant {LABELS[number]} to {test.name}. No page shows it before the next run.", *lines])


def edit_variant(
    settings: Settings, name: str, site: str | None, label: str, text: str, page: str | None, as_title: bool
) -> Result:
    with changing_test(settings, name, site) as (work, test):
        number, members = variant_named(test, label), members_named(work, page)
        if number == ORIGINAL:
            raise UserError("The original is the page's own text. Change it in the CMS, and the test will notice.")
        if len(members) > 1 and not suits_any_page(text):
            raise UserError(f"{NEEDS_A_PATTERN}, or name one page with --page.")
        result = Result([f"Changed variant {LABELS[number]} of {test.name}."])
        snippets = {}
        for member in members:
            old = member.text(number)
            typed = _retyped(old, text, as_title)
            snippet = snippets[member] = _checked(work, member, number, typed)
            afresh = not is_small_revision(old.snippet, snippet)
            carry_numbers(work, member, old.snippet, snippet)
            add_typed_version(member, number, typed, snippet, afresh)
            refill_patterns(work, member)
            effect = "its gain is no longer counted" if test.finished else "its evidence starts afresh"
            note = f"These are other words, so {effect}." if afresh else "Its evidence carries on."
            result.lines.append(f"  {member.page.url}: “{snippet}” {note}")
        result.lines += _warnings(work, number, snippets)
        if len(members) == len(work.members):
            test.variants[number].pattern = pattern_of(typed)
        carry_out(work, members, result)
        if not test.finished:
            learn(work)
    return result


def retire_variant(settings: Settings, name: str, site: str | None, label: str) -> Result:
    with changing_test(settings, name, site) as (work, test):
        number = variant_named(unfinished(test), label)
        challengers = test.active_challengers
        if number not in challengers:
            raise UserError("The original cannot be retired." if number == ORIGINAL else f"{label} is retired already.")
        if challengers == [number]:
            raise UserError(f"{LABELS[number]} is the last challenger. Add another first, or use `seobandit stop`.")
        affected = [
            member for member in work.members if target(member) == number or outdated_challengers(work.story(member))
        ]
        retire(test, number, ORIGINAL, harmful=False)
        result = Result([f"Retired variant {LABELS[number]} from {test.name}."])
        carry_out(work, affected, result)
    return result


def extend(settings: Settings, name: str, site: str | None, weeks: int) -> Result:
    with changing_test(settings, name, site) as (_, test):
        unfinished(test).deadline_days += 7 * weeks
        end = clock.today() + timedelta(test.deadline_days - age(test, clock.now()))
        return Result([f"{test.name} now ends by {long_date(end)}, or later if it is paused."])


def _retyped(old: Text, text: str, as_title: bool) -> Challenger:
    """The text replaces the description, unless the variant has only a title. Its other field stays."""
    typed = as_typed(old)
    if old.description is None:
        return Challenger(text, "")
    if as_title:
        return Challenger(text, typed.description or old.description or NO_DESCRIPTION)
    return Challenger(typed.title or old.title or "", text)


def _warnings(work: Work, number: int, snippets: dict[Member, Snippet]) -> list[str]:
    """About this variant alone: the original, which gets no warning, stands in for those before it."""
    by_url = {member.page.url: [member.original.snippet] * number + [own] for member, own in snippets.items()}
    risks_rank = any(snippet.title for snippet in snippets.values())
    return folded(snippet_warnings(by_url, work.site_settings, work.connections.console if risks_rank else None), True)


def _checked(work: Work, member: Member, number: int, typed: Challenger) -> Snippet:
    original = member.original.snippet
    snippet = fill(typed, original, member.columns, brand_pattern(work.site_settings))
    for field in texts_of(snippet):
        if field not in member.fields:
            raise UserError(f"This test does not change the page's {field}. Test that in the page's next round.")
    snippets = [member.text(variant.number).snippet for variant in member.test.variants]
    snippets[number : number + 1] = [snippet]
    check_snippets(snippets, work.connections.publisher)
    return snippet
