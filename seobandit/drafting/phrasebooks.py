"""What drafting knows of each language. A page in any other language gets drafts of its own sentences alone."""

import re
from collections import Counter
from dataclasses import dataclass

LEAST_COMMON_SHARE = 0.03  # of a text's words, for it to be in that language


@dataclass(frozen=True)
class Phrasebook:
    common_words: str  # frequent in this language and rare in the others
    looks_back: str  # a sentence that starts with one of these needs the sentence before it
    pointing: str  # likewise, unless it opens the page
    personal: str  # a diary's words
    perk: str  # a regular expression for the start of a line such as "Free delivery over £50"
    calls: str  # a regular expression for a call to action
    order: str
    read: str
    price: str
    rating: str
    buy_title: str


PHRASEBOOKS = {
    "en": Phrasebook(
        common_words="the and of to with for your is our you this from",
        looks_back="it its they their them he his she her that those such but and or so also however then "
        "plus yet still instead therefore thus because although though besides additionally furthermore moreover "
        "meanwhile finally first second next another other both here there now today yes no well "
        "unfortunately fortunately luckily",
        pointing="this these",
        personal="i my me",
        perk=r"free (\w+ ){0,2}(delivery|shipping|returns)"
        r"|\d+[- ](day|year) (\w+[- ]){0,2}(returns|guarantee|warranty)",
        calls=r"\b(order|buy|shop|read|learn|discover|find out)\b",
        order="Order online today.",
        read="Read the full article.",
        price="Price: {}.",
        rating="Rated {} by customers.",
        buy_title="Buy {}",
    ),
    "de": Phrasebook(
        common_words="der und mit für von ist das den zu auf sie ein eine",
        looks_back="er es ihm ihn sein seine dies deren dessen aber und oder doch denn auch "
        "dann dabei dazu damit daher darum deshalb deswegen dafür davon daran darauf darin darüber dadurch danach "
        "zudem außerdem so also trotzdem dennoch allerdings jedoch hier dort da nun jetzt heute gestern ja nein",
        pointing="diese dieser dieses diesen",
        personal="ich mir mich mein meine meinem meinen meiner",
        perk=r"(kostenloser?|gratis) (versand|lieferung|rückversand|retoure)|versandkostenfrei"
        r"|\d+ (tage|jahre) (rückgaberecht|garantie)",
        calls=r"\b(jetzt|bestellen|kaufen|lesen|entdecken)\b",
        order="Jetzt online bestellen.",
        read="Jetzt den ganzen Artikel lesen.",
        price="Preis: {}.",
        rating="Von Kunden mit {} bewertet.",
        buy_title="{} kaufen",
    ),
    "fr": Phrasebook(
        common_words="le les et des du pour est une avec vous dans sur au",
        looks_back="il ils elle elles son sa ses leur leurs cela ça c celui celle mais et ou donc or "
        "car puis ensuite enfin ainsi alors aussi cependant pourtant toutefois ici là aujourd hier oui non",
        pointing="ce cet cette ces",
        personal="je j moi mon ma mes",
        perk=r"(livraison|retours?) (gratuite?s?|offerte?s?)|garantie \d+ ans",
        calls=r"\b(commande[zr]|achete[zr]|lisez|découvrez)\b",
        order="Commandez en ligne.",
        read="Lisez l’article complet.",
        price="Prix\u00a0: {}.",
        rating="Note des clients\u00a0: {}.",
        buy_title="Acheter {}",
    ),
    "es": Phrasebook(
        common_words="el los las y del para con una por su es más",
        looks_back="él ella ellos ellas su sus esto eso ese esa pero y o sin también además "
        "entonces luego así aunque porque aquí allí ahora hoy ayer sí",
        pointing="este esta estos estas",
        personal="yo mi mis",
        perk=r"(envíos?|devoluci(ón|ones)) (gratis|gratuit[oa]s?)|\d+ años de garantía",
        calls=r"\b(compra|comprar|pide|pedido|lee|descubre)\b",
        order="Haz tu pedido online.",
        read="Lee el artículo completo.",
        price="Precio: {}.",
        rating="Valoración de los clientes: {}.",
        buy_title="Comprar {}",
    ),
}


def language_of(text: str, declared: str) -> str | None:
    """A phrasebook's language. Themes often declare English whatever the page says, so the text must agree."""
    words = Counter(re.findall(r"\w+", text.lower()))

    def common_words_in(language: str) -> int:
        return sum(words[word] for word in PHRASEBOOKS[language].common_words.split())

    likeliest = max(PHRASEBOOKS, key=common_words_in)
    is_frequent = common_words_in(likeliest) > LEAST_COMMON_SHARE * words.total()
    is_as_declared = declared[:2].lower() in (likeliest, "")
    return likeliest if is_frequent and is_as_declared else None
