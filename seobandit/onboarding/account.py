"""What a Google account can see, and how to let it see more."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from urllib.parse import urlsplit

from seobandit.basics.errors import UserError
from seobandit.basics.limits import is_loopback
from seobandit.onboarding.google_files import contents
from seobandit.search_console.client import SearchConsole
from seobandit.search_console.refusals import Unavailable

GOOGLE_SECONDS = 30


def open_console(credentials: Path, api_endpoint: str | None) -> SearchConsole:
    console = SearchConsole(credentials, api_endpoint)
    signs_in_at = urlsplit(str(contents(credentials).get("token_uri"))).hostname
    if is_loopback(signs_in_at) and not api_endpoint:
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
