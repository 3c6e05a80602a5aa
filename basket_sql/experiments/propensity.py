"""Which arms each decision could have got, and with what chance."""

from functools import partial

import numpy as np

from basket_sql.experiments.decisions import Decisions, blocks_of
from basket_sql.experiments.regression import boosted_trees, without_empty_columns
from basket_sql.experiments.threads import side_by_side
from basket_sql.portable.steps import Array
from basket_sql.sql.plan import Plan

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

    modelled = _modelled(decisions, shares, is_open)
    own = np.arange(len(decisions)), decisions.arms
    gains = np.log(np.maximum(modelled[own] / shares[own], _LEAST_RATIO))
    if gains.mean() > gains.std() / np.sqrt(len(gains)):
        plan.notice(
            "Treatments were not sent at random: who got which can be told from their features. "
            "The estimates allow for that, but not for reasons that the data does not hold."
        )
        is_open &= modelled >= _LEAST_RATIO * shares
        shares = modelled
    # An effect needs both a treatment and the control group.
    is_open &= is_open[:, [0]] & is_open[:, 1:].any(axis=1, keepdims=True)
    return np.where(is_open, shares, 0)


def _modelled(decisions: Decisions, shares: Array, is_open: Array) -> Array:
    """The chances by a model of other customers, which predicts each arm's ratio to its share."""
    features = np.column_stack([decisions.personal, decisions.wave_numbers])
    halves, ratios = blocks_of(decisions.customers, 2), np.ones(shares.shape)

    def predict(arm: int, half: int) -> None:
        fit = np.flatnonzero(is_open[:, arm] & (halves != half))
        fit = fit[:: len(fit) // _MOST_ROWS_TO_FIT + 1]
        held = is_open[:, arm] & (halves == half)
        if len(fit) >= 5 * FEWEST_IN_A_WAVE:
            target = (decisions.arms[fit] == arm) / shares[fit, arm]
            trees = boosted_trees(without_empty_columns(features[fit]), target)
            ratios[held, arm] = trees.predict(features[held])

    jobs = [partial(predict, arm, half) for arm in range(shares.shape[1]) for half in (0, 1)]
    side_by_side(jobs, _MOST_ROWS_TO_FIT)
    modelled: Array = shares * np.maximum(ratios, 1e-3)
    return np.asarray(modelled / modelled.sum(axis=1, keepdims=True))
