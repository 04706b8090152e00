"""Shopify keeps a page's title and description in a metafield each, which is changed with compare-and-set."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from seobandit.basics.errors import ServiceError
from seobandit.basics.long_work import batches
from seobandit.pages.snippet import Snippet, texts_of
from seobandit.pages.text import same_text
from seobandit.publishers.protocol import Change, Edited, Failed, Publisher, Stored
from seobandit.publishers.shopify_admin import SCOPES_FIX, ShopifyAdmin
from seobandit.publishers.shopify_lookup import METAFIELDS, look_up
from seobandit.settings.model import SnippetField
from seobandit.settings.publishers import ShopifySettings

METAFIELDS_AT_ONCE = 25  # the most that metafieldsSet takes
TRIES_A_BATCH = 4
MAX_CHARACTERS = 320
UNSET = {"value": None, "type": "single_line_text_field", "compareDigest": None}
STORED_AS: dict[SnippetField, str] = {"title": "title", "description": "value"}
SHOP = "query Domain { shop { primaryDomain { host } } }"
SCOPES_QUERY = "query Scopes { currentAppInstallation { accessScopes { handle } } }"
CURRENT = f"query Current($ids: [ID!]!) {{ nodes(ids: $ids) {{ ... on HasMetafields {{ {METAFIELDS} }} }} }}"
SET = """mutation Set($metafields: [MetafieldsSetInput!]!) {
  result: metafieldsSet(metafields: $metafields) { userErrors { field message code } } }"""
DELETE = """mutation Delete($metafields: [MetafieldIdentifierInput!]!) {
  result: metafieldsDelete(metafields: $metafields) { userErrors { field message } } }"""


@dataclass(frozen=True)
class FieldWrite:
    """One field of a change. None is a metafield that is not set."""

    change: Change
    field: SnippetField
    owner: str
    before: str | None
    metafield: dict[str, Any]  # as it is now

    @property
    def wanted(self) -> str | None:
        text = self.change.wanted(self.field)
        return self.before if text is None else text

    @property
    def is_due(self) -> bool:
        return bool(self.metafield["value"] != self.wanted)

    @property
    def is_over_an_edit(self) -> bool:
        known = (self.before or "", *self.change.our_texts(self.field))
        return not any(same_text(self.metafield["value"] or "", text) for text in known)

    @property
    def input(self) -> dict[str, Any]:
        name = {"ownerId": self.owner, "namespace": "global", "key": f"{self.field}_tag"}
        return name if self.wanted is None else name | self.metafield | {"value": self.wanted}


class ShopifyPublisher(Publisher):
    patience_hours = 2.0
    lays_over = False

    def __init__(self, settings: ShopifySettings) -> None:
        self.admin = ShopifyAdmin(settings)

    def check(self) -> None:
        granted = {
            scope["handle"] for scope in self.admin.ask(SCOPES_QUERY, {})["currentAppInstallation"]["accessScopes"]
        }
        if "write_online_store_pages" in granted:
            granted.add("write_content")  # either one covers pages and articles
        if missing := sorted({"write_products", "write_content"} - granted):
            raise ServiceError(f"The Shopify app lacks {' and '.join(missing)}. {SCOPES_FIX}")

    def objection(self, snippet: Snippet) -> str | None:
        for field, text in texts_of(snippet).items():
            if not text.strip():
                return f"Shopify fills an empty {field} from the page's text, so it cannot show none."
            if found := re.search(r"[<>\n\r]", text):
                return f"Shopify may drop {found[0]!r} from a {field}, with the words after it. Reword it."
        if (length := len(snippet.description or "")) > MAX_CHARACTERS:
            return f"Shopify's descriptions hold {MAX_CHARACTERS} characters, and this has {length}. Shorten it."
        return None

    def read(self, urls: Sequence[str]) -> dict[str, Stored | Failed]:
        if not urls:
            return {}
        nodes = look_up(self.admin, urls, self.admin.ask(SHOP, {})["shop"]["primaryDomain"]["host"])
        return {url: node if isinstance(node, Failed) else _stored(node) for url, node in nodes.items()}

    def rewritten(self, stored: str, rewrite: Callable[[str], str]) -> str:
        values = json.loads(stored)
        return json.dumps(values | {key: rewrite(values[key]) for key in STORED_AS.values() if values.get(key)})

    def write(self, changes: Sequence[Change]) -> dict[str, Edited | Failed]:
        refused: dict[str, Edited | Failed] = {}
        most_fields = max([1, *(len(change.fields) for change in changes)])
        for batch in batches(changes, METAFIELDS_AT_ONCE // most_fields):
            pending = batch
            for _ in range(TRIES_A_BATCH):
                if not (pending := self._attempt(pending, refused)):
                    break
            busy = Failed("Shopify kept rejecting this change's batch. Another app may be editing the same fields.")
            refused |= {change.url: busy for change in pending}
        return refused

    def _attempt(self, changes: Sequence[Change], refused: dict[str, Edited | Failed]) -> list[Change]:
        """Returns the changes to try again: one error undoes a whole mutation, and a stale digest needs a new look."""
        ids = [json.loads(change.stored)["id"] for change in changes]
        writes: list[FieldWrite] = []
        for change, node in zip(changes, self.admin.ask(CURRENT, {"ids": ids})["nodes"], strict=True):
            if node is None:
                if change.snippet is not None:
                    refused[change.url] = Failed("This page was deleted in Shopify. Stop its test.")
                continue
            due = [write for field in change.fields if (write := _write(change, field, node)).is_due]
            if any(write.is_over_an_edit for write in due):
                refused[change.url] = Edited()
            if change.url not in refused or change.snippet is None:
                writes += [write for write in due if not write.is_over_an_edit]
        # Deletes have no compare-and-set, so they follow the look at once.
        again = self._mutate(DELETE, [write for write in writes if write.wanted is None], refused)
        again += self._mutate(SET, [write for write in writes if write.wanted is not None], refused)
        return list(dict.fromkeys(again))

    def _mutate(
        self, operation: str, writes: Sequence[FieldWrite], refused: dict[str, Edited | Failed]
    ) -> list[Change]:
        if not writes:
            return []
        errors = self.admin.ask(operation, {"metafields": [write.input for write in writes]})["result"]["userErrors"]
        for error in errors:
            if error.get("code") != "STALE_OBJECT":
                blamed = [writes[int(part)] for part in error["field"] or () if part.isdecimal()]
                failure = Failed(f"Shopify refused this text: {self.admin.api.quote(error['message'])}.")
                refused |= {write.change.url: failure for write in blamed or writes}
        if not errors:
            return []
        return [write.change for write in writes if not isinstance(refused.get(write.change.url), Failed)]


def _stored(node: dict[str, Any]) -> Stored:
    values = {key: (node[f"{field}Tag"] or UNSET)["value"] for field, key in STORED_AS.items()}
    return Stored(json.dumps({"id": node["id"]} | values), node["id"])


def _write(change: Change, field: SnippetField, node: dict[str, Any]) -> FieldWrite:
    stored = json.loads(change.stored)
    return FieldWrite(change, field, stored["id"], stored.get(STORED_AS[field]), node[f"{field}Tag"] or UNSET)
