"""The Baskets class."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Unpack

from basket_sql.analysis import Analysis
from basket_sql.baskets.mining import Miner
from basket_sql.baskets.reading import Layout, read_lines, summary
from basket_sql.options import Options
from basket_sql.plan import Plan
from basket_sql.result import Result


class Baskets(Analysis):
    """Baskets of items, read and encoded once, to be mined at any threshold.

    `basket` and `item` name the columns; `basket` may be a list of them. `layout` is "long" (a line
    a row), "rows" (a basket a row) or "onehot". `sep` splits an item column of text. `where` (SQL),
    `quantity` (a column, or False) and `ignore` (placeholder items) say which lines are purchases.
    `fold_case` makes one item of those that differ only in case.
    """

    def __init__(
        self,
        source: Any,
        basket: str | Sequence[str] | None = None,
        item: str | None = None,
        *,
        layout: Layout = "long",
        sep: str | None = None,
        where: str | None = None,
        quantity: str | bool | None = None,
        ignore: Iterable[Any] | str | None = None,
        fold_case: bool = False,
        **options: Unpack[Options],
    ) -> None:
        with self._preparing(options) as plan:
            self._lines = read_lines(
                plan,
                source,
                basket=basket,
                item=item,
                layout=layout,
                sep=sep,
                where=where,
                quantity=quantity,
                ignore=ignore,
                fold_case=fold_case,
                options=options,
            )
            self._encoded = plan.macros._encode_baskets(plan, self._lines.relation)
            if self._lines.item_kind == "text":
                self._notice_case_twins(plan)

    def itemsets(
        self,
        min_support: float | None = None,
        *,
        min_count: int | None = None,
        max_len: int | None = None,
        kind: Literal["all", "closed", "maximal", "generators"] = "all",
        **more: Any,
    ) -> Result:
        """The sets of items that at least `min_support` of the baskets, or `min_count`, hold.

        With neither threshold, one is chosen and reported. `max_itemsets` limits the search.
        """
        return Miner(self._plan, self._encoded).mine(
            "itemsets",
            min_support=min_support,
            min_count=min_count,
            max_len=max_len,
            kind=kind,
            **more,
        )

    def rules(
        self,
        min_support: float | None = None,
        *,
        min_count: int | None = None,
        min_confidence: float = 0,
        min_lift: float = 0,
        max_len: int | None = None,
        max_consequent: int | None = 1,
        **more: Any,
    ) -> Result:
        """Association rules, by falling lift. Thresholds are inclusive and exact.

        `max_len` counts both sides. `max_consequent=None` allows any number of items on the right.
        With neither `min_support` nor `min_count`, a support is chosen and reported. `max_itemsets`
        and `max_rules` limit the search.
        """
        return Miner(self._plan, self._encoded).mine(
            "rules",
            min_support=min_support,
            min_count=min_count,
            min_confidence=min_confidence,
            min_lift=min_lift,
            max_len=max_len,
            max_consequent=max_consequent,
            **more,
        )

    def summary(self) -> Result:
        """One row: baskets, items, lines, basket sizes, what was dropped and what looks odd."""
        with self._plan() as plan:
            return summary(plan, self._lines)

    def _notice_case_twins(self, plan: Plan) -> None:
        if twins := plan.fetch(plan.macros._case_twins(self._encoded)):
            plan.notice(
                f"Items that differ only in case, such as {twins[0][0]!r} and {twins[0][1]!r}, "
                f"stay apart ({len(twins):,} found). Set fold_case to count them as one."
            )
