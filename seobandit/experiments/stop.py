"""`stop`."""

from collections.abc import Sequence
from itertools import pairwise

from seobandit.basics import clock
from seobandit.basics.errors import UserError, in_words
from seobandit.basics.labels import ORIGINAL
from seobandit.core.observe import observe
from seobandit.core.orders import finish, keep, order
from seobandit.core.publish import record_found
from seobandit.core.revise import add_version, numbers_changed, with_new_numbers
from seobandit.core.target import is_over
from seobandit.core.work import Connections, Work
from seobandit.drafting.offers import close, proposal_of, waiting_offers
from seobandit.experiments.acting import Result, carry_out, changing_test, members_named, variant_named
from seobandit.pages.changes import is_small_revision
from seobandit.pages.text import same_text
from seobandit.settings.model import Settings
from seobandit.store.database import Database, open_database
from seobandit.store.history import Instruction, Outcome, Text
from seobandit.store.offers import Fate
from seobandit.store.queries import site_for, tests_at_work, unlisted_sites
from seobandit.store.tests import Ending, Member, Test


def stop_test(
    settings: Settings, name: str, site: str | None, label: str | None, page: str | None = None, first: bool = False
) -> Result:
    with changing_test(settings, name, site) as (work, test):
        variant = variant_named(test, label) if label else ORIGINAL
        members = members_named(work, page)
        needs_a_look = first or variant != ORIGINAL
        if needs_a_look:  # since the last run, a text may have been pasted, or an edit made
            observe(work, members)
        if variant != ORIGINAL:
            _let_ours_return(work, members, variant)
            order(test, Instruction.RESUME)  # a page that was stuck is tried again

        if not needs_a_look:
            _hand_over_what_was_missed(work, members)
        result = Result()
        if any(member not in members and not is_over(member) for member in work.members) or (page and test.finished):
            order(test, Instruction.LEAVE, member=members[0])
            result.lines.append(f"Took {members[0].page.url} out of {test.name}.")
        else:
            result.lines.append(_end(test, variant))
        if first:
            result.lines += [line for member in members for line in go_back_to_first_text(work, member)]
        carry_out(work, members, result, looked=needs_a_look)
    return result


def stop_all(settings: Settings, site: str | None) -> Result:
    result = Result()
    with open_database(settings, create=False) as database:
        for site_settings in settings.sites_named(site):
            try:
                _stop_site(database, Connections(settings, site_settings), result)
            except Exception as error:  # one site must not stop the others
                result.failures.append(f"{site_settings.property}: {in_words(error)}")
        with database.session() as session:
            result.failures += unlisted_sites(session, [listed.property for listed in settings.sites])
    result.lines = result.lines or ["No test was under way."]
    return result


def _stop_site(database: Database, connections: Connections, result: Result) -> None:
    with database.lock(connections.site.property), database.session() as session:
        site = site_for(session, connections.site.property)
        work = Work(session, connections, site, tests_at_work(session, site, clock.now()))
        _hand_over_what_was_missed(work, work.due)
        result.lines += [_end(test, ORIGINAL) for test in work.unfinished]
        if connections.site.next_round == "auto":
            for offer in waiting_offers(session, site.property):
                close(session, offer, Fate.REJECTED)
                result.lines.append(f"Rejected the drafted round of {proposal_of(offer).name}.")
        carry_out(work, work.due, result)


def _hand_over_what_was_missed(work: Work, members: Sequence[Member]) -> None:
    """An earlier `stop` may have missed, such as through a mistyped `path`. Stopping again says that ours may go."""
    for story in map(work.story, members):
        if story.ends_on_the_original and story.writes.restore_has_missed and not story.member.by_hand:
            assert story.looks.shown
            record_found(story.member, story.looks.shown, Outcome.HANDED_OVER)


def _end(test: Test, variant: int) -> str:
    if test.finished:
        keep(test, variant)
        return f"{test.name} had finished. Its verdict stands."
    finish(test, Ending.STOPPED, variant)
    return f"Stopped {test.name}."


def _let_ours_return(work: Work, members: Sequence[Member], variant: int) -> None:
    """Where somebody has put back the original, or chosen this very variant, the user has now had the last word."""
    for story in map(work.story, members):
        if story.may_have_a_persons_text and story.looks.shown and story.looks.shown.variant in (ORIGINAL, variant):
            record_found(story.member, story.looks.shown, Outcome.HANDED_OVER)


def go_back_to_first_text(work: Work, member: Member) -> list[str]:
    """That text becomes the original's newest version, so it is restored like any other."""
    story, url = work.story(member), member.page.url
    rounds = member.rounds
    first = _first_original(rounds[0])
    if first is member.original:
        return []
    if not _is_changed_in_the_same_way(rounds[0], member):
        raise UserError(f"{url} was first tested with another publisher. Its text was: {first.snippet}")
    if story.looks.is_away:
        raise UserError(f"{url} {story.looks.why_away} Try again once the page is back.")
    if story.shows_a_text_we_did_not_ask_for:
        raise UserError(f"Somebody has edited {url}, and their text stays. Its first text was: {first.snippet}")

    if story.lays_over and _was_edited(rounds):
        raise UserError(
            f"{url} was edited in the CMS, so change it back there. It was: {first.snippet.only(member.fields)}"
        )

    member.tests_title = any(own.tests_title for own in rounds)
    member.tests_description = any(own.tests_description for own in rounds)
    snippet, stored = with_new_numbers(work, member, first, _numbers_changed_in(rounds[1:]))
    snippet = snippet.only(member.fields).over(story.looks.seen.snippet)
    if not all(same_text(snippet[field], member.original.snippet[field]) for field in member.fields):
        record_found(member, add_version(member, ORIGINAL, story.looks.seen.snippet), Outcome.HANDED_OVER)
        add_version(member, ORIGINAL, snippet, afresh=True).stored = stored
    return [f"{url}: going back to “{snippet.only(member.fields)}”."]


def _is_changed_in_the_same_way(earlier: Member, later: Member) -> bool:
    if earlier.by_hand or later.by_hand:
        return earlier.by_hand and later.by_hand
    return earlier.publisher == later.publisher


def _was_edited(rounds: Sequence[Member]) -> bool:
    """A person reworded the page, during a round or between two."""
    if any(text.afresh and text.from_page for own in rounds for text in own.texts):
        return True
    for earlier, later in pairwise(rounds):
        left = earlier.text(earlier.live or ORIGINAL).snippet.over(earlier.original.snippet)
        if not is_small_revision(left.only(earlier.fields), later.texts[0].snippet.only(earlier.fields)):
            return True
    return False


def _numbers_changed_in(rounds: Sequence[Member]) -> dict[str, str]:
    return numbers_changed(rounds[0].texts[0].snippet, rounds[-1].original.snippet) if rounds else {}


def _first_original(member: Member) -> Text:
    """With any new prices, but before any edit of its words."""
    versions = [text for text in member.texts if text.variant == ORIGINAL]
    reworded = [place for place, text in enumerate(versions) if text.afresh]
    return versions[reworded[0] - 1] if reworded else versions[-1]
