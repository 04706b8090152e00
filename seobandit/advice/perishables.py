"""Prices and dates in a text, which may go stale while it is tested. Dates in English, German, French and Spanish."""

import re
import unicodedata

from babel.dates import get_day_names, get_month_names

CURRENCIES = r"[$€£¥₹₩₽₺₪฿₫円元원]|(?<![a-z])(?:usd|eur|gbp|chf|cad|aud|sek|nok|dkk|pln|kr|zł|kč|rs|руб)(?![a-z])"
AMOUNT = r"(?<!\d)\d+(?:[.,]\d+)*"
PRICE = re.compile(
    rf"(?:{CURRENCIES})\.? ?{AMOUNT}|{AMOUNT} ?(?:{CURRENCIES}|(?:dollars?|euros?)\b|% ?off\b)"
    rf"|\bsave (?:up to )?{AMOUNT} ?%",
    re.IGNORECASE,
)

LANGUAGES = ("en", "de", "fr", "es")
# Other languages' short names, such as "ago" and "mar", are too like ordinary words without their full stop.
MONTH_NAMES = {name for language in LANGUAGES for name in get_month_names("wide", locale=language).values()}
SHORT_MONTH_NAMES = {*get_month_names("abbreviated", locale="en").values(), "Sept"} | {
    name for language in LANGUAGES for name in get_month_names("abbreviated", locale=language).values() if "." in name
}
WEEKDAY_NAMES = {name for language in LANGUAGES for name in get_day_names("wide", locale=language).values()}


def _any_of(names: set[str]) -> str:
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    return rf"(?:{'|'.join(map(re.escape, longest_first))})(?!\w)"


MONTH = rf"(?:{_any_of((MONTH_NAMES | SHORT_MONTH_NAMES) - {'May'})}|(?-i:May)\b)"  # "may" is a verb
DAY_OF_MONTH = r"\d{1,2}(?:st|nd|rd|th|er)?\b"
SINCE = ("since", "est.", "founded in", "seit", "depuis", "desde")  # such a year stays true
UNTIL = r"ends|until|till|bis(?: zum)?|endet(?: am)?|jusqu['’](?:à|au|en)(?: la)?|hasta(?: el)?|termina(?: el)?"
PART_OF_MONTH = r"(?:the )?end of |mid[- ]|ende |mitte |fin (?:de |d['’])?|mi-|finales de |final de |mediados de "
SOON = r"today|tonight|tomorrow|heute|morgen|demain|ce soir|hoy|mañana"
ONE_DAY_ONLY = (
    r"today only|this week(?:end)? only|nur heute|nur diese woche|nur dieses wochenende"
    r"|(?:aujourd['’]hui|ce week-end|cette semaine) seulement|s[oó]lo (?:hoy|esta semana|este fin de semana)"
)
BEFORE_A_NUMBER = r"\w+\.* (?:de )?\d"  # spares trying every month on every word
DATE_FORMS = (
    rf"\b{DAY_OF_MONTH}\.? (?:of |de )?{MONTH}(?: (?:de )?\d{{4}})?",  # 31 March, 31. März, 31 de marzo de 2027
    rf"\b(?={BEFORE_A_NUMBER}){MONTH}\.? (?:{DAY_OF_MONTH}(?:, \d{{4}})?|(?:de )?\d{{4}})",  # March 31st; mars 2027
    r"\b\d{4}-\d\d-\d\d\b|\b\d{1,2}/\d{1,2}/\d\d(?:\d\d)?\b|\b\d{1,2}\.\d{1,2}\.\d{4}\b|\d{1,2}月\d{1,2}日",
    r"(?<![a-z\d.,$€£])" + "".join(f"(?<!{re.escape(word)} )" for word in SINCE) + r"20[2-3]\d(?![a-z\d])",
    rf"\b(?:black friday|cyber monday|{ONE_DAY_ONLY})\b",
    rf"\b(?:{UNTIL}) (?:(?:{SOON})\b|{_any_of(WEEKDAY_NAMES)})",
    rf"\b(?:{UNTIL}) (?:(?:{PART_OF_MONTH})?{MONTH}|\d{{1,2}}\.\d{{1,2}}\.(?!\d))",  # bis Ende Mai, bis 31.5.
)
DATE = re.compile(rf"(?<![a-z])(?:{'|'.join(DATE_FORMS)})", re.IGNORECASE)


def prices(text: str) -> list[str]:
    return PRICE.findall(unicodedata.normalize("NFKC", text))


def dates(text: str) -> list[str]:
    return DATE.findall(PRICE.sub("", unicodedata.normalize("NFKC", text)))
