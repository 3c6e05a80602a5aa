"""Write an analysis as a SQL script, with no connection."""

import re
import secrets
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

from pyarrow import ArrowInvalid
from pyarrow.parquet import read_schema

from basket_sql.core.errors import InputError, unknown
from basket_sql.engines.duckdb import DuckDB
from basket_sql.options.scripts import Dialect, Table
from basket_sql.sources import QUERY, is_path
from basket_sql.sources.files import matching_paths
from basket_sql.sources.source import zones_in
from basket_sql.sql import user_sql
from basket_sql.sql.macros import Macros
from basket_sql.sql.plan import Step
from basket_sql.sql.script import script

# The arguments that name a relation, as a source does.
OTHER_SOURCES = ("carts", "products")


class _Recorder:
    """A plan that writes its steps down, and so cannot look at the data."""

    route = "script"

    def __init__(self, timezone: str | None) -> None:
        self.timezone = timezone
        self.statements: list[Step] = []
        self.local_files: set[str] = set()

    def step(self, name: str, select: str) -> str:
        table = f"{name}_{secrets.token_hex(4)}"
        self.statements.append(Step(table, select))
        return table

    def _nothing(self, _: object) -> None:
        """A script has no rows to count, fetch or let go of."""

    row_count = fetch = release = _nothing

    def column_names(self, relation: str) -> list[str] | None:
        """Only a Parquet file on this machine shows its columns without a connection."""
        if relation not in self.local_files:
            return None
        engine = DuckDB()
        with engine.running("open the source"):
            return list(engine.describe(f"select * from {relation}"))


def compile(
    table: Table,
    *sources: str | Path,
    dialect: Dialect = "duckdb",
    into: str | None = None,
    macros: str | Path | None = None,
    **arguments: Any,
) -> str:
    """A stand-alone script that makes `table`, such as "rules", "divergence" or "spend".

    Sources are table names or SELECTs or, for DuckDB, Parquet files. `arguments` are those of the
    dbt macro of the same name. The script ends in a SELECT, or stores it as the new table `into`.
    Macros in the folder `macros` replace ours.
    """
    if dialect not in get_args(Dialect):
        raise unknown("dialect", dialect, get_args(Dialect))
    if table not in get_args(Table):
        raise unknown("table", table, get_args(Table))
    if not sources:
        raise InputError("Name the source: a table or a SELECT.")
    if arguments.get("where"):
        arguments["where"] = user_sql.condition(arguments["where"], dialect)
    plan = _Recorder(arguments.get("timezone"))
    # Unshared macros, of which a public one adds its steps to the plan and gives its last SELECT.
    namespace = Macros(dialect, macros)
    vars(namespace).update(_new_plan=lambda: plan, _chain=lambda _plan, select: select)
    for name in OTHER_SOURCES:
        if arguments.get(name) is not None:
            arguments[name] = _relation(plan, arguments[name], dialect, namespace)
    relations = [_relation(plan, source, dialect, namespace) for source in sources]
    into = into and user_sql.table_name(into, dialect)
    try:
        select = getattr(namespace, table)(*relations, **arguments)
    except TypeError as error:
        raise InputError(f"The arguments do not fit the {table} table: {error}.") from None
    has_users_sql = arguments.get("where") or any(each.startswith("(") for each in relations)
    zone = (plan.timezone or "UTC") if has_users_sql else None
    return (
        f"-- The {table} table for {dialect}, from basket_sql {version('basket-sql')}.\n"
        "-- Run it from top to bottom, in one session.\n\n"
        + script(plan.statements, select, dialect, namespace, zone, into)
    )


def _relation(plan: _Recorder, source: object, dialect: str, macros: Macros) -> str:
    if not isinstance(source, str | Path):
        raise InputError(
            f"A script cannot read a {type(source).__name__}. Name a table or a SELECT."
        )
    source = str(source)
    if QUERY.match(source):
        return user_sql.subquery(source, dialect)
    if not is_path(source, is_query=False):
        return user_sql.table_name(source, dialect)
    if dialect == "duckdb" and re.search(r"\.(parquet|pq)$", source, re.IGNORECASE):
        relation: str = macros._parquet_rows([source])
        if found := matching_paths(source):
            # A damaged file is for the script to refuse, as an absent one is.
            with suppress(ArrowInvalid):
                if not plan.timezone and (zones := zones_in(read_schema(found[0]))):
                    relation = macros._in_own_zones(relation, zones)
            plan.local_files.add(relation)
        return relation
    raise InputError(
        f"A script cannot read the file {source!r} safely without looking at it. Name a table or "
        "a SELECT or, for DuckDB, a Parquet file. Or run the analysis, and keep its SQL."
    )
