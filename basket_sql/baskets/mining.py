"""Make a table from a search of the baskets, choosing a support if none is given."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from functools import partial
from itertools import count
from typing import Any

from basket_sql.baskets.arguments import check_names, plain
from basket_sql.core.errors import LimitError
from basket_sql.output.result import Result
from basket_sql.sql.plan import Plan

Settings = Mapping[str, Any]
Trial = Callable[[Settings], int]

USEFUL_ROWS = 200
# Recommending gains from many rules, but each slows the scoring of carts: enough, and too many.
ITEMSETS_TO_RECOMMEND = (30_000, 200_000)
FEWEST_IN_GROUP = 5
# Choosing a support never starts a search that would keep the user waiting.
MOST_ITEMSETS_UNASKED = 500_000

_THRESHOLDS = ("min_support", "min_count")
_SMALL_GROUPS = "In a small group, min_support may be one basket: add min_count=5 as a floor."


@dataclass(frozen=True)
class Miner:
    """Searches encoded baskets. The table `name` comes from the macro `_<name>_table`."""

    new_plan: Callable[[], Plan]
    encoded: Mapping[str, Any]

    def mine(self, name: str, **given: Any) -> Result:
        with self.new_plan() as plan:
            given = self.complete(plan, name, given)
            table = self._search(plan, name, given)
            if not plan.row_count(table["rows"]):
                plan.notice(self._why_empty(plan, name, given))
            grouping = {"by": self.encoded["by"]} if self.encoded["by"] else {}
            return Result(plan, name, table["select"], table.get("by_id"), **given, **grouping)

    def complete(
        self, plan: Plan, name: str, given: Settings, count_rows: Trial | None = None
    ) -> dict[str, Any]:
        """The options, checked against the data, with a support if the table needs one.

        A caller that can use the last trial search runs them itself, in `count_rows`.
        """
        given = dict(plain(given))
        options = plan.macros._basket_options(name)
        check_names(plan, self.encoded, options, given)
        if "min_support" in options and all(given.get(each) is None for each in _THRESHOLDS):
            if self.encoded["groups"]:
                given["min_count"] = FEWEST_IN_GROUP
            plan.macros._basket_settings(given | {"min_support": 1}, name, self.encoded)
            given["min_support"] = self._choose_support(
                plan, name, given, count_rows or partial(self._count_rows, name)
            )
        return given

    def _search(self, plan: Plan, name: str, given: Settings) -> Mapping[str, Any]:
        settings = plan.macros._basket_settings(given, name, self.encoded)
        try:
            return dict(getattr(plan.macros, f"_{name}_table")(plan, self.encoded, settings))
        except LimitError as error:
            if self.encoded["groups"] and settings["min_support"] and not settings["min_count"]:
                raise LimitError(f"{error} {_SMALL_GROUPS}") from None
            raise

    def _count_rows(self, name: str, given: Settings) -> int:
        """The rows that a table would have before `top_k`; for recommending, its itemsets."""
        with self.new_plan() as plan:
            settings = plan.macros._basket_settings(given, name, self.encoded)
            return plan.row_count(plan.macros._trial_rows(plan, self.encoded, name, settings))

    def _choose_support(self, plan: Plan, name: str, given: Settings, count_rows: Trial) -> float:
        """The highest round support that gives a useful number of rows, or else the lowest."""
        useful, most = max(USEFUL_ROWS, given.get("top_k") or 0), MOST_ITEMSETS_UNASKED
        if name in ("recommend", "evaluate"):
            useful, most = ITEMSETS_TO_RECOMMEND
        elif self.encoded["groups"] and name in ("itemsets", "rules"):
            useful *= plan.row_count(self.encoded["groups"])
        chosen = None
        for support in self._round_supports(plan):
            trial = {"max_itemsets": most, **given, "min_support": support}
            try:
                rows = count_rows(trial)
            except LimitError:
                chosen = chosen or support
                break
            chosen = support
            if rows >= useful:
                break
        assert chosen
        floor = f" and min_count is {given['min_count']}" if given.get("min_count") else ""
        plan.notice(
            f"No threshold was given, so min_support is {_rounded_down(chosen)}{floor}. "
            f"Lower it for more {_rows_of(name)}, or raise it for fewer."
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

    def _why_empty(self, plan: Plan, name: str, given: Settings) -> str:
        if name == "substitutes":
            return "No substitutes were found. Lower min_expected= to look at rarer items."
        if name == "evaluate":
            return "No held-out basket has two items, so there is nothing to score."
        return f"No {_rows_of(name)} were found. {self._advice(plan, name, given)}"

    def _advice(self, plan: Plan, name: str, given: Settings) -> str:
        """Thresholds that would give rows, taken from the commonest item or a strong pair."""
        [(total, baskets, support)] = plan.fetch(plan.macros._basket_extent(self.encoded))
        if not total:
            return "No basket holds an item: summary() says what was dropped."
        reached = {"min_count": baskets, "min_support": support}
        narrowing = " and ".join(
            f"{option}="
            for option, value in given.items()
            if value and option.startswith(("require", "exclude", "significance", "min_customers"))
        )
        if _rows_of(name) == "rules":
            reached = self._strong_pair(plan, given)
            if not reached and narrowing:
                return f"No pair of items passes {narrowing}."
            if not reached:
                return "No basket holds two items: check the basket and item columns."
        lowered = [
            f"{threshold}={_rounded_down(value)}"
            for threshold, value in reached.items()
            if value < (given.get(threshold) or 0)
        ]
        if not lowered:
            return f"Some pass the thresholds, but none passes {narrowing or 'the other settings'}."
        return f"Try {' and '.join(lowered)}{f', and check {narrowing}' if narrowing else ''}."

    def _strong_pair(self, plan: Plan, given: Settings) -> dict[str, float]:
        """The figures of the best rule of two items, at the given support or the next with any."""
        thresholds = [{name: given.get(name) for name in _THRESHOLDS}]
        ceiling = given.get("min_support") or 2
        thresholds += [{"min_support": s} for s in self._round_supports(plan, 1) if s < ceiling]
        sides = {k: v for k, v in given.items() if k.startswith(("require", "exclude"))}
        columns = ("baskets", "support", "confidence", "lift")
        best = "lift" if given.get("min_lift") else "confidence"
        for threshold in thresholds:
            with self.new_plan() as trial_plan:
                table = self._search(trial_plan, "rules", threshold | sides | {"max_len": 2})
                if trial_plan.row_count(table["rows"]):
                    [figures] = trial_plan.fetch(
                        f"select {', '.join(columns)} from ({table['select']}) as rules "
                        f"order by {best} desc, baskets desc limit 1"
                    )
                    names = ("min_count", "min_support", "min_confidence", "min_lift")
                    return dict(zip(names, figures, strict=True))
        return {}


def _rows_of(name: str) -> str:
    return "itemsets" if name in ("itemsets", "preview") else "rules"


def _rounded_down(value: float) -> str:
    if isinstance(value, int):
        return str(value)
    return f"{Context(prec=2, rounding=ROUND_FLOOR).create_decimal(repr(value)).normalize():f}"
