"""Shop exports give an order's status or country only on its first line. Find such columns."""

from collections.abc import Sequence

from basket_sql.baskets.arguments import as_list
from basket_sql.core.errors import InputError
from basket_sql.sources import Source
from basket_sql.sql.plan import Plan


def fill_order_fields(
    plan: Plan,
    table: Source,
    keys: list[str],
    named: str | Sequence[str] | None,
    described: Sequence[str],
    filtered: Sequence[str],
) -> None:
    """Fill the `named` columns, and those found among the ones that describe or filter baskets."""
    fields = [*map(table.column, as_list(named))]
    columns = [
        name
        for name in dict.fromkeys([*described, *filtered])
        if name not in (*keys, *fields) and table.columns[name] not in ("list", "struct")
    ]
    for name in _found(table, keys, columns, filtered):
        plan.notice(f"{name!r} stands on only one line of a basket, so it holds for all of them.")
        fields.append(name)
    if fields:
        table.fill_order_fields(keys, fields)


def _found(
    table: Source, keys: list[str], columns: list[str], filtered: Sequence[str]
) -> list[str]:
    if not columns or not table.has_blanks(columns):
        return []
    plan, rows = table.at_home([*keys, *columns])
    fields = []
    for column in columns:
        [(share,)] = plan.fetch(plan.macros._order_field_share(rows, keys, column))
        if not share:
            continue
        if column in filtered:
            # A flag on a few lines looks much the same, and a filter must not drop their baskets.
            is_first = not plan.fetch(plan.macros._filled_below_first_line(rows, keys, column))
            if is_first != (share > 0.5):
                raise InputError(
                    f"No basket has {column!r} on more than one line. For where=, set "
                    f"order_fields={column!r} if it holds for the whole basket, or "
                    "order_fields=False if it describes only its own line."
                )
            if not is_first:
                continue
        fields.append(column)
    return fields
