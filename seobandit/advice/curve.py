"""The CTR that is usual on a site at each position, and the clicks that a page lacks to reach it."""

import numpy as np
lazy from scipy.optimize import minimize

from seobandit.stats.arrays import Floats

BENDS = np.log([1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 1000])  # between these, log CTR is straight in log position
USUAL_SLOPE, SLOPE_SD, BEND_SD = -1.0, 0.4, 0.3  # what a site with few pages falls back on
# Pages at one position differ by about half. So a page's own clicks outweigh the curve once it should have had this
# many, and a giant page has no more say in the curve than any other whose CTR is known well.
DISPERSION = 4.0


def usual_ctr(clicks: Floats, impressions: Floats, position: Floats) -> Floats:
    """For each page. A negative binomial regression whose curve never rises with position."""
    if not clicks.any():
        return np.zeros(len(clicks))
    stretches = np.clip(np.log(np.maximum(position, 1))[:, None], BENDS[:-1], BENDS[1:]) - BENDS[:-1]
    design = np.column_stack([np.ones(len(clicks)), stretches])
    offset = np.log(impressions / DISPERSION)
    firmness = np.linalg.inv(SLOPE_SD**2 + BEND_SD**2 * np.eye(len(BENDS) - 1))

    def misfit(curve: Floats) -> tuple[float, Floats]:
        level, bend = design @ curve + offset, curve[1:] - USUAL_SLOPE
        total = np.logaddexp(0, level)
        gradient = ((clicks + DISPERSION) * np.exp(level - total) - clicks) @ design + np.append(0, firmness @ bend)
        return ((clicks + DISPERSION) * total - clicks * level).sum() + bend @ firmness @ bend / 2, gradient

    start = np.append(np.log(0.2), np.full(len(firmness), USUAL_SLOPE))
    fit = minimize(misfit, start, jac=True, method="L-BFGS-B", bounds=[(None, 0)] * len(start))
    return np.asarray(np.exp(design @ fit.x))


def shortfall(clicks: Floats, expected: Floats) -> Floats:
    """The shortfall, less what may be bad luck: most of it on a tiny page, and little on a busy one."""
    lacking = expected - clicks - 2 * np.sqrt(expected)
    return np.asarray(np.maximum(lacking, 0) * expected / (expected + DISPERSION))
