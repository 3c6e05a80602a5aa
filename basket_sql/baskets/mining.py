"""Make a table of itemsets or rules, choosing a support if none is given."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from itertools import count
from typing import Any

import numpy as np

from basket_sql.errors import LimitError
from basket_sql.plan import Plan
from basket_sql.result import Result

Settings = Mapping[str, Any]

USEFUL_ROWS = 200
# Choosing a support never starts a search that would keep the user waiting.
MOST_ITEMSETS_UNASKED = 500_000


@dataclass(frozen=True)
class Miner:
    """Searches encoded baskets. The table `name` comes from the macro `_<name>_table`."""

    new_plan: Callable[[], Plan]
    encoded: Mapping[str, Any]

    def mine(self, name: str, **given: Any) -> Result:
        given = {k: v.item() if isinstance(v, np.generic) else v for k, v in given.items()}
        with self.new_plan() as plan:
            if given["min_support"] is None and given["min_count"] is None:
                given["min_support"] = self._choose_support(plan, name, given)
            select, rows = self._search(plan, name, given)
            if not rows:
                plan.notice(f"No {name} were found. {self._advice(plan, name, given)}")
            return Result(plan, name, select, **given)

    def _search(self, plan: Plan, name: str, given: Settings) -> tuple[str, int]:
        settings = plan.macros._basket_settings(given)
        table = getattr(plan.macros, f"_{name}_table")(plan, self.encoded, settings)
        return table["select"], plan.row_count(table["rows"])

    def _choose_support(self, plan: Plan, name: str, given: Settings) -> float:
        """The highest round support that gives a useful number of rows, or else the lowest."""
        chosen = None
        for support in self._round_supports(plan):
            trial = {"max_itemsets": MOST_ITEMSETS_UNASKED, **given, "min_support": support}
            try:
                with self.new_plan() as trial_plan:
                    _, rows = self._search(trial_plan, name, trial)
            except LimitError:
                chosen = chosen or support
                break
            chosen = support
            if rows >= USEFUL_ROWS:
                break
        assert chosen
        plan.notice(
            f"No threshold was given, so min_support is {_rounded_down(chosen)}. "
            f"Lower it for more {name}, or raise it for fewer."
        )
        return chosen

    def _round_supports(self, plan: Plan, fewest_baskets: int | None = None) -> Iterator[float]:
        """Falling supports, from one that leaves a few items to one that leaves a few baskets."""
        [(total, _, _)] = plan.fetch(plan.macros._basket_extent(self.encoded))
        if not total:
            yield 1
            return
        [(start,)] = plan.fetch(plan.macros._support_in_place(self.encoded, 5))
        fewest_baskets = fewest_baskets or (5 if total >= 500 else 2)
        # Dense data explodes within a few points of support, so the top steps are small.
        top = (1, 0.99, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)
        lower = (float(f"{digit}e-{power}") for power in count(2) for digit in (5, 2, 1))
        for supports in (top, lower):
            for support in supports:
                is_last = support * total <= fewest_baskets
                if support <= start or is_last:
                    yield support
                if is_last:
                    return

    def _advice(self, plan: Plan, name: str, given: Settings) -> str:
        """Thresholds that would give rows, taken from the commonest item or a strong pair."""
        [(total, baskets, support)] = plan.fetch(plan.macros._basket_extent(self.encoded))
        if not total:
            return "No basket holds an item: summary() says what was dropped."
        reached = {"min_count": baskets, "min_support": support}
        if name != "itemsets":
            reached = self._strong_pair(plan, given)
            if not reached:
                return "No basket holds two items: check the basket and item columns."
        lowered = [
            f"{threshold}={_rounded_down(value)}"
            for threshold, value in reached.items()
            if value < (given.get(threshold) or 0)
        ]
        if not lowered:
            return "Some pass the thresholds, but none passes the other settings too."
        return f"Try {' and '.join(lowered)}."

    def _strong_pair(self, plan: Plan, given: Settings) -> dict[str, float]:
        """The figures of the best rule of two items, at the given support or the next with any."""
        thresholds = [{name: given[name] for name in ("min_support", "min_count")}]
        thresholds += [{"min_support": support} for support in self._round_supports(plan, 1)]
        columns = ("baskets", "support", "confidence", "lift")
        best = "lift" if given.get("min_lift") else "confidence"
        for threshold in thresholds:
            with self.new_plan() as trial_plan:
                select, rows = self._search(trial_plan, "rules", {**threshold, "max_len": 2})
                if rows:
                    [figures] = trial_plan.fetch(
                        f"select {', '.join(columns)} from ({select}) as rules "
                        f"order by {best} desc, baskets desc limit 1"
                    )
                    names = ("min_count", "min_support", "min_confidence", "min_lift")
                    return dict(zip(names, figures, strict=True))
        return {}


def _rounded_down(value: float) -> str:
    if isinstance(value, int):
        return str(value)
    return f"{Context(prec=2, rounding=ROUND_FLOOR).create_decimal(repr(value)).normalize():f}"
