"""Shop exports give an order's status or country only on its first line. Find such columns."""

from collections.abc import Sequence

from basket_sql.sources import Source


def find_order_fields(
    table: Source, keys: list[str], columns: Sequence[str], decisive: Sequence[str]
) -> list[str]:
    """The order fields among `columns`. A doubt about a `decisive` one is put to the user."""
    columns = [name for name in columns if table.columns[name] not in ("list", "struct")]
    if not columns or not table.has_blanks(columns):
        return []
    plan, rows = table.at_home([*keys, *columns])
    fields = []
    for column in columns:
        signs = plan.macros._order_field_signs(rows, keys, column)
        for is_first, is_common in plan.fetch(signs):
            if column in decisive and is_first != is_common:
                plan.macros._guard(plan, plan.macros._doubtful_order_field(signs, column))
            if is_first:
                plan.notice(f"{column!r} stands on a basket's first line, so it holds for all.")
                fields.append(column)
    return fields
