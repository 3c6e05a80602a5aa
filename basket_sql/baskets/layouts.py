"""Sources in which a row is a whole basket: items side by side, in a list, or one-hot."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from basket_sql.baskets.headers import plainly_named
from basket_sql.core.errors import InputError
from basket_sql.options.sources import Options
from basket_sql.sources import Source, records
from basket_sql.sources.delimited import DelimitedText
from basket_sql.sources.files import File
from basket_sql.sources.ragged import RaggedText
from basket_sql.sql.plan import Plan

# As we name a column without a header, and as pandas does.
_UNNAMED = re.compile(r"unnamed_\d+|Unnamed: \d+")
_MARKS = {"true", "false", "yes", "no", "t", "f", "y", "n", "x", "1", "0", "?"}
_BRACKETED = re.compile(r"""\[\s*(["'].*["']|[-\d., ]*)\s*\]""")


def open_rows(
    plan: Plan, files: list[File], options: Options, *, named: Sequence[str], sep: str | None
) -> Source:
    """Open text with one basket per row. It has a header if columns are named, or one shows."""
    has_ids = list(named) == ["column1"]
    head = records.read_head(files[0], options)
    rows = list(head.rows.values())
    header_place = records.header_place(head)
    is_on_top = _shows_header(rows)
    is_lower = _shows_header([row for place, row in head.rows.items() if place >= header_place])
    if has_ids or not named:
        refuse_marks(rows)
        if options.header is None and not has_ids and (is_on_top or is_lower):
            plan.notice(f"Taking {files[0].name!r} to have a header. Set header=False if not.")
        elif not options.header:
            return RaggedText(plan, files, options, sep, has_ids=has_ids)
    # A header may name fewer columns than the baskets fill, and would pass for a title.
    if options.header is not False and (is_on_top or not (named or is_lower)):
        options = replace(options, skip=head.skip)
    return DelimitedText(plan, files, options)


def _shows_header(rows: list[records.Record]) -> bool:
    """Whether the first row has names such as item1, or pandas's 0, 1, 2, and no other has."""
    first, *rest = map(records.filled, rows)
    below = {cell for row in rest for cell in row}
    if first == [str(number) for number in range(len(first))]:
        return any(not cell.replace(" ", "").isdigit() for cell in below)
    names = plainly_named("item", first) + plainly_named("numbered item", first)
    if all(re.search(r"\d", row[0]) for row in rest):
        names += plainly_named("basket", first[:1])
    return bool(names) and below.isdisjoint(first) and not plainly_named("numbered item", below)


def refuse_marks(rows: Iterable[Iterable[object]]) -> None:
    """In a one-hot table, most cells are marks such as TRUE or 0, and a row repeats them."""
    cells = [[str(cell).lower() for cell in row if cell not in (None, "")] for row in rows]
    marks = [[cell for cell in row if cell in _MARKS] for row in cells]
    if 2 * sum(map(len, marks)) > sum(map(len, cells)) and any(len({*m}) < len(m) for m in marks):
        raise InputError(
            "The cells hold marks such as TRUE or 1, not items. Set layout='onehot' if each column "
            "is an item, or name the columns in attributes= to get items such as married=yes."
        )


def item_columns(table: Source, taken: Sequence[str]) -> list[str]:
    """In the rows layout: those named as items, or else all that have no other part."""
    free = _free_columns(table, [*taken, *_named_as_ids(table)])
    if named := plainly_named("numbered item", free) or plainly_named("item", free):
        # A header may name only the first of the items' columns.
        return named + [name for name in free if _UNNAMED.fullmatch(name)]
    return [name for name in free if table.columns[name] == "list"] or free


def onehot_columns(
    plan: Plan, table: Source, keys: list[str], carried: Sequence[str], where: str | None
) -> tuple[list[str], list[str]]:
    """In the one-hot layout: the columns of the basket's id, if there are any, and of the items."""

    def count(column: str) -> tuple[int, int]:
        select = plan.macros._rows_and_values(table.read({column: None}), [column])
        [(rows, values)] = plan.fetch(select)
        return rows, values

    # A column that is called `ticket` and holds only 0 and 1 is an item.
    named = dict.fromkeys([*_named_as_ids(table), *plainly_named("basket", table.columns)])
    counts = {name: count(name) for name in named if name not in keys}
    ids = [name for name, (rows, values) in counts.items() if values > 2 or values == rows]
    unnamed = [name for name in table.columns if _UNNAMED.fullmatch(name)]
    items = _free_columns(table, [*keys, *carried, *ids, *unnamed])
    if not keys and (keys := plainly_named("basket", ids)):
        plan.notice(f"Going by the headers, using basket={keys[0]!r}.")
    if not keys and table.columns[items[0]] != "boolean":
        rows, values = count(items[0])
        if rows == values > 3:
            raise InputError(
                f"Each row has its own value in {items[0]!r}, so it looks like an id and not an "
                f"item. Name it with basket={items[0]!r}."
            )
    for label in [*keys, *ids, *unnamed, *table.labels][:1]:
        _refuse_margins(plan, table.read({label: None}, where), label)
    return keys, items


def _refuse_margins(plan: Plan, source: str, label: str) -> None:
    """A row of units or totals shows by its label: a word, where the others are numbered."""
    [(rows, words, first, last)] = plan.fetch(plan.macros._labels_without_digits(source, label))
    if 0 < words <= 2 < rows - words:
        listed = ", ".join(map(plan.macros._literal, dict.fromkeys([first, last])))
        raise InputError(
            f"The row {first!r} is not numbered like the others in {label!r}, so it seems to hold "
            "units or totals. Give it a number if it is a basket, or leave it out with where=: "
            f"{plan.macros._quote(label)} not in ({listed})"
        )


def without_total(plan: Plan, source: str, items: list[str]) -> list[str]:
    """One-hot columns, less a last one that is named as their total and behaves like it."""
    *others, last = items
    if len(others) < 2 or not plan.fetch(plan.macros._is_total_column(source, others, last))[0][0]:
        return items
    plan.notice(f"The column {last!r} is the total of the others, and not an item.")
    return others


def _named_as_ids(table: Source) -> list[str]:
    """The columns in front whose names say that they number the rows."""
    first = [name for name in list(table.columns)[:2] if table.columns[name] != "boolean"]
    named = {*plainly_named("basket", first), *plainly_named("index", first)}
    return list(takewhile(named.__contains__, first))


def _free_columns(table: Source, taken: Sequence[str]) -> list[str]:
    left_out = {*taken, *table.labels}
    if free := [name for name in table.columns if name not in left_out]:
        return free
    raise InputError(f"No column is left for items among {', '.join(map(repr, table.columns))}.")


def text_shape(plan: Plan, source: str, keys: list[str], item: str) -> str | None:
    """If a column of text lists whole baskets: "[]" for bracketed lists, or else the separator."""
    quoted = plan.macros._quote(item)
    sample = f"select {quoted} from {source} as source where {quoted} is not null limit 200"
    cells = [cell for (cell,) in plan.fetch(sample)]
    if cells and all(map(_BRACKETED.fullmatch, cells)):
        return "[]"
    common = (each for each in ",;|" if sum(each in cell for cell in cells) > len(cells) / 3)
    sep = next(common, None)
    if sep and keys:
        [(rows, baskets)] = plan.fetch(plan.macros._rows_and_values(source, keys))
        return sep if rows == baskets else None
    return sep
