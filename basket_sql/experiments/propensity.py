"""Which arms each decision could have got, and with what chance."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from basket_sql.experiments.decisions import Decisions, blocks_of
from basket_sql.experiments.regression import boosted_trees, without_empty_columns
from basket_sql.experiments.threads import side_by_side
from basket_sql.portable.steps import Array
from basket_sql.sql.plan import Plan

# From rows of features, whose last is the arm's share, and who got it: other rows' chances.
Model = Callable[[Array, Array, Array], Array]

FEWEST_IN_A_WAVE = 10
# An arm that such customers get this much less often than their wave does was not open to them.
_LEAST_RATIO = 0.1
_MOST_ROWS_TO_FIT = 10_000


def chances(plan: Plan, decisions: Decisions) -> Array:
    """One row per decision and one column per arm, with 0 for a choice that the log cannot show.

    A chance is the arm's share of the wave, unless the features predict who got what.
    """
    waves = decisions.wave_numbers
    counts = np.zeros((waves.max() + 1, decisions.treatments + 1))
    np.add.at(counts, (waves, decisions.arms), 1)
    shares = (counts / counts.sum(axis=1, keepdims=True))[waves]
    is_open = counts[waves] >= FEWEST_IN_A_WAVE

    def gains(modelled: Array) -> Array:
        """How much likelier than their shares some chances make the arms that were given."""
        own = np.arange(len(decisions)), decisions.arms
        return np.asarray(np.log(np.maximum(modelled[own] / shares[own], _LEAST_RATIO)))

    models = (_modelled(decisions, shares, is_open, model) for model in (_by_trees, _by_trend))
    modelled = max(models, key=lambda each: float(gains(each).mean()))
    gained = gains(modelled)
    if gained.mean() > 2 * gained.std() / np.sqrt(len(decisions)):
        plan.notice(
            "Treatments were not sent at random: who got which can be told from their features. "
            "The estimates allow for that as far as a model can, so take them with care."
        )
        is_rare = is_open & (modelled < _LEAST_RATIO * shares)
        if (share := is_rare.any(axis=1).mean()) >= 0.01:
            plan.notice(
                f"For {share:.0%} of customers, some treatment or no treatment was hardly ever "
                "tried on their like. The figures and the advice leave out such choices."
            )
        is_open, shares = is_open & ~is_rare, modelled
    # An effect needs both a treatment and the control group.
    is_open &= is_open[:, [0]] & is_open[:, 1:].any(axis=1, keepdims=True)
    return np.where(is_open, shares, 0)


def _modelled(decisions: Decisions, shares: Array, is_open: Array, model: Model) -> Array:
    """The chances by a model of the other half of the customers."""
    features = np.column_stack([decisions.personal, decisions.wave_numbers])
    halves, modelled = blocks_of(decisions.customers, 2), shares.copy()

    def predict(arm: int, half: int) -> None:
        fit = np.flatnonzero(is_open[:, arm] & (halves != half))
        fit = fit[:: len(fit) // _MOST_ROWS_TO_FIT + 1]
        held, got = is_open[:, arm] & (halves == half), decisions.arms[fit] == arm
        if len(fit) >= 5 * FEWEST_IN_A_WAVE and 0 < got.mean() < 1 and held.any():
            rows = np.column_stack([features, shares[:, arm]])
            modelled[held, arm] = model(without_empty_columns(rows[fit]), got, rows[held])

    jobs = [partial(predict, arm, half) for arm in range(shares.shape[1]) for half in (0, 1)]
    side_by_side(jobs, _MOST_ROWS_TO_FIT)
    positive = np.maximum(modelled, 1e-3 * shares)
    return np.asarray(positive / positive.sum(axis=1, keepdims=True))


def _by_trees(known: Array, got: Array, asked: Array) -> Array:
    return np.asarray(asked[:, -1] * boosted_trees(known, got / known[:, -1]).predict(asked))


def _by_trend(known: Array, got: Array, asked: Array) -> Array:
    """Trees blur a rule that adds several features up, and would take its edge for chance."""
    steps = (
        SimpleImputer(strategy="median"),
        StandardScaler(),
        LogisticRegression(C=1000, max_iter=1000),
    )
    return np.asarray(make_pipeline(*steps).fit(known, got).predict_proba(asked)[:, 1])
