"""A spreadsheet's cells as CSV, to be read like any other."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from basket_sql.core.errors import InputError, unknown
from basket_sql.sources.delimited import write_rows
from basket_sql.sources.files import File


def as_csv(file: File, sheet: str | int | None) -> File:
    has_merges = ".ods" not in file.name.lower()
    try:
        with file.opened() as data, CalamineWorkbook.from_filelike(data) as workbook:
            load = partial(workbook.get_sheet_by_name, load_merged_cells=has_merges)
            cells = _choose(workbook, load, sheet, file.name)
    except CalamineError as error:
        raise InputError(f"{file.name!r} cannot be read as a spreadsheet: {error}.") from None
    if not cells.height:
        raise InputError(f"The sheet {cells.name!r} of {file.name!r} is empty.")
    rows = cells.to_python(skip_empty_area=False)
    # A cell merged down over several rows, such as an order's id, holds for each of them.
    for (top, left), (bottom, _) in cells.merged_cell_ranges if has_merges else ():
        for row in rows[top + 1 : bottom + 1] if left < len(rows[0]) else ():
            row[left] = rows[top][left]
    return write_rows(file, (map(_text, row) for row in rows))


def _choose(
    workbook: CalamineWorkbook, load: Callable[[str], Any], sheet: str | int | None, file_name: str
) -> Any:
    names = workbook.sheet_names
    if sheet is not None:
        by_number = {str(number): name for number, name in enumerate(names, start=1)}
        known = by_number | {name.casefold(): name for name in names}
        if str(sheet).casefold() not in known:
            raise unknown("sheet", sheet, names)
        return load(known[str(sheet).casefold()])
    shown = [
        each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible
    ]
    sheets = [*map(load, shown or names)]
    # A cover or a page of notes has a single column, or next to no rows.
    tables = [each for each in sheets if each.width > 1 and each.height > 1]
    candidates = tables or [each for each in sheets if each.height] or sheets[:1]
    if len(candidates) > 1:
        listed = ", ".join(repr(each.name) for each in candidates)
        raise InputError(
            f"{file_name!r} has tables on several sheets: {listed}. Choose with sheet=."
        )
    return candidates[0]


def _text(cell: Any) -> Any:
    """A spreadsheet keeps every number as a fraction, so 536365 would read as 536365.0."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.isoformat(" ") if isinstance(cell, datetime) else cell
