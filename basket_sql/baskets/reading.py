"""Read a source, in any layout, as basket lines."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_args

from basket_sql.baskets import layouts
from basket_sql.baskets.arguments import as_list
from basket_sql.baskets.headers import Role, plainly_named
from basket_sql.engines import Kind
from basket_sql.errors import InputError, unknown
from basket_sql.options import Options
from basket_sql.plan import Plan
from basket_sql.result import Result
from basket_sql.sources import Source, open_source
from basket_sql.sources.delimited import DelimitedText
from basket_sql.sources.files import File
from basket_sql.sources.ragged import RaggedText

Layout = Literal["long", "rows", "onehot"]
Wanted = dict[str, Kind | None]
# {alias: (column, kind)}. "own" is the kind that the column's values have, in a text file too.
Carried = Mapping[str, tuple[str, Kind | Literal["own"] | None]]

_OTHER_LAYOUTS = (
    "If each row is a basket, set layout='rows', or layout='onehot' for a column an item."
)


@dataclass(frozen=True)
class Lines:
    """The purchases in a source.

    `relation` has the columns basket, item and each carried one. Repeated lines stay, and a null
    item stands for an empty basket that counts. `audit` is what `summary` needs.
    """

    relation: str
    item_kind: Kind
    audit: Mapping[str, Any]


def read_lines(
    plan: Plan,
    source: Any,
    *,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout = "long",
    sep: str | None = None,
    where: str | None = None,
    quantity: str | bool | None = None,
    ignore: Iterable[Any] | str | None = None,
    fold_case: bool = False,
    carry: Carried | None = None,
    keep_empty: bool = False,
    options: Options,
) -> Lines:
    """Open a source as lines. `carry` keeps further columns: {alias: (column, kind)}."""
    if layout not in get_args(Layout):
        raise unknown("layout", layout, get_args(Layout))
    keys = as_list(basket)
    named = [*keys, *as_list(item), *(name for name, _ in (carry or {}).values())]
    opener = partial(_open_text, layout=layout, named=named, sep=sep)
    table = open_source(plan, source, options, opener)
    carried = {alias: (table.column(name), kind) for alias, (name, kind) in (carry or {}).items()}
    own = table.kinds(name for name, kind in carried.values() if kind == "own")
    kinds = {name: own[name] if kind == "own" else kind for name, kind in carried.values()}
    reader = _Reader(plan, table, kinds, where)
    if isinstance(table, RaggedText):
        arguments = reader.long(["basket"], "item", "", quantity)
    else:
        keys = [table.column(key) for key in keys]
        item = None if item is None else table.column(item)
        if layout == "long" and not keys and item is None:
            layout = _evident_layout(plan, table, sep)
        if layout == "onehot":
            arguments = reader.onehot(keys, item)
        elif layout == "rows":
            arguments = reader.rows(keys, item, sep, quantity)
        else:
            arguments = reader.long(keys, item, sep, quantity)

    if isinstance(quantity, str) and not arguments.get("quantity"):
        raise InputError("quantity= needs a row for each line, with the basket's id and one item.")

    item_kind = reader.item_kind
    ignored = as_list(ignore)
    if item_kind == "float":
        # Items are compared as text, and whole numbers with gaps come from pandas as 7.0.
        ignored += [f"{each}.0" for each in ignored]
    arguments |= {"ignore": ignored, "fold_case": fold_case and item_kind == "text"}
    if keep_empty:
        arguments["keep_empty"] = True
    aliases = {alias: name for alias, (name, _) in carried.items()}
    relation = plan.macros._basket_lines(**arguments, carry=aliases)
    return Lines(relation, item_kind, {**arguments, "source_rows": where and table.row_count()})


def summary(plan: Plan, lines: Lines) -> Result:
    """One row: what was read, what was dropped and what looks odd."""
    return Result(plan, "summary", plan.macros._basket_summary(plan, **lines.audit))


def _open_text(
    plan: Plan,
    files: list[File],
    options: Options,
    *,
    layout: Layout,
    named: list[str],
    sep: str | None,
) -> Source:
    if layout == "rows" or (layout == "long" and not named and files[0].format == "fimi"):
        return layouts.open_rows(plan, files, options, named=named, sep=sep)
    return DelimitedText(plan, files, options)


def _evident_layout(plan: Plan, table: Source, sep: str | None) -> Layout:
    """With no column named, some tables can be of only one layout."""
    kinds = list(table.columns.values())
    if kinds == ["list"] or (sep and len(kinds) == 1):
        return "rows"
    if set(kinds) == {"boolean"}:
        plan.notice("Every column is true or false, so this is read as layout='onehot'.")
        return "onehot"
    return "long"


@dataclass
class _Reader:
    """Each method reads one layout, and gives the arguments of the macro _basket_lines."""

    plan: Plan
    table: Source
    carried: Wanted
    where: str | None
    item_kind: Kind = "text"

    def long(
        self, keys: list[str], item: str | None, sep: str | None, quantity: str | bool | None
    ) -> dict[str, Any]:
        table = self.table
        guessed = {}
        if item is None:
            item = guessed["item"] = self._plain_column("item", keys)
        if not keys:
            lists_items = sep or table.columns[item] == "list"
            if lists_items and not plainly_named("basket", table.columns):
                return self.rows(keys, item, sep, False)
            keys = [self._plain_column("basket", [item])]
            guessed = {"basket": keys[0], **guessed}
        if any(table.columns[key] == "list" for key in keys):
            raise InputError(f"A basket's id is one value, and {keys} holds lists.")
        if item in keys:
            raise InputError(f"basket= and item= both name {item!r}. They must differ.")
        if guessed:
            choice = " and ".join(f"{role}={name!r}" for role, name in guessed.items())
            self.plan.notice(f"Going by the headers, using {choice}.")
        counted = self._quantity_column(quantity, [*keys, item])
        wanted: Wanted = {counted: "float", item: None} if counted else {item: None}
        try:
            source = self._read(keys, wanted)
        except InputError as error:
            if counted and repr(counted) in str(error) and not isinstance(quantity, str):
                raise InputError(f"{error} With quantity=False it is not used.") from None
            raise
        if table.is_text:
            layouts.refuse_spoiled_ids(self.plan, table, source, keys, item)
        arguments = self._items_in(source, keys, item, sep, wanted)
        return {**arguments, "basket": keys, "quantity": counted}

    def rows(
        self, keys: list[str], item: str | None, sep: str | None, quantity: str | bool | None
    ) -> dict[str, Any]:
        macros = self.plan.macros
        columns = [item] if item else layouts.item_columns(self.table, [*keys, *self.carried])
        if len(columns) == 1 and (keys or len(plainly_named("basket", self.table.columns)) == 1):
            # Ids and one column of items: a basket may well go on over several rows.
            return self.long(keys, columns[0], sep, quantity)
        source = self._read(keys, dict.fromkeys(columns))
        if len(columns) == 1:
            arguments = self._items_in(source, keys, columns[0], sep, {columns[0]: None})
            items = macros._quote(columns[0])
            return arguments | self._gathered(arguments["source"], keys, items)
        cells = macros._item_cells({name: self.table.columns[name] for name in columns})
        arguments = self._gathered(source, keys, macros._present_values(cells))
        return self._listed(arguments)

    def onehot(self, keys: list[str], item: str | None) -> dict[str, Any]:
        if item:
            raise InputError("In layout='onehot' each column is an item, so item= has no use.")
        macros = self.plan.macros
        keys, columns = layouts.onehot_columns(
            self.plan, self.table, keys, list(self.carried), self.where
        )
        try:
            source = self._read(keys, dict.fromkeys(columns, "boolean"))
        except InputError as error:
            raise InputError(
                f"{error} In layout='onehot' each column is an item, but for those in basket=."
            ) from None
        columns = layouts.without_total(self.plan, source, columns)
        # Beside a column Milk, milk had to be renamed to something like milk_2.
        pairs = zip(self.table.columns, self.table.headers(), strict=False)
        headers = {name: header for name, header in pairs if name.startswith(header)}
        cells = [macros._onehot_cell(name, headers.get(name, name)) for name in columns]
        items = macros._present_values(cells)
        return self._gathered(source, keys, items) | {"lists": True, "keep_empty": True}

    def _read(self, keys: list[str], items: Wanted) -> str:
        return self.table.read({**dict.fromkeys(keys), **self.carried, **items}, self.where)

    def _columns_but(self, taken: list[str]) -> list[str]:
        return [name for name in self.table.columns if name not in taken]

    def _plain_column(self, role: Role, taken: list[str]) -> str:
        found = plainly_named(role, self._columns_but(taken))
        if len(found) == 1:
            return found[0]
        shown = ", ".join(map(repr, (found or list(self.table.columns))[:30]))
        if found:
            raise InputError(f"Any of {shown} could be the {role}. Choose with {role}=.")
        raise InputError(
            f"No header plainly names the {role}. Choose with {role}= from {shown}. "
            f"{_OTHER_LAYOUTS} {self.table.advice}".strip()
        )

    def _quantity_column(self, quantity: str | bool | None, taken: list[str]) -> str | None:
        if isinstance(quantity, str):
            if (name := self.table.column(quantity)) in taken:
                raise InputError(f"quantity= names {name!r}, which is the basket or the item.")
            return name
        others = self._columns_but(taken)
        if quantity is False or not (quantity or others):
            return None
        found: list[str] = self.plan.macros._plain_quantities(others)
        if len(found) > 1 or (quantity and not found):
            shown = ", ".join(map(repr, found or self.table.columns))
            raise InputError(f"Choose quantity= from {shown}, or set quantity=False.")
        if found:
            self.plan.notice(
                f"Lines with {found[0]!r} of 0 or less are not purchases. "
                "Set quantity=False to keep them."
            )
        return found[0] if found else None

    def _items_in(
        self, source: str, keys: list[str], item: str, sep: str | None, wanted: Wanted
    ) -> dict[str, Any]:
        """How one column holds the items: one a row, as a list, or as text to split."""
        kind = self.table.columns[item]
        if kind == "text" and self.table.is_text:
            shape = layouts.text_shape(self.plan, source, keys, item)
            if shape == "[]":
                source, kind = self._read(keys, {**wanted, item: "list"}), "list"
            elif shape and sep is None:
                raise InputError(
                    f"Each basket is one row, and {item!r} seems to list its items. Set "
                    f"sep={shape!r} to split it, or sep='' if each is one item."
                )
        if kind == "list":
            return self._listed({"source": source, "basket": keys, "item": item})
        if kind == "struct":
            raise InputError(f"{item!r} holds records. An item is one value, such as a name.")
        self.item_kind = "text" if sep else kind
        return {"source": source, "item": item, "sep": sep}

    def _listed(self, arguments: dict[str, Any]) -> dict[str, Any]:
        lines = self.plan.macros._basket_lines(**arguments, lists=True)
        with self.plan.engine.running("open the source"):
            self.item_kind = self.plan.engine.describe(f"select item from {lines} as lines")["item"]
        if self.item_kind in ("list", "struct"):
            raise InputError(f"The baskets hold {self.item_kind}s. An item is one value.")
        if self.item_kind == "boolean":
            raise InputError(
                "The baskets hold true and false, not items. Give a one-hot array as a DataFrame "
                "with the items as its columns."
            )
        return {**arguments, "lists": True}

    def _gathered(self, source: str, keys: list[str], items: str) -> dict[str, Any]:
        """Stored, so that rows keep their numbers from one scan to the next."""
        kept = list(dict.fromkeys([*keys, *self.carried]))
        rows = self.plan.step("basket_rows", self.plan.macros._basket_rows(source, items, kept))
        return {"source": rows, "basket": keys or ["basket_row"], "item": "basket_items"}
