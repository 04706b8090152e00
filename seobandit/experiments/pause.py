"""`pause` and `resume`."""

from collections.abc import Sequence
from datetime import datetime

from seobandit.basics import clock
from seobandit.basics.errors import UserError
from seobandit.core.observe import observe
from seobandit.core.orders import order
from seobandit.core.publish import publish, publisher_objection
from seobandit.core.revise import adopt, restore_values
from seobandit.core.settle import accept, review
from seobandit.core.story import Story
from seobandit.core.target import is_frozen, is_over, is_paused
from seobandit.core.work import Work
from seobandit.experiments.acting import Result, carry_out, changing_site, changing_test, unfinished
from seobandit.publishers.protocol import Failed
from seobandit.settings.model import Settings
from seobandit.store.history import Instruction, Outcome
from seobandit.store.tests import Member, State, Status, Test
from seobandit.words.wording import command_line, count
lazy from seobandit.core.learn import learn

STILL_PAUSED = {
    Status.EDITED: "somebody has edited the page. Resume again once the edit shows on the public page",
    Status.OUTDATED: "the page's own text has changed. It carries on by itself once that is settled",
    Status.STUCK: "a change never appeared on the page",
}


def pause_test(settings: Settings, name: str, site: str | None) -> Result:
    with changing_test(settings, name, site) as (work, test):
        order(unfinished(test), Instruction.PAUSE)
        result = Result([f"Paused {test.name}. Its deadline waits."])
        carry_out(work, work.members, result)
    return result


def resume_test(settings: Settings, name: str, site: str | None) -> Result:
    with changing_test(settings, name, site) as (work, test):
        members = [member for member in work.members if not is_over(member) or member.status == Status.STUCK]
        if not members:
            unfinished(test)
        began, result = clock.now(), Result()
        observe(work, members)
        review(work, members)
        disputed = [story for story in map(work.story, members) if _is_disputed(story)]
        _refuse_if_it_cannot_work(work, disputed, len(members))
        order(test, Instruction.RESUME)
        _end_disputes(work, disputed, began, result)
        carry_out(work, members, result, looked=True)
        result.lines.insert(0, _headline(work, test))
    return result


def pause_site(settings: Settings, site: str) -> Result:
    with changing_site(settings, site) as work:
        tests = [test for test in work.unfinished if not is_paused(test)]
        for test in tests:
            order(test, Instruction.PAUSE)
        result = Result([f"Paused {count(len(tests), 'test')}. Deadlines wait, and finished tests keep their winners."])
        work.site.paused_at = clock.now()
        if work.site_settings.next_round == "auto":
            result.lines.append(f"No round starts by itself until you run: {command_line('resume', '--site', site)}")
        carry_out(work, _in_play(tests), result)
    return result


def resume_site(settings: Settings, site: str) -> Result:
    """Only `resume NAME` takes a person's edit for the new original."""
    with changing_site(settings, site) as work:
        work.site.paused_at = None
        paused = list(filter(is_paused, work.unfinished))
        members = _in_play(paused)
        observe(work, members)
        review(work, members)
        edited = {member.test for member in members if _is_disputed(work.story(member))}
        resumed = [test for test in paused if test not in edited]
        for test in resumed:
            order(test, Instruction.RESUME)
        result = Result([f"Resumed {count(len(resumed), 'test')}."])
        carry_out(work, _in_play(resumed), result, looked=True)
        for test in paused:
            if test in edited:
                by_name = command_line("resume", test.name)
                result.lines.append(f"{test.name} is still paused: its text has changed. To test against it: {by_name}")
            elif test.state == State.PAUSED:
                result.lines.append(_headline(work, test))
    return result


def _in_play(tests: Sequence[Test]) -> list[Member]:
    return [member for test in tests for member in test.members if not member.released and not is_over(member)]


def _is_disputed(story: Story) -> bool:
    """The page has, or may have, a text that only the user can tell us to build on."""
    return story.may_have_a_persons_text or story.looks.has_become_another_page


def _can_be_read(story: Story) -> bool:
    return not story.looks.is_away or story.looks.has_become_another_page


def _refuse_if_it_cannot_work(work: Work, disputed: Sequence[Story], pages: int) -> None:
    for story in disputed:
        if objection := publisher_objection(work, story.member):
            raise UserError(objection)
    if len(disputed) == pages and not any(map(_can_be_read, disputed)):
        story = disputed[0]
        raise UserError(f"{story.member.page.url} {story.looks.why_away} Resume once the page is back.")


def _end_disputes(work: Work, disputed: Sequence[Story], began: datetime, result: Result) -> None:
    edited = []
    for story in filter(_can_be_read, disputed):
        member = story.member
        if story.looks.has_become_another_page:
            edited.append(member)
        elif story.looks.shown_variant is not None:
            accept(story, Outcome.HANDED_OVER)
        elif story.looks.seen.first_at < began or member.status == Status.EDITED:
            edited.append(member)
        else:  # perhaps a maintenance page
            result.lines.append(f"{member.page.url}: its text has only just changed. To test against it, resume again.")
    if edited:
        _adopt_edits(work, edited, result)


def _adopt_edits(work: Work, members: Sequence[Member], result: Result) -> None:
    # An override that has stepped aside must go, or it would be stored as part of the new original.
    covered = [member for member in members if not member.by_hand and not work.story(member).writes.original_was_sent]
    publish(work, {member: member.original for member in covered})
    observe(work, covered)
    adopted = []
    for member, stored in restore_values(work, members).items():
        story, url = work.story(member), member.page.url
        if isinstance(stored, Failed):
            result.failures.append(f"{url}: {stored.reason}")
        elif story.writes.may_show_ours_garbled:
            result.lines.append(f"{url}: this may be a variant that the site has garbled. Resume in a few days.")
        elif story.writes.last.outcome != Outcome.FAILED and (snippet := story.looks.text_to_adopt):
            adopt(work, member, snippet, stored)
            adopted.append(member)
            result.lines.append(f"{url}: “{snippet.only(member.fields)}” is the new original; evidence starts afresh.")
    if len(adopted) == len(work.members):
        work.tests[0].started_at = clock.now()
    if adopted:
        learn(work)


def _headline(work: Work, test: Test) -> str:
    if test.state != State.PAUSED:
        return f"Resumed {test.name}."
    if is_frozen(test):
        return f"{test.name} is still paused: a freeze in the settings. It carries on by itself after that."
    story = work.story(_in_play([test])[0])
    if story.member.status == Status.BROKEN:
        return f"{test.name} is still paused: the page {story.looks.why_broken}. It carries on by itself after that."
    return f"{test.name} is still paused: {STILL_PAUSED[story.member.status]}."
