"""Find the column that plays each role in the three tables, and prepare them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from basket_sql.core.errors import InputError, unknown
from basket_sql.engines import NUMBERS, TIMES, Kind
from basket_sql.offers.data import Data, Settings
from basket_sql.offers.extras import choose_extras
from basket_sql.offers.zones import zone_of_log
from basket_sql.options.offers import LogOptions
from basket_sql.options.sources import Options
from basket_sql.sources import Source, open_source
from basket_sql.sources.json_lines import Layout
from basket_sql.sources.source import plain_name
from basket_sql.sql.plan import Plan

_REQUIRED = {"consumer_id", "offer_id", "duration", "event", "time", "amount"}
_NUMBER_ROLES = {"reward", "difficulty", "duration", "age", "income", "amount"}
_ID_ROLES = {"portfolio": "offer_id", "profile": "consumer_id"}
_USE_EXPERIMENT = (
    "For a table with one row per customer, with a treatment and an outcome, use Experiment, as "
    "in Experiment(table, treatment='COLUMN', control='VALUE', outcome='COLUMN')."
)
_THREE_TABLES = (
    "Offers needs three tables: a portfolio of offers, a profile of consumers and a log of "
    f"events. {_USE_EXPERIMENT}"
)


def prepare(plan: Plan, tables: dict[str, Any], log: LogOptions, options: Options) -> Data:
    """Read the portfolio, profile and transcript into work tables."""
    if any(given is None for given in tables.values()):
        raise InputError(_THREE_TABLES)
    mapping, unit, zone = log.columns or {}, log.time_unit, options.timezone
    wanted = plan.macros._offer_columns(mapping)
    sources = _open(plan, tables, options, _layouts(plan, wanted["transcript"]))
    if len({tuple(source.columns) for source in sources.values()}) == 1 and not any(
        plain_name(name) == plain_name(wanted["transcript"]["time"] or "")
        for name in sources["transcript"].columns
    ):
        raise InputError(_THREE_TABLES)
    roles = {
        table: _find_columns(plan, source, table, wanted[table], mapping)
        for table, source in sources.items()
    }
    extras = choose_extras(plan, sources, roles, log.extra_columns)
    columns: dict[str, Any] = {}
    relations = []
    for table, source in sources.items():
        found = roles[table]
        kinds = {
            name: _kind(plan, source, role, name, unit) for role, name in found.items() if name
        }
        further = {each.column: each.read_as for each in extras if each.table == table}
        relations.append(source.read(further | kinds))
        columns |= {f"{table}.{role}": name for role, name in found.items()}
        if time := found.get("time"):
            if not unit and (kinds[time] in TIMES or zone):
                # The macro would take a zone to mean timestamps, and not say that there are none.
                unit = "timestamp" if kinds[time] in TIMES else "hours"
            if not zone and kinds[time] == "timestamp":
                zone = zone_of_log(source, time)
        if role := _ID_ROLES.get(table):
            _report_missing_ids(plan, table, relations[-1], found[role])
        if (value := found.get("value")) and (fields := _fields(plan, relations[-1], value)):
            columns["transcript.value"] = {value: fields}
    names = [name for source in sources.values() for name in source.columns]
    for name in mapping.values():
        if name and plain_name(name) not in map(plain_name, names):
            raise unknown("column", name, dict.fromkeys(names))

    settings = vars(log) | {"columns": columns, "time_unit": unit, "timezone": zone}
    settings["extra_columns"] = [each.key for each in extras]
    settings["text_columns"] = [each.key for each in extras if not each.read_as]
    record = plan.macros._offer_data(plan, *relations, settings)
    data = Data(**record | {"settings": Settings(**record["settings"])})
    for source in sources.values():
        source.release()
    _report(plan, data)
    return data


def _layouts(plan: Plan, wanted: dict[str, str | None]) -> list[Layout]:
    """The keys of a flat transcript in JSON, and of a nested one."""
    defaults = plan.macros._offer_columns({})["transcript"]
    mapped = {role: name for role, name in wanted.items() if name != defaults[role]}
    if None in mapped.values():
        return []
    names = {role: role for role in _REQUIRED & wanted.keys()} | mapped
    keys = [key for each in plan.macros._offer_nested_keys().values() for key in each]
    return [
        {name: () for name in names.values() if name},
        {name: keys if role == "value" else () for role, name in wanted.items() if name},
    ]


def _open(
    plan: Plan, tables: dict[str, Any], options: Options, layouts: list[Layout]
) -> dict[str, Source]:
    """One file given for all three is a workbook, with a sheet named after each table."""
    paths = [str(given) for given in tables.values() if isinstance(given, str | Path)]
    is_workbook = len(paths) == len(tables) and len(set(paths)) == 1
    sources = {}
    for table, given in tables.items():
        own = replace(options, sheet=table) if is_workbook else options
        if table == "transcript":
            # With a zone set, times are read as instants rather than as wall-clock times.
            own = replace(own, timezone=options.timezone or "UTC")
        expected = layouts if table == "transcript" else ()
        sources[table] = open_source(plan, given, own, layouts=expected)
    return sources


def _find_columns(
    plan: Plan,
    source: Source,
    table: str,
    wanted: dict[str, str | None],
    mapping: Mapping[str, str | None],
) -> dict[str, str | None]:
    """Try the mapped name, then the role's own name, then the name in the Starbucks files."""
    defaults = plan.macros._offer_columns({})
    by_plain_name = {plain_name(name): name for name in source.columns}
    found: dict[str, str | None] = {}
    for role, name in wanted.items():
        qualified = f"{table}.{role}" in mapping
        shared = sum(role in roles for roles in defaults.values()) > 1
        if qualified or (role in mapping and not shared):
            found[role] = source.column(name) if name else None
            continue
        names = [name] if role in mapping else []
        names += [role, defaults[table][role]]
        matches = (by_plain_name.get(plain_name(candidate)) for candidate in names if candidate)
        found[role] = next(filter(None, matches), None)

    if found.get("offer_id") and found.get("amount"):
        found["value"] = None
    nested = {"offer_id", "amount"} if found.get("value") else set()
    for role in wanted:
        if role in _REQUIRED - nested and not found[role]:
            raise InputError(
                f"The {table} has no {role} column. Name it, as in columns={{'{table}.{role}': "
                f"'NAME'}}. Its columns are {', '.join(map(repr, source.columns))}."
                + (f" {_USE_EXPERIMENT}" if role in ("consumer_id", "event", "time") else "")
            )
    absent = [r for r in wanted if not found[r] and {r, f"{table}.{r}"}.isdisjoint(mapping)]
    absent = [role for role in absent if role != "name"]
    if absent and table != "transcript":
        plan.notice(
            f"The {table} has no column for {', '.join(absent)}. "
            f"If it goes by another name, give it, as in columns={{'{absent[0]}': 'NAME'}}."
        )
    return found


def _kind(plan: Plan, source: Source, role: str, column: str, time_unit: str | None) -> Kind | None:
    """What to read a column as; None leaves it as it is stored."""
    if role in ("age", "income") and _has_bands(source, column):
        return None
    if role in _NUMBER_ROLES:
        return "float"
    if role not in ("time", "joined"):
        return None
    kind = source.kinds([column])[column]
    if kind in TIMES and role == "time" and time_unit not in (None, "timestamp"):
        raise InputError(f"The column {column!r} holds dates or times. Leave time_unit out.")
    if kind in TIMES:
        return kind
    if role == "joined":
        # The macro takes 20170212 by its digits.
        return kind if kind in NUMBERS else "date"
    if time_unit == "timestamp":
        return "timestamp"
    if kind in NUMBERS:
        return kind
    return "float" if time_unit or _starts_with_a_number(plan, source, column) else "timestamp"


def _has_bands(source: Source, column: str) -> bool:
    if source.columns[column] != "text":
        return False
    plan, rows = source.at_home([column])
    quoted = plan.macros._quote(column)
    values = f"(select distinct {quoted} from {rows} as profile) as listed"
    band = plan.macros._band_as_number(quoted)
    return bool(plan.fetch(f"select 1 from {values} where {band} is not null limit 1"))


def _starts_with_a_number(plan: Plan, source: Source, column: str) -> bool:
    quoted = plan.macros._quote(column)
    rows = plan.fetch(
        f"select {quoted} from {source.read({column: None})} as transcript "
        f"where {quoted} is not null limit 1"
    )
    return any(re.fullmatch(r"\s*-?\d+([.,]\d+)?\s*", str(value)) for (value,) in rows)


def _fields(plan: Plan, relation: str, column: str) -> list[str]:
    """A struct's fields; none if the engine holds the column as anything else."""
    quoted = plan.macros._quote(column)
    with plan.engine.running("open the transcript"):
        kinds = plan.engine.describe(f"select {quoted} from {relation} as transcript")
        if list(kinds.values()) != ["struct"] or plan.engine.dialect == "postgres":
            return []
        return list(plan.engine.describe(f"select {quoted}.* from {relation} as transcript"))


def _report_missing_ids(plan: Plan, table: str, relation: str, column: str | None) -> None:
    known = plan.macros._known_id(plan.macros._quote(column))
    [(count,)] = plan.fetch(f"select count(*) - count({known}) from {relation} as listed")
    if count:
        plan.notice(f"Left out {count:,} row{'s' * (count > 1)} of the {table} without an id.")


_WHY_DROPPED = {
    "dropped_unknown_event": "of an unknown kind",
    "dropped_no_time": "without a time",
    "dropped_unknown_consumer": "naming a consumer who is not in the profile",
    "dropped_unknown_offer": "naming an offer that is not in the portfolio",
    "dropped_no_amount": "of purchase without an amount",
}


def _report(plan: Plan, data: Data) -> None:
    columns = ", ".join(_WHY_DROPPED)
    [(days, logged_days, has_views, receipts, refunds, *counts)] = plan.fetch(
        f"select last_day - first_day + 1, logged_days, has_views, receipts, refunds, {columns} "
        f"from {data.audit} as audit cross join {data.period} as period"
    )
    for count, why in zip(counts, _WHY_DROPPED.values(), strict=True):
        if count:
            plan.notice(f"Left out {count:,} event{'s' * (count > 1)} {why}.")
    if logged_days * 2 < days:
        plan.notice(
            f"The period has {days:,} days, but only {logged_days:,} have events. The others count "
            "as days without spend; if a stray time stretches the period, set start= and end=."
        )
    if receipts and not has_views:
        plan.notice("The log has no view events, so each receipt counts as a view.")
    if refunds and data.settings.refunds == "net":
        plan.notice(
            f"Subtracted {refunds:,} refund{'s' * (refunds > 1)} from the spend of the day "
            "on which each was logged. Set refunds='ignore' to leave them out."
        )
