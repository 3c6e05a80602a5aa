"""Remember what each analysis has read, so that no result is written over it."""

from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from basket_sql.engines import Engine
from basket_sql.errors import InputError

# A table's catalog and schema, as far as they are given, and its name.
TableName = tuple[str, ...]


@dataclass
class Inputs:
    files: list[Path] = field(default_factory=list)
    tables: list[TableName] = field(default_factory=list)

    def protect_table(self, table: TableName) -> None:
        """Refuse a name that may be an input's: only different qualifiers tell two apart."""
        for read in self.tables:
            shorter, longer = sorted((set(read[:-1]), set(table[:-1])), key=len)
            if read[-1] == table[-1] and shorter <= longer:
                raise InputError(
                    f"The table {'.'.join(table)!r} is an input here. Choose another name."
                )


_INPUTS: WeakKeyDictionary[Engine, Inputs] = WeakKeyDictionary()


def inputs_of(engine: Engine) -> Inputs:
    return _INPUTS.setdefault(engine, Inputs())
