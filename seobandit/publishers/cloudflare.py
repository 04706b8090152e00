"""Any site behind Cloudflare: the companion Worker reads its overrides from a KV namespace."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from seobandit.basics import clock
from seobandit.basics.long_work import batches
from seobandit.pages.snippet import Snippet
from seobandit.publishers.cloudflare_api import CloudflareApi, Refused
from seobandit.publishers.cloudflare_routes import route_problems
from seobandit.publishers.cloudflare_usage import days_over_the_allowance
from seobandit.publishers.overrides import COMPANION_VERSION, KEYS_AT_ONCE, OverridePublisher, address_digest
from seobandit.publishers.protocol import Failed, Paste
from seobandit.settings.publishers import CloudflareSettings

PREFIX = "seobandit:"
VERSION_KEY = "seobandit-worker"
UPDATE = "Run `seobandit companion cloudflare`, paste the file over the Worker's code, and deploy it."
OLD_WORKER = (
    "No Worker of this version has answered seobandit yet, and an older one cannot show titles and may overrun the "
    f"free plan on large pages. {UPDATE} If you have, check that its route covers the page, and try again in a minute."
)
CANNOT_SEE_ROUTES = (
    "The Worker's route cannot be checked against the site's own Workers. Give the token the permissions "
    "Account > Workers Scripts > Read and Zone > Workers Routes > Read."
)
CANNOT_SEE_USAGE = (
    "Days on which the free plan's requests run out cannot be left out of tests. "
    "Give the token the permission Account > Account Analytics > Read."
)
PASTE = Paste("Paste this into the page's own field in your CMS. The override deletes itself at the next visit.")
LONGEST_SPAN = timedelta(7)  # that Cloudflare's analytics gives at once
WRONG_TOKEN = "Check the token and `account_id`. The token needs the permission Account > Workers KV Storage > Edit."
FIXES = {
    400: WRONG_TOKEN,
    401: WRONG_TOKEN,
    403: WRONG_TOKEN,
    404: "Check `namespace_id` and `account_id`: the dashboard lists the namespaces and their IDs under Workers KV.",
    429: "The free plan allows 1,000 writes a day. Try later, or move to Workers Paid.",
}


class CloudflarePublisher(OverridePublisher):
    patience_hours = 2.0  # KV takes a minute or so to reach every data centre; the Worker sits before the cache

    def __init__(self, settings: CloudflareSettings) -> None:
        self.api = CloudflareApi(settings)
        self._namespace = f"accounts/{settings.account_id}/storage/kv/namespaces/{settings.namespace_id}"

    def check(self) -> None:
        # Deleting a key that no page can have proves the right to write.
        self._call("POST", "bulk/delete", [f"{PREFIX}check"])

    def warnings(self) -> list[str]:
        found = [OLD_WORKER] if self._worker_version < COMPANION_VERSION else []
        try:
            found += route_problems(self.api)
        except Refused:
            found.append(CANNOT_SEE_ROUTES)
        today = clock.today()
        try:
            if days := days_over_the_allowance(self.api, today - LONGEST_SPAN, today - timedelta(2)):
                found.append(
                    f"The free plan's requests ran out on {days[-1]}. Narrow the route, or move to Workers Paid."
                )
        except Refused:
            found.append(CANNOT_SEE_USAGE)
        return found

    def days_not_served(self, first: date, last: date) -> list[date]:
        try:
            return days_over_the_allowance(self.api, max(first, last - LONGEST_SPAN + timedelta(1)), last)
        except Refused:
            return []  # the permission is optional, and `doctor` asks for it

    def objection(self, snippet: Snippet) -> str | None:
        return OLD_WORKER if snippet.title is not None and self._worker_version < COMPANION_VERSION else None

    def make_permanent(self, winners: Mapping[str, Snippet]) -> dict[str, Paste | Failed]:
        return dict.fromkeys(winners, PASTE)

    @cached_property
    def _worker_version(self) -> int:
        """The Worker notes it in the namespace when seobandit reads a page on its route. Version 1 notes nothing."""
        (noted,) = self._get([VERSION_KEY])
        return int(noted) if noted.isdecimal() else 1

    def get_entries(self, urls: Sequence[str]) -> list[str]:
        return self._get([_key(url) for url in urls])

    def all_entries(self) -> Iterator[str]:
        query = {"prefix": PREFIX}
        while True:
            listing = self.api.ask("GET", f"{self._namespace}/keys", FIXES, params=query)
            for keys in batches([key["name"] for key in listing["result"]], KEYS_AT_ONCE):
                yield from self._get(keys)
            query["cursor"] = listing["result_info"].get("cursor")
            if not query["cursor"]:
                return

    def _get(self, keys: Sequence[str]) -> list[str]:
        values = self._call("POST", "bulk/get", {"keys": keys, "type": "text"})["values"]
        return [values.get(key) or "" for key in keys]

    def put_entries(self, entries: Mapping[str, str]) -> dict[str, Failed]:
        gone = [_key(url) for url, entry in entries.items() if not entry]
        pairs = [{"key": _key(url), "value": entry} for url, entry in entries.items() if entry]
        missed: set[str] = set()
        for method, path, body in (("POST", "bulk/delete", gone), ("PUT", "bulk", pairs)):
            if body:
                missed.update(self._call(method, path, body).get("unsuccessful_keys") or ())
        failure = Failed("Cloudflare did not save this change, and asks for it to be sent again later.")
        return {url: failure for url in entries if _key(url) in missed}

    def _call(self, method: str, path: str, body: object) -> dict[str, Any]:
        return self.api.ask(method, f"{self._namespace}/{path}", FIXES, json=body).get("result") or {}


def _key(url: str) -> str:
    return PREFIX + address_digest(url)
