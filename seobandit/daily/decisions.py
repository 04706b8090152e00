"""Acts on the policy's decisions: verdicts, retirements and each page's next variant."""

from sqlalchemy import insert

from seobandit.basics import clock
from seobandit.basics.labels import LABELS, ORIGINAL
from seobandit.core.orders import finish, retire
from seobandit.core.work import Work
from seobandit.policy.decide import Decisions, Verdict
from seobandit.policy.facts import NOBODY
from seobandit.store.record import Record
from seobandit.store.tests import Decision, Ending, State, Test
from seobandit.words.notices import Kind
from seobandit.words.wording import lift_range

STALE_AFTER_DAYS = 6  # Search Console usually trails by two or three


def apply_decisions(work: Work, record: Record, decisions: Decisions) -> None:
    if not _data_is_fresh(work):
        return
    tests, now, draws = record.tests, clock.now(), []
    for member, row, variant in zip(record.members, record.facts.traffic.test, decisions.draw.tolist(), strict=True):
        if variant != NOBODY:
            chances = [round(chance, 6) for chance in decisions.chances[row, : len(member.test.variants)].tolist()]
            draws.append({"member_id": member.id, "made_at": now, "variant": variant, "chances": chances})
            member.drawn, member.drawn_at, member.draws = variant, now, member.draws + 1
    if draws:
        work.session.connection().execute(insert(Decision), draws)
    for test, verdict, harmful in zip(tests, map(Verdict, decisions.verdict), decisions.harmful.tolist(), strict=True):
        if test.state != State.RUNNING:
            continue
        for variant in test.variants:
            if harmful[variant.number] and not variant.retired_at:
                _retire(work, test, variant.number)
        if verdict != Verdict.UNDECIDED:
            at_deadline = work.site_settings.at_deadline or work.settings.tests.at_deadline
            cautious = verdict == Verdict.INCONCLUSIVE and at_deadline == "original"
            finish(test, Ending[verdict.name], ORIGINAL if cautious else test.leader)
            work.tell(Kind.VERDICT, {}, test)


def _data_is_fresh(work: Work) -> bool:
    if Kind.GOOGLE in work.problems:
        return False
    final_day = work.site.final_day
    if final_day and (clock.today() - final_day).days <= STALE_AFTER_DAYS:
        return True
    if final_day:
        work.problems[Kind.STALE] = {"day": final_day.isoformat()}
    else:
        work.problems[Kind.NO_FIGURES] = {}
    return False


def _retire(work: Work, test: Test, variant: int) -> None:
    retire(test, variant, test.leader, harmful=True)
    own = test.figures["variants"][variant]
    change = lift_range(own["lift"], own["lift_low"], own["lift_high"])
    work.tell(Kind.RETIRED, {"label": LABELS[variant], "change": change}, test, None if test.is_group else test.name)
