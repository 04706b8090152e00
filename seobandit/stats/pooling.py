"""Lets a site's tests learn from each other.

    effect[test, variant] = the mean of challengers + idea[variant] + own[test, variant]

The mean and the ideas are the shared terms. A setting is one sd for ideas and one for own effects; in the last setting,
no text makes any difference. Given the setting, and which tests are the rare ones with a wider sd, all is Gaussian: own
effects integrate out test by test, and leave a small system for the shared terms. EM finds the rare tests, and the
settings are blended by their likelihood.

In einsum, k is the kind of test (usual or rare), g the setting, s the site, t the test, v the variant, r the reading
and i the shared term. The product has one site at a time; the simulator has many, of equal size.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from seobandit.stats.arrays import Floats, Ints
from seobandit.stats.estimate import EFFECT_SD
from seobandit.stats.joint import Joint
from seobandit.stats.prior import IDEA_SDS, OWN_SDS, Start

SITES_OWN, NO_IDEA = -1, 0  # in place of an idea's number: a page's first text, and a challenger without an idea
NEXT_TO_NOTHING = 0.003
EM_STEPS = 3
LEAST_PRECISION = 0.01  # below it, a reading is rounding error


@dataclass(frozen=True)
class Pooled:
    joint: Joint
    idea_mean: Floats  # [site, idea] its log effect on the average page; NO_IDEA's is the mean of challengers
    idea_error: Floats  # [site, idea] the sd of that
    own_sd: Floats  # [site]
    idea_sd: Floats  # [site]


@dataclass(frozen=True)
class _Readings:
    """Each test's data, as independent readings of contrasts between its variants. Arrays start [site, test]."""

    contrast: Floats  # [variant, reading]
    precision: Floats  # [reading]
    score: Floats  # [reading] its value times its precision
    true_terms: Floats  # [reading, shared term] how much of each is in the contrast
    read_terms: Floats  # the same, with the common error that is read along with it


@dataclass(frozen=True)
class _Settings:
    log_chance: Floats  # [setting]
    own_variance: Floats  # [kind, setting, 1, 1, 1]
    own_sd: Floats  # [setting]
    idea_sd: Floats  # [setting]
    term_mean: Floats  # [setting, 1, shared term]
    term_variance: Floats  # [setting, 1, shared term]
    kind_chance: Floats  # [kind, setting, 1, 1]


@dataclass(frozen=True)
class _Fit:
    chance: Floats  # [setting, site]
    kind_chance: Floats  # [kind, setting, site, test]
    terms: Floats  # [setting, site, shared term]
    covariance: Floats  # [setting, site, shared term, shared term]
    unexplained: Floats  # [setting, site, test, reading] the score that the shared terms leave
    damping: Floats  # [kind, setting, site, test, reading] the share of a reading that is not put down to own effects


def pool(mean: Floats, covariance: Floats, idea: Ints, start: Start, sites: int = 1) -> Pooled:
    """`mean` and `covariance` are each test's own, under the models' wide prior. `idea` is [test, variant]."""
    ideas = int(idea.max(initial=NO_IDEA))
    readings, settings = _readings(mean, covariance, idea, sites, start.trust), _settings(start, ideas)
    fit = _fit(readings, settings)

    terms = np.einsum("gs,gsi->si", fit.chance, fit.terms)
    within = np.einsum("gs,gsij->sij", fit.chance, fit.covariance)
    with_mean = np.eye(ideas + 1, ideas + 2)
    with_mean[:, 0] = 1
    between = np.einsum("gs,gsi->si", fit.chance, np.square((fit.terms - terms) @ with_mean.T))
    return Pooled(
        _joint(readings, settings, fit, within, start.scale_error),
        idea_mean=terms @ with_mean.T,
        idea_error=np.sqrt(np.einsum("ai,sij,aj->sa", with_mean, within, with_mean) + between),
        own_sd=settings.own_sd @ fit.chance,
        idea_sd=settings.idea_sd @ fit.chance,
    )


def _readings(mean: Floats, covariance: Floats, idea: Ints, sites: int, trust: float) -> _Readings:
    """The wide prior is the same in every direction, so it can be taken out along the covariance's own axes."""
    shape = sites, len(mean) // sites, mean.shape[1]
    mean, covariance, idea = mean.reshape(shape), covariance.reshape(*shape, -1), idea.reshape(shape)
    variance, contrast = np.linalg.eigh(covariance)
    variance = np.maximum(variance, 1e-9)
    precision, score = 1 / variance - EFFECT_SD**-2, np.einsum("stvr,stv->str", contrast, mean) / variance
    telling = trust * (precision > LEAST_PRECISION)

    true_terms = idea[..., None] == np.arange(idea.max(initial=NO_IDEA) + 2)
    true_terms[..., 0] = idea != SITES_OWN
    read_terms = true_terms.copy()
    read_terms[..., 1:, -1] = True
    turn = contrast.swapaxes(2, 3)
    return _Readings(contrast, precision * telling, score * telling, turn @ true_terms, turn @ read_terms)


def _settings(start: Start, ideas: int) -> _Settings:
    of_own = zip(start.own_chances, OWN_SDS, strict=True)
    of_ideas = list(zip(start.idea_chances, IDEA_SDS, strict=True))
    if not ideas:  # then nothing can be learned about their sd
        of_ideas = [(1, np.dot(start.idea_chances, IDEA_SDS))]
    rows = [
        ((1 - start.null_chance) * own_chance * idea_chance, start.mean, start.mean_sd, own, idea, start.rare_chance)
        for (own_chance, own), (idea_chance, idea) in product(of_own, of_ideas)
    ]
    rows.append((start.null_chance, 0, NEXT_TO_NOTHING, NEXT_TO_NOTHING, NEXT_TO_NOTHING, NEXT_TO_NOTHING))
    chance, mean, mean_sd, own_sd, idea_sd, rare_chance = np.array([row for row in rows if row[0]]).T
    term_sd = np.column_stack([mean_sd, *[idea_sd] * ideas, np.full(len(chance), start.common_error)])
    return _Settings(
        log_chance=np.log(chance),
        own_variance=np.stack([own_sd, np.maximum(own_sd, start.rare_sd)])[..., None, None, None] ** 2,
        own_sd=own_sd,
        idea_sd=idea_sd,
        term_mean=np.pad(mean[:, None, None], ((0, 0), (0, 0), (0, ideas + 1))),
        term_variance=np.square(term_sd)[:, None],
        kind_chance=np.stack([1 - rare_chance, rare_chance])[..., None, None],
    )


def _fit(readings: _Readings, settings: _Settings) -> _Fit:
    precision, score = readings.precision, readings.score
    sites, count = len(score), settings.term_mean.shape[2]
    design = readings.read_terms.reshape(sites, -1, count)
    damping = 1 / (1 + settings.own_variance * precision)
    kind_odds = settings.kind_chance * np.sqrt(damping.prod(-1))
    kind_chance = settings.kind_chance
    for _ in range(EM_STEPS):
        trust = (kind_chance[..., None] * damping).sum(0)
        weight, pull = ((trust * part).reshape(len(trust), sites, 1, -1) for part in (precision, score))
        information = (design.swapaxes(1, 2) * weight) @ design + np.eye(count) / settings.term_variance[..., None]
        covariance = np.linalg.inv(information)
        terms = np.einsum(
            "gsij,gsj->gsi", covariance, (pull @ design)[:, :, 0] + settings.term_mean / settings.term_variance
        )

        explained = (design @ terms[..., None]).reshape(trust.shape)
        unexplained = score - precision * explained
        kind_fit = (
            np.log(kind_odds) + np.einsum("kgstr,gstr->kgst", settings.own_variance * damping, unexplained**2) / 2
        )
        test_fit = np.logaddexp.reduce(kind_fit)
        kind_chance = np.exp(kind_fit - test_fit)

    data_fit = test_fit.sum(2) + (explained * (score + unexplained)).sum((2, 3)) / 2
    surprise = (terms - settings.term_mean) ** 2 / settings.term_variance + np.log(settings.term_variance)
    fit = settings.log_chance[:, None] + data_fit + (np.linalg.slogdet(covariance)[1] - surprise.sum(2)) / 2
    chance = np.exp(fit - np.logaddexp.reduce(fit))
    return _Fit(chance, kind_chance, terms, covariance, unexplained, damping)


def _joint(readings: _Readings, settings: _Settings, fit: _Fit, term_covariance: Floats, scale_error: float) -> Joint:
    """Matches the moments of the blend. Doubt about the setting moves all tests together, as the shared terms do."""
    chance = fit.chance[..., None] * fit.kind_chance
    left = settings.own_variance * fit.damping  # the variance of an own effect, given the shared terms
    own_by_kind = left * fit.unexplained
    own = np.einsum("kgst,kgstr->gstr", fit.kind_chance, own_by_kind)
    by_setting = np.einsum("stri,gsi->gstr", readings.true_terms, fit.terms) + own
    mean = np.einsum("gs,gstr->str", fit.chance, by_setting)

    variance = np.einsum("kgst,kgstr->str", chance, left)
    kinds_apart = ((own_by_kind - own) * np.sqrt(chance)[..., None]).reshape(-1, *mean.shape)
    own_covariance = np.moveaxis(kinds_apart, 0, -1) @ np.moveaxis(kinds_apart, 0, -2)
    own_covariance += variance[..., None] * np.eye(mean.shape[-1])

    absorbed = (variance * readings.precision)[..., None] * readings.read_terms
    through_terms = (readings.true_terms - absorbed) @ np.linalg.cholesky(term_covariance)[:, None]
    through_setting = np.moveaxis((by_setting - mean) * np.sqrt(fit.chance)[..., None, None], 0, -1)

    back = readings.contrast
    parts = (
        np.einsum("stvr,str->stv", back, mean),
        back @ own_covariance @ back.swapaxes(2, 3),
        back @ np.concatenate([through_terms, through_setting], -1),
    )
    mean, own, shared = (part.reshape(-1, *part.shape[2:]) for part in parts)
    return Joint(mean, own, shared, np.full(len(mean), scale_error))
