"""Whatever people, caches and commands do to two pages, in whatever order, the promises hold.

The commands, the database, the file publisher and the site are real. A day is the run's work on pages, without Google
or email, so that Hypothesis can choose the draws. SEOBANDIT_TEST_STORIES sets how many stories are tried.
"""

import json
import os
import shutil
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import pytest
import time_machine
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from seobandit.basics import clock
from seobandit.core.notices import update_notices
from seobandit.core.observe import observe
from seobandit.core.settle import review, settle
from seobandit.core.story import Story
from seobandit.core.target import takes_turns
from seobandit.core.work import Connections, Work
from seobandit.daily.freeze import apply_freezes
from seobandit.settings.load import load_settings
from seobandit.settings.model import Freeze
from seobandit.simulation.standins.server import Response
from seobandit.store import queries
from seobandit.store.tests import Member, State, Status
from seobandit.store.winners import live_winners
from tests.bot import FILE, ORIGINAL, SQLITE, A, B, Bot

pytestmark = pytest.mark.slow

STORIES = int(os.environ.get("SEOBANDIT_TEST_STORIES", "24"))
PATHS = ["/shoes", "/boots"]
EDITS = ["Written by the marketing team.", "Our new range has arrived.", "Ask us anything."]
ANSWERS = {
    "404": Response(404),
    "503": Response(503),
    "maintenance": Response(200, b'<title>Hang tight</title><meta name="description" content="Soon."><h1>Hi'),
}
a_path = st.sampled_from(PATHS)


class Pages(RuleBasedStateMachine):
    def __init__(self, bot, beginning, by_hand, grouped):
        super().__init__()
        self.bot, self.by_hand, self.grouped = bot, by_hand, grouped
        shutil.rmtree(bot.folder)
        shutil.copytree(beginning, bot.folder)
        self.stack = ExitStack()
        self.calendar = self.stack.enter_context(time_machine.travel(clock.now() + timedelta(hours=1)))
        self.settings = load_settings(bot.config)
        self.persons_text = {}  # what a person has put on a page, until the user says that it may go
        self.saved_by_a_person = set()
        self.pastes = {}  # what the user was last asked for
        self.heal()
        for path in PATHS:
            bot.site.pages[path].description = ORIGINAL

    # Helpers

    def name(self, path):
        return "feet" if self.grouped else path

    def paths_with(self, path):
        return PATHS if self.grouped else [path]

    def saved(self, path):
        """The page's text beneath any cache."""
        file = self.bot.folder / "descriptions.json"
        entries = json.loads(file.read_bytes()) if file.exists() else {}
        return entries.get(self.bot.shop.url(path), self.bot.site.pages[path].description)

    def save(self, path, text):
        self.saved_by_a_person.add((path, text))
        if self.by_hand:
            self.bot.site.pages[path].description = text
        else:
            self.bot.edit_file(text, path)

    def member(self, path):
        return next(member for member in self.bot.rows(Member) if member.page.url.endswith(path))

    def command(self, *args):
        result = self.bot.call(*args, exit_code=None)
        assert result.exit_code in (0, 2) and "--debug" not in result.output, result.output
        self.pastes.clear()
        return result

    def heal(self):
        self.bot.site.cache.clear()
        self.settings.sites[0].freezes.clear()
        for path in PATHS:
            self.bot.site.pages[path].response = None

    # What happens

    @rule(hours=st.sampled_from([1, 24, 24, 24, 72, 170, 750]), draw=st.sampled_from([None, 0, 1, 1, 2]))
    def day(self, hours, draw=None):
        self.calendar.shift(timedelta(hours=hours))
        with self.bot.session() as session:
            site = queries.site_for(session, self.bot.shop.site_property)
            tests = queries.tests_at_work(session, site, clock.now())
            work = Work(session, Connections(self.settings, self.settings.sites[0]), site, tests)
            members = work.due
            observe(work, members)
            apply_freezes(work)
            review(work, members)
            for member in members:
                if draw is not None and takes_turns(member) and member.status == Status.LIVE:
                    member.drawn, member.drawn_at = draw, clock.now()
            settle(work, members, reviewed=True)
            notices = update_notices(work, whole_site=True)
            self.pastes = {"/" + notice.url.rpartition("/")[2]: notice.paste for notice in notices if notice.paste}
            for member in members:
                self.check_no_paste_covers_an_edit(member)

    @rule(path=a_path, draw=st.sampled_from([1, 2]))
    def challenger_goes_live(self, path, draw):
        self.day(24, draw)
        self.paste(path)
        self.day(24)

    @rule(path=a_path)
    def paste(self, path):
        if path in self.pastes and path not in self.persons_text:  # a user would see the other text in the CMS
            self.save(path, self.pastes[path])

    @rule(path=a_path, text=st.sampled_from(EDITS))
    def a_person_edits(self, path, text):
        if text != self.member(path).original.description:
            self.save(path, text)
            self.persons_text[path] = text

    @rule(path=a_path, text=st.sampled_from([A, B]))
    def a_person_chooses_one_of_ours(self, path, text):
        if text == self.saved(path):
            return
        self.save(path, text)
        self.persons_text.pop(path, None)
        if self.by_hand or self.we_wrote_it_last(path, text):
            return
        if text != self.member(path).text(self.member(path).target).description:
            self.persons_text[path] = text

    @rule(path=a_path)
    def a_person_undoes_everything(self, path):
        if self.member(path).original.description == ORIGINAL and not self.by_hand:
            file = self.bot.folder / "descriptions.json"
            entries = json.loads(file.read_bytes()) if file.exists() else {}
            entries.pop(self.bot.shop.url(path), None)
            file.write_text(json.dumps(entries), encoding="utf-8")
            self.persons_text.pop(path, None)

    @rule(path=a_path)
    def a_cache_goes_stale(self, path):
        self.bot.site.cache[path] = self.bot.live(path)

    @rule(path=a_path, answer=st.sampled_from(list(ANSWERS)))
    def the_page_is_away(self, path, answer):
        self.bot.site.pages[path].response = ANSWERS[answer]

    @rule()
    def all_is_well_again(self):
        self.heal()

    @rule()
    def a_freeze_is_planned(self):
        dates = {"from": clock.today(), "to": clock.today() + timedelta(5)}
        self.settings.sites[0].freezes.append(Freeze.model_validate(dates))

    @rule(path=a_path)
    def pause(self, path):
        self.command("pause", self.name(path))

    @rule(path=a_path)
    def resume(self, path):
        shown = {own: self.bot.live(own) for own in PATHS if not self.bot.site.pages[own].response}
        self.command("resume", self.name(path))
        for own in self.paths_with(path):
            member, text = self.member(own), self.persons_text.get(own)
            is_handed_over = text in (A, B) and text == shown.get(own)
            if text == member.original.description or is_handed_over:
                del self.persons_text[own]

    @rule(path=a_path, label=st.sampled_from(["A", "B"]))
    def keep(self, path, label):
        self.command("stop", self.name(path), "--keep", label)

    # The promises

    @rule(path=a_path)
    def stop_leaves_none_of_our_texts_or_says_where_one_is(self, path):
        for own in self.paths_with(path):
            if self.has_never_stopped_showing_ours(own):  # so stopping again is the user's word that it is to go
                self.persons_text = {
                    other: text for other, text in self.persons_text.items() if other != own or text in EDITS
                }
        said = self.command("stop", self.name(path)).stdout
        for own in self.paths_with(path):
            if self.saved(own) in (A, B):
                assert (own, self.saved(own)) in self.saved_by_a_person, said
                is_hidden = self.bot.live(own) != self.saved(own)
                assert is_hidden or (f"{own}: " in said and f"{own}: original is live" not in said), said

    @rule()
    def worth_counts_only_what_is_live(self):
        self.heal()
        self.day(170)
        self.day(24)
        with self.bot.session() as session:
            for winner in live_winners(session, queries.of_sites(None)):
                member = session.get(Member, winner.member_id)
                path = "/" + member.page.url.rpartition("/")[2]
                assert self.bot.live(path) == member.text(winner.variant).description

    @invariant()
    def a_person_s_text_is_never_overwritten(self):
        for path, text in list(self.persons_text.items()):
            assert self.saved(path) == text
            if text in (A, B) and text == self.member(path).text(self.member(path).target).description:
                del self.persons_text[path]  # it has been drawn or kept since, so it is ours too

    def check_no_paste_covers_an_edit(self, member):
        path = "/" + member.page.url.rpartition("/")[2]
        assert not (member.status == Status.EDITED and path in self.pastes)

    def resume_works_in_the_end(self):
        for _ in range(3):
            waiting = [path for path in PATHS if self.is_held_up(self.member(path))]
            if not waiting:
                return
            self.day(72)
            for path in waiting:
                self.resume(path)
        assert not [path for path in PATHS if self.is_held_up(self.member(path))]

    @contextmanager
    def story(self, path):
        with self.bot.session() as session:
            yield Story(session.get(Member, self.member(path).id), patience_hours=48, lays_over=True)

    def has_never_stopped_showing_ours(self, path):
        with self.story(path) as story:
            return story.ends_on_the_original and story.writes.restore_has_missed

    def we_wrote_it_last(self, path, text):
        """Then putting it back only undoes an edit."""
        with self.story(path) as story:
            return any(ours.description == text for ours in story.writes.ours_on_the_platform)

    def is_held_up(self, member):
        with self.bot.session() as session:
            test = session.get(Member, member.id).test
            return not test.finished and (test.state != State.RUNNING or member.status in (Status.EDITED, Status.STUCK))

    def teardown(self):
        with self.stack:
            self.heal()
            self.day(24)
            self.resume_works_in_the_end()
            self.a_person_s_text_is_never_overwritten()
            for path in PATHS[: 1 if self.grouped else 2]:
                self.stop_leaves_none_of_our_texts_or_says_where_one_is(path)
            self.a_person_s_text_is_never_overwritten()


@pytest.mark.parametrize("grouped", [False, True], ids=["single", "grouped"])
@pytest.mark.parametrize("by_hand", [False, True], ids=["file", "by hand"])
def test_any_story_keeps_the_promises(shop, tmp_path_factory, by_hand, grouped):
    bot = Bot(shop, SQLITE)
    bot.configure(site="" if by_hand else FILE)
    shop.add_page("/boots", "Boots", ORIGINAL, history_days=20)
    rows = "".join(f'{shop.url(path)},{"feet" * grouped},"{A}","{B}"\n' for path in PATHS)
    (bot.folder / "tests.csv").write_text(f"url,group,variant 1,variant 2\n{rows}", encoding="utf-8")
    bot.call("add", "--from", bot.folder / "tests.csv")
    beginning = shutil.copytree(bot.folder, tmp_path_factory.mktemp("beginning") / "copy")
    chosen = settings(
        max_examples=STORIES // 4,
        stateful_step_count=20,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Pages(bot, beginning, by_hand, grouped), settings=chosen)
