"""Parse the bits of SQL that users pass: table names, filters and SELECTs."""

import sqlglot
from sqlglot import exp

from basket_sql.errors import InputError


def table_name(name: str, dialect: str) -> str:
    """A table's name, with any catalog and schema, as SQL."""
    try:
        return exp.to_table(name, dialect=dialect).sql(dialect)
    except sqlglot.errors.SqlglotError:
        raise InputError(f"{name!r} is not a table name. Put odd names in quotes.") from None
