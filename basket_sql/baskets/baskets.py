"""The Baskets class."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Literal

from basket_sql.baskets.audit import audit_lines
from basket_sql.baskets.carts import Recommender
from basket_sql.baskets.details import read_details
from basket_sql.baskets.mining import Miner
from basket_sql.baskets.reading import Layout
from basket_sql.options.declaration import takes
from basket_sql.options.sources import Options
from basket_sql.output.result import Result
from basket_sql.sql.analysis import Analysis
from basket_sql.sql.plan import Plan


class Baskets(Analysis):
    """Baskets of items, read and encoded once, to be mined at any threshold.

    `basket` and `item` name the columns; each may be a list of them. `layout` is "long" (one row
    per line), "rows" (one row per basket) or "onehot". `sep` splits an item column of text. `where`
    (SQL), `quantity` (a column, or False) and `ignore` (placeholder items) say which lines are
    purchases. `fold_case` makes one item of those that differ only in case. `order_fields` names
    the columns that stand on one line of a basket and hold for all; by default they are found.

    `customer` and `value` name the columns of who bought and of a line's revenue or margin. `by`
    gives each store or segment its own results and N; for a date column, `period` is a calendar
    unit or a date to cut at. `attributes` become items such as "age=55+", with `bins` for numbers;
    a date gives its weekday. `products` is a lookup table, with the items in `product_id`: `names`
    is its column to show instead, and `level` its column to mine at, or several from the finest up.
    """

    @takes(Options)
    def __init__(
        self,
        source: Any,
        basket: str | Sequence[str] | None = None,
        item: str | Sequence[str] | Literal[False] | None = None,
        *,
        layout: Layout = "long",
        sep: str | None = None,
        where: str | None = None,
        quantity: str | bool | None = None,
        ignore: Iterable[Any] | str | None = None,
        fold_case: bool = False,
        order_fields: str | Sequence[str] | Literal[False] | None = None,
        customer: str | None = None,
        value: str | None = None,
        by: str | None = None,
        period: str | date | None = None,
        attributes: str | Sequence[str] | None = None,
        bins: Mapping[str, Any] | None = None,
        products: Any = None,
        product_id: str | None = None,
        names: str | None = None,
        level: str | Sequence[str] | None = None,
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
        shape = {"basket": basket, "item": item, "layout": layout, "sep": sep}
        filters = {"where": where, "quantity": quantity, "ignore": ignore, "fold_case": fold_case}
        filters["order_fields"] = order_fields
        given = {"customer": customer, "value": value, "by": by, "period": period}
        virtual = {"attributes": attributes, "bins": bins}
        lookup = {"products": products, "product_id": product_id, "names": names, "level": level}
        with self._preparing(options) as plan:
            lines, details = read_details(
                plan, source, shape | filters, given | virtual | lookup, options
            )
            encoded = plan.macros._encode_with_details(plan, lines.relation, details)
            self._line_counts = audit_lines(plan, lines, encoded)
            id_parts = len(plan.macros._as_list(lines.reading["basket"]))
            self._encoded = encoded | {"fisher_test": _fisher_test, "id_parts": id_parts}
            self._recommender = Recommender(
                shape | {"quantity": False if quantity is False else None}, details, options
            )
            if lines.item_kind == "text":
                self._notice_look_alikes(plan)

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

        With neither threshold, one is chosen and reported. `require`, `exclude` and `top_k` narrow
        the table, and `max_itemsets` limits the search.
        """
        return self._miner.mine(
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

        To trust: `significance=0.05`, `redundant=False`, `min_customers`, and `measures` (names,
        or "all"). To focus: `top_k` with `rank_by`; `require` and `exclude` (an item, or any of a
        list), each also with `_antecedent` or `_consequent` for one side.
        """
        return self._miner.mine(
            "rules",
            min_support=min_support,
            min_count=min_count,
            min_confidence=min_confidence,
            min_lift=min_lift,
            max_len=max_len,
            max_consequent=max_consequent,
            **more,
        )

    def check(self, min_support: float | None = None, **more: Any) -> Result:
        """The rules of one period or group, each with its figures in a later one.

        Needs `by`. `groups` names the two, unless there are only two. Takes `rules`' options.
        """
        return self._miner.mine("check", min_support=min_support, **more)

    def compare(self, min_support: float | None = None, **more: Any) -> Result:
        """The rules of either of two groups, those whose confidence differs most first.

        Needs `by`. `groups` names the two, unless there are only two. Takes `rules`' options.
        """
        return self._miner.mine("compare", min_support=min_support, **more)

    def substitutes(self, **more: Any) -> Result:
        """Pairs bought together less than chance predicts, or never; the clearest first.

        Looks at pairs that chance would put in `min_expected` baskets (5). `max_lift`,
        `significance`, `require`, `exclude` and `top_k` narrow the table.
        """
        return self._miner.mine("substitutes", **more)

    def preview(self, supports: Iterable[float] | None = None, **more: Any) -> Result:
        """How many items and pairs each support would give."""
        return self._miner.mine("preview", supports=supports, **more)

    def recommend(self, carts: Any, top_k: int = 5, **more: Any) -> Result:
        """The `top_k` items to suggest, each with the rule behind it, or else a best seller.

        `carts` is a list of items, a list of such lists, or a source with the baskets' columns
        (`basket`, `item`, `layout` and `sep` may differ). Takes `rules`' options, and keeps the
        rules for the next call with the same ones.
        """
        return self._recommender.recommend(self._miner, carts, top_k, more)

    def evaluate(self, top_k: int = 5, **more: Any) -> Result:
        """How often `recommend`, and best sellers alone, find an item hidden from a basket.

        `holdout` (0.2) is the share of baskets to test on, drawn by `seed`.
        """
        return self._miner.mine("evaluate", top_k=top_k, **more)

    def summary(self) -> Result:
        """One row: baskets, items, lines, basket sizes, what was dropped and what looks odd."""
        with self._plan() as plan:
            select = plan.macros._basket_summary(plan, self._encoded, self._line_counts)
            return Result(plan, "summary", select)

    def report(
        self, path: str | Path, *, title: str | None = None, sql: bool = True, **options: Any
    ) -> None:
        """Write an HTML page on the significant, non-redundant rules. Options are as in `rules`."""
        from basket_sql.baskets.report import compose
        from basket_sql.output.report import page

        page.write(self._plan(), path, lambda: compose(self, options), title, sql)

    def close(self) -> None:
        super().close()
        self._recommender.forget()

    @property
    def _miner(self) -> Miner:
        return Miner(self._plan, self._encoded)

    def _notice_look_alikes(self, plan: Plan) -> None:
        twins = plan.fetch(plan.macros._look_alikes(self._encoded))
        if spaced := [pair for pair in twins if pair[0].split() == pair[1].split()]:
            first, second = spaced[0]
            plan.notice(f"{first!r} and {second!r} stay apart, as one has a no-break space.")
        if cased := [pair for pair in twins if pair[0].split() != pair[1].split()]:
            plan.notice(
                f"Items that differ only in case, such as {cased[0][0]!r} and {cased[0][1]!r}, "
                f"stay apart ({len(cased):,} found). Set fold_case to count them as one."
            )


def _fisher_test(plan: Plan, counts: str) -> str:
    """NumPy would slow every command, so it is loaded only when a test is asked for."""
    from basket_sql.baskets.fisher import fisher_test

    return fisher_test(plan, counts)
