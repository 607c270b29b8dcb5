"""The staff's sign-off is of the figures as they were."""

from datetime import date
from io import BytesIO

import openpyxl
import pytest

from attendance.closing import closing
from attendance.leave.types import save_leave_type
from attendance.models import MonthConfirmation, Policy
from attendance.scheduling import groups, shifts
from officeportal.notifications.models import Notification
from tests.attendance.helpers import MONDAY, MONTH, TUESDAY, ask, cancel, close, leave_type, month, part, refused
from tests.support.attendance import OPERATOR, amend, group, join, punch, record
from tests.support.people import call, hire


def confirm(user, agree=True, when=MONTH, **more):
    return call(user, "confirmMonth", month=when, agree=agree, **more)["confirmation"]


def states():
    return {each["name"]: each["confirmation"] for each in call(OPERATOR, "attendanceReport", month=MONTH)["items"]}


def disputes():
    told = Notification.objects.filter(kind="monthDisputed").order_by("pk")
    return [(each.recipient.username, each.text_in("en")) for each in told]


@pytest.fixture
def asked(people):
    call(people.hr, "sendReminders", about="confirmation", department="研发部")


def test_it_gives_each_state_in_the_month_the_report_and_the_workbook(people, asked, hr):
    assert (confirm(people.zhang), confirm(people.li, False, comment="9 日在岗")) == ("confirmed", "disputed")
    assert states() == {
        "刘敏": "notAsked",
        "陈明": "waiting",
        "张三": "confirmed",
        "李四": "disputed",
        "王芳": "notAsked",
    }
    assert [month(people.zhang, when)["confirmation"] for when in (MONTH, "2026-10")] == ["confirmed", "notAsked"]
    workbook = hr.get(f"/attendance/report.xlsx?month={MONTH}&language=en").content
    last_column = [row[-1] for row in openpyxl.load_workbook(BytesIO(workbook)).worksheets[0].values]
    assert last_column == ["Staff confirmation", "Not asked", "Waiting", "Confirmed", "Disputed", "Not asked"]


def test_it_refuses_with_the_cause(people, asked):
    newcomer = hire("E3", "新人", hire_date=date(2026, 12, 1))
    for cause, attempt in {
        "HR has not asked you to confirm 2026-11": lambda: confirm(people.wang),
        "2026-12 is not over": lambda: confirm(people.zhang, when="2026-12"),
        "nothing to confirm": lambda: confirm(newcomer),
        "no employee record": lambda: confirm(people.admin),
        "say in a comment": lambda: confirm(people.zhang, False, comment=" \u200b\n"),
        "Unknown argument": lambda: confirm(people.hr, employeeId="E10086"),
    }.items():
        with refused(cause):
            attempt()
    assert not MonthConfirmation.objects.exclude(agrees=None).exists()


@pytest.mark.parametrize("agree", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda user: punch(user, f"{TUESDAY} 09:00"),
        lambda user: punch(user, f"{MONDAY} 09:09"),
        lambda user: record(user, "overtime", f"{MONDAY} 18:00", f"{MONDAY} 20:00"),
    ],
)
def test_it_waits_again_when_a_figure_changes(people, asked, agree, change):
    punch(people.zhang, f"{MONDAY} 09:10", f"{MONDAY} 20:00")
    answered = confirm(people.zhang, agree, comment="看过了")
    change(people.zhang)
    expected = {"confirmation": "waiting", "answeredAt": "2026-12-15 10:00", "canConfirm": True}
    assert part(month(people.zhang), expected) == expected
    assert confirm(people.zhang, agree, comment="看过了") == answered == states()["张三"]


def test_it_waits_again_when_leave_changes_only_its_type(people, asked):
    sick = ask(people.zhang, "sick", MONDAY)
    call(people.manager, "decideRequests", requestIds=[sick["requestId"]], approve=True)
    confirm(people.zhang)
    cancel(people.hr, sick)
    record(people.zhang, "personal", MONDAY)
    assert states()["张三"] == "waiting"


def test_it_stands_through_what_leaves_the_figures_alone(people, asked):
    team = group("甲班", "09:00-18:00|rest", hours_cycle="month")
    join(people.zhang, team)
    punch(people.zhang, *(f"{day} {time}" for day in (MONDAY, TUESDAY) for time in ("09:10", "18:00")))
    record(people.zhang, "sick", "2026-11-11 10:00", "2026-11-12 11:20")
    assert [confirm(user) for user in (people.zhang, people.li)] == ["confirmed"] * 2

    usual, sick = Policy.current().default_shift, leave_type("sick")
    team.name, usual.name, sick.name_en, sick.name_zh = "乙班", "白班", "Illness", "病休"
    groups.save_group(OPERATOR, team)
    shifts.save_shift(OPERATOR, usual)
    save_leave_type(OPERATOR, sick)
    amend(people.zhang, code="E7", name="张叁")
    ask(people.zhang, "personal", "2026-11-16", "2026-11-17")
    # As stored by a release that did not count this figure yet.
    row = MonthConfirmation.objects.get(employee=people.li.employee)
    del row.amounts["standard_days"]
    row.save()
    assert (states()["张叁"], states()["李四"]) == ("confirmed", "confirmed")
    close(force=True)
    assert (states()["张叁"], states()["李四"]) == ("confirmed", "confirmed")


def test_it_takes_no_answer_to_figures_that_have_changed_since_they_were_seen(people, asked):
    seen = month(people.zhang)["figuresKey"]
    record(people.zhang, "sick", MONDAY)
    with refused("changed since you saw them"):
        confirm(people.zhang, figuresKey=seen)
    assert confirm(people.zhang, figuresKey=month(people.zhang)["figuresKey"]) == "confirmed"


def test_it_tells_hr_of_a_dispute_once_and_keeps_the_comment_from_managers(people, asked):
    for _again in range(2):
        confirm(people.zhang, False, comment="9 日\n在岗")
    assert disputes() == [("hr", "张三 (E10086) disputes their figures for 2026-11\n9 日 在岗")]
    readers = (people.zhang, people.hr, people.manager)
    seen = [call(user, "checkAttendance", employeeId="E10086", month=MONTH) for user in readers]
    assert [(each["confirmationComment"], each["canConfirm"]) for each in seen] == [
        ("9 日\n在岗", True),
        ("9 日\n在岗", False),
        (None, False),
    ]
    assert confirm(people.zhang) == "confirmed"
    assert month(people.zhang)["confirmationComment"] is None


def test_it_tells_the_administrators_when_the_only_hr_disputes(people):
    call(people.hr, "sendReminders", about="confirmation")
    confirm(people.hr, False, comment="有误")
    assert [user for user, _text in disputes()] == ["admin"]


def test_it_keeps_the_states_of_a_closed_month_and_judges_them_afresh_on_reopening(people, asked):
    punch(people.zhang, f"{MONDAY} 09:10", f"{MONDAY} 18:00")
    confirm(people.zhang)
    confirm(people.li, False, comment="有误")
    before = states()
    close()
    usual = Policy.current().default_shift
    usual.grace_minutes = 15
    shifts.save_shift(OPERATOR, usual)
    assert (states(), month(people.zhang)["canConfirm"]) == (before, False)
    with refused("2026-11 is closed"):
        confirm(people.manager)

    closing.reopen_month(people.hr, date(2026, 11, 1))
    assert states() == before | {"张三": "waiting"}
    assert confirm(people.manager) == "confirmed"
