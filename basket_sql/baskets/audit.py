"""Account for every line as the source is read, and say which lines were left out."""

from collections.abc import Mapping
from typing import Any

from basket_sql.baskets.reading import Lines
from basket_sql.sql.plan import Plan

_WHY_LEFT_OUT = {
    "lines_without_basket": "without a basket id (empty, or a word such as NA)",
    "lines_without_item": "without an item",
    "returned_lines": "with {quantity!r} of 0 or less (set quantity=False to keep them)",
    "ignored_lines": "with an ignored item",
}


def count_lines(plan: Plan, lines: Lines, purchases: int | None = None) -> dict[str, int]:
    """The lines by why they are left out. If all are among the `purchases`, that takes no scan."""
    counts = dict.fromkeys(_WHY_LEFT_OUT, 0)
    census = f"({plan.macros._line_census(**lines.reading)}) as census"
    [(total,)] = plan.fetch(f"select count(*) from {census}")
    by_reason = f"select reason, count(*) from {census} group by reason"
    counts |= {"purchases": total} if total == purchases else dict(plan.fetch(by_reason))
    if reasons := [
        f"{counts[reason]:,} {why.format(**lines.reading)}"
        for reason, why in _WHY_LEFT_OUT.items()
        if counts[reason]
    ]:
        plan.notice(f"Of {total:,} lines, left out {', and '.join(reasons)}.")
    return counts


def audit_lines(plan: Plan, lines: Lines, encoded: Mapping[str, Any]) -> dict[str, int]:
    """The counts that `summary` needs beside the encoded baskets."""
    macros, reading = plan.macros, lines.reading
    if encoded["purchases"]:
        purchases = plan.row_count(encoded["purchases"])
    else:
        [(purchases,)] = plan.fetch(f"select sum(source_lines) from {encoded['item_counts']}")
    counts = count_lines(plan, lines, None if reading["keep_empty"] else purchases)
    if 2 * counts["lines_without_basket"] > plan.row_count(encoded["baskets"]):
        columns = (reading[name] for name in ("source", "basket", "item"))
        macros._guard(plan, macros._ids_on_first_lines(*columns))
    for item in reading["ignore"]:
        census = macros._line_census(**{**reading, "ignore": [item]})
        if not plan.fetch(f"select 1 from ({census}) as census where is_ignored limit 1"):
            plan.notice(f"ignore= names {item!r}, but no line has that item.")
    return counts | {"filtered_rows": lines.filtered_rows}
