"""The simulator's plots, as PNG files."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter
lazy from scipy.special import betaincinv, betaln

from seobandit.basics.errors import UserError
from seobandit.basics.labels import LABELS
from seobandit.simulation.classic import Visits
from seobandit.simulation.compare import Score
from seobandit.simulation.scenario import Scenario

OURS, RIVAL = "C0", "#a3aab3"


def make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder {out}: {error.strerror}. Name another with --out.") from error


def strategies(planted: dict[str, Score], equal: dict[str, Score], out: Path) -> Path:
    panels = {
        "False winners\n(fewer is better)": ([score.winner.mean() for score in equal.values()], "{:.0%}"),
        "Ends on the best variant\n(more is better)": ([s.best_kept.mean() for s in planted.values()], "{:.0%}"),
        "A year's clicks lost\n(fewer is better)": ([score.lost.mean() for score in planted.values()], "{:.1%}"),
    }
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    for axes, (title, (shares, style)) in zip(figure.subplots(1, 3, sharey=True), panels.items(), strict=True):
        bars = axes.barh(list(planted), shares, color=[OURS] + [RIVAL] * (len(shares) - 1))
        axes.bar_label(bars, fmt=style, padding=3)
        axes.set(title=title, xticks=[], xlim=(0, 1.2 * np.max(shares, initial=0.01)), ylim=(len(shares) - 0.4, -0.6))
        axes.spines[["top", "right", "bottom"]].set_visible(False)
        axes.tick_params(length=0)
    return _save(figure, out / "strategies.png")


def clicks_lost(planted: dict[str, Score], scenario: Scenario, out: Path) -> Path:
    figure, axes = _chart("Clicks missed against having the best variant from day one", "Weeks since the test began")
    for name, score in planted.items():
        so_far = np.append(0, score.lost.mean(0).cumsum() * scenario.clicks_a_day * scenario.tests)
        axes.plot(np.arange(len(so_far)) / 7, so_far, label=name, linewidth=3 if name == "seobandit" else 1.5)
    axes.axvline(scenario.test_days / 7, color=RIVAL, linestyle=":", label="Deadline")
    axes.set(ylabel="Clicks missed so far", xlim=0, ylim=(0, max(axes.get_ylim()[1], 10)))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.legend(frameon=False, loc="upper left")
    return _save(figure, out / "clicks-lost.png")


def posteriors(visits: Visits, out: Path) -> Path:
    figure, axes = _chart("What a typical run believes at the end (dotted: the true CTR)", "CTR")
    run = visits.typical_run()
    for variant, (clicks, seen) in enumerate(zip(visits.clicks[run], visits.visitors[run], strict=True)):
        alpha, beta, colour = 1 + clicks, 1 + seen - clicks, f"C{variant}"
        rates = np.linspace(betaincinv(alpha, beta, 0.0005), betaincinv(alpha, beta, 0.9995), 300)
        density = np.exp((alpha - 1) * np.log(rates) + (beta - 1) * np.log1p(-rates) - betaln(alpha, beta))
        label = f"{LABELS[variant]}: {clicks:,.0f} of {seen:,.0f} clicked"
        axes.fill_between(rates, density, color=colour, alpha=0.4, label=label)
        axes.axvline(visits.ctrs[variant], color=colour, linestyle=":")
    axes.set(ylabel="How likely", yticks=[], ylim=(0, 1.2 * axes.get_ylim()[1]))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(framealpha=1)
    return _save(figure, out / "posteriors.png")


def share_to_best(visits: Visits, out: Path) -> Path:
    figure, axes = _chart("Share of visitors sent to the best variant", "Visitors")
    visitors = np.arange(1, len(visits.to_best) + 1)
    axes.plot(visitors, visits.to_best, color=OURS, alpha=0.35, label="Thompson sampling, the latest visitor")
    axes.plot(visitors, visits.to_best.cumsum() / visitors, color=OURS, linewidth=3, label="Thompson sampling, so far")
    axes.axhline(float(np.mean(visits.ctrs == visits.ctrs.max())), color=RIVAL, linewidth=2, label="Even split")
    axes.set(xlim=0, ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, loc="lower right")
    return _save(figure, out / "share-to-best.png")


def _chart(title: str, across: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel=across)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _save(figure: Figure, path: Path) -> Path:
    figure.savefig(path, dpi=120)
    return path
