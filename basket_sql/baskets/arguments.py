"""Check a method's options against the data, and suggest the nearest name for a wrong one."""

from collections.abc import Iterable, Mapping
from typing import Any

from basket_sql.core.errors import InputError, unknown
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


def check_names(
    plan: Plan, encoded: Mapping[str, Any], options: Iterable[str], given: Mapping[str, Any]
) -> None:
    """Refuse an unknown option, item or group."""
    items: list[str] = []
    for name, value in given.items():
        if name not in options:
            raise unknown("option", name, sorted(options))
        if name.startswith(("require", "exclude")):
            items += map(plan.macros._spelling, as_list(value))
    if items:
        present = _first_column(plan, plan.macros._item_names(encoded, items))
        for item in sorted({*items} - {*present}):
            known = _first_column(plan, plan.macros._item_names(encoded))
            raise unknown("item", item, known, _MOST_ITEMS_LISTED)
    if "groups" in options and encoded["groups"]:
        _check_groups(plan, encoded, as_list(given.get("groups")))


def _check_groups(plan: Plan, encoded: Mapping[str, Any], groups: list[Any]) -> None:
    known = _first_column(plan, plan.macros._group_names(encoded))
    named = [name for name in known if name is not None]
    for group in groups:
        if (None if group is None else plan.macros._spelling(group)) not in known:
            raise unknown("group", group, named)
    if not groups and len(named) != 2:
        raise InputError(
            f"This needs two groups, and {encoded['by']!r} makes {len(named):,}: "
            f"{', '.join(map(repr, named[:12]))}{', ...' * (len(named) > 12)}. "
            + ("Name two in groups=." if len(named) > 2 else "Check by= and period=.")
        )


def _first_column(plan: Plan, select: str) -> list[Any]:
    return [row[0] for row in plan.fetch(select)]
