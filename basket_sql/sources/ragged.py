"""Text with a basket a row and no header, such as FIMI's .dat files."""

import re
from collections.abc import Iterator
from itertools import count, islice

from basket_sql.errors import InputError
from basket_sql.options import Options
from basket_sql.plan import Plan
from basket_sql.sources import records
from basket_sql.sources.delimited import DelimitedText, write_rows
from basket_sql.sources.files import File


class RaggedText(DelimitedText):
    """Rewritten with a row for each item, under the columns `basket` and `item`."""

    def __init__(
        self, plan: Plan, files: list[File], options: Options, sep: str | None, *, has_ids: bool
    ) -> None:
        def lines() -> Iterator[tuple[object, str]]:
            yield "basket", "item"
            numbers = count(1)
            for file in files:
                for items in _baskets(plan, file, options, sep, has_ids):
                    basket = items.pop(0) if has_ids and items else next(numbers)
                    yield from ((basket, item) for item in items if item)

        regular: Options = {"delimiter": ",", "skip": 0}
        super().__init__(plan, [write_rows(files[0], lines())], regular)


def _baskets(
    plan: Plan, file: File, options: Options, sep: str | None, has_ids: bool
) -> Iterator[list[str]]:
    if sep and len(sep) == 1 and not options.get("delimiter"):
        options = options | {"delimiter": sep}
    head = records.read_head(file, options)
    if options.get("skip") is None:
        _refuse_title(file, head)
    if options.get("header") is None and not has_ids:
        _refuse_ids(file, head)
    if sep and len(sep) > 1 and not options.get("delimiter"):
        delimiter = "\0"
    else:
        delimiter = head.delimiter
        sep = sep or _separator_in_cells(plan, file, head)
    rows = [row for row in head.records[head.skip :] if any(row)]
    # Lists as Python prints them: ['a', 'b'].
    is_printed = all(row[0].startswith("[") and row[-1].endswith("]") for row in rows)
    padding = "[]'\" " if is_printed else None
    is_one_column = _all_single(head)
    for _, cells in islice(records.all_records(file, delimiter), head.skip, None):
        if sep and (sep != delimiter or is_one_column):
            cells = [item for cell in cells for item in cell.split(sep)]
        yield [cell.strip(padding).strip() for cell in cells]


def _all_single(head: records.Head) -> bool:
    return all(records.filled(row) <= 1 for row in head.records[head.skip :])


def _separator_in_cells(plan: Plan, file: File, head: records.Head) -> str | None:
    """Where each row is one cell, what parts the items in it."""
    if not _all_single(head):
        return None
    cells = [cell for row in head.records[head.skip :] for cell in row if cell]
    if file.format == "fimi" or all(re.fullmatch(r"[\d ]+", cell) for cell in cells):
        return " "
    sep = next((each for each in ",;|" if any(each in cell for cell in cells)), None)
    if sep:
        plan.notice(
            f"Each row of {file.name!r} is one cell, split here at {sep!r}. sep= sets this."
        )
    return sep


def _refuse_title(file: File, head: records.Head) -> None:
    """A title would pass for a basket, but for the only empty rows of the file, right below it."""
    sizes = "".join(str(min(records.filled(row), 2)) for row in head.records[head.skip :])
    if found := re.fullmatch(r"(0*[12]{1,4}0+)[12]{3,}0*", sizes):
        first = next(cell for row in head.records[head.skip :] for cell in row if cell)
        raise InputError(
            f"{file.name!r} starts with {first!r}, set apart like a title. Set "
            f"skip={head.skip + len(found[1])} if it is one, or skip=0 if it is a basket."
        )


def _refuse_ids(file: File, head: records.Head) -> None:
    """Numbers in front of rows of names are ids, which would pass for items."""
    rows = [row for row in head.records[head.skip :] if any(row)]
    has_names = any(cell and not cell.isdigit() for row in rows for cell in row[1:])
    if len(rows) > 2 and has_names and all(row[0].isdigit() for row in rows):
        raise InputError(
            f"Each row of {file.name!r} starts with a number. Set basket='column1' if that is the "
            "basket's id, or header=False if it is an item."
        )
