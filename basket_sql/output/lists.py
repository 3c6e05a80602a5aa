"""Lists as text, which can be grouped by, joined on and compared."""

import pyarrow as pa
import pyarrow.compute as pc

from basket_sql.core.errors import InputError


def with_lists_joined(table: pa.Table, sep: str) -> pa.Table:
    """Refuses a separator that would give two different lists of a column the same text."""
    if not isinstance(sep, str):
        raise InputError(f"sep is the text to put between items, such as ', ', not {sep!r}.")
    for place, field in enumerate(table.schema):
        if pa.types.is_list(field.type):
            lists = table[place].cast(pa.list_(pa.string()))
            joined = pc.binary_join(lists, sep)
            if pc.count_distinct(joined) != pc.count_distinct(pc.binary_join(lists, "\0")):
                raise InputError(
                    f"With sep={sep!r}, different values of {field.name!r} would become the same "
                    "text. Choose a separator that no item holds, such as ' | '."
                )
            table = table.set_column(place, field.name, joined)
    return table
