"""What a page's owner says on it, without its menus, its banners and what visitors wrote."""

import re
from dataclasses import dataclass
from html import unescape
from itertools import islice

from babel import Locale, UnknownLocaleError
from selectolax.lexbor import LexborHTMLParser, LexborNode

from seobandit.drafting.json_ld import Product, is_article, read_things, the_product
from seobandit.drafting.phrasebooks import PHRASEBOOKS, Phrasebook, language_of
from seobandit.pages.markup import TAG, parse
from seobandit.pages.urls import without_invisibles

MOST_TAGS = 15_000
MOST_PARAGRAPHS = 40
MOST_CHARACTERS = 20_000  # of a page's text, and of any one paragraph
MOST_LINKED_SHARE = 0.5  # of a paragraph's text; more is a menu or a teaser

NOT_CONTENT = (
    "script, style, noscript, template, svg, iframe, select, textarea, dialog, sup, del, s, "
    '[hidden], [aria-hidden="true"], [data-nosnippet], [style*="display:none"], [style*="display: none"]'
)
BESIDE_THE_TEXT = (
    "nav, footer, aside, figcaption, blockquote, button, label, address, pre, "
    '[role="navigation"], [role="dialog"], [role="alert"], [role="contentinfo"], [itemprop="review"]'
)
NAMED_AS_BESIDE_THE_TEXT = re.compile(
    r"(?<![a-z])(comments?|reviews?|testimonials?|cookies?|consent|gdpr|newsletter|subscribe|related|recommend\w*"
    r"|upsells?|sidebar|footer|breadcrumbs?|menu|modal|popup|share|author|byline|caption|disclaimer|advert\w*|cart"
    r"|questions?|answers?|hidden|sr-only)(?![a-z])",
    re.IGNORECASE,
)
BLOCKS = "p, div, li, dt, dd, td, th, br, section, article, header, h1, h2, h3, h4, h5, h6"
BREAK = "\u2029"  # the paragraph separator, which marks where a block starts or ends


@dataclass(frozen=True)
class Content:
    declared_language: str  # as in <html lang>
    language: str | None  # a phrasebook's, if the text is surely in it
    heading: str
    described: list[str]  # the paragraphs of a product's description in its markup
    paragraphs: list[str]  # of running text
    lines: list[str]  # every line of the main text, lists and tables too
    product: Product | None
    is_article: bool

    @property
    def locale(self) -> Locale:
        """For prices: a dollar is "$" in Canadian English, and "CA$" in plain English."""
        try:
            return Locale.parse(self.declared_language.replace("-", "_"))
        except ValueError, UnknownLocaleError:
            return Locale(self.language or "en")

    @property
    def phrasebook(self) -> Phrasebook | None:
        return PHRASEBOOKS[self.language] if self.language else None


def read_content(source: str) -> Content:
    things = read_things(parse(source))
    html = _parse_the_start(source)
    product = the_product(things)
    declared = (html.root.attributes.get("lang") or "").strip() if html.root else ""

    heading = html.css_first("main h1, article h1") or html.css_first("h1")
    _remove_what_is_not_the_text(html, heading)
    _mark_breaks(html)
    main = _main_part(html, heading)
    described = _lines_of_html(product.description) if product else []
    lines = _within_limit(described + _lines(main))
    return Content(
        declared,
        language_of(" ".join(lines), declared),
        " ".join(_lines(heading)),
        described[:MOST_PARAGRAPHS],
        _paragraphs(main, heading)[:MOST_PARAGRAPHS],
        lines,
        product,
        is_article(things),
    )


def _parse_the_start(source: str) -> LexborHTMLParser:
    """With all its layout, which `parse` gives up far down a page, and which tells a comment from the text."""
    beyond = next(islice(TAG.finditer(source), MOST_TAGS, None), None)
    return LexborHTMLParser(source[: beyond.start()] if beyond else source, scripting=True)


def _remove_what_is_not_the_text(html: LexborHTMLParser, heading: LexborNode | None) -> None:
    # A wrapper of the whole page may well be called "has-sidebar".
    wrappers = {node.mem_id for node in _ancestors(heading or html.css_first("main, article") or html.body)}
    named = [
        node
        for node in html.css("[class], [id]")
        if NAMED_AS_BESIDE_THE_TEXT.search(f"{node.attributes.get('class')} {node.attributes.get('id')}")
    ]
    unwanted = {node.mem_id: node for node in html.css(f"{NOT_CONTENT}, {BESIDE_THE_TEXT}") + named}
    for identity, node in unwanted.items():
        if identity not in wrappers:
            node.decompose(recursive=False)


def _ancestors(node: LexborNode | None) -> list[LexborNode]:
    """From the node itself outwards."""
    found = []
    while node is not None:
        found.append(node)
        node = node.parent
    return found


def _main_part(html: LexborHTMLParser, heading: LexborNode | None) -> LexborNode | None:
    around_heading = (node for node in _ancestors(heading) if node.tag == "main")
    return next(around_heading, None) or html.body


def _mark_breaks(html: LexborHTMLParser) -> None:
    for block in html.css(BLOCKS):
        block.insert_before(BREAK)
        block.insert_after(BREAK)


def _paragraphs(main: LexborNode | None, heading: LexborNode | None) -> list[str]:
    nodes = main.css('h1, p, [itemprop="description"]') if main else []
    start = nodes.index(heading) if heading in nodes else 0
    following = nodes[start : start + MOST_PARAGRAPHS]
    return [line for node in following if node.tag != "h1" and not _is_links(node) for line in _lines(node)]


def _is_links(node: LexborNode) -> bool:
    is_inside_a_link = any(outer.tag == "a" for outer in _ancestors(node))
    return is_inside_a_link or sum(len(link.text()) for link in node.css("a")) > MOST_LINKED_SHARE * len(node.text())


def _lines_of_html(fragment: str) -> list[str]:
    html = LexborHTMLParser(unescape(fragment[:MOST_CHARACTERS]).replace("\n", "<br>"))
    html.strip_tags(["script", "style"])
    _mark_breaks(html)
    return _lines(html.body)


def _lines(node: LexborNode | None) -> list[str]:
    pieces = node.text().split(BREAK) if node else []
    lines = (" ".join(piece[:MOST_CHARACTERS].split()).replace("\u00ad", "") for piece in pieces)
    return [line for line in lines if without_invisibles(line)]


def _within_limit(lines: list[str]) -> list[str]:
    return "\n".join(lines)[:MOST_CHARACTERS].splitlines()
