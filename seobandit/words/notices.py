"""What users are told. A notice is stored as a kind and its values, and worded here when it is read."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum, auto

from seobandit.words.language import N_, translate
from seobandit.words.site_move import SiteMove
from seobandit.words.wording import long_date


class Level(StrEnum):
    # The first three last until they are closed; the others happen once.
    TODO = auto()
    FAILURE = auto()
    CAVEAT = auto()  # nothing to do, but readers of the figures should know
    VERDICT = auto()  # the report words it from the test
    ALERT = auto()  # should not wait for the weekly digest: a harmful variant retired, a winner gone
    NEWS = auto()


LASTING = (Level.TODO, Level.FAILURE, Level.CAVEAT)


class Kind(StrEnum):
    """At most 20 letters each."""

    PASTE = auto()
    PASTE_BACK = auto()
    PASTE_NONE = auto()
    TYPO = auto()
    TYPO_BACK = auto()
    CALLED_OFF = auto()
    CRAWL = auto()
    CRAWL_FAILED = auto()
    CANONICAL = auto()
    EDITED = auto()
    EDIT_HIDDEN = auto()
    CHOSEN = auto()
    OTHER_PAGE = auto()
    BROKEN = auto()
    STUCK = auto()
    OUTDATED = auto()
    RESTLESS = auto()
    WINNER_WAS_OLD = auto()
    WINNER_IS_OLD = auto()
    UNSEEN = auto()
    UNCHECKED = auto()
    WRITE = auto()
    RESTORE = auto()
    STILL_SHOWN = auto()
    GONE = auto()
    GONE_BROKEN = auto()
    PERMANENT = auto()
    GONE_EARLIER = auto()
    FOLLOWED = auto()
    REFILLED = auto()
    TITLE = auto()
    RETIRED = auto()
    VERDICT = auto()
    DRAFTED = auto()
    GROUP_DRAFTED = auto()
    STARTS_ITSELF = auto()
    ROUND_STARTED = auto()
    # Of a whole site
    RISE = auto()
    FALL = auto()
    NO_MODEL = auto()
    GOOGLE = auto()
    STALE = auto()
    NO_FIGURES = auto()
    SITE = auto()
    PUBLISHER = auto()
    NOT_SERVED = auto()
    INSPECTION = auto()
    INSPECTION_FAILED = auto()
    FREEZE = auto()
    WORDED = auto()  # stored by version 0.1, which kept the sentence itself


@dataclass(frozen=True)
class Words:
    level: Level
    counted: str  # the noun that its heading counts; "" for a heading about the whole site
    heading: str
    sentence: str  # a value whose name ends in `day` is a date. N_ marks those that clients read


PASTES = Level.TODO, "text", "{} to paste"
TYPOS = Level.TODO, "pasted text", "{} to correct"
EDITS = Level.TODO, "page", "{} changed by someone else"
DRAFTS = Level.NEWS, "drafted test", "{} for you to approve"
TEXTS_GONE = Level.ALERT, "chosen text", "{} no longer on the page"
AFTER_A_MOVE = "{move} The tests allow for it. If Search Console miscounted those days, leave them out: `{exclude}`."

MOVES = (Kind.RISE, Kind.FALL)  # their details are a SiteMove's
FOR_CLIENTS = (Kind.INSPECTION, Kind.FREEZE)

WORDS = {
    Kind.PASTE: Words(*PASTES, "In your CMS, paste variant {label} as the page's {part}."),
    Kind.PASTE_BACK: Words(
        *PASTES, "Put the original {part} back on this page. If your CMS wrote it by itself, just clear the field."
    ),
    Kind.PASTE_NONE: Words(*PASTES, "Remove this page's meta description."),
    Kind.TYPO: Words(
        *TYPOS,
        "The {part} on the page is not quite variant {label}: {slips}. Paste it again. If the page is right, or your "
        "CMS will not take the text, change the variant with `{edit}`.",
    ),
    Kind.TYPO_BACK: Words(*TYPOS, "The {part} on the page is not quite the original: {slips}. Paste it again."),
    Kind.CALLED_OFF: Words(
        Level.ALERT, "paste", "{} called off", "This page no longer needs {variant}. Do not paste it."
    ),
    Kind.CRAWL: Words(
        Level.TODO,
        "page",
        "{} that Google has not recrawled",
        "Google has not recrawled this page in the two weeks since its {part} changed. "
        "Inspect it in Search Console and press Request indexing.",
    ),
    Kind.CRAWL_FAILED: Words(
        Level.ALERT,
        "page",
        "{} that Google could not crawl",
        "Google's last crawl of this page failed: {cause}. The new text is not counted until a crawl succeeds. "
        "Inspect the page in Search Console, and check that no firewall stops Googlebot.",
    ),
    Kind.CANONICAL: Words(
        Level.ALERT,
        "page",
        "{} that Google takes for a copy",
        "Google treats this page as a copy of {other}, and gives that page its clicks, so this test may learn "
        "nothing. Test that page instead, or make the two pages differ.",
    ),
    Kind.EDITED: Words(
        *EDITS,
        "Somebody changed the {part} to “{text}”, so the page's test waits. The edit will not be overwritten. "
        "To test against it, run `{resume}`.",
    ),
    Kind.EDIT_HIDDEN: Words(
        *EDITS,
        "Somebody changed the {part}, though the public page does not show that yet. The page's test waits, and the "
        "edit will not be overwritten. Once it shows, run `{resume}` to test against it.",
    ),
    Kind.CHOSEN: Words(
        *EDITS,
        "The page shows {variant}, and seobandit is not the one that keeps it there: somebody chose it, or a cache is "
        "stale. The page's test waits, and the text will not be overwritten. To end the test there, run `{keep}`. "
        "To carry on, run `{resume}`.",
    ),
    Kind.OTHER_PAGE: Words(
        *EDITS,
        "For three days or more, this address has shown what looks like another page, “{title}”. Its test waits. "
        "If that is the page's new text, run `{resume}` to test against it.",
    ),
    Kind.BROKEN: Words(
        Level.TODO,
        "page",
        "{} that cannot be tested",
        "The page {cause}, so its test waits. It carries on by itself once the page is back.",
    ),
    Kind.STUCK: Words(
        Level.FAILURE,
        "change",
        "{} that never appeared",
        "A new {part} never appeared on the page, so it was rolled back. Check the site's cache, and that the theme "
        "prints the {part} unchanged and only once. Then run `{resume}`.",
    ),
    Kind.OUTDATED: Words(
        Level.TODO,
        "text",
        "{} out of date",
        "Variant {label} says {dropped}, which the page's own text no longer does. It stays off the page until you "
        "correct it, or repeat it as it is, with `{edit}`. It reads: “{text}”",
    ),
    Kind.RESTLESS: Words(
        Level.TODO,
        "page",
        "{} whose own text keeps changing",
        "This page's own {part} has changed four times in two weeks, so no variant can stay on it. Take the changing "
        "number out of it, and the test carries on by itself. Or end the test with `{stop}`.",
    ),
    Kind.WINNER_WAS_OLD: Words(
        Level.ALERT,
        "earlier winner",
        "{} out of date",
        "An earlier test chose “{text}”. The page has since changed a number that it holds, so it was taken down.",
    ),
    Kind.WINNER_IS_OLD: Words(
        Level.ALERT,
        "earlier winner",
        "{} out of date",
        "An earlier test chose “{text}”. The page has since changed a number that it holds. Correct it in your CMS.",
    ),
    Kind.UNSEEN: Words(
        Level.FAILURE,
        "page",
        "{} that could not be read",
        "The page has not been seen for three days or more, so its test waits. It {cause}",
    ),
    Kind.UNCHECKED: Words(
        Level.TODO,
        "chosen text",
        "{} that could not be checked",
        "It could not be checked that variant {label} is still on the page. It {cause}",
    ),
    Kind.WRITE: Words(
        Level.FAILURE,
        "change",
        "{} that could not be published",
        "The {part} could not be changed. {cause} Each run tries again.",
    ),
    Kind.RESTORE: Words(
        Level.FAILURE,
        "original",
        "{} not yet back on the page",
        "The original {part} could not be put back. {cause} Each run tries again.",
    ),
    Kind.STILL_SHOWN: Words(
        Level.ALERT,
        "page",
        "{} with a variant of its own",
        "Nothing of seobandit's is left to take down, but the page still shows variant {label}. It was saved in the "
        "CMS, or a cache is stale. If you want the original back, put it there yourself.",
    ),
    Kind.GONE: Words(
        *TEXTS_GONE,
        "Variant {label} was to stay on this page, but the page now shows “{text}”. That will not be overwritten, and "
        "the variant's gain is not counted unless it comes back.",
    ),
    Kind.GONE_BROKEN: Words(
        *TEXTS_GONE, "Variant {label} was to stay on this page, but the page {cause}. It has been left alone."
    ),
    Kind.PERMANENT: Words(
        Level.NEWS,
        "winner",
        "{} made permanent",
        "Variant {label} is now this page's own text, and no longer depends on seobandit.",
    ),
    Kind.NOT_SERVED: Words(
        Level.ALERT,
        "day",
        "{} left out",
        "On {day} the requests of Cloudflare's free plan ran out, and the pages showed their own texts. That day "
        "counts for no variant. Narrow the Worker's route, or move to Workers Paid.",
    ),
    Kind.GONE_EARLIER: Words(
        *TEXTS_GONE,
        "The text that an earlier test chose has gone, and the page now shows “{text}”. That will not be overwritten, "
        "and the earlier gain is not counted unless the text comes back.",
    ),
    Kind.REFILLED: Words(
        Level.ALERT,
        "text",
        "{} with new words",
        "The page's own words changed, so variant {label} now reads “{text}”. Its results so far count again only if "
        "the old words come back.",
    ),
    Kind.FOLLOWED: Words(
        Level.NEWS,
        "text",
        "{} brought up to date",
        "The page's own text changed, so variant {label} now reads “{text}”.",
    ),
    Kind.TITLE: Words(
        Level.NEWS,
        "page title",
        "{} changed",
        "The title changed to “{title}”. Days before and after the change are not compared.",
    ),
    Kind.RETIRED: Words(
        Level.ALERT,
        "harmful variant",
        "{} retired",
        "It looks as if variant {label} was losing clicks: {change} against the original. It is out of the test.",
    ),
    Kind.VERDICT: Words(Level.VERDICT, "verdict", "{}", "The test has finished."),
    Kind.RISE: Words(Level.NEWS, "sudden rise", "{} in a whole site's traffic", AFTER_A_MOVE),
    Kind.FALL: Words(Level.ALERT, "sudden fall", "{} in a whole site's traffic", AFTER_A_MOVE),
    Kind.DRAFTED: Words(
        *DRAFTS, "This page's next test could try {texts} as its {part}. If the words are right, run `{approve}`."
    ),
    Kind.GROUP_DRAFTED: Words(
        *DRAFTS,
        "The group {name} has a drafted {part} for each of its {pages} pages, such as {texts} for this one. "
        "Read them all with `seobandit drafts`. If the words are right, run `{approve}`.",
    ),
    Kind.STARTS_ITSELF: Words(
        Level.NEWS,
        "page",
        "{} to be tested in a week, unless you object",
        "In 7 days or soon after, a test of this page's description starts by itself. It will try {texts} "
        "against the present one. If the words are wrong, run `{reject}`.",
    ),
    Kind.ROUND_STARTED: Words(
        Level.NEWS, "automatic test", "{} started", "The test of {name} has started. To end it, run `{stop}`."
    ),
    Kind.NO_MODEL: Words(
        Level.NEWS,
        "",
        "The language model gave no drafts for some pages",
        "{cause} Those pages got drafts from their own words, where there were any.",
    ),
    Kind.GOOGLE: Words(
        Level.FAILURE,
        "",
        "Search Console cannot be reached",
        "{cause} No new text is tried and no verdict given until the figures can be read.",
    ),
    Kind.STALE: Words(
        Level.FAILURE,
        "",
        "Search Console's data is late",
        "Search Console has nothing newer than {day}. The data is stale, so no new text is tried and no verdict given "
        "until it moves on.",
    ),
    Kind.NO_FIGURES: Words(
        Level.FAILURE,
        "",
        "Search Console's data is late",
        "Search Console has no figures for this site yet, so no new text is tried and no verdict given.",
    ),
    Kind.SITE: Words(Level.FAILURE, "", "The daily run failed", "The daily run failed for this site. {cause}"),
    Kind.PUBLISHER: Words(Level.FAILURE, "", "The publisher does not work", "{cause}"),
    Kind.INSPECTION: Words(
        Level.CAVEAT,
        "",
        "Some recrawls are assumed",
        N_(
            "Google's URL Inspection could not confirm every crawl. Where it cannot, a new text is counted only after "
            "a wait of {days} days."
        ),
    ),
    Kind.INSPECTION_FAILED: Words(Level.TODO, "", "URL Inspection failed", "URL Inspection failed. {cause}"),
    Kind.FREEZE: Words(
        Level.CAVEAT,
        "",
        "Paused for a freeze",
        N_(
            "Tests are paused for the freeze from {first_day} to {day}. The original texts go back ahead of it, so "
            "that Google shows them in time."
        ),
    ),
    Kind.WORDED: Words(Level.NEWS, "notice", "{}", "{sentence}"),
}


def message_for(kind: Kind, details: Mapping[str, str]) -> str:
    values = {
        name: long_date(date.fromisoformat(value)) if name.endswith("day") else value for name, value in details.items()
    }
    if kind in MOVES:
        move = SiteMove.from_details(details)
        values["move"] = f"{move.heading}. {move.message}"
    return translate(WORDS[kind].sentence).format(**values)
