"""A sheet with people down and days across. It may hold a block for each team, week or month."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, pairwise, takewhile, zip_longest

from officeportal.imports.reading.days import DayHeading, day_headings, weekday_of
from officeportal.imports.reading.headings import HEADER_DEPTH, PERSON, column_of
from officeportal.imports.reading.months import read_titles
from officeportal.imports.reading.sheets import Line, Sheet
from officeportal.imports.reading.tables import BLANKS, Row, Table, is_footer

# A corner cell that a diagonal splits.
_CORNER = re.compile(r"(日期|星期|date|day)*\W*(姓名|人员|员工|name|staff)(\W*(日期|星期|班次|date|day))*", re.I)
# What stands under or over the people's heading, in the rows of days and weekdays.
_LABELS = ("", "日期", "星期", "周", "date", "day", "weekday")
_LEGEND = re.compile(r"(图例|班次(说明|时间)?|备?注|说明|legend|key|notes?)( ?[:：].*)?", re.IGNORECASE | re.DOTALL)
_LONGEST_HEADING = 40


@dataclass
class GridBlock:
    table: Table
    # By column.
    days: dict[int, DayHeading]
    titles: list[str]
    rows: list[Row] = field(default_factory=list)

    def filled(self, row: Row) -> list[int]:
        return [index for index in self.days if row.cells[index] not in BLANKS]


def find_grid(sheet: Sheet) -> list[GridBlock]:
    """Empty if the sheet is no grid."""
    top = list(islice(sheet.lines(), HEADER_DEPTH))
    for index, (_number, cells) in enumerate(top):
        if _header(sheet, top, index):
            return _blocks(sheet)
        if any(map(_heads_people, cells)) and sum(map(bool, map(column_of, cells))) > 2:
            break
    return []


def _as_heading(cell: str) -> str:
    return "name" if len(cell) < _LONGEST_HEADING and not column_of(cell) and _CORNER.fullmatch(cell) else cell


@lru_cache(maxsize=10_000)
def _heads_people(cell: str) -> bool:
    return (column_of(_as_heading(cell)) or ("",))[0] in PERSON


def _people(table: Table) -> list[int]:
    return [table.columns[column] for column in PERSON if table.has(column)]


def _header(sheet: Sheet, lines: list[Line], index: int) -> tuple[GridBlock, list[Line]] | None:
    """If this line heads the people: the block, and its lines of days and weekdays, which may be over or under it."""
    number, cells = lines[index]
    if not any(map(_heads_people, cells)):
        return None
    table = Table(sheet, number, list(map(_as_heading, cells)))
    people = _people(table)
    taken = {at for column, at in table.columns.items() if column not in ("date", "shift")}

    def names_nobody(line: Line) -> bool:
        return all(line[1][at].casefold() in (*_LABELS, cells[at].casefold()) for at in people if at < len(line[1]))

    own, found = [lines[index]], []
    weekdays: dict[int, int] = {}
    below, above = lines[index + 1 : index + 3], lines[max(index - 2, 0) : index]
    for line in (lines[index], *takewhile(names_nobody, below), *filter(names_nobody, above)):
        days = {at: day for at, day in day_headings(line[1]).items() if at not in taken}
        named = {at: weekday for at, cell in enumerate(line[1]) if (weekday := weekday_of(cell)) is not None}
        if len(days) > 1 or (line[0] == number and any(day.has_month for day in days.values())):
            found.append(days)
        elif not named:
            continue
        weekdays |= named
        own.append(line)
    if not found:
        return None
    days = max(found, key=lambda each: (len(each), any(day.has_month for day in each.values())))
    days |= {at: days[at]._replace(weekday=weekdays[at]) for at in days.keys() & weekdays}
    if _counts_down(list(days.values())):
        days = dict(reversed(days.items()))
    table.keep_only([column for column in (*PERSON, "department") if table.has(column)])
    columns = list(zip_longest(table.headings, *(line[1] for line in own), fillvalue=""))
    table.headings = [next(filter(None, column), "") for column in columns]
    # A month may stand over its days, or before them.
    beside = {cell for column in columns[: max(days) + 1] for cell in column if not day_headings([cell])}
    return GridBlock(table, days, [cell for cell in beside if read_titles([cell]).months]), own


def _steps(days: list[DayHeading]) -> list[int]:
    return [later - earlier for earlier, later in pairwise(next(iter(day.readings.values())).day for day in days)]


def _counts_down(days: list[DayHeading]) -> bool:
    return _steps(days).count(-1) > len(days) / 2


def _blocks(sheet: Sheet) -> list[GridBlock]:
    lines = list(sheet.lines())
    blocks: list[GridBlock] = []
    # The lines since the last person's, which are titles if a header follows.
    loose: dict[int, list[str]] = {}
    header_end = 0
    for index, (number, cells) in enumerate(lines):
        if number <= header_end:
            continue
        if blocks and _goes_on_with_days(blocks[-1], cells):
            table = blocks[-1].table
            lines[index] = (
                number,
                [table.headings[at] if at in _people(table) else cell for at, cell in enumerate(cells)],
            )
        # Further right, 员工 may be someone's position.
        may_head = not blocks or any(map(_heads_people, lines[index][1][: max(_people(blocks[0].table)) + 1]))
        if may_head and (header := _header(sheet, lines, index)):
            block, own = header
            titles = [" ".join(filter(None, line[1])) for line in loose.items() if line not in own]
            block.titles += [title for title in titles if not _is_note(title)]
            _start(blocks, block, {*loose})
            loose, header_end = {}, max(line[0] for line in own)
            continue
        loose[number] = cells
        if blocks and not _is_note(next(filter(None, cells))):
            block = blocks[-1]
            row = Row(block.table, number, _unmerged(block, number, cells))
            block.rows.append(row)
            if block.filled(row) and any(row.cells[at].casefold() not in _LABELS for at in _people(block.table)):
                loose = {}
    return blocks


def _start(blocks: list[GridBlock], block: GridBlock, title_rows: set[int]) -> None:
    """A block with no month of its own is of the one before. A text file's name may be the day it was saved on."""
    if not blocks:
        block.titles += [] if block.table.sheet.is_text else [block.table.sheet.name]
    else:
        blocks[-1].rows = [row for row in blocks[-1].rows if row.number not in title_rows]
        titles, earlier = read_titles(block.titles), read_titles(blocks[-1].titles)
        block.titles += map(str, () if titles.years else earlier.years) if titles.months else blocks[-1].titles
    blocks.append(block)


def _is_note(text: str) -> bool:
    return is_footer(text) or _LEGEND.fullmatch(text) is not None


def _goes_on_with_days(block: GridBlock, cells: list[str]) -> bool:
    """A further row of days, such as 16 to 31, that does not repeat the people's heading. Totals do not count up."""
    if any(cells[at].casefold() not in _LABELS for at in _people(block.table) if at < len(cells)):
        return False
    days = [day for at, day in day_headings(cells).items() if at in block.days]
    counts_up = len(days) > 3 and _steps(days).count(1) >= len(days) - 2
    return counts_up or (len(days) > 1 and all(day.has_month and "." not in day.text for day in days))


def _unmerged(block: GridBlock, number: int, cells: list[str]) -> list[str]:
    """A cell that is merged over several days holds for each."""
    cells = cells + [""] * (len(block.table.headings) - len(cells))
    for first, last in block.table.sheet.merged_across.get(number, ()):
        if first in block.days:
            cells = [cells[first] if first < at <= last else cell for at, cell in enumerate(cells)]
    return cells
