"""Google's browser sign-in, from an OAuth client to a lasting token."""

import os
import queue
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from google_auth_oauthlib.flow import InstalledAppFlow
from oauthlib.oauth2 import OAuth2Error  # type: ignore[import-untyped]

from seobandit.basics import clock
from seobandit.basics.errors import ServiceError, UserError
from seobandit.basics.limits import is_loopback
from seobandit.search_console.credentials import SCOPES
from seobandit.search_console.refusals import HOW_TO_PUBLISH
from seobandit.search_console.transport import within_the_deadline

CLIENT_FIELDS = ("client_id", "client_secret", "auth_uri", "token_uri")
ALLOW_HTTP = "OAUTHLIB_INSECURE_TRANSPORT"
NOT_A_TEST_USER = (
    'If Google said "Access blocked", the app is in Testing and this account is not one of its test users. '
    f"Add it under Audience, or publish the app. {HOW_TO_PUBLISH}"
)
NEW_CLIENT = (
    "Make a client of type Desktop app under Google Auth Platform > Clients, and download its JSON file at once: "
    "Google shows its secret only then."
)


class _Listener(ThreadingTCPServer):
    """The library's own takes one connection, which a browser may waste on an icon or leave silent."""

    daemon_threads = True

    def __init__(self, is_answer: Callable[[str], bool]) -> None:
        answers = self.answers = queue.SimpleQueue[str]()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                if not is_answer(self.path):
                    self.send_error(404)
                    return
                self.send_response(200)
                self.send_header("Content-Type", "text/plain")
                self.end_headers()
                self.wfile.write(b"You can close this tab. seobandit carries on in the terminal.")
                answers.put(self.path)

            def log_message(self, *_: Any) -> None:
                """The address holds the one-time code."""

        super().__init__(("127.0.0.1", 0), Handler)


def sign_in(
    client: dict[str, str], tell: Callable[[str], None], seconds: float, paste: Callable[[], str] | None = None
) -> dict[str, str]:
    """What to save as the token. With `paste`, the browser is elsewhere, and its last address is asked for."""
    flow = InstalledAppFlow.from_client_config({"installed": client}, SCOPES, autogenerate_code_verifier=True)

    def is_answer(address: str) -> bool:
        fields = _fields(address)
        return fields.get("state") == state and bool(fields.keys() & {"code", "error"})

    with _Listener(is_answer) as listener, _http_on_loopback(client):
        flow.redirect_uri = f"http://127.0.0.1:{listener.server_address[1]}/"
        url, state = flow.authorization_url(prompt="consent")  # else a second sign-in gets no lasting token
        if paste:
            tell(f"Open this address in a browser on any computer, and sign in:\n\n{url}\n")
            tell("The browser ends on a page at 127.0.0.1 that does not load. Copy that page's whole address.")
            while not is_answer(answer := paste().strip()):
                tell(f"That is not the address. It starts with {flow.redirect_uri} and holds code= and state=.")
        else:
            tell(f"Sign in to Google in your browser. If none opens, go to:\n\n{url}\n")
            tell(f"{NOT_A_TEST_USER}\nWith no browser on this computer, press Ctrl+C and use `login --no-browser`.")
            answer = _wait_for_browser(listener, url, seconds)
        token = _redeem(flow, _fields(answer))
    saved = {"type": "authorized_user", **client, "refresh_token": token["refresh_token"]}
    if lifetime := token.get("refresh_token_expires_in"):
        saved["ends_on"] = (clock.now() + timedelta(seconds=int(lifetime))).date().isoformat()
    return saved


def _fields(address: str) -> dict[str, str]:
    return dict(parse_qsl(address.partition("?")[2].partition("#")[0]))


@contextmanager
def _http_on_loopback(client: dict[str, str]) -> Iterator[None]:
    plain = [url for name in ("auth_uri", "token_uri") if (url := urlsplit(client[name])).scheme != "https"]
    if any(not is_loopback(url.hostname) for url in plain):
        raise UserError(f"The addresses in the OAuth client's file must start with https://. {NEW_CLIENT}")
    if not plain or os.environ.get(ALLOW_HTTP):
        yield
        return
    os.environ[ALLOW_HTTP] = "1"  # the library has no other switch
    try:
        yield
    finally:
        del os.environ[ALLOW_HTTP]


def _wait_for_browser(listener: _Listener, url: str, seconds: float) -> str:
    threading.Thread(target=listener.serve_forever, args=[0.05], daemon=True).start()
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some browsers return only when closed
    try:
        for _ in range(int(seconds * 10)):  # on Windows, Ctrl+C does not end a long wait
            try:
                return listener.answers.get(timeout=0.1)
            except queue.Empty:
                continue
    finally:
        listener.shutdown()
    raise ServiceError(
        f"The browser did not come back within {seconds:g} seconds, and nothing was saved. {NOT_A_TEST_USER} "
        "With no browser on this computer, run `seobandit login --no-browser`."
    )


def _redeem(flow: InstalledAppFlow, answer: dict[str, str]) -> dict[str, Any]:
    if refusal := answer.get("error"):
        fix = (
            "Your Google Workspace administrator must allow the app, or use a service account instead."
            if refusal in ("admin_policy_enforced", "org_internal")
            else f"Run `seobandit login` again, and press Continue on each screen. {NOT_A_TEST_USER}"
        )
        raise ServiceError(f"Google did not grant access ({refusal}). {fix}")
    try:
        token: dict[str, Any] = within_the_deadline(flow.fetch_token, code=answer["code"])
    except Warning as changed:  # how the library reports other scopes than were asked for
        token = getattr(changed, "token", {})
        if not set(SCOPES) <= set(getattr(changed, "new_scope", ())):
            raise ServiceError(
                "Search Console was left unticked on Google's screen. Run `seobandit login` again, and tick it."
            ) from None
    except OAuth2Error as error:
        fix = NEW_CLIENT if error.error.endswith("_client") else "Run `seobandit login` again."
        raise ServiceError(f"Google did not finish the sign-in ({error.error}). {fix}") from None
    except OSError as error:
        raise ServiceError("Google could not be reached to finish the sign-in. Check the network.") from error
    if not token.get("refresh_token"):
        raise ServiceError(f"Google granted access for an hour only, so nothing was saved. {NEW_CLIENT}")
    return token
