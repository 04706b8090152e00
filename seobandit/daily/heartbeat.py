"""Tells a monitor such as healthchecks.io how a run went, so that a dead bot is noticed."""

import asyncio
import logging

import httpx2

from seobandit.pages.download import open_client

SECONDS = 10  # in all, however slowly the answer trickles in

log = logging.getLogger(__name__)


def beat(address: str, succeeded: bool) -> None:
    try:
        url = httpx2.URL(address)
        if not succeeded:
            url = url.copy_with(path=url.path.rstrip("/") + "/fail")
        asyncio.run(_get(url))
    except Exception as error:  # a monitor must never fail the run that it watches
        # Whoever has the address can fake a heartbeat, so it stays out of the log.
        log.warning("The heartbeat could not be sent (%s). Check `heartbeat`.", type(error).__name__)


async def _get(url: httpx2.URL) -> None:
    async with asyncio.timeout(SECONDS), open_client() as client, client.stream("GET", url) as response:
        response.raise_for_status()
