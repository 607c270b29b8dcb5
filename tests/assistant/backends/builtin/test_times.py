from datetime import date, datetime, time, timedelta
from itertools import combinations

import pytest

from assistant.backends.base import Asker, Prompt
from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.handlers.periods import clock_text, hours
from assistant.backends.builtin.parsing.understanding import LastFrame, understand
from officeportal.company.glossary import Term

WEDNESDAY = date(2027, 1, 13)
ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


def chinese(number):
    tens, ones = divmod(number, 10)
    return ["", "十", "二十", "三十", "四十", "五十"][tens] + "零一二三四五六七八九"[ones] * (ones > 0)


def understood(text, today=WEDNESDAY, last=None):
    return understand(text, today, last or LastFrame(), [Term("room", "A301", ("", "A301"))])


def spans(text, about="A301 ", today=WEDNESDAY, last=None):
    return [span.text.replace(" – ", "..") for span in understood(about + text, today, last).slots.dates]


def booked(text):
    context = understood(text)
    exchange = Exchange(Prompt([], [], Asker(""), datetime.combine(WEDNESDAY, time()), "en"), context, [])
    return [span.first for span in context.slots.dates], *map(clock_text, hours(exchange))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[(text, "2027-01-15") for text in ("后天", "周五", "本周五", "礼拜5", "15号", "两天后", "1月15日周五")],
        *[(text, "2027-01-15") for text in ("this Friday", "the 15th", "in 2 days", "day after tomorrow")],
        *[(text, "2027-01-18") for text in ("周一", "下周一", "下个星期一", "next Monday", "Monday next week")],
        ("下下周日", "2027-01-31"),
        ("next Friday", "2027-01-22"),
        ("5号", "2027-02-05"),
        ("下个月3号", "2027-02-03"),
        ("25到27号", "2027-01-25..2027-01-27"),
        ("30号到2号", "2027-01-30..2027-02-02"),
        ("Jan 25-27", "2027-01-25..2027-01-27"),
        ("下周一到三", "2027-01-18..2027-01-20"),
        ("下周四和周五", "2027-01-21..2027-01-22"),
        ("明后两天", "2027-01-14..2027-01-15"),
        ("next week", "2027-01-18..2027-01-24"),
        ("下个月第一个周一", "2027-02-01"),
        ("the third Tuesday of March", "2027-03-16"),
        ("六月底", "2027-06-30"),
        ("二〇二八年二月", "2028-02-01..2028-02-29"),
    ],
)
def test_it_reads_dates_ahead(text, expected):
    assert spans(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[
            (text, "2026-12-01..2026-12-31")
            for text in ("上个月", "12月", "去年十二月", "2026-12", "Dec", "last month")
        ],
        *[(text, "2027-01-08") for text in ("周五", "上周五", "8号", "5 days ago", "last Friday")],
        ("上上个月", "2026-11-01..2026-11-30"),
        ("March", "2026-03-01..2026-03-31"),
        ("25号", "2026-12-25"),
        ("最近三天", "2027-01-11..2027-01-13"),
        *[(text, "2026-10-01..2026-12-31") for text in ("上季度", "去年第四季度", "Q4", "last quarter", "10到12月")],
        *[(text, "2026-08-01..2027-01-31") for text in ("近半年", "最近6个月", "the last six months")],
        *[(text, "2026-07-01..2026-12-31") for text in ("去年下半年", "H2 2026", "from July to December")],
        ("11月26日到12月25日", "2026-11-26..2026-12-25"),
        ("the month before last", "2026-11-01..2026-11-30"),
    ],
)
def test_it_reads_dates_back(text, expected):
    assert spans(text, "考勤 ") == [expected]


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [
        ("2025年3月", "2月", "2025-02-01..2025-02-28"),
        ("2025年3月", "11月", "2025-11-01..2025-11-30"),
        ("2025年3月", "4号", "2025-03-04"),
        ("2025年12月", "1月", "2026-01-01..2026-01-31"),
        ("2025年3月", "上个月", "2026-12-01..2026-12-31"),
        ("这个月", "11月", "2026-11-01..2026-11-30"),
        ("上上周", "周三", "2026-12-30"),
    ],
)
def test_it_reads_a_follow_up_against_the_last_question(first, then, expected):
    assert spans(f"{then}呢", "那", last=understood(f"{first}的考勤")) == [expected]


def test_it_counts_weeks_from_monday_and_months_from_their_first_day():
    assert spans("下周一", today=date(2027, 1, 17)) == ["2027-01-18"]
    assert spans("上个月", today=date(2027, 3, 31)) == ["2027-02-01..2027-02-28"]
    assert spans("明天", today=date(2027, 12, 31)) == ["2028-01-01"]


@pytest.mark.parametrize(
    "text",
    ["2月29日", "2027-04-31", "13月2日", "Feb 30", "32号", "25点", "10点70", "9:75", "9999年12月31日", "28号到1月25号"],
)
def test_it_notices_what_cannot_be(text):
    assert understood(f"A301 {text}").slots.impossible


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("半小时", 30), ("一个半小时", 90), ("1.5小时", 90), ("1小时20分钟", 80), ("两个钟头", 120), ("45 mins", 45)]
    + [(text, 90) for text in ("an hour and a half", "one and a half hours", "1.5h")],
)
def test_it_reads_lengths(text, minutes):
    assert [each[:2] for each in understood(f"A301 {text}").slots.amounts] == [(minutes, "minutes")]


DAY_FORMS = [
    lambda day: f"订A301，{day.month}月{day.day}日3点到4点",
    lambda day: f"{chinese(day.month)}月{chinese(day.day)}号三点到四点订A301",
    lambda day: f"{day.month}月{day.day}下午3点到4点订A301",
    lambda day: f"{day.month}.{day.day} 15:00-16:00 订A301",
    lambda day: f"book A301 {day} 15:00-16:00",
    lambda day: f"book A301 {day.month}/{day.day} 3-4pm",
    lambda day: f"book A301 {day:%b} {day.day} 3-4pm",
    lambda day: f"book A301 3pm to 4pm {day.day} {day:%B}",
    lambda day: f"book A301 on {day:%A, %B} {day.day} from 3 to 4",
]


@pytest.mark.parametrize("form", DAY_FORMS, ids=lambda form: form(WEDNESDAY))
def test_it_reads_every_day_beside_a_time(form):
    days = [WEDNESDAY + timedelta(offset) for offset in range(0, 290, 3)]
    assert [form(day) for day in days if booked(form(day)) != ([day], "15:00", "16:00")] == []


def twelve(hour):
    return (hour - 1) % 12 + 1


def period(hour):
    return "上午" if hour < 12 else "中午" if hour == 12 else "下午" if hour < 18 else "晚上"


def half(hour):
    return "am" if hour < 12 else "pm"


HOUR_FORMS = [
    lambda a, b: f"订A301周五{chinese(twelve(a))}点到{chinese(twelve(b))}点",
    lambda a, b: f"订A301周五{period(a)}{chinese(twelve(a))}到{chinese(twelve(b))}点",
    lambda a, b: f"订A301周五{period(a)}{twelve(a)}点至{period(b)}{twelve(b)}点",
    lambda a, b: f"周五{twelve(a)}-{twelve(b)}点订A301",
    lambda a, b: f"周五{chinese(a)}点开始订A301，{chinese(b - a)}个小时",
    lambda a, b: f"订A301 15号 {a}:00~{b}:00",
    lambda a, b: f"book A301 Friday {twelve(a)}-{twelve(b)}{half(b)}",
    lambda a, b: f"book A301 Friday {twelve(a)}{half(a)} to {twelve(b)}",
    lambda a, b: f"book A301 from {ENGLISH[twelve(a)]} to {ENGLISH[twelve(b)]} on Friday",
    lambda a, b: f"book A301 Jan 15 at {twelve(a)} for {b - a} hours",
    lambda a, b: f"book A301 Friday between {twelve(a)} and {twelve(b)} {half(b)}",
]


@pytest.mark.parametrize("form", HOUR_FORMS, ids=lambda form: form(11, 14))
def test_it_reads_every_range_of_office_hours(form):
    pairs = [(start, end) for start, end in combinations(range(8, 20), 2) if end - start < 10]
    friday = [date(2027, 1, 15)]
    assert [form(a, b) for a, b in pairs if booked(form(a, b)) != (friday, f"{a:02}:00", f"{b:02}:00")] == []


@pytest.mark.parametrize("minute", range(5, 60, 5))
def test_it_reads_minutes(minute):
    expected = ([date(2027, 1, 14)], f"10:{minute:02}", f"11:{minute:02}")
    assert booked(f"订A301明天十点{chinese(minute)}到十一点{chinese(minute)}分") == expected
    assert booked(f"订A301明天10点{minute}-11点{minute}，8个人") == expected
    assert booked(f"book A301 tomorrow 10:{minute:02} to 11:{minute:02}am for 8") == expected
