"""The cells of the layout Approval flows."""

import re

from officeportal.core.notation import plain
from officeportal.imports.batch import Batch, FlowRow
from officeportal.imports.reading.headings import PERSON
from officeportal.imports.reading.tables import Row, Table
from officeportal.imports.reading.values import day_count
from officeportal.imports.report import Place

FLOW_COLUMNS = ("overDays", "department", "cc")
# A list of requests has types and approvers too.
_OF_REQUESTS = (*PERSON, "date", "time", "start", "startDate", "end", "endDate", "lastDate", "reason")
_REQUESTER = re.compile("申请人|发起人|提交人|请假人|审批(编号|单号|结果)|applicant|requester|submitte", re.IGNORECASE)


def may_be_flows(table: Table) -> bool:
    if any(map(table.has, _OF_REQUESTS)) or any(map(_REQUESTER.search, table.headings)):
        return False
    return any(map(table.has, ("steps", "overDays", "cc")))


def flow_row(batch: Batch, place: Place, row: Row) -> None:
    days = re.sub(r"(?i)^(>|超过|大于|over|more than) ?", "", plain(row["overDays"]))
    cc = row["cc"] if row.table.has("cc") else None
    batch.flows.append(
        FlowRow(place, row.required("type"), day_count(days or "0"), row["department"], row.required("steps"), cc)
    )
