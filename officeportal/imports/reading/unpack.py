"""A program that turns the workbook on its standard input into pickled rows on its standard output.

The workbook library holds a sheet as a full rectangle and aborts when memory runs out, so one stray cell far from the
rest, or a damaged file, would end the server if it ran there.
"""

import pickle
import re
import sys
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

import xlrd
from python_calamine import CalamineSheet, SheetTypeEnum, SheetVisibleEnum, load_workbook

_MOST_MEMORY = 3 * 2**30
_CHUNK_ROWS = 5000
_ERROR_TYPE = re.compile(rb"""(<(?:\w+:)?c\s[^<>]*?\bt=["'])e(?=["'])""")
# By sheet, row and column.
_Errors = dict[str, dict[int, dict[int, str]]]


def _with_errors_as_text(xlsx: bytes) -> bytes:
    """The library gives a cell such as #REF! as empty, and an empty cell has a meaning."""
    with ZipFile(BytesIO(xlsx)) as source:
        sheets = ((name, source.read(name)) for name in source.namelist() if "worksheets/" in name.lower())
        changed = {name: _ERROR_TYPE.sub(rb"\1str", xml) for name, xml in sheets if b't="e"' in xml or b"t='e'" in xml}
        if not changed:
            return xlsx
        with ZipFile(copy := BytesIO(), "w") as target:
            for name in source.namelist():
                target.writestr(name, changed.get(name) or source.read(name))
    return copy.getvalue()


def _errors_in(xls: bytes) -> _Errors:
    errors: _Errors = {}
    try:
        # Its warnings must stay out of the pickle.
        workbook = xlrd.open_workbook(
            file_contents=xls, logfile=sys.stderr, ragged_rows=True, ignore_workbook_corruption=True
        )
    except Exception:
        # It is stricter than calamine about the files that devices write, and those have no formulas.
        return errors
    for sheet in workbook.sheets():
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind == xlrd.XL_CELL_ERROR:
                    text = xlrd.error_text_from_code.get(sheet.cell_value(row, column), "#VALUE!")
                    errors.setdefault(sheet.name, {}).setdefault(row, {})[column] = text
    return errors


def _rows(sheet: CalamineSheet, most_columns: int, errors: dict[int, dict[int, str]]) -> list[bytes]:
    """A cell that is merged downwards holds for each of its rows."""
    first_column = (sheet.start or (0, 0))[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        if bottom > top and 0 <= column - first_column < min(sheet.width, most_columns):
            merged.setdefault(top, []).append((column - first_column, bottom))
    held: dict[int, tuple[int, Any]] = {}

    def filled(index: int, cells: list[Any]) -> list[Any]:
        for column, text in errors.get(index, {}).items():
            cells[column - first_column] = text
        for column, (bottom, value) in held.items():
            if index <= bottom:
                cells[column] = value
        held.update({column: (bottom, cells[column]) for column, bottom in merged.get(index, [])})
        return cells[:most_columns]

    rows = (filled(index, cells) for index, cells in enumerate(sheet.iter_rows()))
    return [pickle.dumps(chunk) for chunk in iter(lambda: list(islice(rows, _CHUNK_ROWS)), [])]


def _merged_across(sheet: CalamineSheet, height: int) -> dict[int, list[tuple[int, int]]]:
    first_column = (sheet.start or (0, 0))[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for row in range(top, min(bottom + 1, height)) if right > left else ():
            merged.setdefault(row + 1, []).append((left - first_column, right - first_column))
    return merged


def main(most_rows: int, most_columns: int) -> None:
    # Windows has no such limit, and macOS refuses it.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    data = sys.stdin.buffer.read()
    data, errors = (_with_errors_as_text(data), {}) if data.startswith(b"PK") else (data, _errors_in(data))
    workbook = load_workbook(BytesIO(data))
    sheets = []
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            height = sheet.end[0] + 1 if sheet.end else 0
            most_rows -= height
            rows = _rows(sheet, most_columns, errors.get(about.name, {})) if height and most_rows >= 0 else []
            sheets.append((about.name, height, (sheet.start or (0, 0))[1], rows, _merged_across(sheet, height)))
            if most_rows < 0:
                break
    pickle.dump(sheets, sys.stdout.buffer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
