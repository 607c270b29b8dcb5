from datetime import date
from decimal import Decimal

from attendance.models import AttendanceGroup, LeaveType, Policy, Shift
from attendance.scheduling import groups, shifts
from mcp_endpoint import rulebook
from tests.attendance.flows.test_upkeep import flow, text
from tests.attendance.helpers import ask, balance, cancel, leave_type, part, refused
from tests.support.attendance import OPERATOR
from tests.support.people import call, hire


def rules(user, **arguments):
    return call(user, "getAttendanceRules", **arguments)


def bands(result):
    return [
        (each["type"], each["overDays"], each["upToDays"], [step["approver"] for step in each["steps"]])
        for each in result["approvers"]
    ]


def join(user, start=None, **fields):
    shifts.save_shift(OPERATOR, Shift(name="白", hours="08:00-20:00", grace_minutes=5, flex_minutes=30))
    groups.save_group(OPERATOR, group := AttendanceGroup(name="甲班", **fields))
    groups.join_groups(OPERATOR, [(user.employee, group, start)])


def test_with_nothing_set_up_it_gives_the_released_rules(people):
    result = rules(people.zhang)

    expected = {"group": None, "hours": "09:00-12:00,13:00-18:00", "manager": "陈明", "correctionsPerMonth": None}
    assert part(result, expected) == expected
    assert bands(result) == [(kind, 0, None, ["陈明"]) for kind in ("leave", "offsite", "overtime", "correction")]
    assert result["overtime"] == {"by": "approval", "cycle": None, "minimumMinutes": 0, "stepMinutes": 0}


def test_it_gives_each_length_the_approvers_that_a_request_gets(people):
    flow("manager", over_days=1)
    flow("manager", "hr", over_days=3, cc=[people.wang.employee.pk])
    flow("hr", leave_type=leave_type("sick"), over_days=5)
    flow("hr", kind="overtime", department=people.wang.employee.department)

    result = rules(people.zhang)

    assert bands(result)[:6] == [
        *(("sick", 0, 3, ["陈明"]), ("sick", 3, 5, ["陈明", "HR"]), ("sick", 5, None, ["HR"])),
        *(("leave", 0, 3, ["陈明"]), ("leave", 3, None, ["陈明", "HR"]), ("offsite", 0, None, ["陈明"])),
    ]
    assert [[person["name"] for person in each["cc"]] for each in result["approvers"][:3]] == [[], ["王芳"], []]
    for last, expected in (("09", ["陈明"]), ("11", ["陈明", "HR"]), ("14", ["HR"])):
        request = ask(people.zhang, "sick", "2026-12-07", f"2026-12-{last}")
        assert [step["approver"] for step in request["steps"]] == expected
        cancel(people.zhang, request)


def test_it_gives_a_groups_hours_and_limits_on_the_page_too(client, people):
    limits = {"corrections_per_month": 3, "correction_days": 30}
    join(people.zhang, pattern="白|白|rest", overtime="punches", hours_cycle="quarter", **limits)
    Policy.objects.update(overtime_minimum=60, overtime_step=30)
    LeaveType.objects.filter(code="sick").update(longest_days=Decimal("7.5"), attachment_over_days=0, note="<b>病假条")
    LeaveType.objects.exclude(code__in=["annual", "sick"]).update(is_active=False)
    for moment in ("2026-11-30 08:00", "2026-12-14 08:00"):
        ask(people.zhang, "correction", moment)
    client.force_login(people.zhang)

    result = rules(people.zhang)

    expected = {"group": "甲班", "hours": "白 08:00-20:00", "correctionsPerMonth": 3, "correctionsUsed": 1}
    assert part(result, expected) == expected
    assert [each["allowance"] for each in result["leaveTypes"]] == [balance(people.zhang)["entitled"], None]
    shown = text(client.get("/attendance/rules/"), "dd")
    assert shown[1:3] == ["白 ×2 · rest", "白 08:00-20:00 5 min of grace flexible by 30 min"]
    assert shown[4] == "At most 3 a month. Used this month: 1. File one within 30 days of the punch."
    assert all(words in shown[5] for words in ("by the punches", "each quarter", "than 60 min", "steps of 30 min"))
    assert shown[-2:] == [
        "5 days this year · Working days, in halves",
        "By the hour · At most 7.5 days at a time · Needs an attachment · Breaks full attendance <b>病假条",
    ]
    resource = rulebook.as_markdown()
    for line in ("corrections a month: 3", "a correction: 30", "request (days): 7.5", "above (days): 0", "<b>病假条"):
        assert line in resource


def test_someone_who_has_yet_to_start_gets_the_rules_of_their_first_day(people):
    join(hire("E9", "新人", hire_date=date(2027, 1, 4)), date(2027, 1, 4), pattern="free")

    result = rules(people.hr, employeeId="E9")

    assert (result["date"], result["group"], result["hours"]) == ("2027-01-04", "甲班", "Free hours")


def test_it_tells_only_of_those_whom_one_may_see(client, people):
    flow(people.wang.employee.pk)

    assert [rules(user, employeeId="张三")["employeeId"] for user in (people.manager, people.hr)] == ["E10086"] * 2
    for user in (people.li, people.wang):
        with refused("permission"):
            rules(user, employeeId="E10086")
    client.force_login(people.li)
    assert client.get("/attendance/rules/?employee=E10086").status_code == 403
    client.force_login(people.admin)
    assert text(client.get("/attendance/rules/"), ".empty") == ["Type a name or an ID to see that person's rules."]
