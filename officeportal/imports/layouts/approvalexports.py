"""DingTalk's export of approvals: a row for each, or for each of its days or journeys."""

import re
from collections import defaultdict
from datetime import date, datetime
from itertools import islice, zip_longest

from django.utils.translation import gettext as _

from attendance.models import Punch, Request
from attendance.rules.claims import CORRECTION, OFFSITE, OVERTIME
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain
from officeportal.imports.batch import Approval, Batch, RequestRow, VendorAccount, Who, who
from officeportal.imports.layouts.approvals import kind_of
from officeportal.imports.layouts.exports import DINGTALK, without_leaver_mark
from officeportal.imports.layouts.plain import request_edge
from officeportal.imports.reading.headings import HEADER_DEPTH
from officeportal.imports.reading.sheets import DateCell, Sheet
from officeportal.imports.reading.tables import Row, Table
from officeportal.imports.reading.values import choice, identifier, number, unspaced
from officeportal.imports.report import Place

# Companies edit their forms. Of a column's names, the first that is filled in a row counts.
_NAMES = {
    "数据id": "数据id",
    "审批编号": "审批编号 审批单编号",
    "标题": "标题 审批标题",
    "审批状态": "审批状态",
    "审批结果": "审批结果",
    "employeeId": "发起人工号",
    "userId": "发起人userid",
    "name": "发起人姓名 发起人",
    "department": "发起人部门",
    "加班人": "加班人 加班人员 请假人 外出人 出差人 实际申请人",
    "同行人": "同行人",
    "type": "请假类型 假期类型 休假类型 请假类别 假别",
    "start": "开始时间 加班开始时间 请假开始时间 外出开始时间 出差开始时间 起始时间",
    "startDate": "开始日期",
    "end": "结束时间 加班结束时间 请假结束时间 外出结束时间 出差结束时间 截止时间",
    "lastDate": "结束日期",
    "time": "补卡时间 补卡时间点",
    "时长": "时长 总时长 加班时长 请假时长 外出时长",
    "compensation": "加班核算方式 加班补偿 加班补偿方式 补偿方式",
    "reason": "加班原因 加班事由 请假事由 请假原因 外出事由 出差事由 缺卡原因 补卡理由 补卡原因 事由 原因",
}
_COLUMNS = {name: (column, rank) for column, names in _NAMES.items() for rank, name in enumerate(names.split())}
_REQUIRED = ("标题", "审批状态", "name")
# The upper heading of the columns that differ between the rows of one approval.
_PARTS = re.compile("明细|行程")
_DETAILS = ("", "明细", "加班时间", "加班日期", "日期", "小时")
_UNIT = re.compile(r" ?\((小时|半?天)\)$")
_Status = Request.Status
_STATES = {
    _Status.APPROVED: "完成 已完成 已结束 结束 审批通过 已通过 completed",
    _Status.PENDING: "审批中 进行中 处理中 待审批 running",
    # An approval that is modified gives way to a new one.
    _Status.CANCELLED: "已撤销 撤销 终止 已终止 已撤回 已取消 已修改 terminated canceled",
    _Status.REJECTED: "已拒绝 审批拒绝 审批未通过",
}
_RESULTS = {
    _Status.APPROVED: "同意 通过 已同意 已通过 审批通过 agree",
    _Status.REJECTED: "拒绝 已拒绝 不同意 驳回 已驳回 未通过 审批拒绝 审批未通过 refuse",
    _Status.CANCELLED: "已撤销 撤销",
}
# Forms that only mention leave, overtime or a journey.
_OTHER_FORM = re.compile("报销|费|补贴|津贴|餐|用车|借款|预支|销假|撤销|取消|[换调]班|余额")
_LEAVE = re.compile("假|[调补]休")


class ApprovalTable(Table):
    """Its headings may take two rows, and several columns may have one name."""

    def __init__(self, sheet: Sheet, header_row: int, upper: list[str], lower: list[str]) -> None:
        pairs = list(zip_longest(upper, lower, fillvalue=""))
        super().__init__(sheet, header_row, [above or below for above, below in pairs])
        ranked: defaultdict[str, list[tuple[bool, int, int]]] = defaultdict(list)
        # The columns of 明细 that have a day and its hours.
        self.details: list[int] = []
        part = ""
        for index, (above, below) in enumerate(pairs):
            part = above or part
            is_part = bool(_PARTS.search(part))
            heading = _key(below) if _key(below) in _COLUMNS or is_part else _key(above)
            column, rank = _COLUMNS.get(heading or _key(above), ("", 0))
            if is_part and "行程" not in part and (column == "时长" or heading in _DETAILS):
                self.details.append(index)
            elif column:
                ranked[column].append((not is_part, rank, index))
        # Parts with times of their own, as journeys have, need no placing.
        if any(not is_whole for is_whole, _rank, _index in ranked.get("start", ())):
            self.details = []
            ranked.pop("时长", None)
        self.choices = {column: [index for *_rank, index in sorted(each)] for column, each in ranked.items()}
        self.columns = {column: indexes[0] for column, indexes in self.choices.items()}

    def text(self, row: Row, column: str) -> str:
        return next(filter(None, (row.at(index, column) for index in self.choices.get(column, ()))), "")


def _key(heading: str) -> str:
    return re.sub(r"\(.*?\)|[\W_]", "", plain(heading[:100])).casefold()


def find_approvals(sheet: Sheet) -> ApprovalTable | None:
    top = list(islice(sheet.lines(), HEADER_DEPTH))
    for (row, cells), (next_row, below) in zip(top, [*top[1:], (0, [])], strict=False):
        if any("审" in cell for cell in cells) and (table := ApprovalTable(sheet, row, cells, [])).has(*_REQUIRED):
            marks = [table.columns[column] for column in _REQUIRED]
            is_continued = below and all(below[at : at + 1] in ([], [""], [cells[at]]) for at in marks)
            return ApprovalTable(sheet, next_row, cells, below) if is_continued else table
    return None


def read_approvals(batch: Batch, tables: list[ApprovalTable]) -> None:
    if not batch.accounts:
        batch.source = Punch.Source.DINGTALK
    reader = _Reader(batch)
    for table in tables:
        reader.table = table
        batch.read(table, reader.read_row)
    batch.approvals += reader.approvals.values()
    if reader.with_companions:
        message = _("Companions (同行人) get no request of their own. Add theirs, or import the monthly report.")
        batch.report.notes.append(message)


class _Reader:
    table: ApprovalTable

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.approvals: dict[tuple[object, ...], Approval] = {}
        self.with_companions = False

    def read_row(self, place: Place, row: Row) -> None:
        table, kind, status = self.table, self._kind(row), self._status(row)
        start, end, halves = self._period(row, kind)
        compensation = _compensation(table.text(row, "compensation")) if kind == OVERTIME else None
        length = plain(table.text(row, "时长"))
        in_hours = "时" in length or ("天" not in length and isinstance(start, datetime))
        hours = number(length) if kind == OVERTIME and re.fullmatch(r"[\d.,]+ ?(个?小时|h)?", length) else None
        reason, reference = table.text(row, "reason"), self._reference(row)
        was_approved = status == _Status.CANCELLED and row["审批结果"] in _RESULTS[_Status.APPROVED].split()
        for person in self._people(place, row):
            unit = "hours" if in_hours else "days"
            request = RequestRow(place, person, kind, start, end, *halves, status, compensation, reason, unit)
            key = (reference or status, person, kind, start, end, *halves)
            # Exports that were pasted together may have one approval at two stages.
            if key not in self.approvals or _stage(status) > _stage(self.approvals[key].request.status):
                self.approvals[key] = Approval(request, reference, hours, was_approved)
            self._add_day(self.approvals[key], row)
        self.with_companions |= status == _Status.APPROVED and bool(table.text(row, "同行人"))

    def _kind(self, row: Row) -> str:
        """赵一提交的加班"""
        title = unspaced(row.required("标题"))
        form = re.sub(r"^.*?(提交|发起)的|^[^撤]*的|\(.*?\)", "", title).strip()
        form = re.sub("(申请|审批|流程)?[单表]?$", "", form.removeprefix(unspaced(row["name"])))
        kind = kind_of(form)
        if _OTHER_FORM.search(form) or not (kind in (OVERTIME, OFFSITE, CORRECTION) or _LEAVE.search(form)):
            raise PortalError(
                _("“%(text)s” is not leave, off-site work, overtime or a correction with its dates.") % {"text": title}
            )
        if kind in (OVERTIME, OFFSITE, CORRECTION):
            return kind
        if named := _UNIT.sub("", unspaced(self.table.text(row, "type"))):
            return kind_of(named)
        if re.search("[请休]假$", form) and not form.endswith(("年休假", "调休假")):
            raise PortalError(_("The type of leave (请假类型) is missing."))
        return form

    def _status(self, row: Row) -> str:
        """完成 says only that it is over."""
        state = choice(row.required("审批状态"), _STATES)
        if state != _Status.APPROVED or (not row["审批结果"] and "通过" in row["审批状态"]):
            return state
        return choice(row.required("审批结果"), _RESULTS)

    def _period(self, row: Row, kind: str) -> tuple[date | datetime, date | datetime | None, tuple[str, str]]:
        texts = {column: self.table.text(row, column) for column in ("time", "start", "startDate", "end", "lastDate")}
        if kind == CORRECTION:
            text = texts["time"] or texts["start"] or row.required("time")
            return row.table.dates.moment(f"{text} 00:00" if isinstance(text, DateCell) else text), None, ("", "")
        edges = [(texts["start"], texts["startDate"]), (texts["end"], texts["lastDate"])]
        # A workbook keeps a moment at midnight as a date.
        has_times = any(":" in text for text, _day in edges)
        edges = [(f"{text} 00:00" if has_times and isinstance(text, DateCell) else text, day) for text, day in edges]
        (start, start_half), (end, end_half) = (
            request_edge(row, text if text or day else row.required(column), day)
            for column, (text, day) in zip(("start", "end"), edges, strict=True)
        )
        assert start
        return start, end, (start_half, end_half)

    def _reference(self, row: Row) -> str:
        """A spreadsheet rounds the 21 digits of 审批编号."""
        text = row["数据id"] or row["审批编号"]
        return "" if re.fullmatch(r"[\d.,]+E\+\d+", text, re.IGNORECASE) else identifier(text)

    def _people(self, place: Place, row: Row) -> list[Who]:
        """Someone may ask for others, who are then known by name alone."""
        name = without_leaver_mark(unspaced(row.required("name")))
        others = re.split("[,，、;；\n]", self.table.text(row, "加班人"))
        names = dict.fromkeys(filter(None, map(without_leaver_mark, map(unspaced, others)))) or [name]
        return [self._sender(place, row, name) if each == name else who(each, "id", "", False) for each in names]

    def _sender(self, place: Place, row: Row, name: str) -> Who:
        code = identifier(row["employeeId"])
        if not (key := identifier(row["userId"]) or code):
            return who(name, "id", "", False)
        account = VendorAccount(place, code, name, DINGTALK.department(row["department"]), False, is_listed=False)
        self._batch.accounts.setdefault(key, account)
        return who(key, "account")

    def _add_day(self, approval: Approval, row: Row) -> None:
        """One day that cannot be read leaves the whole approval in doubt."""
        try:
            cells = [text for index in self.table.details if (text := row.at(index, "明细"))]
            if cells:
                # Their columns may have no headings of their own, and a date is the longer.
                day, *hours = sorted(cells, key=len, reverse=True)
                approval.days[row.table.dates.day_or_moment(day)] = number(" ".join(hours))
        except PortalError as refusal:
            approval.fault = refusal.message


def _stage(status: str) -> int:
    return {_Status.PENDING: 0, _Status.APPROVED: 1}.get(_Status(status), 2)


def _compensation(text: str) -> str | None:
    as_time_off, as_pay = (bool(re.search(words, text)) for words in ("[调补]休", "加班费|工资|薪"))
    if text and as_time_off == as_pay:
        raise PortalError(_("“%(text)s” is neither overtime pay nor time off in lieu.") % {"text": text})
    return None if not text else Request.Compensation.TIME_OFF if as_time_off else Request.Compensation.PAY
