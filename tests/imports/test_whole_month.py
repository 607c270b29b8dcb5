"""An invented DingTalk month of real size and variety, whose late and early days are planted."""

import random
from collections import Counter
from datetime import datetime, timedelta

from tests.imports.exports import dingtalk
from tests.imports.files import load
from tests.support.people import call

HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)
FIRST = datetime(2025, 5, 1)
# Start and length in hours. Someone on a rota keeps one for five days, then rests for two.
SHIFTS = [(start, length) for start in (0.5, 6, 7.5, 8.5, 13, 17, 19.5, 21.5) for length in (8, 12)]


def approval(name, start, end, length=""):
    return f"{name}{start:%m-%d %H:%M}到{end:%m-%d %H:%M} {length}".strip()


def working_day(chance, start, end):
    """Approvals, the punches that count, and whether DingTalk calls the day late and early."""
    before, after, middle = start - 9 * MINUTE, end + 4 * MINUTE, start + (end - start) / 2
    return chance.choice(
        [
            *[([], [before, after], 0, 0)] * 8,
            ([], [start + MINUTE, after], 1, 0),
            ([], [before, end - MINUTE], 0, 1),
            ([], [start + HOUR], 1, 0),
            ([], [], 0, 0),
            ([approval("病假", start, end, "8小时")], [], 0, 0),
            ([approval("事假", start, start + HOUR, "1小时")], [start + 2 * HOUR, end - HOUR], 0, 1),
            ([approval("奖优年假", middle, end, "0.5天")], [start + 6 * MINUTE, middle - HOUR], 1, 0),
            ([approval("年假", start, middle, "0.5天"), approval("调休", middle, end, "4小时")], [], 0, 0),
            ([approval("外出", start - HOUR, middle, "5小时")], [middle + HOUR, after], 0, 0),
            ([approval("补卡申请", start, start)], [start, after], 0, 0),
            ([approval("加班", end + HOUR, end + 3 * HOUR, "2小时")], [before, end + 3 * HOUR], 0, 0),
        ]
    )


def invented_month(people):
    chance, days, punches, late, early = random.Random(5), [], [], Counter(), Counter()
    for number in range(people):
        has_left, account = number % 20 == 7, f"07{number:04}"
        code = f"D{number}" if number % 15 else None
        person = (f"员工{number % 190}{'（离职）' * has_left}", code, account)
        for index in range(31):
            midnight, week = FIRST + timedelta(days=index), (index + number) // 7
            day = f"{midnight:%Y-%m-%d}"
            if has_left and index > 15:
                days.append((day, None, None, person))
            elif (index + number) % 7 > 4:
                days.append((day, "休息", None, person))
            else:
                hour, length = SHIFTS[(number + week * (number % 3)) % len(SHIFTS)]
                start, end = midnight + hour * HOUR, midnight + (hour + length) * HOUR
                approvals, moments, is_late, is_early = working_day(chance, start, end)
                shift = f"{length}小时班 {start:%H:%M}-{'次日' * (end.day != start.day)}{end:%H:%M}"
                days.append((day, shift, chance.choice("\n，").join(approvals), person))
                punches += [(day, f"{moment:%Y-%m-%d %H:%M}", "正常", person) for moment in moments]
                if is_early:
                    punches.append((day, f"{end + HOUR:%Y-%m-%d %H:%M}", "打卡无效:此记录已被更新", person))
                late[code or account] += is_late
                early[code or account] += is_early
    return dingtalk(days, punches), {code: (late[code], early[code]) for code in late}


def test_it_gives_everyone_their_late_and_early_counts(people):
    file, expected = invented_month(197)

    result = load(file)

    assert (result["skipped"], result["created"]["employees"], result["created"]["shifts"]) == ([], 197, 16)
    report = call(people.hr, "attendanceReport", month="2025-05", department="示例", limit=500)["items"]
    assert {item["employeeId"]: (item["lateTimes"], item["earlyLeaveTimes"]) for item in report} == expected
