"""Fetches one site's public pages, politely, and gives every page its turn."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence

import httpx2
from anyio.from_thread import start_blocking_portal

from seobandit.basics.long_work import track
from seobandit.pages.download import Download, DownloadFailed, download, open_client
from seobandit.pages.live import LivePage, Unknown, read_page
from seobandit.pages.throttle import Throttle, asks_to_slow_down

CONNECTIONS = 4
TRIES_A_PAGE = 5  # while the site asks for fewer requests
FAILURES_BEFORE_SKIPPING_AHEAD = 8  # in a row
FAILURES_BEFORE_GIVING_UP = 12  # in a row; then the site is down or wants to be left alone
THROTTLED = Unknown(
    "could not be fetched: the site asks for fewer requests. Try again later, or let seobandit through with the "
    "site's `headers_env` setting."
)


def fetch_pages(urls: Sequence[str], headers: Mapping[str, str]) -> dict[str, LivePage]:
    """Asks for each exact URL in the order given, as any visitor would, and follows no redirect."""
    return fetch_each(urls, headers, read_page)


def fetch_each[Reading](
    urls: Sequence[str], headers: Mapping[str, str], read: Callable[[Download], Reading]
) -> dict[str, Reading | Unknown]:
    """Keeps only what `read` makes of each download, so that memory does not grow with the pages' sizes."""
    distinct = list(dict.fromkeys(urls))

    async def visit_all() -> dict[str, Reading | Unknown]:
        async with open_client() as client:
            visit = _Visit(client, distinct, headers, read)
            tasks = [asyncio.create_task(visit.finish_one_page()) for _ in distinct]
            return dict([await task for task in track(tasks, "Reading pages", len(tasks))])

    # Only asynchronous requests can be stopped at a deadline. They run in the portal's thread.
    with start_blocking_portal() as portal:
        found = portal.call(visit_all)
    return {url: found[url] for url in distinct}


class _Visit[Reading]:
    def __init__(
        self,
        client: httpx2.AsyncClient,
        urls: Sequence[str],
        headers: Mapping[str, str],
        read: Callable[[Download], Reading],
    ) -> None:
        self._client, self._headers, self._read = client, headers, read
        self._untried = deque(urls)
        self._refused: deque[str] = deque()
        self._tries: Counter[str] = Counter()
        self._failures_in_a_row: list[Unknown] = []
        self._connections = asyncio.Semaphore(CONNECTIONS)
        self._throttle = Throttle()

    async def finish_one_page(self) -> tuple[str, Reading | Unknown]:
        async with self._connections:
            while True:
                if not self._reason_to_give_up():
                    await self._throttle.wait_for_turn()
                url = self._next_url()
                if reason := self._reason_to_give_up():
                    return url, reason
                page = await self._try(url)
                if page is not THROTTLED or self._tries[url] == TRIES_A_PAGE:
                    return url, page
                self._refused.append(url)

    def _reason_to_give_up(self) -> Unknown | None:
        if len(self._failures_in_a_row) >= FAILURES_BEFORE_GIVING_UP:
            return self._failures_in_a_row[-1]
        return THROTTLED if self._throttle.out_of_patience else None

    def _next_url(self) -> str:
        if not self._untried:
            return self._refused.popleft()
        if len(self._failures_in_a_row) >= FAILURES_BEFORE_SKIPPING_AHEAD:
            # The list may start with pages that always fail. Its other end shows whether the whole site is down.
            return self._untried.pop()
        return self._untried.popleft()

    async def _try(self, url: str) -> Reading | Unknown:
        self._tries[url] += 1
        sent_at = time.monotonic()
        try:
            found = await download(self._client, httpx2.URL(url), self._headers)
            if asks_to_slow_down(found.response):
                self._throttle.refused(found.response, sent_at)
                return self._failed(THROTTLED)
            self._throttle.answered()
            self._failures_in_a_row.clear()
            return self._read(found)
        except DownloadFailed as failure:
            return self._failed(Unknown(f"could not be fetched: {failure}."))
        except (httpx2.InvalidURL, ValueError) as error:
            return Unknown(f"has, or points to, an address that is not valid: {error}.")

    def _failed(self, failure: Unknown) -> Unknown:
        self._failures_in_a_row.append(failure)
        return failure
