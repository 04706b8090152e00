"""What the publisher knows and the pages do not show."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.core.permanent import may_be_laid_over, needs_no_override, overrides_of
from seobandit.core.work import Work
from seobandit.store.journal import Note
from seobandit.store.tests import Member
from seobandit.words.notices import Kind

NOT_SERVED = "The texts under test were not shown all day"


def exclude_days_not_served(work: Work) -> None:
    today = clock.now().date()
    last_run = work.site.ran_at.date() if work.site.ran_at else today
    try:
        days = work.connections.publisher.days_not_served(min(last_run, today) - timedelta(1), today - timedelta(1))
    except (ServiceError, UserError) as error:
        work.problems[Kind.PUBLISHER] = {"cause": str(error)}
        return
    for day in days:
        note = {"site_id": work.site.id, "first_day": day, "last_day": day, "text": NOT_SERVED, "excluded": True}
        if not work.session.scalar(select(Note.id).filter_by(**note)):
            work.session.add(Note(**note, made_at=clock.now()))
            work.tell(Kind.NOT_SERVED, {"day": day.isoformat()})


def notice_pasted_winners(work: Work, members: Sequence[Member]) -> None:
    with suppress(ServiceError, UserError):  # the publisher's own check reports that, and this can wait a week
        winners = [member for member in members if member.target != ORIGINAL and may_be_laid_over(work, member)]
        overrides = overrides_of(work, winners)
        for member in winners:
            if needs_no_override(work, member, overrides):
                member.is_permanent = True
                work.tell(Kind.PERMANENT, {"label": LABELS[member.target]}, member.test, member.page.url)
