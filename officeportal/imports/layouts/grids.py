"""A rota as team leaders make it: people down, and days across."""

import re
from collections.abc import Collection

from django.utils.translation import gettext as _

from attendance.rules.groups import read_day
from attendance.rules.shifts import looks_like_hours
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain
from officeportal.imports.batch import Batch, RotaRow
from officeportal.imports.layouts import results
from officeportal.imports.layouts.plain import person_of
from officeportal.imports.reading.days import WrittenDay
from officeportal.imports.reading.grids import GridBlock
from officeportal.imports.reading.months import iso, read_titles, real_date, whole_days
from officeportal.imports.reading.sheets import MOST_ROWS
from officeportal.imports.reading.tables import BLANKS, Row
from officeportal.imports.report import Place

_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)? ?[人天h%]?")
_MOST_NAMED = 10


def why_no_rota(blocks: list[GridBlock], shifts: Collection[str]) -> str:
    """Empty if it is one. `shifts` are the names that are known, in lower case."""
    rows = ((block, row) for block in blocks for row in block.rows if not _is_total(block, row, shifts))
    texts = list(dict.fromkeys(row.cells[index] for block, row in rows for index in block.filled(row)))
    named = [text for text in texts if isinstance(read_day(text), str)]
    strange = [text for text in named if plain(text).casefold() not in shifts]
    # A clock lists its own numbers for shifts, under bare days.
    is_clocks = (
        texts and all(map(_NUMBER.fullmatch, texts)) and not any(day.has_month for day in blocks[0].days.values())
    )
    about = {"sheet": blocks[0].table.sheet.name, "names": ", ".join(text[:40] for text in named[:_MOST_NAMED])}
    if is_clocks or results.shows_results(blocks[0].titles, strange):
        return (
            _(
                "“%(sheet)s” has people by days, but shows attendance or a clock's numbers. If it is a rota, say so in "
                "its title, and put only shifts in its cells."
            )
            % about
        )
    if named and strange == named and not any(map(looks_like_hours, named)):
        return (
            _(
                "“%(sheet)s” has people by days, but none of its shifts was found: %(names)s. If it is a rota, add or "
                "import those shifts first."
            )
            % about
        )
    return ""


def _is_total(block: GridBlock, row: Row, shifts: Collection[str]) -> bool:
    """Such as the heads on each day. It has a label, where a person would have an ID and a name."""
    cells = [row.cells[index] for index in block.filled(row)]
    labels = {row.cells[index] for index in block.table.columns.values()} - BLANKS
    return len(labels) < 2 and all(map(_NUMBER.fullmatch, cells)) and not set(cells) <= set(shifts)


def read_grid(batch: Batch, blocks: list[GridBlock], shifts: Collection[str]) -> None:
    sheet, report = blocks[0].table.sheet.name, batch.report
    for block in blocks:
        rows = [row for row in block.rows if block.filled(row) and not _is_total(block, row, shifts)]
        try:
            _require_heading_for_each(block, rows)
            days = _days(batch, block, rows)
        except PortalError as refusal:
            message = _("The rota “%(sheet)s” cannot be read. %(cause)s")
            raise PortalError(message % {"sheet": sheet, "cause": refusal.message}) from None
        for row in rows:
            with report.skipping(Place(sheet, row.number)):
                _read_row(batch, block, row, days)
            batch.count_row()
    if len(batch.rota) > MOST_ROWS:
        raise PortalError(
            _("The file has too many rota days: the limit is %(limit)s. Split it into several.")
            % {"limit": f"{MOST_ROWS:,}"}
        )
    first = blocks[0]
    read = {*first.days, *first.table.columns.values()}
    report.note_unread(sheet, [each for at, each in enumerate(first.table.headings) if each and at not in read])
    if any(row.cells[at] in ("/", "-", "—") for block in blocks for row in block.rows for at in block.days):
        report.notes.append(
            _("In “%(sheet)s”, a cell with only - or / changed nothing. For a day off, write rest.") % {"sheet": sheet}
        )


def _require_heading_for_each(block: GridBlock, rows: list[Row]) -> None:
    """Between the days there may be subtotals, but no shifts."""
    for index in sorted(set(range(min(block.days), max(block.days))) - block.days.keys()):
        for row in rows if index not in block.table.columns.values() else ():
            if (cell := row.cells[index]) not in BLANKS and not _NUMBER.fullmatch(cell):
                raise PortalError(
                    _("Cell %(cell)s is under no day. Give each day one column, headed by its number or date.")
                    % {"cell": row.cell_name(index)}
                )


def _days(batch: Batch, block: GridBlock, rows: list[Row]) -> dict[int, WrittenDay]:
    used = [any(row.cells[index] not in BLANKS for row in rows) for index in block.days]
    days, is_inferred = whole_days(list(block.days.values()), read_titles(block.titles), used)
    if is_inferred:
        batch.report.notes.append(
            _("The days of “%(sheet)s” were taken to be %(first)s to %(last)s.")
            % {"sheet": block.table.sheet.name, "first": iso(days[0]), "last": iso(days[-1])}
        )
    return dict(zip(block.days, days, strict=True))


def _read_row(batch: Batch, block: GridBlock, row: Row, days: dict[int, WrittenDay]) -> None:
    """A bad cell does not lose the row's other days."""
    row.check_width()
    place, person = Place(row.table.sheet.name, row.number), person_of(row)
    for index in block.filled(row):
        with batch.report.skipping(place):
            if not (day := real_date(days[index])):
                raise PortalError(_("“%(text)s” does not exist in the calendar.") % {"text": iso(days[index])})
            batch.rota.append(RotaRow(place, person, day, read_day(row.at(index, "shift"))))
