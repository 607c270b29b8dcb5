"""A clock's log: no header, then a clock number, a moment and some numbers that cannot be trusted."""

import re
from itertools import islice

from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.imports.batch import Batch, who
from officeportal.imports.reading.dates import Dates
from officeportal.imports.reading.sheets import Sheet
from officeportal.imports.reading.values import identifier
from officeportal.imports.report import Place

# Damage also yields “d” and “ZZZZ” beside a real date, so only these forms may become new people.
_NUMBER = re.compile(r"[A-Za-z]{0,4}[-_]?[0-9]{1,20}")
_KNOWABLE = re.compile(r"[\w.-]{1,64}")
_MOMENT = re.compile(r"\d+[-/.]\d+[-/.]\d+[ T]\d\d?:\d\d(:\d\d)?( ?[AP]M)?", re.IGNORECASE)
_LINES_TO_TRY = 5000
_CLOCKS_OWN_RECORD = re.compile(rb"\t\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\t\d{1,9}){4}")


def is_straight_from_a_clock(data: bytes) -> bool:
    """A clock writes ASCII, and whatever was in its memory when it lost power."""
    return _CLOCKS_OWN_RECORD.search(data) is not None


def is_clock_log(sheet: Sheet) -> bool:
    return any(
        len(cells) > 1
        and _KNOWABLE.fullmatch(cells[0].strip("\0 "))
        and _MOMENT.fullmatch(cells[1])
        and all(re.fullmatch(r"[-.\d]*", cell) for cell in cells[2:])
        for _number, cells in islice(sheet.lines(), _LINES_TO_TRY)
    )


def read_clock_log(batch: Batch, sheet: Sheet) -> None:
    dates = Dates(lambda: (cells[1][:100] for _number, cells in sheet.lines() if len(cells) > 1))
    whole = {cells[0] for _number, cells in islice(sheet.lines(), _LINES_TO_TRY) if _NUMBER.fullmatch(cells[0])}
    tails = {number[start:] for number in whole for start in range(1, len(number))} - whole
    for number, cells in sheet.lines():
        place = Place(sheet.name, number)
        for record in _records(cells, tails):
            try:
                _read_record(batch, place, record, dates)
            except PortalError as refusal:
                batch.report.skip(place, refusal.message)
        batch.count_row()


def _records(cells: list[str], tails: set[str]) -> list[list[str]]:
    """A line's one record, or those on either side of a run of NUL bytes."""
    line = "\t".join(cells)
    if "\0" not in line:
        return [cells]
    records = []
    for index, piece in enumerate(re.split("\0+", line)):
        # The run may have eaten the first digits of the number that follows it.
        is_cut = index > 0 and piece.partition("\t")[0] in tails
        if piece.strip():
            records.append([piece] if is_cut else [cell.strip() for cell in piece.split("\t")])
    return records or [["NUL"]]


def _read_record(batch: Batch, place: Place, cells: list[str], dates: Dates) -> None:
    number = identifier(cells[0][:100])
    moment = _MOMENT.fullmatch(cells[1]) if len(cells) > 1 else None
    if not (moment and _KNOWABLE.fullmatch(number) and cells[0].isprintable()):
        raise PortalError(_("The line is damaged: “%(text)s”.") % {"text": " ".join(cells)[:60]})
    batch.add_punch(place, who(number, "clock", "", bool(_NUMBER.fullmatch(number))), dates.moment(cells[1]))
