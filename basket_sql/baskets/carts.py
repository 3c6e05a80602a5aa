"""Recommend items for carts."""

from collections.abc import Generator, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Any

from basket_sql.baskets.arguments import as_list, check_names, plain
from basket_sql.baskets.audit import count_lines
from basket_sql.baskets.details import Details, carried
from basket_sql.baskets.mining import Miner
from basket_sql.baskets.reading import read_lines
from basket_sql.options.baskets import CartOptions, LineOptions, RecommendOptions
from basket_sql.options.sources import Options
from basket_sql.output.result import Result
from basket_sql.sources import may_name_source
from basket_sql.sql.plan import Plan


@dataclass(frozen=True)
class _Mined:
    asked: RecommendOptions
    used: RecommendOptions
    plan: Plan
    steps: Mapping[str, Any]


@dataclass
class Recommender:
    """Reads carts as the baskets were read. Keeps the last rules that it mined."""

    reading: LineOptions
    details: Details
    options: Options
    _mined: _Mined | None = field(default=None, init=False)

    def recommend(
        self, miner: Miner, carts: Any, shape: CartOptions, options: RecommendOptions
    ) -> Result:
        overrides = {name: value for name, value in vars(shape).items() if value is not ...}
        given = plain(vars(options))
        # The rules do not depend on how many items are wanted.
        top_k = given.pop("top_k")
        mined = self._rules(miner, RecommendOptions(**given))
        with mined.plan.branch() as plan:
            plan.macros._check_count("top_k", top_k)
            carts = self._as_plain_list(plan, miner, carts)
            is_one = isinstance(carts, list) and not any(isinstance(x, list | dict) for x in carts)
            encoded = self._encode(plan, miner, [carts] if is_one else carts, overrides)
            select = plan.macros._recommendations(
                plan, miner.encoded, mined.steps, encoded, top_k, show_cart=not is_one
            )
            return Result(plan, "recommend", select, **vars(replace(mined.used, top_k=top_k)))

    def forget(self) -> None:
        self._mined = None

    def _rules(self, miner: Miner, asked: RecommendOptions) -> _Mined:
        if (kept := self._mined) and kept.asked == asked:
            return kept
        last_trial: list[tuple[Plan, Mapping[str, Any]]] = []

        def mine(options: RecommendOptions) -> int:
            with miner.new_plan() as plan:
                settings = miner.encoded.settings(plan, options)
                steps = plan.macros._recommender(plan, miner.encoded, settings)
                last_trial[:] = [(plan.branch(), steps)]
            return int(steps["itemsets"])

        with miner.new_plan() as choosing:
            check_names(choosing, miner.encoded, asked)
            used = miner.with_threshold(choosing, asked, mine)
        if not last_trial:
            mine(used)
        [(plan, steps)] = last_trial
        plan.notices = choosing.notices
        mined = self._mined = _Mined(asked, used, plan, steps)
        return mined

    def _as_plain_list(self, plan: Plan, miner: Miner, carts: Any) -> Any:
        """One item, or a flat collection of items or of carts, as a list. A source stays."""
        if isinstance(carts, str):
            is_known = plan.fetch(plan.macros._item_names(miner.encoded, [carts]))
            if not is_known and may_name_source(carts, self.options):
                return carts
            if not is_known:
                plan.notice(f"{carts!r} is neither a known item nor a file, so the cart is empty.")
            return [carts]
        is_column = hasattr(carts, "dtype") and len(carts.shape) <= 1
        if is_column or isinstance(carts, list | tuple | Set | Generator | int):
            return as_list(plain(carts))
        return carts

    def _encode(self, plan: Plan, miner: Miner, carts: Any, overrides: Mapping[str, Any]) -> str:
        details = replace(self.details, customer=None, value=None, adjust_for=[])
        # Filters are for the baskets. Carts may have no quantity column, so theirs is found anew.
        quantity = False if self.reading.quantity is False else None
        reading = replace(self.reading, where=None, ignore=None, fold_case=False, quantity=quantity)
        if isinstance(carts, list) and not any(isinstance(row, dict) for row in carts):
            # Items are matched as text, which lets ids stand beside attributes.
            carts = [_as_texts(as_list(cart)) for cart in carts]
            reading, details = LineOptions(layout="rows"), replace(details, by=None, attributes=[])
        reading = replace(reading, **overrides)
        lines = read_lines(
            plan, carts, reading, carried(plan, details), self.options, keep_empty=True
        )
        if not isinstance(carts, list):
            count_lines(plan, lines)
        encoded: str = plan.macros._encode_carts(plan, miner.encoded, lines.relation, details)
        [(unknown, ungrouped)] = plan.fetch(plan.macros._cart_gaps(encoded))
        if unknown:
            plan.notice(f"No basket holds {unknown:,} of the carts' items, so they play no part.")
        if ungrouped:
            plan.notice(
                f"{ungrouped:,} carts get no rows: no basket has their {details.by!r}. "
                "Leave out by= to recommend from all baskets."
            )
        return encoded


def _as_texts(items: list[Any]) -> list[str]:
    """pandas marks a gap as NaN or NA, and makes the ids beside it floats."""
    texts = [str(x).removesuffix(".0") if isinstance(x, float) else str(x) for x in items]
    return [
        text
        for item, text in zip(items, texts, strict=True)
        if isinstance(item, str) or text not in ("None", "nan", "<NA>")
    ]
