"""Carries the requests of Google's client.

Its own httplib2 gives up when a host's first address times out, so broken IPv6 would cut Google off. requests goes on
to the next address.
"""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any

import httplib2
import requests
from google.auth.credentials import Credentials
from google.auth.transport.requests import AuthorizedSession, Request

CONNECT_SECONDS = 4  # for each address
ANSWER_SECONDS = 90  # from looking up the host to the last byte


class Transport:
    """As much of `httplib2.Http` as the client uses. For one thread, and one host."""

    def __init__(self, credentials: Credentials) -> None:
        for_tokens = requests.Session()
        for_tokens.auth = _unchanged  # otherwise a password in ~/.netrc would be sent
        self._session = AuthorizedSession(credentials, auth_request=Request(for_tokens))  # type: ignore[no-untyped-call]

    def request(self, uri: str, method: str, body: str | None, headers: dict[str, str]) -> tuple[Any, bytes]:
        answer: requests.Response = within_the_deadline(self._send, method, uri, data=body, headers=headers)
        status = httplib2.Response({**answer.headers, "status": answer.status_code})
        status.reason = answer.reason or ""
        return status, answer.content

    def _send(self, method: str, uri: str, **options: Any) -> Any:
        session = self._session
        if session.trust_env:  # read it once: requests would spend a quarter of each request on that
            found = session.merge_environment_settings(uri, {}, None, None, None)
            session.proxies, session.verify, session.trust_env = found["proxies"], found["verify"], False
        return session.request(method, uri, **options)  # type: ignore[no-untyped-call]


def within_the_deadline[Answer](send: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer:
    """Raises TimeoutError. The limits of requests start again with every byte, so a trickle is left to its thread."""
    answer: Future[Answer] = Future()

    def wait_for_it() -> None:
        try:
            answer.set_result(send(*arguments, **options, timeout=(CONNECT_SECONDS, ANSWER_SECONDS)))
        except Exception as error:
            answer.set_exception(error)

    Thread(target=wait_for_it, daemon=True).start()
    return answer.result(ANSWER_SECONDS)


def _unchanged(request: requests.PreparedRequest) -> requests.PreparedRequest:
    return request
