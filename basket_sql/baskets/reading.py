"""Read a source, in any layout, as basket lines."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from basket_sql.baskets.headers import plainly_named
from basket_sql.engines import Kind
from basket_sql.errors import InputError, unknown
from basket_sql.options import Options
from basket_sql.plan import Plan
from basket_sql.result import Result
from basket_sql.sources import Source, open_source

Layout = Literal["long", "rows", "onehot"]


@dataclass(frozen=True)
class Lines:
    """The purchases in a source.

    `relation` has the columns basket, item and each carried one. Repeated lines stay, and a null
    item stands for an empty basket that counts. `audit` is what `summary` needs.
    """

    relation: str
    item_kind: Kind
    audit: Mapping[str, Any]


def read_lines(
    plan: Plan,
    source: Any,
    *,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout = "long",
    sep: str | None = None,
    where: str | None = None,
    quantity: str | bool | None = None,
    ignore: Iterable[Any] | str | None = None,
    fold_case: bool = False,
    carry: Mapping[str, tuple[str, Kind | None]] | None = None,
    options: Options,
) -> Lines:
    """Open a source as lines. `carry` keeps further columns: {alias: (column, kind)}."""
    if isinstance(source, list):
        source = {"basket": list(range(len(source))), "item": [list(row) for row in source]}
    table = open_source(plan, source, options)
    keys = [basket] if isinstance(basket, str) else basket or plainly_named("basket", table.columns)
    keys = [table.column(key) for key in keys]
    item = table.column(item or plainly_named("item", table.columns)[0])
    if quantity is None:
        quantity = next(iter(plainly_named("quantity", table.columns)), False)
    quantity = table.column(quantity) if isinstance(quantity, str) else None
    carried = {alias: (table.column(name), kind) for alias, (name, kind) in (carry or {}).items()}
    wanted = dict.fromkeys([*keys, item]) | dict(carried.values())
    if quantity:
        wanted.setdefault(quantity, "float")
    arguments = {
        "source": table.read(wanted, where),
        "basket": keys,
        "item": item,
        "quantity": quantity,
        "ignore": ignore,
        "sep": sep,
        "lists": table.columns[item] == "list",
        "fold_case": fold_case,
    }
    relation = plan.macros._basket_lines(
        **arguments, carry={alias: name for alias, (name, _) in carried.items()}
    )
    kind = plan.engine.describe(f"select item from {relation} as lines")["item"]
    return Lines(relation, kind, arguments)


def summary(plan: Plan, lines: Lines) -> Result:
    """One row: what was read, what was dropped and what looks odd."""
    return Result(plan, "summary", plan.macros._basket_summary(plan, **lines.audit))
