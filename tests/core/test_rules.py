"""The rules as a table: what has happened to a page, where it stands, and what is done next.

stories.py explains the words.
"""

import pytest

from seobandit.core.rules import plan
from tests.core.stories import story

A_IS_LIVE = "drew A, wrote A, saw A"
A_IS_PASTED = "drew A, asked A, next day, saw A"
A_IS_STUCK = "drew A, wrote A, three days later, saw original, rolled back, saw original"
A_IS_STILL_SHOWN = f"{A_IS_LIVE}, kept original, wrote original, three days later, saw A"

WITH_A_PUBLISHER = [
    # A change goes out
    ("", "live", "nothing"),
    ("drew A", "awaited", "write"),
    ("drew A, failed A", "awaited", "write"),
    ("drew A, wrote A, next day, saw original", "awaited", "nothing"),
    (A_IS_LIVE, "live", "nothing"),
    (f"{A_IS_LIVE}, pause", "awaited", "restore"),
    (f"{A_IS_LIVE}, freeze, wrote original, saw original, thaw", "live", "nothing"),
    # It never appears
    ("drew A, wrote A, three days later, saw original", "stuck", "restore"),
    ("drew A, wrote A, three days later, saw A cut short", "stuck", "restore"),
    (A_IS_STUCK, "stuck", "nothing"),
    (f"{A_IS_STUCK}, saw 404, next day, saw original", "stuck", "nothing"),
    (f"{A_IS_STUCK}, kept A", "stuck", "nothing"),
    (f"{A_IS_STUCK}, resume", "awaited", "write"),
    (f"{A_IS_STUCK}, kept original", "live", "nothing"),
    (A_IS_STILL_SHOWN, "edited", "nothing"),
    (f"{A_IS_STILL_SHOWN}, got A", "awaited", "restore"),
    (f"{A_IS_STILL_SHOWN}, got A, failed original", "awaited", "restore"),
    # Trouble that passes
    (f"{A_IS_LIVE}, saw 503", "away", "nothing"),
    (f"{A_IS_LIVE}, saw maintenance, next day, saw maintenance", "away", "nothing"),
    (f"{A_IS_LIVE}, saw 404, drew B", "broken", "nothing"),
    (f"{A_IS_LIVE}, saw 404, saw 503", "broken", "nothing"),
    (f"{A_IS_LIVE}, saw 404, kept original", "broken", "restore"),
    (f"{A_IS_LIVE}, saw edit, saw edit", "strange", "nothing"),
    (f"{A_IS_LIVE}, saw original, next day, saw A, next day, saw original", "strange", "nothing"),
    ("saw edit, kept A, next day, saw original", "awaited", "write"),
    # A person's text
    (f"{A_IS_LIVE}, saw edit, next day, saw edit", "edited", "nothing"),
    (f"{A_IS_LIVE}, saw edit, next day, saw edit, saw 404", "edited", "nothing"),
    (f"{A_IS_LIVE}, saw maintenance, three days later, saw maintenance", "edited", "nothing"),
    (f"{A_IS_LIVE}, saw edit, next day, saw edit, saw A", "live", "nothing"),
    ("drew A, refused A", "edited", "restore"),
    ("drew A, refused A, refused original, saw original", "edited", "nothing"),
    ("drew A, refused A, refused original, saw edit, saw original", "awaited", "write"),
    ("pause, saw A, next day, saw A, kept original", "edited", "nothing"),
    (f"{A_IS_LIVE}, kept A, saw original, next day, saw original", "edited", "nothing"),
    # The page's price changes
    ("saw new price", "corrected", "follow_original"),
    (f"{A_IS_LIVE}, saw new price", "corrected", "restore"),
    (f"{A_IS_LIVE}, saw new price, wrote original, saw new price", "corrected", "follow_original"),
    ("saw new price, followed new price", "outdated", "nothing"),
    ("saw new price, followed new price, kept B", "awaited", "write"),
    (f"{A_IS_LIVE}, kept A, saw A with a new price", "corrected", "follow_challenger"),
]

BY_HAND = [
    ("drew A, asked A, a month later, saw original", "awaited", "nothing"),
    (A_IS_PASTED, "live", "nothing"),
    ("drew A, asked A, saw A mistyped, a month later, saw A mistyped", "awaited", "nothing"),
    ("drew A, asked A, saw A cut short, next day, saw A cut short", "awaited", "nothing"),
    ("saw B", "corrected", "accept_paste"),
    ("pause, saw B, next day, saw B", "edited", "nothing"),
    (f"{A_IS_PASTED}, saw A with a new price", "corrected", "follow_challenger"),
    (f"{A_IS_PASTED}, saw 404, kept original", "broken", "restore"),
    (f"{A_IS_PASTED}, saw edit, kept original", "strange", "nothing"),
    (f"{A_IS_PASTED}, kept original, asked original, saw new price", "corrected", "follow_original"),
    ("drew A, asked A, kept original, asked original, saw original, next day, saw A", "awaited", "restore"),
]


@pytest.mark.parametrize(("events", "status", "action"), WITH_A_PUBLISHER)
def test_with_a_publisher(events, status, action):
    found = plan(story(events))
    assert (found.status, found.action.name.lower()) == (status, action)


@pytest.mark.parametrize(("events", "status", "action"), BY_HAND)
def test_by_hand(events, status, action):
    found = plan(story(events, by_hand=True))
    assert (found.status, found.action.name.lower()) == (status, action)
