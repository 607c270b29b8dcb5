"""CSV, TSV and their relatives."""

import csv
import math
from collections.abc import Iterator
from functools import partial
from itertools import islice

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.imports.reading.headings import HEADER_DEPTH, is_heading
from officeportal.imports.reading.sheets import DAMAGE, MOST_COLUMNS, Line, Sheet, check_height

# With a Western code page among them, or UTF-16 that has no byte-order mark, short files of Chinese names are misread.
_ENCODINGS = ["utf_8", "gb18030", "utf_16"]
_SEPARATORS = "\t,;|，；"
# Otherwise each line with a stray quote could be followed to the end of the file.
_MOST_LINES_IN_A_ROW = 100


def decoded(data: bytes) -> str:
    """In the first of the encodings in which the bytes are valid."""
    # A table is no prose, so how natural each reading looks says nothing.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    text = next((each for name in _ENCODINGS for each in readings if name in each.could_be_from_charset), None)
    if text is None:
        raise PortalError(
            _("The file is not a workbook, nor text in UTF-8, GBK or UTF-16. Save it as xlsx or as “CSV UTF-8”.")
        )
    return str(text)


def read_delimited(name: str, text: str) -> Sheet:
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    check_height(text.count("\n"))
    lines = text.rstrip("\x1a\0").split("\n")
    return Sheet(name, len(lines), partial(_records, lines, _separator(lines)), is_text=True)


def _separator(lines: list[str]) -> str:
    """The one that cuts a header into known headings or, with no header, that most lines hold."""
    top = [line[:10_000] for line in islice(filter(str.strip, lines), HEADER_DEPTH)]

    def fit(separator: str) -> tuple[int, int]:
        headings = max((sum(map(is_heading, line.split(separator, MOST_COLUMNS))) for line in top), default=0)
        return headings if headings > 1 else 0, sum(separator in line for line in top)

    return max(_SEPARATORS, key=fit)


def _records(lines: list[str], separator: str) -> Iterator[Line]:
    index = folded = 0
    while index < len(lines):
        line = lines[index]
        cells, length = _quoted(lines, index, separator) if '"' in line else (line.split(separator, MOST_COLUMNS), 1)
        cells = [cell.strip() for cell in cells[: MOST_COLUMNS + 1]]
        if any(cells):
            # Rows are numbered as a spreadsheet shows them, where a cell's own line breaks do not count.
            yield index - folded + 1, cells
        index += length
        folded += length - 1


def _quoted(lines: list[str], first: int, separator: str) -> tuple[list[str], int]:
    """A record with quotes in it, and how many lines it takes. A stray quote spoils only its own line."""
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader = read((lines[index] + "\n" for index in range(first, len(lines))[:_MOST_LINES_IN_A_ROW]), strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        line = lines[first][: csv.field_size_limit() - 1]
        is_whole = line == lines[first] and line.count('"') % 2 == 0
        return next(read([line if is_whole else line.replace('"', DAMAGE) + DAMAGE])), 1
