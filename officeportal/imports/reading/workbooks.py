"""xlsx and xls files, with every cell as the text that it stands for."""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.imports.reading.sheets import MEGABYTE, MOST_COLUMNS, MOST_ROWS, DateCell, Line, Sheet, check_height

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_UNPACKED = 600 * MEGABYTE
# A real workbook unpacks to between 5 and 30 times its size.
_MOST_GROWTH = 100
_SMALL = 20 * MEGABYTE
_MOST_SECONDS = 120
# A spreadsheet keeps 15 digits of a number.
_EXACT_NUMBERS = 1e15


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_workbook(data: bytes) -> list[Sheet]:
    """The sheets that are not hidden."""
    program = [sys.executable, "-P", str(Path(__file__).with_name("unpack.py")), str(MOST_ROWS), str(MOST_COLUMNS)]
    try:
        if data.startswith(_ZIP):
            _check_unpacked_size(data)
        unpacked = subprocess.run(program, input=data, capture_output=True, check=True, timeout=_MOST_SECONDS)
    except (BadZipFile, NotImplementedError, ValueError, subprocess.SubprocessError):
        raise PortalError(
            _(
                "The workbook cannot be read: it is damaged, has a password, or has stray cells far beyond its table. "
                "Copy the table into a new workbook and save that."
            )
        ) from None
    sheets = [
        Sheet(name, height, partial(_lines, chunks), first_column=column, merged_across=merged)
        for name, height, column, chunks, merged in pickle.loads(unpacked.stdout)
    ]
    check_height(sum(sheet.height for sheet in sheets))
    return sheets


def _check_unpacked_size(data: bytes) -> None:
    size = sum(member.file_size for member in ZipFile(BytesIO(data)).infolist())
    if size > min(_MOST_UNPACKED, max(_SMALL, _MOST_GROWTH * len(data))):
        raise PortalError(
            _(
                "The workbook is too large: it unpacks to %(size)d MB, and the limit is %(limit)d MB or %(growth)d "
                "times its own size. Save the table as CSV instead."
            )
            % {"size": size // MEGABYTE, "limit": _MOST_UNPACKED // MEGABYTE, "growth": _MOST_GROWTH}
        )


def _lines(chunks: list[bytes]) -> Iterator[Line]:
    for number, values in enumerate(chain.from_iterable(map(pickle.loads, chunks)), 1):
        cells = [value.strip() if type(value) is str else _text(value) for value in values]
        if any(cells):
            yield number, cells


def _text(value: object) -> str:
    match value:
        case float() if abs(value) >= _EXACT_NUMBERS:
            return f"{value:.14E}"
        case float():
            return f"{value:.15g}"
        case datetime():
            # To the nearest second, as a spreadsheet shows it: its 09:00 may be stored as 08:59:59.999.
            return (min(value, datetime(9999, 1, 1)) + timedelta(milliseconds=500)).isoformat(" ", "seconds")
        case date():
            return DateCell(value.isoformat())
        case time():
            return _text(datetime.combine(date.min, value) - datetime.min)
        case timedelta():
            minutes, seconds = divmod(int(value.total_seconds() + 0.5), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value)
