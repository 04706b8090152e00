"""Google's files in a folder, and what the account behind one can see."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from datetime import date
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from seobandit.basics.errors import UserError
from seobandit.basics.loopback import is_loopback
from seobandit.search_console.client import SearchConsole
from seobandit.search_console.refusals import HOW_TO_PUBLISH, Unavailable
from seobandit.words.wording import long_date

TOKEN_NAME = "google-token.json"
LARGEST_FILE = 100_000  # bytes; Google's are under 3,000
GOOGLE_SECONDS = 30

FileKind = Literal["key", "token", "client"]


def contents(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes()) if path.is_file() and path.stat().st_size < LARGEST_FILE else {}
    except (OSError, ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def kind_of(path: Path) -> FileKind | None:
    marks: dict[str, FileKind] = {
        "private_key": "key",
        "refresh_token": "token",
        "installed": "client",
        "web": "client",
    }
    found = contents(path)
    return next((kind for mark, kind in marks.items() if mark in found), None)


def files_in(folder: Path, *kinds: FileKind) -> list[Path]:
    return [path for path in sorted(folder.glob("*.json")) if kind_of(path) in kinds]


def open_console(credentials: Path, api_endpoint: str | None) -> SearchConsole:
    console = SearchConsole(credentials, api_endpoint)
    if not api_endpoint and is_loopback(urlsplit(str(contents(credentials).get("token_uri"))).hostname):
        raise UserError(
            f"{credentials} belongs to a stand-in for Google. Give the stand-in's address with --api-endpoint, "
            "or as `api_endpoint` under [google]."
        )
    return console


def visible_properties(console: SearchConsole) -> list[str]:
    """A person is waiting, so this gives up long before the daily run would."""
    answer: Future[list[str]] = Future()

    def ask() -> None:
        try:
            answer.set_result(console.properties())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        return answer.result(GOOGLE_SECONDS)
    except TimeoutError:
        raise Unavailable(
            f"Google did not answer in {GOOGLE_SECONDS} seconds. Check the network; behind a proxy, set HTTPS_PROXY."
        ) from None


def domain_of(site_property: str) -> str:
    host = site_property.lower().removeprefix("sc-domain:").split("://")[-1].split("/")[0]
    return host.removeprefix("www.")


def how_to_get_access(service_account: str | None) -> str:
    where = "in Search Console under Settings > Users and permissions, with Full permission."
    if service_account:
        return f"An owner of the property must add {service_account} {where}"
    return (
        f"Have the account that you signed in with added {where} Or sign in with another: "
        "`seobandit login --out other.json`, then name that file as the site's `credentials`."
    )


def why_unseen(site_property: str, visible: Sequence[str], service_account: str | None) -> str:
    unseen = f"The account cannot see {site_property}"
    domain = domain_of(site_property)
    if alike := [name for name in visible if f".{domain}".endswith(f".{domain_of(name)}")]:
        return (
            f"{unseen}, but it can see {' and '.join(alike)}. A domain property (sc-domain:) and each URL prefix are "
            f'separate properties. If that is the site, write property = "{alike[0]}" in the settings.'
        )
    return f"{unseen}. {how_to_get_access(service_account)}"


def expiry_warning(token: Path) -> str | None:
    if not (ends_on := contents(token).get("ends_on")):
        return None
    return (
        f"Google ends this sign-in on {long_date(date.fromisoformat(ends_on))}, as it does after seven days for an app "
        f"left in Testing. {HOW_TO_PUBLISH} Then run `seobandit login` again."
    )
