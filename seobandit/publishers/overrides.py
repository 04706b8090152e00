"""What WordPress and Cloudflare share: a companion on the site keeps one entry a page."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import unquote_to_bytes, urlsplit

from pydantic import BaseModel, ValidationError

from seobandit.basics.long_work import batches
from seobandit.pages.snippet import Snippet
from seobandit.pages.urls import in_property, page_key
from seobandit.publishers.layers import Layer, Layers, edited_fields, next_layers, our_part, snippet_of
from seobandit.publishers.protocol import Change, Edited, Failed, Publisher, Stored

KEYS_AT_ONCE = 100  # the most keys that Workers KV reads at once
COMPANION_VERSION = 2  # version 1 knows only descriptions


class Override(BaseModel):
    """An entry, as the companions read it. `text` is the description."""

    url: str
    text: str | None = None
    beneath: str | None = None
    title: str | None = None
    title_beneath: str | None = None

    @property
    def layers(self) -> Layers:
        layers: Layers = {}
        if self.title is not None:
            layers["title"] = Layer(self.title, self.title_beneath)
        if self.text is not None:
            layers["description"] = Layer(self.text, self.beneath)
        return layers


def _read_entry(entry: str) -> Override | None:
    try:
        override = Override.model_validate_json(entry)
    except ValidationError:
        return None
    return override if override.layers else None


def layers_in(entry: str) -> Layers:
    override = _read_entry(entry)
    return override.layers if override else {}


def entry_for(url: str, layers: Layers) -> str:
    override = Override(url=page_key(url))
    if title := layers.get("title"):
        override.title, override.title_beneath = title.text, title.beneath
    if description := layers.get("description"):
        override.text, override.beneath = description.text, description.beneath
    return override.model_dump_json(exclude_none=True) if layers else ""


def address_digest(url: str) -> str:
    """The Worker computes the same from each request. Addresses can be longer than keys may be."""
    parts = urlsplit(page_key(url))
    address = f"{parts.hostname}{parts.path}{'?' if parts.query else ''}{parts.query}"
    return hashlib.sha256(unquote_to_bytes(address)).hexdigest()


class OverridePublisher(Publisher):
    """An entry is an Override as JSON, or "" where a page has none."""

    lays_over = True

    @abstractmethod
    def get_entries(self, urls: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def put_entries(self, entries: Mapping[str, str]) -> dict[str, Failed]: ...

    @abstractmethod
    def all_entries(self) -> Iterable[str]: ...

    def read(self, urls: Sequence[str]) -> dict[str, Stored | Failed]:
        return {
            url: Stored(entry, address_digest(url))
            for batch in batches(urls, KEYS_AT_ONCE)
            for url, entry in zip(batch, self.get_entries(batch), strict=True)
        }

    def write(self, changes: Sequence[Change]) -> dict[str, Edited | Failed]:
        refused: dict[str, Edited | Failed] = {}
        for batch in batches(changes, KEYS_AT_ONCE):
            entries = {}
            for change, entry in zip(batch, self.get_entries([change.url for change in batch]), strict=True):
                stored, current = layers_in(change.stored), layers_in(entry)
                spoilt_by_hand = not current and entry not in ("", change.stored)
                if spoilt_by_hand:
                    refused[change.url] = Edited()
                    continue
                layers = next_layers(change, stored, current)
                if edited_fields(change, stored, current):
                    refused[change.url] = Edited()
                    if layers == current:
                        continue
                # Even where it is right already: a read may be stale, and a killed run may not have purged caches.
                entries[change.url] = entry_for(change.url, layers)
            if entries:
                refused |= self.put_entries(entries)
        return refused

    def laid_by_us(self, stored: str) -> Snippet:
        return our_part(layers_in(stored))

    def overrides(self, site_property: str) -> dict[str, Snippet]:
        return {
            override.url: snippet_of(override.layers)
            for override in map(_read_entry, self.all_entries())
            if override and in_property(override.url, site_property)
        }

    def withdraw(self, urls: Sequence[str]) -> dict[str, Failed]:
        remaining: dict[str, Failed] = {}
        for batch in batches(urls, KEYS_AT_ONCE):
            remaining |= self.put_entries(dict.fromkeys(batch, ""))
        return remaining
