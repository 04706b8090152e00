"""Moves one page's winner from its override into the SEO plugin's own fields, or leaves everything as it was."""

import secrets
from dataclasses import dataclass

import httpx2

from seobandit.pages.download import Download
from seobandit.pages.fetch import fetch_each
from seobandit.pages.live import Healthy, LivePage, Unknown, read_page
from seobandit.pages.snippet import Snippet, texts_of
from seobandit.pages.text import same_text
from seobandit.pages.urls import page_key
from seobandit.publishers.overrides import entry_for, layers_in
from seobandit.publishers.protocol import Failed, Paste
lazy from seobandit.publishers.wordpress import WordPressPublisher

PASTE = "Paste this into the page's own field in wp-admin. The override deletes itself at the next visit."
CACHED = Paste(f"A cache or a firewall answers for this page, so a change could not be checked. {PASTE}")
NOT_SHOWING = Failed("The page does not show the winner now, perhaps because someone edited it, so it was left alone.")
NO_FIELD = Paste(f"seobandit cannot tell which SEO plugin's field belongs to this page alone. {PASTE}")
NOT_SAVED = Failed(
    "The page did not show the text from the SEO plugin's field, so the field and the override were put back. "
    "The plugin may change this text, or the theme may print its own: have the site's developer put it in."
)


@dataclass(frozen=True)
class Look:
    """A page as WordPress has just built it."""

    page: Healthy
    kind: str  # post, term or home
    number: int

    def shows(self, winner: Snippet) -> bool:
        only_one_description = winner.description is None or len(self.page.descriptions) <= 1
        texts_match = all(same_text(self.page.snippet[field], text) for field, text in texts_of(winner).items())
        return only_one_description and texts_match


@dataclass(frozen=True)
class Move:
    site: WordPressPublisher
    url: str
    winner: Snippet

    def run(self) -> Paste | Failed | None:
        look = self._look()
        if not isinstance(look, Look):
            return look
        if not look.shows(self.winner):
            return NOT_SHOWING
        address, before = self.site.exchange_fields(look.kind, look.number, {})
        # A list's second page, or a translation, shares the fields of another page.
        if not before or page_key(address) != page_key(self.url):
            return NO_FIELD
        values = {str(field): text for field, text in texts_of(self.winner).items()}
        if "title" in values and "bare_title" in before:
            values["bare_title"] = "1"
        return self._try(look, values, {name: before[name] for name in values})

    def _try(self, look: Look, values: dict[str, str], before: dict[str, str]) -> Paste | Failed | None:
        (entry,) = self.site.get_entries([self.url])
        others = {field: layer for field, layer in layers_in(entry).items() if field not in values}
        failure: Paste | Failed | None = NOT_SAVED
        try:
            self.site.exchange_fields(look.kind, look.number, values)
            failure = self.site.put_entries({self.url: entry_for(self.url, others)}).get(self.url) or self._check()
        finally:
            if failure:
                self.site.exchange_fields(look.kind, look.number, before)
                self.site.put_entries({self.url: entry})
        return failure

    def _check(self) -> Paste | Failed | None:
        look = self._look()
        if not isinstance(look, Look):
            return look
        return None if look.shows(self.winner) else NOT_SAVED

    def _look(self) -> Look | Paste | Failed:
        """A cached copy would still show the override, so the plugin must repeat a token that no cache has seen."""
        token = secrets.token_hex(8)
        probe = f"{self.url}{'&' if '?' in self.url else '?'}seobandit={token}"
        found = fetch_each([probe], self.site.headers, self._read)[probe]
        if isinstance(found, Unknown):
            return Failed(f"The page {found.reason}")
        page, proof = found
        if not isinstance(page, Healthy):
            return Failed(f"The page {page.reason.rstrip('.')}.")
        match proof.split():
            case [repeated, kind, number] if repeated == token:
                return Look(page, kind, int(number))
        return CACHED

    def _read(self, found: Download) -> tuple[LivePage, str]:
        found.response.request.url = httpx2.URL(self.url)  # its canonical link has no token
        return read_page(found), found.response.headers.get("x-seobandit", "")
