"""Figures and dates as people read them, in the reader's language and with no false precision.

Babel is imported where it is used, since every command loads this file.
"""

import re
import shlex
from copy import copy
from datetime import date
from functools import lru_cache

lazy from babel import Locale
lazy from babel.dates import format_date
lazy from babel.numbers import format_decimal, format_percent

from seobandit.words.language import _, spoken, translate_plural


def number(value: float, decimals: int = 0) -> str:
    return _formatted(round(value, decimals) or 0, f"#,##0.{'0' * decimals}".rstrip("."), spoken())


def percent(share: float, decimals: int = 0) -> str:
    return _as_percent(round(share, decimals + 2) or 0, spoken())


@lru_cache(10_000)  # a report on thousands of tests repeats its figures
def _formatted(value: float, pattern: str, language: str) -> str:
    return format_decimal(value, pattern, language)


@lru_cache(10_000)
def _as_percent(share: float, language: str) -> str:
    return format_percent(share, locale=language, decimal_quantization=False)


def money(amount: float, currency: str, whole: bool = True) -> str:
    locale = Locale(spoken())
    pattern = copy(locale.currency_formats["standard"])
    if whole:
        amount, pattern.frac_prec = round(amount), (0, 0)
    return str(pattern.apply(amount, locale, currency, currency_digits=not whole, decimal_quantization=whole))


def chance(probability: float) -> str:
    if probability < 0.01:
        return _("under %(percent)s", percent=percent(0.01))
    return _("over %(percent)s", percent=percent(0.99)) if probability > 0.99 else percent(probability)


def signed_percent(share: float) -> str:
    return f"+{percent(share)}" if round(share, 2) > 0 else percent(share)


def lift_range(lift: float, low: float, high: float) -> str:
    return f"{signed_percent(lift)} ({signed_percent(low)} to {signed_percent(high)})"


def ctr(clicks: float, impressions: float) -> str:
    if not impressions:
        return "–"
    return percent(0).replace("0", number(100 * clicks / impressions, 2))


def signed(value: float) -> str:
    return f"+{number(value)}" if round(value) > 0 else number(value)


def beside(clicks: float, scale: float) -> int:
    """Rounded to two digits of `scale`, the largest figure that stands beside it."""
    return round(round(clicks), min(0, 2 - len(str(round(abs(scale))))))


def roughly(value: float) -> int:
    """To two significant figures."""
    return round(float(f"{value:.2g}"))


def ngettext(singular: str, plural: str, count: int, **values: object) -> str:
    """The message has the count as %(count)s."""
    return translate_plural(singular, plural, count) % {"count": number(count), **values}


def count(how_many: int, noun: str) -> str:
    """In English."""
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def weeks(days: float) -> str:
    """In English."""
    return count(max(1, round(days / 7)), "week")


def long_date(day: date) -> str:
    return _dated(day, _("d MMM y"))


def short_date(day: date) -> str:
    """For a chart's axis."""
    return _dated(day, "d MMM")


def _dated(day: date, pattern: str) -> str:
    return format_date(day, pattern, spoken())


def ends_of(first: date, last: date) -> dict[str, str]:
    """For a sentence with %(first)s and %(last)s. The year is said once."""
    return {
        "first": _dated(first, _("d MMM")) if first.year == last.year else long_date(first),
        "last": long_date(last),
    }


def date_range(first: date, last: date) -> str:
    return long_date(first) if first == last else _("%(first)s to %(last)s", **ends_of(first, last))


def command_line(*words: str) -> str:
    """A seobandit command that can be pasted into a terminal. Double quotes work on Windows too."""

    def quoted(word: str) -> str:
        if re.fullmatch(r"[\w./:-]+", word):
            return word
        return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'

    return " ".join(["seobandit", *map(quoted, words)])
