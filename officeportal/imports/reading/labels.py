"""What a clock's report says beside a label: “工 号: 11”, and the period that it covers."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from officeportal.core.notation import plain

_WORDS = {
    "clockId": "考勤号码 考勤编号 考勤号 登记号码 登记号 acno",
    "employeeId": "员工工号 员工编号 人员编号 员工号 用户id 用户号 工号 工號 编号 userid employeeid id no",
    "name": "员工姓名 姓名 名字 name",
    "department": "所属部门 部门名称 部门 部門 department dept",
    # These only end the value of the label before them.
    "other": "考勤日期 考勤时间 统计日期 制表时间 日期 班次 职位 职务 date shift",
}
_FIELDS = {word: field for field, words in _WORDS.items() for word in words.split()}
_ANY = "|".join("[ .-]?".join(word) for word in _FIELDS)
_LABEL = re.compile(rf"(?<![a-z])({_ANY})\.? ?(?::|$)", re.IGNORECASE)
_LONGEST = 200
_DAY = r"(\d\d?) ?[-/.月] ?(\d\d?)(?!\d) ?日?(?: \d\d?:\d\d(?::\d\d)?)?"
_YEAR = r"(20\d\d) ?[-/.年] ?"
_TO = r" ?(?:[-~〜–—]{1,3}|至|到|to) ?"
_PERIODS = [
    re.compile(rf"(?<!\d){_YEAR}{_DAY}{_TO}(?:{_YEAR})?{_DAY}"),
    re.compile(rf"(?<!\d)(20\d\d)(\d\d)(\d\d){_TO}(20\d\d)(\d\d)(\d\d)(?!\d)"),
]


class Label(NamedTuple):
    column: int
    field: str
    value: str


class Period(NamedTuple):
    first: date
    last: date


@lru_cache(maxsize=10_000)
def _labels_of(cell: str) -> tuple[tuple[str, str], ...]:
    """Each label of a cell that starts with one, and what follows it there."""
    before, *parts = _LABEL.split(plain(cell))
    if before:
        return ()
    words = (re.sub("[ .-]", "", word).casefold() for word in parts[::2])
    return tuple((_FIELDS.get(word, "other"), value.strip()) for word, value in zip(words, parts[1::2], strict=True))


def person_labels(cells: list[str]) -> list[Label]:
    """A value is in its label's cell, or in the next that is filled. A table's header has labels and no values."""
    labels: list[Label] = []
    is_open = False
    for column, cell in enumerate(cells):
        if not cell:
            continue
        if found := _labels_of(cell[:_LONGEST]):
            labels += [Label(column, *each) for each in found]
        elif is_open and not cell.endswith((":", "：")):
            labels[-1] = labels[-1]._replace(value=cell)
        is_open = bool(found) and not found[-1][1]
    return [label for label in labels if label.field != "other"]


def period_in(cells: list[str]) -> Period | None:
    """“2026-07-27～2026-08-02”, or “2026/12/26 ~ 01/25”."""
    text = plain(" ".join(cell[:_LONGEST] for cell in cells if cell))
    for match in filter(None, (pattern.search(text) for pattern in _PERIODS)):
        year, month, day, last_year, *end = (int(part or 0) for part in match.groups())
        with suppress(ValueError):
            return Period(date(year, month, day), date(last_year or year + (end[0] < month), *end))
    return None
