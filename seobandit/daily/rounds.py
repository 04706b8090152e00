"""Offers each next round by email, and starts those that may start by themselves."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import select

from seobandit.basics import clock
from seobandit.core.work import Work
from seobandit.daily.freeze import LEAST_LEAD_DAYS
from seobandit.drafting.earlier_tests import read_earlier_tests
from seobandit.drafting.offers import close, notice_keys, offers_of, pages_in, proposal_of, waiting_offers
from seobandit.drafting.openings import find_openings
from seobandit.drafting.proposal import DraftedPage, Proposal
from seobandit.drafting.prospects import prospects_of
from seobandit.settings.model import Settings, SiteSettings, SnippetField
from seobandit.store.journal import Notice
from seobandit.store.offers import Fate, Offer
from seobandit.store.outbox import Email
from seobandit.words.notices import WORDS, Kind, Level
from seobandit.words.wording import command_line
lazy from seobandit.drafting.drafter import needs_no_approval
lazy from seobandit.drafting.next_round import draft_next_rounds
lazy from seobandit.drafting.start_offers import start_offers
lazy from seobandit.drafting.writer import OpenWriter, Writer, writer_for

WEEK = timedelta(days=7)
NEARLY_A_WEEK = timedelta(days=6, hours=12)  # so that each weekly digest can carry a week's worth


def writer_opener(settings: Settings, sites: Sequence[SiteSettings]) -> OpenWriter:
    """A run's sites share one writer, and so one cap on its requests."""

    @cache
    def open_writer() -> Writer | None:
        return writer_for(settings, sites)

    return open_writer


def offer_rounds(work: Work, open_writer: OpenWriter) -> list[str]:
    """Returns the names of the tests that started."""
    if work.site_settings.next_round == "off" or _is_near_a_freeze(work):
        return []
    if any(WORDS[kind].level == Level.FAILURE for kind in work.problems):
        return []
    started = _start_those_due(work)
    if not work.dry_run:  # a model's requests cost money
        _draft(work, "description", open_writer)
        _draft(work, "title", open_writer)
        work.session.flush()
        _announce(work)
    work.session.commit()
    return started


def _draft(work: Work, field: SnippetField, open_writer: OpenWriter) -> None:
    if openings := find_openings(work, field):
        draft_next_rounds(work, field, openings, open_writer)


def _is_near_a_freeze(work: Work) -> bool:
    lead = timedelta(LEAST_LEAD_DAYS)
    return any(freeze.first - lead <= clock.today() <= freeze.last for freeze in work.site_settings.freezes)


def _automatic(work: Work, offers: Sequence[Offer]) -> list[Offer]:
    """Those that may start by themselves. Without [email], nobody would have been shown their texts."""
    if not offers or work.site_settings.next_round != "auto":
        return []
    if work.site.paused_at or not work.settings.email:
        return []
    history = read_earlier_tests(work.session, work.site.property, "description")

    def is_automatic(proposal: Proposal) -> bool:
        drafts = [draft for page in proposal.pages for draft in page.drafts]
        return proposal.field == "description" and all(needs_no_approval(draft, history) for draft in drafts)

    return [offer for offer in offers if is_automatic(proposal_of(offer))]


def _start_those_due(work: Work) -> list[str]:
    earlier = offers_of(work.session, work.site.property, Fate.STARTED_ITSELF)
    this_week = [offer for offer in earlier if offer.closed_at and offer.closed_at > clock.now() - WEEK]
    due: list[Offer] = []
    for offer in _automatic(work, waiting_offers(work.session, work.site.property)):
        if not _was_shown_before(work, offer, clock.now() - WEEK):
            continue
        prospects = prospects_of(work, "description", offer.follows, offer.clicks_a_day)
        if not prospects.would_gain(proposal_of(offer).ideas):  # the site has learned better since
            close(work.session, offer, Fate.LAPSED)
        elif pages_in([*this_week, *due, offer]) <= work.site_settings.auto_pages_a_week:
            due.append(offer)
    if due:
        start_offers(work, due, Fate.STARTED_ITSELF)
    for offer in due:
        if offer.fate == Fate.WAITING:  # its page is broken, and must not hold up the others
            close(work.session, offer, Fate.LAPSED)
    names = [proposal_of(offer).name for offer in due if offer.fate == Fate.STARTED_ITSELF]
    for name in names:
        work.tell(Kind.ROUND_STARTED, {"name": name, "stop": command_line("stop", name)})
    return names


def _warnings_of(work: Work, offer: Offer) -> Sequence[Notice]:
    """The notices that say it will start by itself."""
    of_kind = select(Notice).filter_by(site_id=work.site.id, kind=Kind.STARTS_ITSELF)
    return work.session.scalars(of_kind.where(Notice.key.in_(notice_keys(offer)))).all()


def _was_shown_before(work: Work, offer: Offer, moment: datetime) -> bool:
    notices = _warnings_of(work, offer)
    unsent = {notice_id for ids in work.session.scalars(select(Email.notice_ids)) for notice_id in ids}
    if not notices or any(notice.id in unsent for notice in notices):
        return False
    return all(notice.told_at and notice.told_at <= moment for notice in notices)


def _announce(work: Work) -> None:
    """Only a week's worth is announced as automatic at a time, so that a person can read it all."""
    waiting = waiting_offers(work.session, work.site.property)
    automatic = set(_automatic(work, waiting))
    announced = {offer for offer in automatic if _warnings_of(work, offer)}
    this_week = [offer for offer in announced if not _was_shown_before(work, offer, clock.now() - NEARLY_A_WEEK)]
    for offer in waiting:
        if offer in announced:
            continue
        proposal, keys = proposal_of(offer), notice_keys(offer)
        if offer in automatic and pages_in([*this_week, offer]) <= work.site_settings.auto_pages_a_week:
            this_week.append(offer)
            for page, key in zip(proposal.pages, keys, strict=True):
                work.tell(Kind.STARTS_ITSELF, _details(proposal, page), url=page.url, key=key)
        else:
            first = proposal.pages[0]
            kind = Kind.GROUP_DRAFTED if proposal.group else Kind.DRAFTED
            work.tell(kind, _details(proposal, first), url=first.url, key=keys[0])


def _details(proposal: Proposal, page: DraftedPage) -> dict[str, str]:
    return {
        "part": proposal.field,
        "texts": " and ".join(f"“{draft.text}”" if draft.text else "no description" for draft in page.drafts),
        "name": proposal.name,
        "pages": str(len(proposal.pages)),
        "approve": command_line("approve", proposal.name),
        "reject": command_line("reject", proposal.name),
    }
