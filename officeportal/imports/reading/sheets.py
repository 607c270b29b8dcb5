"""What every kind of file is read into, and how large a file may be."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError

MEGABYTE = 2**20
MOST_BYTES = 100 * MEGABYTE
MOST_ROWS = 1_100_000
MOST_COLUMNS = 256
# Stands where a file holds bytes that are no text.
DAMAGE = "\N{REPLACEMENT CHARACTER}"

Line = tuple[int, list[str]]


class DateCell(str):
    """A workbook's date cell, as YYYY-MM-DD. A moment at midnight is stored in just the same way."""


@dataclass(frozen=True)
class Sheet:
    name: str
    height: int
    # Each call starts again at the top, and gives the number and cells of every row that is not empty.
    lines: Callable[[], Iterator[Line]]
    is_text: bool = False
    # How many empty columns stand before a row's first cell.
    first_column: int = 0
    # By row number, the first and last index of each cell that is merged over several columns.
    merged_across: Mapping[int, list[tuple[int, int]]] = field(default_factory=dict)


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise PortalError(
            _("The file is too large: the limit is %(limit)d MB. Split it into several.")
            % {"limit": MOST_BYTES // MEGABYTE}
        )


def check_height(rows: int) -> None:
    if rows > MOST_ROWS:
        raise PortalError(
            _("The file has too many rows: the limit is %(limit)s. Split it into several.")
            % {"limit": f"{MOST_ROWS:,}"}
        )
