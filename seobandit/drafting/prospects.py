"""Whether one more round is expected to gain clicks over a year, its test included."""

from collections.abc import Sequence
from dataclasses import dataclass

from seobandit.advice.outlook import Forecaster, forecaster_for
from seobandit.core.work import Work
from seobandit.drafting.earlier_tests import lead_after, rounds_up_to
from seobandit.settings.model import SnippetField
from seobandit.stats.rounds import gain_of_a_round
from seobandit.store.tests import Test


@dataclass(frozen=True)
class Prospects:
    """Of one page or group."""

    forecaster: Forecaster
    clicks_a_day: float
    lead: float  # the log lift of its present text over its first

    def would_gain(self, ideas: Sequence[str]) -> bool:
        return gain_of_a_round(ideas=ideas, clicks_a_day=self.clicks_a_day, lead=self.lead, **vars(self.forecaster)) > 0


def prospects_of(work: Work, field: SnippetField, follows: Test | None, clicks_a_day: float) -> Prospects:
    forecaster = forecaster_for(work.settings, work.site_settings, work.site, field)
    return Prospects(forecaster, clicks_a_day, lead_after(rounds_up_to(work.session, follows), field))
