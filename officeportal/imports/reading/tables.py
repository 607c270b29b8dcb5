"""A sheet's rows under their header."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _
from xlsxwriter.utility import xl_col_to_name

from officeportal.core.errors import PortalError
from officeportal.imports.reading.dates import Dates
from officeportal.imports.reading.headings import HEADER_DEPTH, column_of, title_of
from officeportal.imports.reading.sheets import DAMAGE, Sheet

BLANKS = {"", "-", "--", "—", "——", "/", "无", "N/A", "n/a", "NULL", "null", "NaN", "nan", "NaT", "None"}
# What a spreadsheet shows for a formula that has failed. #### is a column too narrow for its value.
_ERROR = re.compile(r"#(N/A|NULL!|DIV/0!|NAME\?|GETTING_DATA|[A-Z]+!|#{2,})|Err:\d+")
_FOOTER = re.compile(
    r"(合计|总计|小计|共计|(grand |sub)?totals?)([ :：].*)?"
    r"|((制表|填表|审核|审批)(人|日期|时间)?|备?注|说明|notes?|prepared by) ?[:：].*|```",
    re.IGNORECASE | re.DOTALL,
)
_UNREADABLE = re.compile(f"[{DAMAGE}\0-\x08\x0e-\x1f]")
_DATE_COLUMNS = (
    *("hireDate", "endDate", "effectiveDate", "probationEnd", "patternStart"),
    *("date", "time", "start", "startDate", "end", "lastDate"),
)
_LONGEST_CELL = 2000


def is_footer(first_cell: str) -> bool:
    return _FOOTER.fullmatch(first_cell) is not None


class Table:
    def __init__(self, sheet: Sheet, header_row: int, headings: list[str]) -> None:
        self.sheet, self.header_row, self.headings = sheet, header_row, headings
        named = sorted((*found, index) for index, heading in enumerate(headings) if (found := column_of(heading)))
        self.columns = {column: index for column, _rank, index in reversed(named)}
        # Columns that two headings name in just the same way.
        self.doubled = {
            column
            for column, rank, index in named
            if index != self.columns[column] and column_of(headings[self.columns[column]]) == (column, rank)
        }

        # Then a look-up that has found nothing is as harmless as a blank.
        self.blank_keeps_old = False

    def keep_only(self, columns: Collection[str]) -> None:
        self.columns = {column: self.columns[column] for column in columns}

    def heading(self, column: str) -> str:
        return self.headings[self.columns[column]]

    def has(self, *columns: str) -> bool:
        return all(column in self.columns for column in columns)

    def headings_beside(self, columns: Collection[str]) -> list[str]:
        used = {self.columns.get(column) for column in columns}
        return [heading for index, heading in enumerate(self.headings) if heading and index not in used]

    def rows(self) -> Iterator["Row"]:
        """Without totals and footnotes, and without the header where pages or pasted files repeat it."""
        first = min(self.columns.values())
        for number, cells in self.sheet.lines():
            if number > self.header_row and not is_footer(next(filter(None, cells))):
                cells += [""] * (len(self.headings) - len(cells))
                if cells[first] != self.headings[first]:
                    yield Row(self, number, cells)

    @cached_property
    def has_times(self) -> bool:
        """Whether the time column holds more than dates."""
        return any(":" in row.cells[self.columns["time"]] for row in self.rows())

    @cached_property
    def dates(self) -> Dates:
        places = [self.columns[column] for column in _DATE_COLUMNS if self.has(column)]
        return Dates(lambda: (row.cells[place][:100] for row in self.rows() for place in places))


class Row:
    __slots__ = ("cells", "number", "table")

    def __init__(self, table: Table, number: int, cells: list[str]) -> None:
        self.table, self.number, self.cells = table, number, cells

    def __getitem__(self, column: str) -> str:
        """The cell's text, which is empty if the table lacks the column."""
        index = self.table.columns.get(column)
        return "" if index is None else self.at(index, column)

    def at(self, index: int, column: str) -> str:
        """`column` is what a refusal calls it."""
        if (text := self.cells[index]) in BLANKS:
            return ""
        if len(text) > _LONGEST_CELL:
            raise PortalError(_("%(column)s is too long.") % {"column": title_of(column)})
        if text[0] in "#E" and _ERROR.fullmatch(text):
            if text == "#N/A" and self.table.blank_keeps_old:
                return ""
            raise PortalError(
                _("%(column)s, in cell %(cell)s, holds the error %(text)s. Mend its formula, or type the value.")
                % {"column": title_of(column), "cell": self.cell_name(index), "text": text}
            )
        if _UNREADABLE.search(text):
            raise PortalError(
                _(
                    "%(column)s is damaged: it has a quotation mark that is never closed, or characters that cannot "
                    "be read. Save the file as xlsx or as “CSV UTF-8”."
                )
                % {"column": title_of(column)}
            )
        return text

    def cell_name(self, index: int) -> str:
        return f"{xl_col_to_name(self.table.sheet.first_column + index)}{self.number}"

    def required(self, column: str) -> str:
        if text := self[column]:
            return text
        raise PortalError(_("%(column)s is empty.") % {"column": title_of(column)})

    def filled(self, readers: Mapping[str, tuple[str, Callable[[str], Any]]]) -> dict[str, Any]:
        """The values of the cells that are not blank. `readers` give each column's model field, and how it is read."""
        return {field: read(self[column]) for column, (field, read) in readers.items() if self[column]}

    def check_width(self) -> None:
        if self.table.sheet.is_text and any(self.cells[len(self.table.headings) :]):
            raise PortalError(
                _("The row has more cells than the header. Put quotation marks around a cell that holds the separator.")
            )


def possible_tables(sheet: Sheet) -> Iterator[Table]:
    """The sheet under each of its top rows that names a column. Headings may take two rows."""
    top = list(islice(sheet.lines(), HEADER_DEPTH))
    for (number, cells), (next_number, below) in zip(top, [*top[1:], (0, [])], strict=False):
        table = Table(sheet, number, cells)
        if not table.columns:
            continue
        is_continued = len(below) == len(cells) and all(
            below[index] in ("", cells[index]) or column_of(below[index]) for index in table.columns.values()
        )
        if is_continued and next_number == number + 1:
            yield Table(sheet, next_number, [_heading(*pair) for pair in zip(cells, below, strict=True)])
        yield table


def _heading(upper: str, lower: str) -> str:
    return upper if column_of(upper) or not lower else lower
