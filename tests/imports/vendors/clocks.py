"""Invented reports in the three layouts that clocks write.

A person is (number, name, department, {date: times}), and a day's times are parted by spaces.
"""

from datetime import date, time

from officeportal.core.notation import dates_between

MARCH = (date(2025, 3, 1), date(2025, 3, 31))


def _times(days, day):
    return days.get(str(day), "").split()


def _labels(number, name, department):
    return ["工 号:", None, number, None, "姓 名:", name, None, "部\n门：", department]


def _period(period):
    return f"{period[0]} ~ {period[1]}"


def listing(people, period=MARCH):
    """Two rows a person, under one line of days."""
    dates = dates_between(*period)
    rows = [["考 勤 记 录 表"], ["考勤时间", _period(period), "制表时间", "2025-09-02"], [day.day for day in dates]]
    for *person, days in people:
        rows += [_labels(*person), ["".join(_times(days, day)) for day in dates]]
    return rows


def swipes(people, period=MARCH):
    """A block a person, with its own days and two times a cell."""
    dates = dates_between(*period)
    rows = [["员 工 刷 卡 记 录 表"], [None, f"考勤日期：{period[0]}～{period[1]}"]]
    for *person, days in people:
        rows += [[None, *_labels(*person)], [None, *(day.day for day in dates)]]
        for at in range(0, max((len(each.split()) for each in days.values()), default=0), 2):
            rows.append([None, *("\n".join(_times(days, day)[at : at + 2]) for day in dates)])
    return [*rows, [None, "制表时间：2025-09-02 09:12:40"]]


def _short_of(clock):
    if not clock[-1].isdigit() or clock.endswith(":00"):
        return clock
    return time(int(clock[:2]), int(clock[3:5]) - 1, 59, 929_000)


def cards(people, period=MARCH):
    """Side by side, each with its totals."""
    columns = []
    for number, name, department, days in people:
        card = [
            ["部门", department, None, None, "姓名", name],
            ["日期", _period(period), None, None, "工号", number],
            ["旷工\n(天)", "请假", "上班", "加班(时)", "迟到", "早退"],
            [3, 0, 21, "12:30", 1, 2],
            ["日 星\n期 期", "上午", None, "下午", None, "加班", None, "工时"],
            [None, "上班", "下班", "上 班", "下班", "签到", "签退"],
        ]
        for day in dates_between(*period):
            times = [*map(_short_of, _times(days, day)), *[None] * 6][:6]
            card.append([f"{day.day:02} {'一二三四五六日'[day.weekday()]}", *times, "08:00"])
        columns.append([[*row, *[None] * 9][:9] for row in card])
    return [["员 工 考 勤 表"], *([cell for part in parts for cell in part] for parts in zip(*columns, strict=True))]


def totals(people):
    return [["工号", "姓名", "所属部门", "入职日期"], *([*person, "2020-01-01"] for *person, _days in people)]
