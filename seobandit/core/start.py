"""Starts tests on pages that have passed the checks in entrants.py."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from seobandit.advice.traffic import MOST_HISTORIES, PageTraffic, read_traffic
from seobandit.core.enrol import enrol
from seobandit.core.entrants import AddedTest, Entrant
from seobandit.core.forecast import forecast_tests
from seobandit.core.notices import update_notices
from seobandit.core.work import Connections, Work
from seobandit.store.tests import Member

NO_FORECASTS = "The tests start without a forecast."


def traffic_for(
    connections: Connections, entrants: Sequence[Entrant], held: Mapping[str, Member], histories: int = MOST_HISTORIES
) -> dict[str, PageTraffic]:
    """That of one site's entrants, and of the groups that they join."""
    groups = {entrant.group for entrant in entrants}
    urls = [entrant.url for entrant in entrants]
    urls += [member.page.url for member in held.values() if member.test.name in groups and not member.test.finished]
    return read_traffic(connections.console, connections.site.property, urls, histories)


def start_tests(
    work: Work, entrants: Sequence[Entrant], held: Mapping[str, Member], traffic: Mapping[str, PageTraffic] | None
) -> list[AddedTest]:
    """`held` is what `holders_near` gives. The pages' days are left to the next run, for which nobody waits."""
    groups = {member.test.name: member.test for member in held.values() if not member.test.finished}
    pages = defaultdict(list)
    for entrant in entrants:
        pages[entrant.test_name].append(entrant)
    added = [AddedTest(name, own, groups.get(name)) for name, own in pages.items()]
    if traffic:
        forecast_tests(work, added, traffic)
    enrol(work, added, held)
    earlier = dict.fromkeys(held[entrant.key].test for entrant in entrants if entrant.key in held)
    update_notices(replace(work, tests=list(earlier), problems={}), whole_site=False)
    return added
