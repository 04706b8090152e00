"""How fast one site may be asked for pages, and when to leave it alone."""

import asyncio
import time
from email.utils import mktime_tz, parsedate_tz

import httpx2

TOO_MANY_REQUESTS = (429, 430)  # the second is Shopify's
SLOW_GAP_SECONDS = 1.0  # what Shopify allows a crawler
SLOWER, FASTER = 1.5, 0.98  # factors on the gap, after a refusal and after an answer
LONGEST_GAP = 4  # in slow gaps
LONGEST_PAUSE = 10  # likewise, unless the site names a time
LONGEST_RETRY_AFTER_SECONDS = 60
MOST_SECONDS_WAITING = 20 * 60  # enough for a thousand pages at the slow gap


def asks_to_slow_down(response: httpx2.Response) -> bool:
    if response.status_code == 503:  # with a long wait or none, this is maintenance or a fault
        return 0 < _retry_after(response) <= LONGEST_RETRY_AFTER_SECONDS
    return response.status_code in TOO_MANY_REQUESTS


class Throttle:
    """Full speed until the site refuses a request. Then a pause, and a gap between requests that slowly closes."""

    def __init__(self) -> None:
        self.out_of_patience = False
        self._turn = asyncio.Lock()
        self._gap = 0.0
        self._pause = 0.0  # doubles with each refusal in a row
        self._next_request_at = 0.0
        self._slowed_at = 0.0
        self._seconds_waited = 0.0

    async def wait_for_turn(self) -> None:
        async with self._turn:
            while not self.out_of_patience and (wait := self._next_request_at - time.monotonic()) > 0:
                await asyncio.sleep(wait)
                self._seconds_waited += wait
                self.out_of_patience |= self._seconds_waited > MOST_SECONDS_WAITING
            self._next_request_at = time.monotonic() + self._gap

    def answered(self) -> None:
        self._gap *= FASTER
        self._pause = 0

    def refused(self, response: httpx2.Response, sent_at: float) -> None:
        now, asked_wait = time.monotonic(), _retry_after(response)
        if sent_at >= self._slowed_at:  # requests that were under way together count as one
            if not self._pause:
                self._gap = _within(self._gap * SLOWER, LONGEST_GAP)
            self._pause = _within(self._pause * 2, LONGEST_PAUSE)
            self._slowed_at = now
        self._next_request_at = max(self._next_request_at, now + max(self._gap, self._pause, asked_wait))
        self.out_of_patience |= asked_wait > LONGEST_RETRY_AFTER_SECONDS


def _retry_after(response: httpx2.Response) -> float:
    """The header holds seconds or a date."""
    asked = response.headers.get("retry-after", "")
    if moment := parsedate_tz(asked):
        return mktime_tz(moment) - time.time()
    return float(asked) if asked.isdecimal() else 0


def _within(seconds: float, most_gaps: int) -> float:
    return min(max(seconds, SLOW_GAP_SECONDS), most_gaps * SLOW_GAP_SECONDS)
