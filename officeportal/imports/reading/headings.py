"""The names that people give to columns."""

import re

from django.utils.translation import get_language

from officeportal.core.notation import plain

# How many rows of titles and notes may stand above a header.
HEADER_DEPTH = 100
# Any of these says whom a row is about.
PERSON = ("employeeId", "userId", "clockId", "name")

# Where a file has two names of one column, the earlier name here wins.
_NAMES = {
    "employeeId": "工号 员工工号 员工编号 人员编号 员工号 员工id 职工号 empid empno employeeno employeenumber "
    "employeecode staffid staffno employee",
    "name": "姓名 员工姓名 employeename fullname 名字 名称 会议室名称 roomname",
    "department": "部门 所属部门 所在部门 部门名称 dept",
    "hireDate": "入职日期 入职时间 dateofhire hired joindate",
    "endDate": "离职日期 离职时间 最后工作日 lastday leavingdate terminationdate",
    "managerId": "上级工号 直属上级工号 主管工号 上级 直属上级 直属主管 manager",
    "shift": "班次 班次名称 shiftname",
    "clockId": "考勤号 考勤号码 考勤编号 考勤机号 clocknumber clockno",
    "priorYears": "入职前工龄",
    "email": "邮箱 电子邮箱 电子邮件 企业邮箱 emailaddress",
    "exempt": "免打卡 是否免打卡",
    "effectiveDate": "生效日期 班次生效日期 调动日期",
    "position": "岗位 岗位名称 职位 职务 jobtitle",
    "staffType": "员工类型 员工类别 人员类型 用工类型 用工形式 employeetype employmenttype",
    "site": "工作地点 工作地 办公地点 worksite worklocation",
    "probationEnd": "转正日期 转正时间 试用期结束日期 试用期截止日期 probationenddate probationendson",
    "date": "日期 打卡日期 考勤日期 排班日期",
    "time": "打卡时间 刷卡时间 punchtime 时间 日期时间 datetime timestamp",
    "type": "类型 请假类型 假期类型 申请类型 假别 leavetype requesttype",
    "start": "开始时间 起始时间 starttime 开始",
    "startDate": "开始日期 起始日期",
    "end": "结束时间 截止时间 endtime 结束",
    "lastDate": "结束日期 截止日期",
    "status": "状态 审批结果 审批状态",
    "compensation": "补偿方式 加班补偿 补偿 加班补偿方式",
    "half": "半天",
    "reason": "事由 原因 请假事由",
    "year": "年度 年份",
    "remaining": "剩余 余额 剩余天数 balance",
    "roomId": "会议室编号 编号 房间号 房间编号 roomno room 会议室",
    "capacity": "容量 容纳人数 可容纳人数 座位数 人数 seats",
    "equipment": "设备 会议设备",
    "hours": "时间段 班次时间 上下班时间 工作时间 上班时段 时段 workinghours shifthours",
    "everySpan": "每段打卡 是否每段打卡 分段打卡 punchforeveryspan",
    "grace": "宽限分钟 宽限 宽限时间 迟到宽限 宽限分钟数 graceminutes graceperiod",
    "flex": "弹性分钟 弹性时间 弹性分钟数 flexminutes flexiblehours",
    "group": "考勤组 考勤组名称 所属考勤组 attendancegroup groupname 所属规则",
    "pattern": "周期 排班周期 班次周期",
    "patternStart": "周期起始日 周期起始日期 周期开始日 周期开始日期 patternstartson patternstartdate",
    "followsHolidays": "节假日休息 节假日是否休息 法定节假日休息 restsonholidays",
    "overtime": "加班计算 加班计算方式 overtimecounts",
    "hoursCycle": "综合工时 综合工时周期 工时周期",
    "seriousLateMinutes": "严重迟到分钟 严重迟到分钟数 严重迟到 seriouslate seriouslateness",
    "absentLateMinutes": "旷工迟到分钟 旷工迟到分钟数 旷工迟到 迟到算旷工分钟 迟到记旷工分钟 absentlate",
    "correctionsPerMonth": "每月补卡次数 补卡次数 每月补卡上限 补卡次数上限 punchcorrectionsamonth",
    "correctionDays": "补卡期限 补卡天数 补卡时限 daystofileacorrection",
    "steps": "审批人 审批步骤 审批流程 approvers approver approvalsteps",
    "overDays": "超过天数 大于天数 longerthan",
    "cc": "抄送 抄送人 toldoftheresult",
    # These occur in DingTalk's and WeCom's exports.
    "userId": "账号 帐号",
    "actualTime": "实际打卡时间",
    "allTimes": "打卡时间记录",
    "result": "打卡结果",
    "approvals": "关联的审批单 假勤申请",
}
# Any other name of its column says better what ends.
_LOOSE = "enddate"
_LOOSE_RANK = 1000
# Between two ranks lies that of the same name with a remark.
_COLUMNS = {
    name: (column, _LOOSE_RANK if name == _LOOSE else 2 * rank)
    for column, names in _NAMES.items()
    for rank, name in enumerate([column.lower(), *names.split()])
}
_REMARK = re.compile(r"[(\[【].*?[)\]】]")
_LONGEST = 100


def column_of(heading: str) -> tuple[str, int] | None:
    """The column that a heading names, and that name's rank. “Hire date (required)” and “姓名 Name” are read too."""
    text = plain(heading[:_LONGEST]).casefold()
    for spelling in (text, _REMARK.sub("", text), *_languages(_REMARK.sub("", text))):
        if found := _COLUMNS.get(re.sub(r"[\W_]", "", spelling)):
            return found[0], found[1] + (spelling != text)
    return None


def _languages(text: str) -> list[str]:
    """The halves of a heading in both languages, if they agree."""
    chinese, english = re.sub("[^一-鿿]", "", text), re.sub("[^a-z]", "", text)
    columns = {_COLUMNS.get(half, ("",))[0] for half in (chinese, english)}
    return [chinese] if len(columns) == 1 else []


def is_loose(heading: str) -> bool:
    return (column_of(heading) or ("", 0))[1] >= _LOOSE_RANK


def is_heading(cell: str) -> bool:
    return column_of(cell) is not None


def heading_for(column: str) -> str:
    """As a template has it, in the active language."""
    return _NAMES[column].split()[0] if (get_language() or "").startswith("zh") else column


def title_of(column: str) -> str:
    """A column as messages name it."""
    return f"{column} ({_NAMES[column].split()[0]})" if column in _NAMES else column
