"""What HR asks is answered as asked, with the report's figures, or not at all."""

import pytest

from tests.assistant.backends.builtin.talking import Talk
from tests.support.attendance import group, join, punch, record
from tests.support.people import call, hire

pytestmark = pytest.mark.any_database

DECEMBER = {"startDate": "2026-12-01", "endDate": "2026-12-31"}
LATE = {"figure": "lateTimes", **DECEMBER}
PARTIAL = "This counts only the records that you may see."


@pytest.fixture
def december(company):
    punch(company.zhang, "2026-12-01 09:20", "2026-12-01 18:00", "2026-12-02 09:25", "2026-12-02 18:00")
    punch(company.li, "2026-12-01 09:05", "2026-12-01 21:00")
    punch(company.wang, "2026-11-02 09:10", "2026-11-02 18:00")
    record(company.li, "overtime", "2026-12-01 18:00", "2026-12-01 21:00")
    return company


@pytest.mark.parametrize(
    ("message", "arguments"),
    [
        ("上个月谁没有迟到过", LATE | {"atMost": 0}),
        ("Who was never late last month?", LATE | {"atMost": 0}),
        ("除了研发部，上个月谁迟到了", LATE | {"excludeDepartments": ["研发部"], "moreThan": 0}),
        ("研发和销售以外，12月迟到排名", LATE | {"excludeDepartments": ["销售部", "研发部"]}),
        ("上个月迟到不到3次的人", LATE | {"lessThan": 3}),
        ("12月迟到2到5次的有谁", LATE | {"atLeast": 2, "atMost": 5}),
        ("上个月迟到最多的三个人", LATE | {"limit": 3}),
        ("12月迟到排名，按次数，不要按分钟", LATE),
        ("上个月迟到超过30分钟的有谁", {"figure": "lateMinutes", **DECEMBER, "moreThan": 30}),
        ("上个月迟到超过1小时的有谁", {"figure": "lateMinutes", **DECEMBER, "moreThan": 60}),
        ("上个月加班最少的是谁", {"figure": "overtimeHours", **DECEMBER, "lowestFirst": True}),
        ("上个月全勤的有哪些人", {"figure": "fullAttendance", **DECEMBER, "moreThan": 0}),
        ("12月出勤率低于九成的人", {"figure": "attendanceRate", **DECEMBER, "lessThan": 0.9}),
        (
            "Which department had the worst attendance rate in December?",
            {"figure": "attendanceRate", **DECEMBER, "groupBy": "department", "lowestFirst": True},
        ),
        (
            "上季度各部门的加班时长",
            {"figure": "overtimeHours", "startDate": "2026-10-01", "endDate": "2026-12-31", "groupBy": "department"},
        ),
        (
            "研发部近半年的迟到趋势",
            LATE | {"startDate": "2026-08-01", "endDate": "2027-01-31", "groupBy": "month", "departments": ["研发部"]},
        ),
    ],
)
def test_it_keeps_every_negation_limit_unit_and_period(company, message, arguments):
    (talk := Talk(company.hr)).say(message)
    assert talk.calls == [("analyzeAttendance", arguments)]


@pytest.mark.parametrize(
    "message",
    [
        *("除了张三，上个月谁迟到了", "不是研发部的谁迟到了", "上个月连续迟到的有谁", "上个月女员工谁迟到了"),
        *("上个月请假超过3次的人", "上个月加班比上个月多吗", "早班上个月谁迟到最多", "车间上个月谁迟到最多"),
        *("上个月既迟到又早退的人", "年假用完的有哪些人", "年假剩不到3天的有谁", "元旦谁加班最多"),
        *("新来的那批人里，上个月谁迟到了", "上个月谁迟到了，只看北京的", "A301空调坏了", "Who reports to 陈明?"),
        *("book a table for four tomorrow at 7pm", "上个月迟到比10月多的人", "张三昨天请了病假"),
    ],
)
def test_it_calls_nothing_rather_than_answer_another_question(company, message):
    (talk := Talk(company.hr)).say(message)
    assert talk.calls == []


def test_its_ranking_trend_and_comparison_equal_the_report(december):
    report = {each["name"]: each for each in call(december.hr, "attendanceReport", month="2026-12")["items"]}
    assert (report["张三"]["lateMinutes"], report["李四"]["lateMinutes"], report["李四"]["overtimeHours"]) == (45, 5, 3)
    ranking = Talk(december.hr).say("上个月迟到分钟数最多的是谁")
    assert "Highest: 张三, with 45 minutes." in ranking
    assert "- 张三 (E10086): 45 minutes\n- 李四 (E10087): 5 minutes" in ranking
    assert "- 2026-11: 1 times\n- 2026-12: 3 times" in Talk(december.hr).say("近三个月全公司的迟到趋势")
    comparison = Talk(december.hr).say("研发部和销售部上个月的加班对比")
    assert "- 研发部: 3 hours\n- 销售部: 0 hours" in comparison
    assert "The difference is 3 hours." in comparison


def test_it_states_its_scope_and_does_not_repeat_the_card(december):
    text = Talk(december.hr, shows_cards=True).say("上个月研发部谁迟到最多")
    assert text == "Times late, 2026-12-01 to 2026-12-31.\n\nHighest: 张三, with 2 times."
    without_card = Talk(december.hr).say("上个月研发部谁迟到最多")
    assert all(
        part in without_card for part in ("Times late", "研发部", "2026-12-01", "2026-12-31", "李四", "Download")
    )


@pytest.mark.parametrize(
    "message",
    [
        "上个月公司谁迟到最多",
        "上个月哪个部门迟到最多",
        "上个月公司谁迟到了",
        "上个月全公司平均加班多少小时",
        "全公司10月和12月的迟到对比",
    ],
)
def test_a_finding_beside_a_card_says_when_others_are_not_counted(december, message):
    for user in (december.zhang, december.manager):
        assert Talk(user, shows_cards=True).say(message).endswith(PARTIAL)
    assert PARTIAL not in Talk(december.hr, shows_cards=True).say(message)


def test_a_finding_about_one_person_leaves_nobody_out(december):
    text = Talk(december.manager, shows_cards=True).say("张三和李四上个月谁加班多")
    assert text.startswith("李四 is higher")
    assert PARTIAL not in text


@pytest.mark.parametrize("message", ["上个月公司谁迟到最多", "上个月哪个部门迟到最少"])
def test_the_only_one_counted_is_neither_highest_nor_lowest(december, message):
    text = Talk(december.zhang).say(message)
    assert ": 2 times" in text
    assert "Highest" not in text
    assert "Lowest" not in text


def test_it_tells_an_employee_that_the_answer_is_only_of_them(december):
    assert "张三 alone" in Talk(december.zhang).say("12月1日谁迟到了")
    assert "李四" not in Talk(december.zhang).say("上个月谁迟到最多")


def test_it_exports_everyones_workbook_whoever_it_is_for(company):
    (talk := Talk(company.hr)).say("把上个月的考勤表导出来给销售部")
    assert talk.calls == [("attendanceReport", {"month": "2026-12"})]


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("我的领导是谁", "Manager: 陈明 (E10002)."),
        ("李四的领导是谁", "reports to 陈明"),
        ("我的审批人是谁", "is approved by: 陈明"),
        ("婚假有几天", "Marriage leave: The portal holds no length for it."),
        ("年假有几天", "5 days left"),
        ("周六要上班吗", "2027-01-16 is a day off."),
    ],
)
def test_it_answers_from_the_rules(company, message, answer):
    assert answer in Talk(company.zhang).say(message)


def test_it_answers_someone_on_a_rota_with_their_own_day(company):
    join(company.zhang, group("连班", "早班"), "2027-01-01")
    text = (talk := Talk(company.zhang)).say("周六要上班吗")
    assert [name for name, _arguments in talk.calls] == ["listAttendanceDays"]
    assert "2027-01-16 张三: 早班 06:00-14:00" in text


def test_it_keeps_the_person_and_the_year_through_follow_ups(company):
    (talk := Talk(company.hr)).say("E10086 2025-03 的考勤")
    expected = {
        "那2月呢": ("checkAttendance", {"month": "2025-02"}),
        "3月4日为什么迟到": ("listAttendanceDays", {"startDate": "2025-03-04", "endDate": "2025-03-04"}),
        "他请了几天假": ("checkAttendance", {"month": "2025-03"}),
    }
    for message, (tool, arguments) in expected.items():
        talk.say(message)
        assert talk.calls == [(tool, {"employeeId": "E10086", **arguments})]
    talk.say("我这个月迟到几次")
    assert talk.calls == [("checkAttendance", {"month": "2027-01"})]


def test_the_department_with_the_most_includes_those_under_it(december):
    for number in range(3):
        punch(hire(f"E2100{number}", f"店员{number}", f"销售部/{number}店"), "2026-12-01 09:30", "2026-12-01 18:00")
    punch(december.wang, "2026-12-01 09:30", "2026-12-01 18:00")
    assert "Highest: 销售部, with 4 times." in Talk(december.hr).say("上个月迟到最多的部门")
    assert "- 销售部 (itself): 1 times" in Talk(december.hr).say("上个月各部门的迟到次数")


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        (
            "10月和12月的迟到对比",
            "2026-12-01 – 2026-12-31 is higher, with 3 times. 2026-10-01 – 2026-10-31 has 0 times.",
        ),
        ("11月和12月的迟到对比", "2026-12 is higher, with 3 times. 2026-11 has 1 times."),
        ("张三和李四上个月谁加班多", "李四 is higher, with 3 hours. 张三 has 0 hours."),
    ],
)
def test_a_comparison_says_which_is_higher(december, message, answer):
    assert answer in Talk(december.hr, shows_cards=True).say(message)


def test_two_departments_trends_are_not_summed(company):
    (talk := Talk(company.hr)).say("研发部和销售部近三个月的迟到趋势")
    assert [arguments["departments"] for _tool, arguments in talk.calls] == [["研发部"], ["销售部"]]
