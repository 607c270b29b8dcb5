"""Writes plain tables as a workbook.

XlsxWriter makes all of it but the rows under the headings, for which it would take ten times as long as the report.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from functools import lru_cache
from io import BytesIO
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from attendance.rules.figures import rounded

Cell = str | int | float | Fraction | date | None
# A title and a width.
Column = tuple[str, int]

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_EPOCH = datetime(1899, 12, 30)
_DATE_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm"}
# What XML cannot hold, and text that looks like the way in which a workbook spells that.
_UNSPELLABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


class Worksheet(NamedTuple):
    name: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[Cell]]


def as_download(file: BytesIO, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(file.getvalue(), CONTENT_TYPE, headers=headers)


def write_tables(sheets: Sequence[Worksheet], file: IO[bytes]) -> None:
    _empty, styles = _frame(sheets[:1], [0])
    with ExitStack() as stack:
        bodies = [stack.enter_context(TemporaryFile()) for _sheet in sheets]
        heights = [_write_rows(sheet, styles, body) for sheet, body in zip(sheets, bodies, strict=True)]
        frame = stack.enter_context(ZipFile(_frame(sheets, heights)[0]))
        parts = {f"xl/worksheets/sheet{index + 1}.xml": index for index in range(len(sheets))}
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as workbook:
            for name in frame.namelist():
                if (index := parts.get(name)) is None:
                    workbook.writestr(name, frame.read(name))
                    continue
                head, end_tag, tail = frame.read(name).decode().partition("</sheetData>")
                corner = xl_rowcol_to_cell(heights[index], len(sheets[index].columns) - 1)
                with workbook.open(name, "w") as part:
                    part.write(re.sub('(?<=<dimension ref=")[^"]*', f"A1:{corner}", head).encode())
                    bodies[index].seek(0)
                    copyfileobj(bodies[index], part)
                    part.write((end_tag + tail).encode())


def _frame(sheets: Sequence[Worksheet], heights: list[int]) -> tuple[BytesIO, dict[type, int]]:
    """The workbook with its headings alone, and the numbers of its styles for dates."""
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as workbook:
        heading = workbook.add_format({"bold": True, "text_wrap": True, "valign": "vcenter", "bg_color": "#E8EEF7"})
        formats = {kind: workbook.add_format({"num_format": text}) for kind, text in _DATE_FORMATS.items()}
        for (name, columns, _rows), height in zip(sheets, heights, strict=True):
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 2)
            sheet.autofilter(0, 0, height, len(columns) - 1)
            for column, (title, width) in enumerate(columns):
                sheet.set_column(column, column, width)
                sheet.write_string(0, column, title, heading)
            # A format is stored only if it is used: here, by the empty columns to the right.
            for column, style in enumerate(formats.values(), len(columns)):
                sheet.set_column(column, column, None, style)
    return file, {kind: style.xf_index for kind, style in formats.items()}


def _write_rows(sheet: Worksheet, styles: dict[type, int], body: IO[bytes]) -> int:
    """Gives their number."""
    # One for each sheet: a fraction among its keys would slow the look-up of every float that equals it.
    spell = lru_cache(maxsize=50_000)(lambda cell: _cell_after_its_place(cell, styles))
    cells = "".join(f'<c r="{xl_col_to_name(index)}{{0}}"{{{index + 1}}}' for index in range(len(sheet.columns)))
    template, number = f'<row r="{{0}}">{cells}</row>', 1
    for number, row in enumerate(sheet.rows, 2):
        body.write(template.format(str(number), *map(spell, row)).encode())
    return number - 1


def _cell_after_its_place(cell: Cell, styles: dict[type, int]) -> str:
    """Text is never a formula, whatever it starts with."""
    if cell is None:
        return "/>"
    if isinstance(cell, str):
        text = _UNSPELLABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell))
        return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
    if isinstance(cell, date):
        wall = cell.replace(tzinfo=None) if isinstance(cell, datetime) else datetime.combine(cell, time())
        return f' s="{styles[type(cell)]}"><v>{(wall - _EPOCH) / timedelta(days=1):.16g}</v></c>'
    return f"><v>{cell if isinstance(cell, float) else rounded(cell):.16g}</v></c>"
