"""Offers, consumer profiles and an event log, and the tables that are made from them."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from basket_sql.offers.reading import prepare
from basket_sql.options.declaration import takes
from basket_sql.options.sources import Options
from basket_sql.output.result import Result
from basket_sql.sql.analysis import Analysis

if TYPE_CHECKING:
    from basket_sql.offers.model import OfferModel

Time = float | str | date
Window = Literal["view", "valid"]
Edges = Sequence[float]
Categories = Mapping[str, Sequence[str | int]]


class Offers(Analysis):
    """Spend and coupon features for each consumer, and models of which coupon to send.

    The Starbucks files are read as they are. For other tables, `columns` maps roles to column
    names, as in `{"consumer_id": "customer"}`, and `events` maps the four kinds of event to the
    log's names for them, as in `{"received": "sent"}`. `start` and `end` are times on the log's
    clock; the period holds the days of both.
    """

    @takes(Options)
    def __init__(
        self,
        portfolio: Any,
        profile: Any,
        transcript: Any,
        *,
        columns: Mapping[str, str | None] | None = None,
        events: Mapping[str, str | Sequence[str] | None] | None = None,
        time_unit: Literal["hours", "days", "minutes", "seconds", "timestamp"] | None = None,
        start: Time | None = None,
        end: Time | None = None,
        complete_only: bool = False,
        unknown_age: float = 118,
        refunds: Literal["net", "ignore"] = "net",
        con: Any = None,
        memory_limit: str | None = None,
        threads: int | None = None,
        macros: str | Path | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        skip: int | None = None,
        sheet: str | int | None = None,
        decimal: Literal[".", ","] | None = None,
        dayfirst: bool | None = None,
        timezone: str | None = None,
    ) -> None:
        options = Options.of(locals())
        tables = {"portfolio": portfolio, "profile": profile, "transcript": transcript}
        settings = {
            "columns": columns,
            "events": events,
            "time_unit": time_unit,
            "timezone": options.timezone,
            "start": start,
            "end": end,
            "complete_only": complete_only,
            "unknown_age": unknown_age,
            "refunds": refunds,
        }
        with self._preparing(options) as plan:
            self._data = prepare(plan, tables, settings, options)

    def summary(self) -> Result:
        """One row: the size of the input, its period, and what was dropped from it and why."""
        with self._plan() as plan:
            return Result(plan, "offer_summary", plan.macros._offer_summary(self._data))

    def daily(
        self,
        *,
        window: Window = "view",
        wide: bool = False,
        coupons: Sequence[Any] | None = None,
        consumer_id: Any = None,
    ) -> Result:
        """A row a consumer and day: the spend, and the coupons viewed, open and used."""
        return self._table(
            "daily", window=window, wide=wide, coupons=coupons, consumer_id=consumer_id
        )

    def spend(self, *, bands: Edges | None = None) -> Result:
        """A row a consumer: daily spend's mean, extremes and spread, and the days in each band."""
        return self._table("spend", bands=bands)

    def sensitivity(
        self, *, window: Window = "view", wide: bool = False, coupons: Sequence[Any] | None = None
    ) -> Result:
        """A row a consumer and coupon: spend in its window, against the days free of coupons."""
        return self._table("sensitivity", window=window, wide=wide, coupons=coupons)

    def targets(self, *, wide: bool = False, coupons: Sequence[Any] | None = None) -> Result:
        """A row a consumer and coupon: whether it was received, and whether it was used."""
        return self._table("targets", wide=wide, coupons=coupons)

    def profile_features(
        self,
        *,
        age_bands: Edges | None = None,
        income_bands: Edges | None = None,
        categories: Categories | None = None,
    ) -> Result:
        """A row a consumer: age, income and tenure, and one-hot columns for the profile."""
        return self._table(
            "profile_features",
            age_bands=age_bands,
            income_bands=income_bands,
            categories=categories,
        )

    def portfolio_features(self, *, categories: Categories | None = None) -> Result:
        """A row a coupon: its terms, and one-hot columns for its type and channels."""
        return self._table("portfolio_features", categories=categories)

    def training_set(
        self,
        *,
        window: Window = "view",
        bands: Edges | None = None,
        age_bands: Edges | None = None,
        income_bands: Edges | None = None,
        categories: Categories | None = None,
    ) -> Result:
        """A row a coupon receipt: whether it was used, and features from strictly before it."""
        return self._table(
            "training_set",
            window=window,
            bands=bands,
            age_bands=age_bands,
            income_bands=income_bands,
            categories=categories,
        )

    def train(
        self,
        model: Any = "gradient_boosting",
        features: str | Sequence[str] = "all",
        test_from: Time | None = None,
        *,
        recall: float = 0.9,
        pca: float | None = None,
        search: bool | Mapping[str, Sequence[Any]] = False,
        horizon: float = 7,
    ) -> "OfferModel":
        """Learn each coupon's use, test on the receipts from `test_from` on, then refit on all.

        `model` is "gradient_boosting", "random_forest", "adaboost", "decision_tree", "knn" or a
        scikit-learn classifier. `features` is "all", "profile" or columns of `training_set()`.
        `recall` is the share of uses that the thresholds should catch, and `horizon` the days of
        spend that uplift counts.
        """
        from basket_sql.offers.model import OfferModel
        from basket_sql.offers.training import Recipe

        recipe = Recipe(model, features, test_from, recall, pca, search)
        with self._plan() as plan:
            return OfferModel.train(plan, self._data, recipe, horizon)

    def compare(
        self,
        models: Sequence[Any] | None = None,
        test_from: Time | None = None,
        *,
        recall: float = 0.9,
        pca: float | None = None,
        search: bool = False,
        same_period: bool = False,
    ) -> Result:
        """A row a model, with its mean test figures; the first also runs on the profile alone.

        `same_period` adds the first once more, on features of the whole period. They hold the
        outcome, so that row shows how far leakage inflates a score.
        """
        from basket_sql.offers.estimators import PRESETS
        from basket_sql.offers.training import Recipe, comparison

        models = list(models or PRESETS) if isinstance(models, list | tuple | None) else [models]
        runs = [(model, "all") for model in models] + [(models[0], "profile")]
        recipes = [Recipe(*run, test_from, recall, pca, search) for run in runs]
        if same_period:
            recipes.append(Recipe(models[0], "all", test_from, recall, pca, search, same_period))
        with self._plan() as plan:
            select = comparison(plan, self._data, recipes)
            return Result(plan, "model_comparison", select, test_from=test_from, recall=recall)

    def load_model(self, path: str | Path, *, trusted: Sequence[str] = ()) -> "OfferModel":
        """A saved model, ready to score these consumers from these events.

        `trusted` names the types of your own estimator, which are otherwise refused.
        """
        from basket_sql.offers import storage
        from basket_sql.offers.model import OfferModel

        with self._plan() as plan:
            return OfferModel(plan, self._data, storage.load(Path(path), trusted))

    def report(
        self,
        path: str | Path,
        *,
        model: "OfferModel | None" = None,
        consumer_id: Any = None,
        title: str | None = None,
        sql: bool = True,
    ) -> None:
        """Write an HTML page on the coupons and a model, by default that of `train()`.

        `consumer_id` adds a chart of that consumer's daily spend.
        """
        from basket_sql.offers.report import compose
        from basket_sql.output.report import page

        page.write(self._plan(), path, lambda: compose(self, model, consumer_id), title, sql)

    def _table(self, name: str, **settings: Any) -> Result:
        with self._plan() as plan:
            select = getattr(plan.macros, f"_{name}")(plan, self._data, **settings)
            return Result(plan, name, select, **settings)
