"""Text with one basket per row and no header, such as FIMI's .dat files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice, repeat, takewhile

from basket_sql.core.errors import InputError
from basket_sql.options.sources import Options
from basket_sql.sources import records
from basket_sql.sources.delimited import DelimitedText, write_rows
from basket_sql.sources.files import File
from basket_sql.sql.plan import Plan

_FIMI_COMMENTS = ("@", "#", "%")


class RaggedText(DelimitedText):
    """Rewritten with one row per item, under the columns `basket` and `item`."""

    def __init__(
        self, plan: Plan, files: list[File], options: Options, sep: str | None, *, has_ids: bool
    ) -> None:
        def lines() -> Iterator[tuple[str, str]]:
            yield "basket", "item"
            numbers = count(1)
            for file in files:
                for items in _baskets(plan, file, options, sep, has_ids):
                    basket = items.pop(0) if has_ids and items else next(numbers)
                    yield from zip(repeat(str(basket)), filter(None, items))

        regular = Options(delimiter=",", skip=0)
        super().__init__(plan, [write_rows(files[0], lines())], regular)


def _baskets(
    plan: Plan, file: File, options: Options, sep: str | None, has_ids: bool
) -> Iterator[list[str]]:
    if file.format == "fimi" and sep is None and not options.delimiter:
        file = _without_comments(plan, file)
    if sep and len(sep) == 1 and not options.delimiter:
        options = replace(options, delimiter=sep)
    head = records.read_head(file, options)
    rows = list(head.rows.values())
    is_one_column = all(len(records.filled(row)) == 1 for row in rows)
    delimiter = "\0" if sep and len(sep) > 1 and not options.delimiter else head.delimiter
    if sep is None and is_one_column:
        sep = _separator_in_cells(plan, file, [cell for row in rows for cell in row if cell])
    # Lists as Python prints them: ['a', 'b'].
    is_printed = all(row[0].startswith("[") and row[-1].endswith("]") for row in rows)
    padding = "[]'\" " if is_printed else None

    def baskets() -> Iterator[list[str]]:
        for _, cells in islice(records.all_records(file, delimiter), head.skip, None):
            if sep and (sep != delimiter or is_one_column):
                cells = [item for cell in cells for item in cell.split(sep)]
            yield [cell.strip(padding).strip() for cell in cells]

    if options.skip is None:
        _refuse_title(file, head, baskets())
    if options.header is None and not has_ids:
        _refuse_ids(file, rows)
    return baskets()


def _without_comments(plan: Plan, file: File) -> File:
    """SPMF's files are FIMI's, with lines that name the items."""
    with file.text() as text:
        if not text.read(1).startswith(_FIMI_COMMENTS):
            return file
        plan.notice(f"Left out the comments of {file.name!r}: lines that start with @, # or %.")
        text.seek(0)
        return write_rows(file, (line.split() for line in text if line[0] not in _FIMI_COMMENTS))


def _separator_in_cells(plan: Plan, file: File, cells: list[str]) -> str | None:
    """Where each row is one cell, what separates the items in it."""
    if file.format == "fimi" or all(re.fullmatch(r"[\d ]+", cell) for cell in cells):
        return " "
    sep = next((each for each in ",;|" if any(each in cell for cell in cells)), None)
    if sep:
        plan.notice(
            f"Each row of {file.name!r} is one cell, split here at {sep!r}. sep= sets this."
        )
    elif sum(" " in cell for cell in cells) > len(cells) / 2:
        raise InputError(
            f"Each row of {file.name!r} is one cell, such as {max(cells, key=len)[:80]!r}. Set "
            "sep= to what separates its items, such as ' ', or sep='' if each is one item."
        )
    return sep


def _refuse_title(file: File, head: records.Head, baskets: Iterable[list[str]]) -> None:
    """A first row that stands alone, and whose names never recur, may be a title or a basket."""

    def stands_alone(place: int) -> bool:
        row = head.rows[place]
        is_lone = len(records.filled(row)) == 1 or row[0].endswith(":")
        is_set_apart = place + 1 not in head.rows and place < max(head.rows)
        return (is_lone or is_set_apart) and any(map(str.isalpha, "".join(row)))

    top = list(takewhile(stands_alone, list(head.rows)[:-1]))
    if not top:
        return
    names: dict[int, set[str]] = {}
    for place, basket in enumerate(baskets, start=head.skip):
        # The title ends at the first row that shares a name with a later one.
        if shared := [each for each in names if not names[each].isdisjoint(basket)]:
            top = [each for each in top if each < shared[0]]
        if not top:
            return
        if place in top:
            names[place] = set(records.filled(basket))
    raise InputError(
        f"{file.name!r} starts with {records.filled(head.rows[top[0]])[0]!r}, which is in no other "
        f"row. Set skip={top[-1] + 1} if that is a title or header, or skip=0 if it is a basket."
    )


def _refuse_ids(file: File, rows: list[records.Record]) -> None:
    """Numbers, dates or codes such as T7 in front of rows of names would pass for items."""
    shapes = {_digits_masked(row[0]) for row in rows}
    others = {_digits_masked(cell) for row in rows for cell in row[1:] if cell}
    if len(rows) < 3 or len(shapes) > 1 or "0" not in (shape := shapes.pop()):
        return
    if others - {shape} and (shape == "0" or shape not in others):
        raise InputError(
            f"Each row of {file.name!r} starts with a number or code, such as {rows[0][0]!r}. Set "
            "basket='column1' if that is the basket's id, or header=False if it is an item."
        )


def _digits_masked(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)
