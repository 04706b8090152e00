"""Requests to a platform: bounded in time and size, retried when it is busy, and never redirected."""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx2
from tenacity import RetryCallState, Retrying, retry_if_exception_type, retry_if_result, stop_after_attempt

from seobandit.basics.errors import ServiceError
from seobandit.pages.download import USER_AGENT

MAX_SECONDS = 60.0
MAX_BYTES = 10 * 2**20
ATTEMPTS = 4
BUSY = {429, 500, 502, 503, 504}


def wait(seconds: float) -> None:
    time.sleep(min(seconds, MAX_SECONDS))


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx2.Headers
    body: bytes

    @cached_property
    def fields(self) -> dict[str, Any]:
        """Empty unless the body is a JSON object: a firewall answers in HTML."""
        try:
            parsed = json.loads(self.body)
        except ValueError:
            return {}
        return parsed if isinstance(parsed, dict) else {}


class Api:
    def __init__(self, name: str) -> None:
        self.name = name
        self._secrets: set[str] = set()

    def hide(self, secret: str) -> str:
        """Keeps the secret out of every message, even where a server repeats it."""
        self._secrets.add(secret)
        return secret

    def quote(self, words: object) -> str:
        text = str(words)
        for secret in sorted(filter(None, self._secrets), key=len, reverse=True):
            text = text.replace(secret, "(hidden)")
        return " ".join(text.split())[:300].rstrip(".")

    def request(self, method: str, url: str, headers: Mapping[str, str], **content: Any) -> Answer:
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            raise ServiceError(
                f"A secret or header for {self.name} holds a line break or an odd letter. Paste it anew."
            )
        attempts = Retrying(
            retry=retry_if_result(lambda answer: answer.status in BUSY) | retry_if_exception_type(httpx2.NetworkError),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_pause,
            sleep=wait,
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        try:
            answer = attempts(self._send, method, url, headers, content)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = self.quote(error) or type(error).__name__
            raise ServiceError(f"Could not reach {self.name}: {cause}. Check the address, or try later.") from None
        if 300 <= answer.status < 400:
            target = self.quote(answer.headers.get("location", "another address").partition("?")[0])
            raise ServiceError(
                f"{self.name} redirects to {target}, and credentials never follow a redirect. "
                "If that is its right address, put it in the settings."
            )
        return answer

    def _send(self, method: str, url: str, headers: Mapping[str, str], content: Mapping[str, Any]) -> Answer:
        deadline = time.monotonic() + MAX_SECONDS
        body = bytearray()
        with _client(httpx2.URL(url).scheme).stream(method, url, headers=headers, **content) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise httpx2.HTTPError(f"its answer is over {MAX_BYTES // 2**20} MB")
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("its answer timed out")
        return Answer(response.status_code, response.headers, bytes(body))


@cache
def _client(scheme: str) -> httpx2.Client:
    return httpx2.Client(
        headers={"User-Agent": USER_AGENT, "Accept-Encoding": "identity"},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # sites share this client, so it keeps none
        timeout=MAX_SECONDS,
        limits=httpx2.Limits(max_keepalive_connections=0),  # so there is nothing to close
        trust_env=scheme == "https",  # a proxy could read credentials in plain HTTP
    )


def _pause(state: RetryCallState) -> float:
    outcome = state.outcome
    asked = outcome.result().headers.get("retry-after", "") if outcome and not outcome.failed else ""
    return float(asked if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked) else 2 ** (state.attempt_number - 1))
