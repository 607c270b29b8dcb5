"""Tells a roster from the other lists of people that HR keeps. Any of them has IDs and names."""

import re

from django.utils.translation import gettext as _

from officeportal.imports.reading.headings import is_loose
from officeportal.imports.reading.tables import Table

# With one of these, a list of people is an incomplete file of another layout.
_OF_OTHER_LAYOUTS = ("date", "time", "start", "end", "remaining", "capacity")
_OF_ROSTERS_ONLY = ("managerId", "clockId", "priorYears", "exempt")
# These are read, but a pay sheet is as likely to have them.
OF_ANY_LIST = ("group", "position", "staffType", "site", "probationEnd")
# What rosters hold and the portal does not read.
_PERSONNEL = re.compile(
    "序号|备注|状态|性别|年龄|出生|生日|民族|籍贯|国籍|户[籍口]|婚|政治|学[历位校]|院校|专业|毕业|身份证|证件|手机|电话|联系"
    "|[地住]址|岗位|职[位务级称]|员工类[型别]|用工|转正|试用|合同|[工司]龄|工作地|公司|银行|开户|考勤组|账号|英文名"
    r"|^(no\.?|#)$|note|remark|comment|status|gender|sex|\bage\b|birth|national|marital|degree|education|phone|mobile"
    "|contact|address|position|title|job|role|grade|level|employ|probation|contract|location|site|office|company|bank",
    re.IGNORECASE,
)
_OF_OTHER_LISTS = re.compile(
    "工资|薪|奖金|[应实]发|个税|课程|培训|考核|成绩|salary|wage|\\bpay|bonus|course|training|score", re.IGNORECASE
)
_OF_A_CONTRACT = re.compile("合同|试用|contract|probation", re.IGNORECASE)


def may_be_roster(table: Table) -> bool:
    return table.has("hireDate") or not any(map(table.has, _OF_OTHER_LAYOUTS))


def loose_columns(table: Table) -> set[str]:
    """A start date, and an end date beside it, may be those of anything."""
    if not table.has("startDate"):
        return set()
    return {"startDate", "endDate"} if table.has("endDate") and is_loose(table.heading("endDate")) else {"startDate"}


def columns_of_something_else(table: Table) -> set[str]:
    """Dates that cannot be those of the employment."""
    dates = filter(table.has, ("startDate", "endDate"))
    of_contract = {column for column in dates if _OF_A_CONTRACT.search(table.heading(column))}
    return of_contract | (loose_columns(table) if table.has("hireDate") or "startDate" in of_contract else set())


def why_doubted(table: Table, columns: list[str]) -> str:
    """Empty if the table, of which these columns would be read, is plainly a roster."""
    unread = table.headings_beside([*columns, *columns_of_something_else(table)])
    unknown = [heading for heading in unread if _OF_OTHER_LISTS.search(heading) or not _PERSONNEL.search(heading)]
    loose = [table.heading(column) for column in columns if column in loose_columns(table)]
    is_period = len(loose) > 1 and not any(map(table.has, _OF_ROSTERS_ONLY))
    is_other_list = not table.has("hireDate") and any(map(_OF_OTHER_LISTS.search, unknown))
    if not (
        len(unknown) > len(set(columns).difference(OF_ANY_LIST)) or is_other_list or (loose and unknown) or is_period
    ):
        return ""
    return _(
        "“%(sheet)s” lists people, but these columns are not a roster's: %(columns)s. If it is a roster, tick "
        "“This is a roster”, or give the command --roster."
    ) % {"sheet": table.sheet.name, "columns": ", ".join(heading[:40] for heading in [*unknown[:10], *loose])}
