"""Parse the bits of SQL that users pass: table names, filters and SELECTs."""

import logging
import re
from collections.abc import Callable, Mapping

import sqlglot
from sqlglot import exp

from basket_sql.core.errors import InputError
from basket_sql.engines import Kind

_LITERAL_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_TEXT_OPERATIONS = (
    exp.Like, exp.ILike, exp.Glob, exp.SimilarTo, exp.RegexpLike, exp.RegexpFullMatch,
    exp.RegexpExtract, exp.RegexpReplace, exp.StartsWith, exp.EndsWith, exp.Contains, exp.Left,
    exp.Right, exp.Substring, exp.Length, exp.Lower, exp.Upper, exp.Trim, exp.Replace,
    exp.SplitPart, exp.DPipe, exp.Concat, exp.StrToTime,
)  # fmt: skip

# Its warnings on syntax that it does not know would only puzzle users.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def table_name(name: str, dialect: str) -> str:
    """A table's name, with any catalog and schema, as SQL."""
    try:
        table = exp.to_table(name, dialect=dialect)
    except (sqlglot.errors.SqlglotError, ValueError):
        table = None
    if (
        not table
        or table.alias
        or not all(isinstance(part, exp.Identifier) for part in table.parts)
    ):
        quoted = exp.to_identifier(name, quoted=True).sql(dialect)
        raise InputError(f"{name!r} is not a table name. Put an odd name in quotes: {quoted}.")
    # In DuckDB quotes change nothing, and they let a keyword such as `order` be a name.
    return table.sql(dialect, identify=dialect == "duckdb")


def subquery(select: str, dialect: str) -> str:
    """One SELECT, as the user wrote it, in parentheses."""
    return f"(\n{_one_statement(select, dialect, 'The source')}\n)"


def tables_in(select: str, dialect: str) -> list[tuple[str, ...]]:
    """The parts of each table's name, in lower case; none if sqlglot does not know the syntax."""
    try:
        tables = sqlglot.parse_one(select, dialect=dialect).find_all(exp.Table)
    except sqlglot.errors.SqlglotError:
        return []
    return [tuple(part.name.lower() for part in table.parts) for table in tables if table.name]


def texts_in(sql: str, dialect: str) -> list[str]:
    """What stands in quotes in some SQL, such as the names of files."""
    try:
        tokens = sqlglot.tokenize(sql, dialect)
    except sqlglot.errors.SqlglotError:
        return []
    return [each.text for each in tokens if each.token_type.name.endswith(("STRING", "IDENTIFIER"))]


def names_in(sql: str, dialect: str) -> set[str]:
    """Every word in some SQL, in lower case: more than the tables and columns that it names."""
    return {token.text.lower() for token in sqlglot.tokenize(sql, dialect)}


def _one_statement(sql: str, dialect: str, what: str) -> str:
    """The text up to a closing semicolon, once it is sure to stay inside its parentheses."""
    try:
        tokens = sqlglot.tokenize(sql, dialect)
    except sqlglot.errors.SqlglotError:
        raise InputError(f"{what} has a quote or comment that is not closed: {sql}") from None
    while tokens and tokens[-1].token_type.name == "SEMICOLON":
        sql = sql[: tokens.pop().start]
    depth = 0
    for kind in (token.token_type.name for token in tokens):
        depth += (kind == "L_PAREN") - (kind == "R_PAREN")
        if kind == "SEMICOLON":
            raise InputError(f"{what} holds more than one statement: {sql}")
        if depth < 0:
            break
    if depth:
        raise InputError(f"{what} has parentheses that do not pair up: {sql}")
    return sql.strip()


def condition(where: str, dialect: str, option: str = "where=") -> str:
    """A filter, as the user wrote it, in parentheses."""
    if not isinstance(where, str):
        raise InputError("where= takes a condition in SQL, such as \"country = 'France'\".")
    return f"({_one_statement(where, dialect, option)}\n)"


def number(expression: str, dialect: str, option: str) -> str:
    """An expression in parentheses, in which 3 / 2 is 1.5 on PostgreSQL as on the other engines."""
    text = condition(expression, dialect, option)
    if "/" not in text:
        return text
    try:
        tree = sqlglot.parse_one(text, dialect=dialect)
    except sqlglot.errors.SqlglotError:
        raise InputError(f"{option} is not an expression in SQL: {expression}") from None
    for division in list(tree.find_all(exp.Div)):
        division.set("this", exp.cast(division.this, "double", copy=False))
    return tree.sql(dialect)


def typed_condition(
    where: str, kinds: Mapping[str, Kind], read_as: Callable[[str, Kind], str]
) -> str:
    """A filter on text columns, each read as a number or time where it is used as one.

    `kinds` says what each column's text looks like, and `read_as` gives the SQL that converts it.
    Both go by the column's name in lower case.
    """
    try:
        tree = sqlglot.parse_one(condition(where, "duckdb"), dialect="duckdb")
    except sqlglot.errors.SqlglotError:
        raise InputError(f"where= is not a condition in SQL: {where}") from None
    for column in list(tree.find_all(exp.Column)):
        name = column.name.lower()
        if name not in kinds or column.table or column.find_ancestor(exp.Select):
            continue
        if (kind := _kind_in_use(column, kinds[name])) != "text":
            column.replace(exp.var(f"({read_as(name, kind)})"))
    return tree.sql("duckdb")


def _kind_in_use(column: exp.Column, looks_like: Kind) -> Kind:
    use = column.parent
    if use is None or isinstance(use, _TEXT_OPERATIONS):
        return "text"
    operands = (each.this if isinstance(each, exp.Neg) else each for each in use.iter_expressions())
    literals = [each for each in operands if isinstance(each, exp.Literal)]
    texts = [literal.name for literal in literals if literal.is_string]
    has_dates = any(map(_LITERAL_DATE.match, texts))
    is_time = looks_like in ("date", "timestamp")
    if not isinstance(use, exp.Predicate) or not literals or looks_like == "boolean":
        return looks_like
    # A column that is not what it is compared with gets refused, with a value that does not fit.
    if not texts:
        return looks_like if looks_like in ("integer", "float") else "float"
    if isinstance(use, _ORDERINGS):
        return "timestamp" if has_dates and not is_time else looks_like
    return looks_like if has_dates and is_time else "text"
