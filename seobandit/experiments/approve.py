"""`drafts`, `approve` and `reject`: a person's say on the next rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from seobandit.basics.errors import ServiceError, UserError
from seobandit.core.work import Connections, Work
from seobandit.drafting.offers import close, proposal_of, waiting_offers
from seobandit.drafting.proposal import Proposal
from seobandit.drafting.start_offers import start_offers
from seobandit.drafting.without_round import without_a_round
from seobandit.settings.model import Settings, SiteSettings
from seobandit.store.database import open_database
from seobandit.store.offers import Fate, Offer
from seobandit.store.queries import find_name


@dataclass(frozen=True)
class Waiting:
    offer_id: int
    site: SiteSettings
    proposal: Proposal


@dataclass
class Approved:
    started: list[Proposal] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def read_waiting(settings: Settings, site: str | None) -> list[Waiting]:
    with open_database(settings, create=False) as database, database.session(dry_run=True) as session:
        return [
            Waiting(offer.id, own, proposal_of(offer))
            for own in settings.sites_named(site)
            for offer in waiting_offers(session, own.property)
        ]


def read_reasons(settings: Settings, site: str | None) -> list[tuple[str, list[str]]]:
    """Each reason for having no next round, with the names of its tests."""
    with open_database(settings, create=False) as database, database.session(dry_run=True) as session:
        return [pair for own in settings.sites_named(site) for pair in without_a_round(session, own).items()]


def named(waiting: Sequence[Waiting], names: Sequence[str]) -> list[Waiting]:
    by_name = {one.proposal.name: one for one in waiting}
    found = {name: find_name(name, list(by_name)) for name in names}
    if unknown := [name for name in names if not found[name]]:
        raise UserError(f"No draft is named {unknown[0]!r}. `seobandit drafts` lists those that are waiting.")
    return [one for name, one in by_name.items() if name in found.values()]


def approve_offers(settings: Settings, chosen: Sequence[Waiting]) -> Approved:
    approved, ids = Approved(), {one.offer_id for one in chosen}
    with open_database(settings, create=False) as database:
        for site in _sites_of(chosen):
            with database.lock(site.property), database.session() as session:
                offers = [offer for offer in waiting_offers(session, site.property) if offer.id in ids]
                if offers:  # unless a run has dealt with them meanwhile
                    _start(Work(session, Connections(settings, site), offers[0].site, []), offers, approved)
    return approved


def _start(work: Work, offers: Sequence[Offer], approved: Approved) -> None:
    try:
        refused = start_offers(work, offers, Fate.APPROVED)
    except (ServiceError, UserError) as error:
        approved.failures.append(f"{work.site_settings.property}: {error}")
        return
    approved.started += [proposal_of(offer).without(refused) for offer in offers if offer.fate == Fate.APPROVED]
    approved.failures += [f"{url}: {cause}" for url, cause in refused.items()]


def reject_offers(settings: Settings, chosen: Sequence[Waiting]) -> list[Proposal]:
    rejected, ids = [], {one.offer_id for one in chosen}
    with open_database(settings, create=False) as database:
        for site in _sites_of(chosen):
            with database.lock(site.property), database.session() as session:
                for offer in waiting_offers(session, site.property):
                    if offer.id in ids:
                        close(session, offer, Fate.REJECTED)
                        rejected.append(proposal_of(offer))
                session.commit()
    return rejected


def _sites_of(chosen: Sequence[Waiting]) -> list[SiteSettings]:
    return list({one.site.property: one.site for one in chosen}.values())
