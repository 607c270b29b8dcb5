"""A program that turns the workbook on its standard input into pickled rows on its standard output.

The workbook library holds a sheet as a full rectangle and aborts when memory runs out, so one stray cell far from the
rest, or a damaged file, would end the server if it ran there.
"""

import pickle
import sys
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, SheetTypeEnum, SheetVisibleEnum, load_workbook

_MOST_MEMORY = 3 * 2**30
_CHUNK_ROWS = 5000


def _rows(sheet: CalamineSheet, most_columns: int) -> list[bytes]:
    """A cell that is merged downwards holds for each of its rows."""
    first_column = (sheet.start or (0, 0))[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        if bottom > top and 0 <= column - first_column < min(sheet.width, most_columns):
            merged.setdefault(top, []).append((column - first_column, bottom))
    held: dict[int, tuple[int, Any]] = {}

    def filled(index: int, cells: list[Any]) -> list[Any]:
        for column, (bottom, value) in held.items():
            if index <= bottom:
                cells[column] = value
        held.update({column: (bottom, cells[column]) for column, bottom in merged.get(index, [])})
        return cells[:most_columns]

    rows = (filled(index, cells) for index, cells in enumerate(sheet.iter_rows()))
    return [pickle.dumps(chunk) for chunk in iter(lambda: list(islice(rows, _CHUNK_ROWS)), [])]


def main(most_rows: int, most_columns: int) -> None:
    # Windows has no such limit, and macOS refuses it.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    workbook = load_workbook(BytesIO(sys.stdin.buffer.read()))
    sheets = []
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            height = sheet.end[0] + 1 if sheet.end else 0
            most_rows -= height
            sheets.append((about.name, height, _rows(sheet, most_columns) if height and most_rows >= 0 else []))
            if most_rows < 0:
                break
    pickle.dump(sheets, sys.stdout.buffer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
