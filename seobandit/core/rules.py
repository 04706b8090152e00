"""The rules: where a page stands, and what to do next. The first that fits wins."""

from dataclasses import dataclass
from enum import Enum, auto

from seobandit.core.corrections import (
    challenger_was_corrected,
    original_was_corrected,
    ours_covers_the_correction,
    variant_was_pasted_unasked,
)
from seobandit.core.outdated import changes_too_often, outdated_challengers
from seobandit.core.story import Story
from seobandit.store.tests import Status


class Action(Enum):
    NOTHING = auto()
    WRITE = auto()  # the target; by hand, this and the next ask the user to paste
    RESTORE = auto()  # the original
    FOLLOW_ORIGINAL = auto()  # take the page's own text as the original's new version
    FOLLOW_CHALLENGER = auto()  # take the page's text as its challenger's new version
    ACCEPT_PASTE = auto()  # learn from the variant that the user chose to paste


@dataclass(frozen=True)
class Plan:
    status: Status
    action: Action = Action.NOTHING


def plan(page: Story) -> Plan:
    if page.writes.platform_holds_an_edit:
        return Plan(Status.EDITED, _restore_once(page))

    # Changes that are no reason to stop: a new price, a mended typo, an early paste.
    if challenger_was_corrected(page):
        return Plan(Status.CORRECTED, Action.FOLLOW_CHALLENGER)
    if original_was_corrected(page):
        return Plan(Status.CORRECTED, Action.RESTORE if ours_covers_the_correction(page) else Action.FOLLOW_ORIGINAL)
    if variant_was_pasted_unasked(page):
        return Plan(Status.CORRECTED, Action.ACCEPT_PASTE)

    # Trouble that needs a person.
    if page.has_shown_an_edit_twice or page.looks.has_become_another_page:
        # The strange text may be ours, garbled; or our title may no longer suit their new description.
        ours_may_do_harm = page.write_is_overdue or page.shows_half_of_ours
        return Plan(Status.EDITED, _restore_once(page) if ours_may_do_harm else _restore_if_ordered(page))
    if page.write_is_overdue or page.was_rolled_back:
        return Plan(Status.STUCK, _restore_once(page))
    if outdated_challengers(page) or changes_too_often(page):
        return Plan(Status.OUTDATED, _restore_once(page))

    # Trouble that may pass by itself.
    if page.looks.is_broken:
        return Plan(Status.BROKEN, _restore_if_ordered(page))
    if page.looks.is_away:
        return Plan(Status.AWAY, _restore_if_ordered(page))
    if page.shows_a_text_we_did_not_ask_for:
        return Plan(Status.STRANGE, _restore_if_ordered(page))

    if not page.target_was_sent:
        return Plan(Status.AWAITED, Action.RESTORE if page.wants_the_original else Action.WRITE)
    if not page.shows_the_target:
        return Plan(Status.AWAITED)
    return Plan(Status.LIVE)


def _restore_if_ordered(page: Story) -> Action:
    """No challenger goes onto a page in trouble, but the original may always go back."""
    return _restore_once(page) if page.wants_the_original else Action.NOTHING


def _restore_once(page: Story) -> Action:
    """A publisher's restore spares a person's text. A paste would not, so none is asked for over one."""
    if page.writes.original_was_sent:
        return Action.NOTHING
    if page.member.by_hand and (page.shows_a_text_we_did_not_ask_for or page.looks.has_become_another_page):
        return Action.NOTHING
    return Action.RESTORE
