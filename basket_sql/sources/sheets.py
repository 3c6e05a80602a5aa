"""A spreadsheet's cells as CSV, to be read like any other."""

from datetime import datetime
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from basket_sql.errors import InputError, unknown
from basket_sql.sources.delimited import write_rows
from basket_sql.sources.files import File


def as_csv(file: File, sheet: str | int | None) -> File:
    try:
        with file.reading() as data, CalamineWorkbook.from_filelike(data) as workbook:
            cells = _choose(workbook, sheet, file.name)
    except CalamineError as error:
        raise InputError(f"{file.name!r} cannot be read as a spreadsheet: {error}.") from None
    if not cells.height:
        raise InputError(f"The sheet {cells.name!r} of {file.name!r} is empty.")
    return write_rows(file, (map(_text, row) for row in cells.iter_rows()))


def _choose(workbook: CalamineWorkbook, sheet: str | int | None, file_name: str) -> Any:
    names = workbook.sheet_names
    if sheet is not None:
        by_number = {str(number): name for number, name in enumerate(names, start=1)}
        known = by_number | {name.casefold(): name for name in names}
        if str(sheet).casefold() not in known:
            raise unknown("sheet", sheet, names)
        return workbook.get_sheet_by_name(known[str(sheet).casefold()])
    shown = [
        each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible
    ]
    sheets = [*map(workbook.get_sheet_by_name, shown or names)]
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
