"""`make-permanent`: moves what a finished test left on its pages into the site's own fields."""

from seobandit.basics.errors import UserError
from seobandit.basics.labels import ORIGINAL
from seobandit.core.observe import observe
from seobandit.core.permanent import may_be_laid_over, needs_no_override, overrides_of
from seobandit.core.publish import publisher_objection
from seobandit.core.settle import review
from seobandit.core.work import Work
from seobandit.experiments.acting import Result, changing_test, members_named
from seobandit.pages.snippet import Snippet, texts_of
from seobandit.pages.text import same_text
from seobandit.publishers.protocol import Failed
from seobandit.settings.model import Settings
from seobandit.store.tests import Member, Status
from seobandit.words.wording import command_line

PERMANENT = "the winner is the page's own text, and does not depend on seobandit."


def make_permanent(settings: Settings, name: str, site: str | None, page: str | None) -> Result:
    with changing_test(settings, name, site) as (work, test):
        if not test.finished:
            keep = command_line("stop", test.name, "--keep", "A")
            raise UserError(f"{test.name} has not finished. To choose a variant now, use `{keep}` first.")
        members = members_named(work, page)
        observe(work, members)
        review(work, members)
        work.session.commit()

        overrides = overrides_of(work, [member for member in members if may_be_laid_over(work, member)])
        winners = {member: shown for member, laid in overrides.items() if texts_of(shown := _shown(work, member, laid))}
        result = Result()
        for member in members:
            if member not in winners:
                _explain(work, member, overrides, result)
        if winners:
            _move(work, winners, result)
        return result


def _shown(work: Work, member: Member, override: Snippet) -> Snippet:
    """Without a field that has stepped aside for a person's edit."""
    seen = work.story(member).looks.seen.snippet
    return override.only([field for field, text in texts_of(override).items() if same_text(seen[field], text)])


def _move(work: Work, winners: dict[Member, Snippet], result: Result) -> None:
    left = work.connections.publisher.make_permanent({member.page.url: text for member, text in winners.items()})
    for member, winner in winners.items():
        url = member.page.url
        if url not in left:
            member.is_permanent = True
            result.lines.append(f"{url}: {PERMANENT}")
        elif isinstance(answer := left[url], Failed):
            result.failures.append(f"{url}: {answer.reason}")
        else:
            result.lines.append(f"{url}: {answer.steps}")
            result.lines += [f"  {field}: {text or '(none)'}" for field, text in texts_of(winner).items()]


def _explain(work: Work, member: Member, overrides: dict[Member, Snippet], result: Result) -> None:
    """Why there is nothing to move."""
    url = member.page.url
    if member.target == ORIGINAL:
        result.lines.append(f"{url}: the original stayed, so there is nothing to move.")
    elif member.status != Status.LIVE:
        status = command_line("status", member.test.name)
        result.failures.append(f"{url}: the winner was not seen on the page, so it was left alone. See `{status}`.")
    elif objection := publisher_objection(work, member):
        result.failures.append(f"{url}: {objection}")
    elif not may_be_laid_over(work, member):
        result.lines.append(f"{url}: {PERMANENT}")
    elif needs_no_override(work, member, overrides):
        member.is_permanent = True
        result.lines.append(f"{url}: {PERMANENT}")
    else:
        result.failures.append(f"{url}: the winner has only just changed. Try again in ten minutes.")
