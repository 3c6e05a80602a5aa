"""Find the column that plays each role in the three tables, and prepare them."""

from collections.abc import Mapping
from typing import Any

from basket_sql.engines import Kind
from basket_sql.errors import InputError
from basket_sql.options import Options
from basket_sql.plan import Plan
from basket_sql.sources import Source, open_source

# The settings and relations that the macro _offer_data returns, and the other macros take.
Data = dict[str, Any]

_REQUIRED = {"consumer_id", "offer_id", "difficulty", "duration", "event", "time", "amount"}
_NUMBERS = {"reward", "difficulty", "duration", "age", "income", "amount"}
_DATED: set[Kind] = {"date", "timestamp"}


def prepare(plan: Plan, tables: dict[str, Any], settings: dict[str, Any], options: Options) -> Data:
    """Read the portfolio, profile and transcript into work tables."""
    mapping = settings["columns"] or {}
    wanted = plan.macros._offer_columns(mapping)
    columns: dict[str, Any] = {}
    relations = []
    for table, given in tables.items():
        source = open_source(plan, given, options)
        found = _find_columns(plan, source, table, wanted[table], mapping)
        kinds = {name: _kind(source, role, name) for role, name in found.items() if name}
        relation = source.read(kinds)
        relations.append(relation)
        columns |= {f"{table}.{role}": name for role, name in found.items()}
        if time := found.get("time"):
            settings = {**settings, "time_unit": _time_unit(time, kinds[time], settings)}
        if (value := found.get("value")) and source.columns[value] == "struct":
            columns["transcript.value"] = {value: _fields(plan, relation, value)}
    data: Data = plan.macros._offer_data(plan, *relations, {**settings, "columns": columns})
    _report(plan, data)
    return data


def _find_columns(
    plan: Plan,
    source: Source,
    table: str,
    wanted: dict[str, str | None],
    mapping: Mapping[str, str | None],
) -> dict[str, str | None]:
    """Try the mapped name, then the role's own name, then the name in the Starbucks files."""
    defaults = plan.macros._offer_default_columns()
    by_plain_name = {_plain(name): name for name in source.columns}
    found: dict[str, str | None] = {}
    for role, name in wanted.items():
        qualified = f"{table}.{role}" in mapping
        shared = sum(role in roles for roles in defaults.values()) > 1
        if qualified or (role in mapping and not shared):
            found[role] = source.column(name) if name else None
            continue
        names = [name] if role in mapping else []
        names += [role, defaults[table][role]]
        matches = (by_plain_name.get(_plain(candidate)) for candidate in names if candidate)
        found[role] = next(filter(None, matches), None)

    if found.get("offer_id") and found.get("amount"):
        found["value"] = None
    nested = {"offer_id", "amount"} if found.get("value") else set()
    for role in wanted:
        if role in _REQUIRED - nested and not found[role]:
            raise InputError(
                f"The {table} has no {role} column. Name it, as in columns={{'{table}.{role}': "
                f"...}}. Its columns are {', '.join(map(repr, source.columns))}."
            )
    absent = [r for r in wanted if not found[r] and {r, f"{table}.{r}"}.isdisjoint(mapping)]
    if absent and table != "transcript":
        plan.notice(
            f"The {table} has no column for {', '.join(absent)}. "
            f"If it goes by another name, give it, as in columns={{'{absent[0]}': ...}}."
        )
    return found


def _plain(name: str) -> str:
    return "_".join(name.casefold().split())


def _kind(source: Source, role: str, column: str) -> Kind | None:
    """What to read a column as; None leaves it as it is stored."""
    if role in _NUMBERS:
        return "float"
    if role not in ("time", "joined"):
        return None
    kind = source.kinds([column])[column]
    if kind != "text":
        return kind
    return "timestamp" if role == "time" else "date"


def _time_unit(column: str, kind: Kind | None, settings: dict[str, Any]) -> str:
    unit: str = settings["time_unit"] or ("timestamp" if kind in _DATED else "hours")
    if (unit == "timestamp") != (kind in _DATED):
        holds = "timestamps" if kind in _DATED else "numbers"
        raise InputError(f"The column {column!r} holds {holds}, so time_unit cannot be {unit!r}.")
    return unit


def _fields(plan: Plan, relation: str, struct: str) -> list[str]:
    with plan.engine.running("open the transcript"):
        quoted = plan.macros._quote(struct)
        return list(plan.engine.describe(f"select {quoted}.* from {relation} as transcript"))


_WHY_DROPPED = {
    "dropped_unknown_event": "of an unknown kind",
    "dropped_no_time": "without a time",
    "dropped_unknown_consumer": "naming a consumer who is not in the profile",
    "dropped_unknown_offer": "naming an offer that is not in the portfolio",
    "dropped_no_amount": "of purchase without an amount",
}


def _report(plan: Plan, data: Data) -> None:
    columns = ", ".join(_WHY_DROPPED)
    [(has_views, receipts, refunds, *counts)] = plan.fetch(
        f"select has_views, receipts, refunds, {columns} "
        f"from {data['audit']} as audit cross join {data['period']} as period"
    )
    for count, why in zip(counts, _WHY_DROPPED.values(), strict=True):
        if count:
            plan.notice(f"Left out {count:,} event{'s' * (count > 1)} {why}.")
    if receipts and not has_views:
        plan.notice("The log has no view events, so each receipt counts as a view.")
    if refunds and data["settings"]["refunds"] == "net":
        plan.notice(
            f"Subtracted {refunds:,} refund{'s' * (refunds > 1)} from the spend of the day "
            "on which each was logged. Set refunds='ignore' to leave them out."
        )
