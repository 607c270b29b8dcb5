"""The two ways in which a clock's report lays out one person's days: across under their name, or down a card."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, pairwise

from officeportal.core.notation import plain
from officeportal.imports.reading.days import DayHeading, day_headings, weekday_of
from officeportal.imports.reading.headings import HEADER_DEPTH
from officeportal.imports.reading.labels import Label, Period, period_in, person_labels
from officeportal.imports.reading.sheets import Line, Sheet
from officeportal.imports.reading.tables import Row, Table, is_footer

_IN_OR_OUT = re.compile(r"([上下]班|签[到退])\d?(时间|打卡)?|(check|clock)?(in|out)|(on|off)duty")
_MADE_ON = re.compile(r"(制表|打印|导出|生成)(时间|日期)")
_SHORTEST_MONTH = 28


@dataclass
class Timecard:
    """One person's part of a sheet."""

    row: int
    labels: list[Label]
    period: Period | None
    days: list[DayHeading] = field(default_factory=list)
    # Each filled cell's row and column, and the index of its day, if it has one.
    cells: list[tuple[Row, int, int | None]] = field(default_factory=list)
    # A card has a place for each punch of the shift, and leaves out the others.
    is_card: bool = False


def find_timecards(sheet: Sheet) -> list[Timecard]:
    """Empty if the sheet is no clock's report."""
    top = list(islice(sheet.lines(), HEADER_DEPTH))
    if _name_someone([label for _number, cells in top for label in person_labels(cells)]):
        for find in (_cards, _blocks):
            if any(each.days and _name_someone(each.labels) for each in find(sheet, top)):
                return list(find(sheet, sheet.lines()))
    return []


def _name_someone(labels: list[Label]) -> bool:
    """A name may be blank. A table's header has no number beside its labels."""
    has_number = any(label.field.endswith("Id") and re.search(r"\d", label.value) for label in labels)
    return has_number and any(label.field == "name" for label in labels)


@lru_cache(maxsize=10_000)
def _is_in_or_out(cell: str) -> bool:
    return _IN_OR_OUT.fullmatch(re.sub("[ -]", "", plain(cell)).casefold()) is not None


def _in_and_out(cells: list[str]) -> bool:
    """A card's totals may have a heading 上班 too, among many others."""
    count = sum(_is_in_or_out(cell) for cell in cells if cell)
    return count > 1 and 2 * count >= sum(map(bool, cells)) and not person_labels(cells)


def _is_remark(cells: list[str]) -> bool:
    first = "".join(next(filter(None, cells), "").split())
    return is_footer(first) or _MADE_ON.match(first) is not None


def _days(cells: list[str]) -> dict[int, DayHeading]:
    """Empty unless they count up, as totals do not."""
    days = day_headings(["" if cell.startswith(("0.", "0,")) else cell for cell in cells])
    numbers = [{each.day for each in day.readings.values()} for day in days.values()]
    steps = sum(
        any(day + 1 in later or (day >= _SHORTEST_MONTH and 1 in later) for day in earlier)
        for earlier, later in pairwise(numbers)
    )
    return days if 2 * steps >= len(days) - 1 else {}


def _line_of_days(cells: list[str]) -> dict[int, DayHeading]:
    """It holds little else."""
    days = _days(cells)
    return days if 4 * len(days) >= 3 * sum(map(bool, cells)) else {}


def _blocks(sheet: Sheet, lines: Iterable[Line]) -> Iterator[Timecard]:
    """A line of labels starts each. The line of days is at the top of the sheet, or in each block."""
    table = Table(sheet, 0, [])
    block: Timecard | None = None
    period: Period | None = None
    days: dict[int, DayHeading] = {}
    for number, cells in lines:
        stated = period_in(cells)
        period = stated or period
        if labels := person_labels(cells):
            yield from [block] if block else ()
            heads_a_grid = len(_days(cells)) > len(labels)
            block = None if heads_a_grid else Timecard(number, labels, period, list(days.values()))
        elif stated or _is_remark(cells):
            continue
        elif (found := _line_of_days(cells)) and (len(found) > 1 or not days or found.keys() == days.keys()):
            days = found
            if block:
                # They may be the rest of this person's month, or head the next person's.
                yield block
                block = Timecard(block.row, block.labels, period, list(days.values()))
        elif block:
            row, order = Row(table, number, cells), {column: index for index, column in enumerate(days)}
            block.cells += [(row, column, order.get(column)) for column, cell in enumerate(cells) if cell]
    yield from [block] if block else ()


def _cards(sheet: Sheet, lines: Iterable[Line]) -> Iterator[Timecard]:
    """Cards stand side by side: their labels, a line of “in” and “out”, and a line a day."""
    head: list[Line] = []
    body: list[Line] = []
    period: Period | None = None
    for line in lines:
        if body and (person_labels(line[1]) or period_in(line[1])):
            yield from _side_by_side(sheet, head, body, period)
            head, body = [], []
        if body or _in_and_out(line[1]):
            body.append(line)
        else:
            head.append(line)
            period = period_in(line[1]) or period
    if body:
        yield from _side_by_side(sheet, head, body, period)


def _side_by_side(sheet: Sheet, head: list[Line], body: list[Line], period: Period | None) -> Iterator[Timecard]:
    (number, headings), table = body[0], Table(sheet, 0, [])
    width = max(len(cells) for _number, cells in (*head, *body))
    rows = [Row(table, at, cells + [""] * (width - len(cells))) for at, cells in body[1:] if not _is_remark(cells)]
    above = dict(enumerate(head[-1][1])) if head else {}
    # By the column of each card's days: those days by row, and the columns of its punches.
    cards: dict[int, tuple[dict[int, DayHeading], list[int]]] = {}
    takes_punches = False
    for column, heading in enumerate(headings + [""] * (width - len(headings))):
        if _is_in_or_out(heading):
            takes_punches = True
        elif days := _days([row.cells[column] for row in rows]):
            cards[column], takes_punches = (_with_weekdays(days, rows, column), []), False
        elif heading or above.get(column):
            takes_punches = False
        if takes_punches and cards:
            cards[max(cards)][1].append(column)
    cards = {column: card for column, card in cards.items() if card[1]}
    # With no values, they are the upper half of a table's header.
    lines = head[:-1] if not any(label.value for label in person_labels(list(above.values()))) else head
    labels = [(at, label) for at, cells in lines for label in person_labels(cells)]
    for left, right in pairwise([*cards, width]):
        days, columns = cards[left]
        start = 0 if left == min(cards) else left
        own = [(at, label) for at, label in labels if start <= label.column < right]
        stated = next(filter(None, (period_in(cells[start:right]) for _at, cells in reversed(head))), period)
        order = {row: index for index, row in enumerate(days)}
        cells = [(row, at, order.get(index)) for index, row in enumerate(rows) for at in columns if row.cells[at]]
        first_row = own[0][0] if own else number
        yield Timecard(first_row, [label for _at, label in own], stated, list(days.values()), cells, is_card=True)


def _with_weekdays(days: dict[int, DayHeading], rows: list[Row], column: int) -> dict[int, DayHeading]:
    """They may have a column of their own."""
    beside = {at: weekday_of("".join(rows[at].cells[column + 1 : column + 2])) for at in days}
    return {at: day if beside[at] is None else day._replace(weekday=beside[at]) for at, day in days.items()}
