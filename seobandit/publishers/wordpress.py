"""WordPress, through the REST routes of the companion plugin."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from seobandit.basics.errors import ServiceError
from seobandit.basics.long_work import track
from seobandit.pages.snippet import Snippet, texts_of
from seobandit.pages.urls import page_key
from seobandit.publishers.api import Answer, Api
from seobandit.publishers.overrides import COMPANION_VERSION, OverridePublisher
from seobandit.publishers.protocol import Change, Edited, Failed, Paste, Stored
from seobandit.publishers.wordpress_permanent import Move
from seobandit.settings.publishers import WordPressSettings
from seobandit.settings.secrets import secret

# Yoast's and SEOPress's variables, Rank Math's, and AIOSEO's
VARIABLE = re.compile(r"%%[\w-]+%%|%[a-z_]+(\([^)]*\))?%|#([a-z]+_[a-z_]+|tagline|categories|permalink)\b")
SWITCHED_OFF = "Overrides are switched off in WordPress. Switch them on under Tools > seobandit in wp-admin."
UPDATE = "Run `seobandit companion wordpress`, upload the zip under Plugins, and choose to replace the current one."
OLD_PLUGIN = (
    "The site's seobandit plugin is out of date. It cannot show titles or make winners permanent, and under some page "
    f"caches a visit from a campaign link hides its text. {UPDATE}"
)
PASSWORDS_OFF = (
    "application passwords are turned off. Wordfence does that by default: untick 'Disable WordPress application "
    "passwords' under Firewall > Brute Force Protection. WordPress also does, on a site that it thinks is not HTTPS"
)
WRONG_PASSWORD = (
    "the user name or password is wrong. Make an application password under Users > Profile; "
    "the password for signing in does not work"
)
CAUSES = {
    "rest_no_route": "the seobandit plugin is not installed, or not active. `seobandit companion wordpress` writes it; "
    "upload and activate it under Plugins",
    "seobandit_passwords_off": PASSWORDS_OFF,
    "application_passwords_disabled": PASSWORDS_OFF,
    "application_passwords_disabled_for_user": PASSWORDS_OFF,
    "seobandit_no_credentials": "the web server strips the Authorization header. On Apache, add "
    '`SetEnvIf Authorization "(.*)" HTTP_AUTHORIZATION=$1` to .htaccess; elsewhere ask the host to pass it to PHP',
    "seobandit_wrong_password": WRONG_PASSWORD,
    "incorrect_password": WRONG_PASSWORD,
    "invalid_username": WRONG_PASSWORD,
    "invalid_email": WRONG_PASSWORD,
    "seobandit_forbidden": "this user may not edit other people's pages. Give it the role Editor",
}


class WordPressPublisher(OverridePublisher):
    patience_hours = 26.0  # the plugin cannot purge a host's or a CDN's cache, which often lasts a day

    def __init__(self, settings: WordPressSettings, headers: Mapping[str, str]) -> None:
        self.settings = settings
        self.api = Api(f"WordPress at {settings.url}")
        self.headers = {name: self.api.hide(value) for name, value in headers.items()}

    def check(self) -> None:
        if self._switched_off():
            raise ServiceError(SWITCHED_OFF)

    def warnings(self) -> list[str]:
        return [OLD_PLUGIN] if self._plugin_is_old else []

    def objection(self, snippet: Snippet) -> str | None:
        # The companion prints any text, but a winner is meant to move into the SEO plugin's own field.
        for field, text in texts_of(snippet).items():
            if found := re.search(r"[<>\\\n\r]", text):
                return f"WordPress's SEO plugins drop {found[0]!r} from a {field}, or cut it off there. Reword it."
            if found := VARIABLE.search(text):
                return f"WordPress's SEO plugins read {found[0]} as a variable. Write out the words that it stands for."
        if snippet.title is not None and self._plugin_is_old:
            return OLD_PLUGIN
        return None

    def read(self, urls: Sequence[str]) -> dict[str, Stored | Failed]:
        home = _without_scheme(f"{self.settings.url}/")
        elsewhere = Failed(f"This page is not part of the WordPress site at {self.settings.url}. Check `url`.")
        here = [url for url in urls if _without_scheme(url).startswith(home)]
        return dict.fromkeys(urls, elsewhere) | super().read(here)

    def write(self, changes: Sequence[Change]) -> dict[str, Edited | Failed]:
        challengers = [change.url for change in changes if change.snippet is not None]
        if challengers and self._switched_off():
            restores = [change for change in changes if change.snippet is None]
            return dict.fromkeys(challengers, Failed(SWITCHED_OFF)) | super().write(restores)
        return super().write(changes)

    def make_permanent(self, winners: Mapping[str, Snippet]) -> dict[str, Paste | Failed]:
        if self._plugin_is_old:
            raise ServiceError(OLD_PLUGIN)
        moves = track([Move(self, url, winner) for url, winner in winners.items()], "Moving winners", len(winners))
        return {move.url: left for move in moves if (left := move.run())}

    def exchange_fields(self, kind: str, number: int, values: Mapping[str, str]) -> tuple[str, dict[str, str]]:
        """Sets the SEO plugin's fields of a post, a term or the home page. Returns its address and all its fields."""
        answer = self._call("fields", {"kind": kind, "id": number, "values": values})
        return answer["url"], answer["values"]

    def get_entries(self, urls: Sequence[str]) -> list[str]:
        entries: list[str] = self._call("read", {"urls": [page_key(url) for url in urls]})["entries"]
        return entries

    def put_entries(self, entries: Mapping[str, str]) -> dict[str, Failed]:
        changes = [{"url": page_key(url), "entry": entry} for url, entry in entries.items()]
        saved = self._call("write", {"changes": changes})["saved"]
        failure = Failed("WordPress could not save the change. Check its database under Tools > Site Health.")
        return {url: failure for url, done in zip(entries, saved, strict=True) if not done}

    def all_entries(self) -> Iterator[str]:
        if self._plugin_is_old:
            raise ServiceError(OLD_PLUGIN)
        offset = 0
        while entries := self._call("list", {"offset": offset})["entries"]:
            yield from entries
            offset += len(entries)

    @cached_property
    def _plugin_is_old(self) -> bool:
        return int(self._call("read", {"urls": []}).get("version", 1)) < COMPANION_VERSION

    def _switched_off(self) -> bool:
        return not self._call("read", {"urls": []})["enabled"]

    def _call(self, route: str, body: Mapping[str, Any]) -> dict[str, Any]:
        password = self.api.hide(secret(self.settings.password_env))
        credentials = self.api.hide(b64encode(f"{self.settings.username}:{password}".encode()).decode())
        headers = {name.lower(): value for name, value in self.headers.items()}
        headers["authorization"] = f"Basic {credentials}"
        # This form of the address works whatever the permalink settings are.
        answer = self.api.request("POST", f"{self.settings.url}/?rest_route=/seobandit/v1/{route}", headers, json=body)
        if answer.status != 200 or "enabled" not in answer.fields:
            raise ServiceError(f"{self.api.name} refused: {self._cause(answer)}.")
        return answer.fields

    def _cause(self, answer: Answer) -> str:
        if cause := CAUSES.get(str(answer.fields.get("code"))):
            return cause
        said = self.api.quote(answer.fields.get("message", "not an answer of the plugin"))
        return (
            f"HTTP {answer.status}, {said}. Check that `url` is the site's home page, and that no firewall or security "
            "plugin blocks the REST routes /seobandit/v1/; the site's `headers_env` can get past a firewall"
        )


def _without_scheme(url: str) -> str:
    return page_key(url).partition("://")[2]
