"""The rules of the publishers that lay our text over a page's own: the file, WordPress and Cloudflare."""

from dataclasses import dataclass

from seobandit.pages.snippet import Snippet, texts_of
from seobandit.pages.text import same_text
from seobandit.publishers.protocol import Change
from seobandit.settings.model import SnippetField


@dataclass(frozen=True)
class Layer:
    """The site shows `text` only while its own text is still `beneath`."""

    text: str
    beneath: str | None  # None where nobody recorded it, as for an entry that was typed into the file


Layers = dict[SnippetField, Layer]


def snippet_of(layers: Layers) -> Snippet:
    texts = {field: layer.text for field, layer in layers.items()}
    return Snippet(texts.get("title"), texts.get("description"))


def our_part(layers: Layers) -> Snippet:
    return snippet_of({field: layer for field, layer in layers.items() if layer.beneath is not None})


def edited_fields(change: Change, stored: Layers, current: Layers) -> list[SnippetField]:
    def is_edited(field: SnippetField) -> bool:
        if field not in current:
            return False
        if field in stored and current[field].text == stored[field].text:
            return False
        return current[field].text not in change.our_texts(field)

    return [field for field in change.fields if is_edited(field)]


def next_layers(change: Change, stored: Layers, current: Layers) -> Layers:
    edited = edited_fields(change, stored, current)
    if edited and change.snippet is not None:
        return current
    layers = dict(current)
    for field in change.fields:
        if field in edited:
            continue
        if layer := _next_layer(change, field, stored.get(field), current.get(field)):
            layers[field] = layer
        else:
            layers.pop(field, None)
    return layers


def _next_layer(change: Change, field: SnippetField, stored: Layer | None, current: Layer | None) -> Layer | None:
    original, wanted = texts_of(change.original)[field], change.wanted(field)
    # The original may itself be an earlier winner, with the site's own text further down. A winner that had
    # stepped aside, or was dropped when its text became permanent, must not come back.
    if stored and current and _was_showing(stored, original):
        return stored if wanted is None else Layer(wanted, stored.beneath)
    return None if wanted is None else Layer(wanted, original)


def _was_showing(layer: Layer, original: str) -> bool:
    return layer.beneath is None or same_text(layer.text, original)
