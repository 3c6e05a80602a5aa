"""Text with a basket a row and no header, such as FIMI's .dat files."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice, repeat

from basket_sql.errors import InputError
from basket_sql.options import Options
from basket_sql.plan import Plan
from basket_sql.sources import records
from basket_sql.sources.delimited import DelimitedText, write_rows
from basket_sql.sources.files import File

_TITLE = re.compile(
    r"^#|:$|\b(baskets?|transactions?|orders|customer|export(ed)?|report|sales|data)\b|\D20\d\d\b",
    re.IGNORECASE,
)
# A first row may be a title if no more than one basket in so many is like it.
_RARE = 1000


class RaggedText(DelimitedText):
    """Rewritten with a row for each item, under the columns `basket` and `item`."""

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

        regular: Options = {"delimiter": ",", "skip": 0}
        super().__init__(plan, [write_rows(files[0], lines())], regular)


def _baskets(
    plan: Plan, file: File, options: Options, sep: str | None, has_ids: bool
) -> Iterator[list[str]]:
    if sep and len(sep) == 1 and not options.get("delimiter"):
        options = options | {"delimiter": sep}
    head = records.read_head(file, options)
    may_have_title = options.get("skip") is None
    if may_have_title and (lines := _title_lines(head)):
        raise _title_error(file, head, lines)
    if options.get("header") is None and not has_ids:
        _refuse_ids(file, head)
    if sep and len(sep) > 1 and not options.get("delimiter"):
        delimiter = "\0"
    else:
        delimiter = head.delimiter
        sep = _separator_in_cells(plan, file, head) if sep is None else sep
    rows = [row for row in head.records[head.skip :] if any(row)]
    # Lists as Python prints them: ['a', 'b'].
    is_printed = all(row[0].startswith("[") and row[-1].endswith("]") for row in rows)
    padding = "[]'\" " if is_printed else None
    is_one_column = _all_single(head)

    def baskets() -> Iterator[list[str]]:
        for _, cells in islice(records.all_records(file, delimiter), head.skip, None):
            if sep and (sep != delimiter or is_one_column):
                cells = [item for cell in cells for item in cell.split(sep)]
            yield [cell.strip(padding).strip() for cell in cells]

    if may_have_title and rows and not has_ids and _first_name_never_recurs(baskets()):
        raise _title_error(file, head, lines=head.records.index(rows[0]) + 1 - head.skip)
    return baskets()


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
    elif sum(" " in cell for cell in cells) > len(cells) / 2:
        raise InputError(
            f"Each row of {file.name!r} is one cell, such as {max(cells, key=len)[:80]!r}. Set "
            "sep= to what parts its items, such as ' ', or sep='' if each is one item."
        )
    return sep


def _title_error(file: File, head: records.Head, lines: int) -> InputError:
    first = next(cell for row in head.records[head.skip :] for cell in row if cell)
    return InputError(
        f"{file.name!r} starts with {first!r}, which looks like a title or header. Set "
        f"skip={head.skip + lines} if it is one, or skip=0 if it is a basket."
    )


def _title_lines(head: records.Head) -> int:
    """How many first rows are set apart by empty ones, or read unlike the baskets below."""
    rows = [[cell for cell in row if cell] for row in head.records[head.skip :]]
    filled = "".join("x" if row else " " for row in rows)
    if set_apart := re.fullmatch(r"( *x{1,4} +)x{3,} *", filled):
        return len(set_apart[1])
    for lines in range(min(4, len(rows) - 2), 0, -1):
        top = [row for row in rows[:lines] if row]
        items = {cell for row in rows[lines:] for cell in row}
        if top and items and all(_reads_as_title(row, items) for row in top):
            return lines
    return 0


def _reads_as_title(row: records.Record, items: set[str]) -> bool:
    if not items.isdisjoint(row):
        return False
    if any(map(_TITLE.search, row)) and not any(map(_TITLE.search, items)):
        return True
    return len(row) == 1 and row[0].count(" ") > 1 + max(item.count(" ") for item in items)


def _first_name_never_recurs(rows: Iterator[list[str]]) -> bool:
    """Whether the first basket is one name that no other holds, where that is rare."""
    baskets = filter(None, ([*filter(None, row)] for row in rows))
    first = next(baskets, [])
    if len(first) != 1 or first[0].isdigit():
        return False
    holders: Counter[str] = Counter()
    alone: set[str] = set()
    total = 1
    for basket in baskets:
        if first[0] in basket:
            return False
        holders.update(basket)
        alone.update(basket if len(basket) == 1 else ())
        total += 1
    like_the_first = 1 + sum(holders[item] == 1 for item in alone)
    return total >= _RARE * like_the_first


def _refuse_ids(file: File, head: records.Head) -> None:
    """Numbers, dates or codes such as T7 in front of rows of names would pass for items."""
    rows = [row for row in head.records[head.skip :] if any(row)]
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
