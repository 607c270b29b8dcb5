"""Invented reports in the layouts of DingTalk and WeCom.

A day is (date, shift, approvals) and a punch is (date, time, result). Either may end with whom it is about.
"""

from tests.imports.files import xlsx

ZHAO = ("赵一", "D1", "0700")


def _with_person(rows, length):
    return [(*row[:length], *(row[length] if row[length:] else ZHAO)) for row in rows]


def _saved(sheets, as_text):
    if as_text:
        return "\n".join("\t".join(cell or "" for cell in row) for row in next(iter(sheets.values())))
    return xlsx(**sheets)


def dingtalk(days, punches=(), *, as_text=False, group_on=lambda day: "默认考勤组"):
    titles, who = [["统计日期"], ["报表生成时间"]], ["姓名", "考勤组", "部门", "工号", "UserId"]
    daily = [
        [*who, "日期", "班次", "上班1打卡时间", "关联的审批单", "迟到次数", "加班时长（转调休）"],
        [*[None] * 10, "休息日（转调休）"],
        *(
            [
                *(name, group_on(day), "示例-研发部", code, account, f"{day[2:]} 星期一"),
                *(shift, "08:01", approvals, "9", "3" if shift == "休息" else None),
            ]
            for day, shift, approvals, name, code, account in _with_person(days, 3)
        ),
    ]
    raw = [
        [*who, "考勤日期", "打卡时间", "打卡结果"],
        *(
            [name, "默认考勤组", "示例-研发部", code, account, f"{day[2:]} 星期一", time, result]
            for day, time, result, name, code, account in _with_person(punches, 3)
        ),
    ]
    return _saved({"每日统计": titles + daily, "原始记录": titles + raw}, as_text)


def wecom(days, punches=(), *, as_text=False):
    daily = [
        ["时间", "姓名", "账号", "基础信息", None, "考勤概况", None, None, "上班1"],
        [None, None, None, "部门", "工号", "所属规则", "班次", "假勤申请", "打卡时间"],
        *(
            [
                f"{day.replace('-', '/')} 星期一",
                name,
                account,
                "示例/研发部",
                "--",
                "弹性",
                shift,
                approvals or "--",
                "--",
            ]
            for day, shift, approvals, name, _code, account in _with_person(days, 3)
        ),
    ]
    details = [
        ["日期", "姓名", "账号", "部门", "所属规则", "实际打卡时间", "打卡状态", "假勤申请"],
        *(
            [f"{day.replace('-', '/')} 星期一", name, account, "示例/研发部", "弹性", time, result, "--"]
            for day, time, result, name, _code, account in _with_person(punches, 3)
        ),
    ]
    return _saved({"概况统计与打卡明细": [["统计时间"], *daily], "打卡详情": [["统计时间"], *details]}, as_text)
