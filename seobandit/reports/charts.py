"""The shapes of a test's charts, in a box of 1000 by 100 that the template stretches to the page."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import count, groupby

import numpy as np

from seobandit.policy.facts import NOBODY
from seobandit.reports.credited_days import CreditedDays
from seobandit.reports.standing import Standing
from seobandit.stats.arrays import Floats
from seobandit.store.tests import Snapshot
from seobandit.words.wording import number, percent, short_date

WIDTH, HEIGHT = 1000, 100
MARKER_WIDTH = 8  # in percent of a chart on a phone
DAYS_SHOWN_BEFORE = 21  # of a test's start, for comparison
Ticks = list[tuple[float, str]]  # percent of the way along, and label


@dataclass(frozen=True)
class Mark:
    first_day: date
    last_day: date
    text: str


@dataclass(frozen=True)
class Marker:
    """A mark, placed on a chart."""

    number: int
    start: float  # with the next, percent of the way along
    end: float
    lane: int  # above the chart, so that no marker hides another


@dataclass(frozen=True)
class Chart:
    shapes: list[tuple[str, str]]  # CSS classes, and SVG path
    x_ticks: Ticks
    y_ticks: Ticks = field(default_factory=list)
    marks: list[Marker] = field(default_factory=list)


@dataclass(frozen=True)
class Span:
    """The days along a chart's bottom edge."""

    first: date
    days: int

    def x(self, day: date) -> float:
        return float(np.clip((day - self.first).days / self.days, 0, 1))

    def holds(self, mark: Mark) -> bool:
        return mark.last_day >= self.first and (mark.first_day - self.first).days < self.days

    def chart(self, shapes: list[tuple[str, str]], y_ticks: Ticks, marks: Sequence[Mark]) -> Chart:
        step = math.ceil(self.days / 4)
        days = [self.first + timedelta(offset) for offset in range(step // 2, self.days - step // 5, step)]
        ticks = [(100 * (self.x(day) + 0.5 / self.days), short_date(day)) for day in days]
        return Chart(shapes, ticks, y_ticks, self._markers(marks))

    def _markers(self, marks: Sequence[Mark]) -> list[Marker]:
        """The marks are in order of their first days."""
        markers: list[Marker] = []
        for place, mark in enumerate(marks, 1):
            if self.holds(mark):
                start, end = 100 * self.x(mark.first_day), 100 * self.x(mark.last_day + timedelta(1))
                taken = {other.lane for other in markers if start - other.start < MARKER_WIDTH or start < other.end}
                markers.append(Marker(place, start, end, next(lane for lane in count() if lane not in taken)))
        return markers


def span_of(history: CreditedDays) -> Span | None:
    read = np.flatnonzero(np.isfinite(history.clicks).any(0))
    first = max(0, history.start - DAYS_SHOWN_BEFORE)
    return Span(history.day(first), int(read[-1]) + 1 - first) if len(read) and read[-1] >= first else None


def daily_ctr(history: CreditedDays, span: Span, marks: Sequence[Mark], of_clicks: bool = False) -> Chart:
    """Each day is shaded by the share of the test's pages that counted for each variant.

    `of_clicks` draws clicks in place of the rate, since titles are judged on those.
    """
    first = history.column(span.first)
    days = slice(first, first + span.days)
    credited, shapes, below = history.credited[:, days], [], np.zeros(span.days)
    for variant in range(history.variants):
        above = below + (credited == variant).mean(0)
        shapes.append((f"band v{variant}", _band(below, above)))
        below = above
    impressions = np.nansum(history.impressions[:, days], 0)
    rate = np.nansum(history.clicks[:, days], 0) / np.where(impressions, 1 if of_clicks else impressions, np.nan)
    top = max(float(np.nan_to_num(rate).max()) * 1.08, 5 if of_clicks else 0.001)
    x, counted = (np.arange(span.days) + 0.5) / span.days, (credited != NOBODY).any(0)
    skipped = _dots(x[~counted], rate[~counted] / top)
    shapes += [
        ("ctr", _line(x, rate / top)),
        ("day", _dots(x[counted], rate[counted] / top)),
        ("skipped", skipped),
        ("hollow", skipped),
    ]
    return span.chart(shapes, _ticks(0, top, number if of_clicks else _rate), marks)


def chances(test: Standing, snapshots: Sequence[Snapshot], marks: Sequence[Mark]) -> Chart:
    span = Span(snapshots[0].day, (snapshots[-1].day - snapshots[0].day).days + 1)
    x = np.array([span.x(snapshot.day) + 0.5 / span.days for snapshot in snapshots])
    shapes = []
    for variant in test.variants:
        y = np.array([s.p_best[variant.number] if variant.number < len(s.p_best) else np.nan for s in snapshots])
        shapes.append((f"line v{variant.number}", _line(x, y)))
    return span.chart(shapes, [(100 * share, percent(share)) for share in (0, 0.5, 1)], marks)


def posteriors(test: Standing) -> Chart:
    alpha, beta = np.array([(v.figures["alpha"], v.figures["beta"]) for v in test.variants]).T[..., None]
    mean = alpha / (alpha + beta)
    reach = 4 * np.sqrt(mean * (1 - mean) / (alpha + beta + 1))
    rates = np.linspace(np.maximum(mean - reach, 1e-7), np.minimum(mean + reach, 1 - 1e-7), 61, axis=1)[..., 0]
    log_gamma: Callable[[Floats], Floats] = np.vectorize(math.lgamma)
    scale = log_gamma(alpha + beta) - log_gamma(alpha) - log_gamma(beta)
    density = np.exp(scale + (alpha - 1) * np.log(rates) + (beta - 1) * np.log1p(-rates))
    low, high = float(rates.min()), float(rates.max())
    shapes = [
        (f"hill v{variant}", _line(np.r_[x[0], x, x[-1]], np.r_[0, y, 0]))
        for variant, (x, y) in enumerate(zip((rates - low) / (high - low), 0.95 * density / density.max(), strict=True))
    ]
    return Chart(shapes, _ticks(low, high, _rate))


def _rate(share: float) -> str:
    return percent(share, 6)


def _ticks(low: float, high: float, label: Callable[[float], str]) -> Ticks:
    rough = (high - low) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    values = [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(100 * (value - low) / (high - low), label(value)) for value in values]


def _points(x: Floats, y: Floats) -> list[str]:
    """An empty string where there is no value."""
    pairs = zip((WIDTH * x).tolist(), (HEIGHT * (1 - y)).tolist(), strict=True)
    return ["" if math.isnan(down) else f"{across:.0f} {down:.1f}" for across, down in pairs]


def _line(x: Floats, y: Floats) -> str:
    return "".join(f"M{' '.join(run)}h0" for known, run in groupby(_points(x, y), bool) if known)


def _dots(x: Floats, y: Floats) -> str:
    return "".join(f"M{point}h0" for point in _points(x, y) if point)


def _band(below: Floats, above: Floats) -> str:
    path, start, day = [], 0, WIDTH / len(below)
    for (low, high), run in groupby(zip(below.round(3).tolist(), above.round(3).tolist(), strict=True)):
        end = start + len(list(run))
        if high > low:
            left, right = f"{start * day:.1f}", f"{end * day:.1f}"
            path.append(f"M{left} {HEIGHT * (1 - low):.1f}H{right}V{HEIGHT * (1 - high):.1f}H{left}z")
        start = end
    return "".join(path)
