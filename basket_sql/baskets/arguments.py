"""Check a method's options against the data, and suggest the nearest name for a wrong one."""

from collections.abc import Iterable, Mapping
from typing import Any

from basket_sql.baskets.encoded import Encoded
from basket_sql.core.errors import InputError, unknown
from basket_sql.options.baskets import TableOptions, TwoGroups
from basket_sql.sql.plan import Plan

_MOST_ITEMS_LISTED = 5


def plain(value: Any) -> Any:
    """NumPy's numbers as Python's, and any collection as a list or dict, at every depth."""
    if isinstance(value, Mapping):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [plain(each) for each in value]
    return value.item() if type(value).__module__ == "numpy" else value


def as_list(values: Any) -> list[Any]:
    """An option that takes none, one or several."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [] if values is None else [values]


def item_filters(options: TableOptions) -> dict[str, Any]:
    """The options such as require= and exclude_consequent= that were set."""
    filters = (name for name in vars(options) if name.startswith(("require", "exclude")))
    return {name: value for name in filters if (value := as_list(getattr(options, name)))}


def check_names(plan: Plan, encoded: Encoded, options: TableOptions) -> None:
    """Refuse an unknown item or group."""
    named = [*item_filters(options).values(), as_list(getattr(options, "items", None))]
    items = [plan.macros._spelling(item) for each in named for item in each]
    if items:
        present = _first_column(plan, plan.macros._item_names(encoded, items))
        for item in sorted({*items} - {*present}):
            known = _first_column(plan, plan.macros._item_names(encoded))
            raise unknown("item", item, known, _MOST_ITEMS_LISTED)
    if isinstance(options, TwoGroups) and encoded.groups:
        _check_groups(plan, encoded, as_list(options.groups))


def _check_groups(plan: Plan, encoded: Encoded, groups: list[Any]) -> None:
    known = _first_column(plan, plan.macros._group_names(encoded))
    named = [name for name in known if name is not None]
    for group in groups:
        if (None if group is None else plan.macros._spelling(group)) not in known:
            raise unknown("group", group, named)
    if not groups and len(named) != 2:
        raise InputError(
            f"This needs two groups, and {encoded.by!r} makes {len(named):,}: "
            f"{', '.join(map(repr, named[:12]))}{', ...' * (len(named) > 12)}. "
            + ("Name one or two in groups=." if len(named) > 2 else "Check by= and period=.")
        )


def _first_column(plan: Plan, select: str) -> list[Any]:
    return [row[0] for row in plan.fetch(select)]
