"""One request for one address, within a deadline and a size limit."""

import asyncio
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx2
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from seobandit import __version__
from seobandit.basics.limits import is_loopback
from seobandit.pages.markup import parse

USER_AGENT = f"seobandit/{__version__} (checks the titles and descriptions of its owner's pages)"
SECONDS_A_PAGE = 20  # from looking up the host to the last byte
MEGABYTES_A_PAGE = 2  # the head comes first, so the rest of a larger page is not needed
BYTES_A_PAGE = MEGABYTES_A_PAGE * 2**20
MOST_COMPRESSIONS = 3
HIGHEST_PORT = 65535
GZIP_OR_ZLIB = zlib.MAX_WBITS | 32

_trusted_certificates = cache(httpx2.create_ssl_context)


@dataclass(frozen=True)
class Download:
    response: httpx2.Response  # for its status and headers
    text: str = ""  # of a 200 only
    cut_short: bool = False

    @cached_property
    def html(self) -> LexborHTMLParser:
        """Shared by every check, so none may change it."""
        return parse(self.text)


class DownloadFailed(Exception):
    """Its message completes "the page could not be fetched: ..."."""


def open_client() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(
        headers={"User-Agent": USER_AGENT, "Accept": "text/html,*/*;q=0.8", "Accept-Encoding": "gzip"},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # a cookie would bypass the caches that Google hits
        timeout=None,  # its limits start again with every byte that arrives, so `download` keeps the time
        verify=_trusted_certificates(),
    )


async def download(client: httpx2.AsyncClient, url: httpx2.URL, headers: Mapping[str, str]) -> Download:
    if not 0 <= (url.port or 0) <= HIGHEST_PORT:  # httpx2 leaves this to the socket, whose error it does not catch
        raise DownloadFailed(f"there is no port {url.port}")
    private = url.scheme == "https" or is_loopback(url.host)  # the headers may be secrets
    try:
        async with (
            asyncio.timeout(SECONDS_A_PAGE),
            client.stream("GET", url, headers=headers if private else None) as response,
        ):
            return await _read(response) if response.status_code == 200 else Download(response)
    except TimeoutError:
        raise DownloadFailed(f"it took over {SECONDS_A_PAGE} seconds") from None
    except zlib.error:
        raise DownloadFailed("its compression is damaged") from None
    except (httpx2.HTTPError, OSError) as error:
        raise DownloadFailed(_explain(error)) from error


async def _read(response: httpx2.Response) -> Download:
    received = bytearray()
    async for chunk in response.aiter_raw():  # httpx2's own unpacking has no limit
        received += chunk
        if len(received) >= BYTES_A_PAGE:
            break
    body = _unpack(bytes(received[:BYTES_A_PAGE]), response.headers)
    _, text = html_to_unicode(response.headers.get("content-type"), body)
    return Download(response, text, cut_short=max(len(received), len(body)) >= BYTES_A_PAGE)


def _unpack(body: bytes, headers: httpx2.Headers) -> bytes:
    named = [name.lower() for name in headers.get_list("content-encoding", split_commas=True)]
    compressions = [name for name in named if name in ("gzip", "x-gzip", "deflate")]
    if len(compressions) > MOST_COMPRESSIONS or {"br", "zstd"} & set(named):
        raise DownloadFailed("it is compressed in a way that was not asked for")
    for _ in compressions:
        body = zlib.decompressobj(GZIP_OR_ZLIB).decompress(body, BYTES_A_PAGE)
    return body


def _explain(error: Exception) -> str:
    said = str(error).rstrip(".")
    if "unable to get local issuer certificate" in said:
        return (
            "its certificate cannot be traced to a known authority. The server probably leaves out an intermediate "
            "certificate, which browsers forgive: ask the site's host to install the full chain"
        )
    if "certificate verify failed: " in said:
        cause = said.partition("certificate verify failed: ")[2].partition(" (_ssl")[0].rstrip(".")
        return f"its certificate cannot be trusted ({cause})"
    if "All connection attempts failed" in said:
        return "the site does not accept connections"
    return said or "no answer"
