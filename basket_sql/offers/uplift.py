"""Learn what each coupon adds to a consumer's spend, from waves in which some were sent nothing."""

from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from basket_sql.core import messages
from basket_sql.core.errors import InputError
from basket_sql.offers import estimators
from basket_sql.offers.cases import BEHAVIOUR, RESPONSE, Cases, Rows, beside, folds
from basket_sql.offers.data import Data
from basket_sql.offers.estimators import amount
from basket_sql.offers.threads import side_by_side
from basket_sql.portable.steps import Array
from basket_sql.sql.plan import Plan

_KEYS = ("consumer", "cutoff", "offer", "sent", "net_spend")
_MOST_WAVES = 12
_MOST_CASES = 2_000_000
_FEWEST_DECISIONS = 30
# A choice counts at most this many times more than its share of the wave would make it.
_MOST_REWEIGHTING = 10


@dataclass(frozen=True)
class Uplift:
    """A model of the net spend that a coupon adds, and the coupons that it learnt from."""

    effect: Any
    features: list[str]
    coupons: list[str]

    def score(self, rows: Rows, ids: dict[int, str]) -> pa.Table:
        """The rows' keys and uplift, for the coupons that the model learnt from."""
        known = [offer for offer, offer_id in ids.items() if offer_id in self.coupons]
        if not known:
            raise InputError(
                "The model learnt the uplift of none of these coupons. Train on a log in which "
                "they were sent, or rank by expected_spend."
            )
        scores = beside(rows.keys, uplift=amount(self.effect, rows.features))
        return scores.filter(np.isin(rows["offer"], known))


class Experiment:
    """The log as an experiment: what each consumer was sent in each wave, and what they spent."""

    def __init__(self, plan: Plan, data: Data, horizon: float) -> None:
        self._plan = plan
        decisions, tried = _decisions(plan, data, horizon)
        self._ids = dict(sorted(plan.fetch(f"select offer, offer_id from {tried}")))
        self._cases = Cases(plan, data, plan.macros._decision_cases(decisions, tried))
        personal = [*BEHAVIOUR, *self._cases.profile]
        self._personal = len(personal)
        self._names = [*personal, *RESPONSE, *self._cases.portfolio()]

        rows = self.rows(self._names)
        coupons = len(self._ids)
        self._keys = rows.keys.take(np.arange(0, len(rows), coupons))
        self._features = rows.features.reshape(-1, coupons, len(self._names))
        self._net_spend = rows["net_spend"][::coupons]
        self._offers = np.array([0, *self._ids])
        self._choice = np.searchsorted(self._offers, rows["sent"][::coupons])
        self._consumers = rows["consumer"][::coupons]

    def rows(self, names: list[str]) -> Rows:
        """One row per decision and coupon."""
        return self._cases.rows(_KEYS, names)

    def learn(self) -> tuple[Uplift, pa.Table]:
        """The model of all decisions, and the estimates that the macro _policies takes.

        The estimates have one row per decision and choice, from models of other consumers.
        """
        messages.progress.debug("fit uplift")
        decisions, choices = len(self._choice), len(self._offers)
        nothing, uplift = np.empty(decisions), np.zeros((decisions, choices))

        def estimate_fold(fit: Array, held: Array) -> None:
            level, effect = self._fit(fit)
            nothing[held] = level[held]
            pairs = self._features[held].reshape(-1, len(self._names))
            uplift[held, 1:] = amount(effect, pairs).reshape(-1, choices - 1)

        jobs = [partial(estimate_fold, *masks) for masks in folds(self._consumers)]
        *_, (_, effect), propensity = side_by_side(
            [*jobs, partial(self._fit, np.full(decisions, True)), self._propensity], decisions
        )
        keys = beside(self._keys.drop_columns("offer"), propensity=propensity)
        estimates = beside(
            keys.take(np.repeat(np.arange(decisions), choices)),
            offer=np.tile(self._offers, decisions).astype(np.int32),
            estimate=(nothing[:, None] + uplift).ravel(),
            uplift=uplift.ravel(),
        )
        return Uplift(effect, self._names, list(self._ids.values())), estimates

    def _fit(self, among: Array) -> tuple[Array, Any]:
        """From some decisions: everyone's net spend with nothing, and a model of what coupons add.

        The usual spend is learnt from them all, and then corrected on those who got no coupon.
        """
        untreated, treated = among & (self._choice == 0), among & (self._choice > 0)
        personal, spend = self._features[:, 0, : self._personal], self._net_spend
        usual = amount(_regressor(personal[among], spend[among]), personal)
        correction = _regressor(personal[untreated], (spend - usual)[untreated], leaves=3)
        nothing = usual + amount(correction, personal)
        sent = self._features[treated, self._choice[treated] - 1]
        return nothing, _regressor(sent, (spend - nothing)[treated])

    def _propensity(self) -> Array:
        """The chance of each logged choice: its share of the wave, unless features predict it."""
        wave = pc.dictionary_encode(self._keys["cutoff"].combine_chunks()).indices.to_numpy()
        cell = wave * len(self._offers) + self._choice
        share: Array = np.bincount(cell)[cell] / np.bincount(wave)[wave]

        features = np.hstack([self._features[:, 0, : self._personal], np.eye(wave.max() + 1)[wave]])
        modelled = np.empty(len(share))
        for fit, held in folds(self._consumers, 2):
            steps = [*estimators.filled_and_scaled(), ("model", LogisticRegression(max_iter=300))]
            model = estimators.fit(Pipeline(steps), features[fit], self._choice[fit])
            was_chosen = model.classes_ == self._choice[held, None]
            modelled[held] = (model.predict_proba(features[held]) * was_chosen).sum(axis=1)
        modelled = np.maximum(modelled, share / _MOST_REWEIGHTING)
        if np.log(modelled / share).mean() <= 0:
            return share
        self._plan.notice(
            "Coupons were not sent at random: who got which can be told from their features. "
            "The estimates allow for that, but not for reasons that the data does not hold."
        )
        return modelled


def _decisions(plan: Plan, data: Data, horizon: float) -> tuple[str, str]:
    """The tables of decisions and of the coupons tried in them, or why there is no experiment."""
    if plan.fetch(f"select 1 from {data.coupons} as coupons where reward is null limit 1"):
        raise InputError(
            "Uplift is net of rewards, so every coupon needs one. Fill them in, or name their "
            "column, as in columns={'reward': 'discount'}."
        )
    consumers, coupons = plan.row_count(data.all_consumers), len(data.coupon_ids(plan))
    [(days,)] = plan.fetch(f"select count(distinct day) from {data.receipts} as receipts")
    one_in = max(1, ceil(consumers * coupons * min(days, _MOST_WAVES) / _MOST_CASES))
    if one_in > 1:
        plan.notice(f"Uplift is learnt from a sample of one consumer in {one_in}.")
    decisions = plan.step(
        "decisions", plan.macros._send_decisions(data, horizon, _MOST_WAVES, one_in)
    )
    if not plan.row_count(decisions):
        raise InputError(
            f"No coupon was sent {horizon:g} days or more before the log ends, so its effect on "
            "spend is unknown. Give a shorter horizon, or use a longer log."
        )
    [(untreated,)] = plan.fetch(
        f"select count(*) from {decisions} where has_untreated and sent = 0"
    )
    if untreated < _FEWEST_DECISIONS:
        raise InputError(
            "The log has no untreated group: whenever coupons went out, nearly everyone got an "
            "offer. It cannot show what people spend without one, so uplift cannot be estimated. "
            "Send nothing to a random group next time, and rank by expected_spend until then."
        )
    tried = plan.step("tried", plan.macros._tried_coupons(data, decisions, _FEWEST_DECISIONS))
    if not plan.row_count(tried):
        raise InputError(
            f"No coupon was sent {_FEWEST_DECISIONS} times beside an untreated group, so uplift "
            "cannot be estimated. Use a larger log, or rank by expected_spend."
        )
    if untried := coupons - plan.row_count(tried):
        plan.notice(f"Uplift leaves out {untried} of the coupons, sent too rarely to learn from.")
    return decisions, tried


def _regressor(features: Array, outcome: Array, leaves: int = 6) -> Any:
    """Small trees with large leaves, because spend is noisy and has a long tail."""
    trees = HistGradientBoostingRegressor(
        learning_rate=0.1,
        max_iter=100,
        max_leaf_nodes=leaves,
        min_samples_leaf=max(20, len(outcome) // 100),
        max_bins=32,
        l2_regularization=300,
        early_stopping=False,
        random_state=0,
    )
    return estimators.fit(trees, features, outcome)


def verdict(policies: pa.Table) -> str:
    """Whether ranking by uplift beats the best policy that treats everyone alike."""
    row = {policy["policy"]: policy for policy in policies.to_pylist()}
    single = row["best single coupon"]
    column, rival = "gain", "sending nothing"
    if single["gain"] > 0:
        column, rival = "over_best_single", f"sending everyone the coupon {single['offer_id']}"
    mean, low, high = (row["uplift"][column + end] for end in ("", "_low", "_high"))
    return (
        f"Personalising {'wins' if low > 0 else 'does not win'} here: against {rival}, ranking by "
        f"uplift changes net spend by {mean:+.2f} per consumer "
        f"(95% interval {low:+.2f} to {high:+.2f})."
    )
