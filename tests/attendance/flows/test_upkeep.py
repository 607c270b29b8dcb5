from datetime import date
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

from attendance.flows.upkeep import delete_flow, save_flow
from attendance.models import ApprovalFlow, AttendanceGroup
from officeportal.company import staff
from officeportal.company.models import Department, Employee
from tests.attendance.helpers import add, admin_url, ask, change, delete, leave_type, refused
from tests.support.attendance import OPERATOR, group
from tests.support.people import call, hire


def flow(*steps, **fields):
    save_flow(OPERATOR, made := ApprovalFlow(steps=list(steps), **fields))
    return made


def text(response, selector):
    return [
        " ".join(each.get_text(" ").split()) for each in BeautifulSoup(response.text, "html.parser").select(selector)
    ]


def test_it_refuses_a_flow_that_cannot_be_meant(people):
    stored = flow("hr")
    for cause, fields in {
        "at least one step": {"steps": []},
        "at most 10 steps": {"steps": ["hr"] * 11},
        "no length": {"kind": "correction", "over_days": 1},
        "Only a flow for leave": {"kind": "overtime", "leave_type": leave_type("sick")},
        "not found": {"steps": ["boss"]},
        "Choose them again": {"cc": [10**6]},
        "already a flow": {},
        "greater than or equal to 0": {"over_days": -1},
    }.items():
        with refused(cause):
            save_flow(people.hr, ApprovalFlow(**{"steps": ["hr"]} | fields))
    for service in (save_flow, delete_flow):
        with refused("HR"):
            service(people.manager, stored)
    assert list(ApprovalFlow.objects.all()) == [stored]


def test_hr_adds_changes_and_deletes_a_flow_and_reads_only_names(hr, people):
    wang, li = people.wang.employee, people.li.employee
    typed = {"type": leave_type("sick").pk, "over_days": "2.5", "department": li.department_id, "cc": [li.pk]}
    assert "added" in add(hr, ApprovalFlow, **typed, step_1="manager", step_3=wang.pk, step_4="hr")
    stored = ApprovalFlow.objects.get()
    assert (stored.steps, stored.cc, stored.over_days) == (["manager", wang.pk, "hr"], [li.pk], Decimal("2.5"))
    assert "already a flow" in add(hr, ApprovalFlow, **typed, step_1="hr")
    assert "Choose one from the list" in add(hr, ApprovalFlow, type="leave", step_1="9" * 30)
    assert text(hr.get(admin_url(ApprovalFlow, "changelist")), "#result_list tbody tr") == [
        "Sick leave · over 2.5 days · 研发部 Manager → 王芳 (E20001) → HR Told of the result: 李四 (E10087)"
    ]
    filed = ask(people.zhang, "sick", "2026-12-21", "2026-12-23")

    assert "changed" in change(hr, stored, type="overtime", step_2="manager2", cc=[], over_days="")

    assert text(hr.get(admin_url(ApprovalFlow, "history", stored.pk)), ".history p") == [
        "Told of the result 李四 (E10087) → -",
        "Type Leave → Overtime",
        "Leave type Sick leave → -",
        "Longer than (days) 2.5 → 0",
        "Approvers Manager → 王芳 (E20001) → HR → Manager → Manager's manager → HR",
        "Created",
    ]
    assert "deleted" in delete(hr, stored)
    assert call(people.zhang, "listRequests")["items"][0]["steps"] == filed["steps"]
    assert [step["approver"] for step in filed["steps"]] == ["陈明", "王芳", "HR"]


def test_the_history_outlives_someone_who_was_taken_out_and_deleted(hr, people):
    stored = flow(people.wang.employee.pk, cc=[people.wang.employee.pk])
    change(hr, stored, step_1="hr", cc=[])
    staff.delete_employee(people.hr, people.wang.employee)

    history = admin_url(ApprovalFlow, "history", stored.pk)

    assert "Approvers someone who was deleted → HR" in text(hr.get(history), ".history p")
    assert hr.get(f"{history}{stored.history.earliest().pk}/").status_code == 200


def test_it_warns_of_a_leaver(hr, people):
    leaver = hire("E9", "老周", end_date=date(2026, 1, 31)).employee

    page = hr.post(admin_url(ApprovalFlow, "add"), {"type": "leave", "step_1": leaver.pk}, follow=True)

    warning = "老周 (E9) has left or cannot sign in, so their step passes to their manager, or else to HR."
    assert text(page, ".messagelist .warning, #result_list .warning") == [warning] * 2
    assert hr.get(admin_url(ApprovalFlow, "steps"), {"term": "老周"}).json()["results"] == []


def test_what_a_flow_names_cannot_be_deleted_and_may_be_renamed(hr, people):
    named, told = hire("E8", "甲").employee, hire("E9", "乙").employee
    department = staff.ensure_department(OPERATOR, "研发部/新组")
    flow(named.pk, cc=[told.pk], department=department, leave_type=leave_type("marriage"))

    for row in (named, told, department, leave_type("marriage")):
        page = hr.post(admin_url(type(row), "delete", row.pk), {"post": "yes"})
        assert text(page, "#deleted-objects li") == ["Approval flow: Marriage leave · 研发部/新组"]
    with refused("甲 .* is named in these approval flows: Marriage leave"):
        staff.delete_employee(people.hr, named)

    change(hr, Department.objects.get(path="研发部"), name="技术部")
    change(hr, Employee.objects.get(pk=named.pk), code="X8")
    request = ask(hire("E7", "丙", "技术部/新组"), "marriage", "2026-12-21")
    assert request["approverId"] == "X8"


@pytest.fixture
def trial(hr):
    def trial(user, days="", stored="", **fields):
        typed = {"type": "leave", "step_1": "manager", "trial-person": user.employee.pk, "trial-days": days}
        return text(hr.post(f"{admin_url(ApprovalFlow, 'trial')}?flow={stored}", typed | fields), "p, li")

    return trial


def test_a_trial_says_who_would_decide_and_stores_nothing(trial, people):
    chen, li = people.manager.employee, people.li.employee
    flow("hr", leave_type=leave_type("sick"))

    assert trial(people.zhang, step_2=chen.pk, step_3="manager2", cc=[li.pk], over_days=3) == [
        "For a request of 4 days:",
        "The request takes this flow.",
        "陈明 (E10002) For the step “Manager”",
        "陈明 (E10002) Settled by their approval of the step before.",
        "HR 刘敏 (E10001) For the step “Manager's manager”",
        "Told of the result: 李四 (E10087)",
        "Sick leave takes another flow: Sick leave.",
    ]
    assert ApprovalFlow.objects.count() == 1


def test_a_trial_says_why_the_flow_would_not_be_taken(trial, people):
    own = flow("hr", department=people.zhang.employee.department)
    sales = people.wang.employee.department_id

    assert trial(people.zhang)[1] == "This flow fits, but another fits better. The request takes “Leave · 研发部”:"
    assert trial(people.zhang, department=sales)[1].startswith("This flow does not fit: 张三 is not in 销售部.")
    assert trial(people.wang, "3", over_days=3)[1] == (
        "This flow does not fit: it is for requests of more than 3 days. "
        "No other does, so the request has a single step:"
    )
    assert "already a flow" in trial(people.zhang, department=own.department_id)[0]
    assert "takes this flow" in trial(people.zhang, stored=own.pk, department=own.department_id)[1]
    assert trial(people.zhang, "x") == ["Length (days): Enter a number."]


def test_only_hr_tries_flows_and_gets_suggestions(client, people):
    people.li.is_staff = True
    people.li.save()
    client.force_login(people.li)

    answers = [client.post(admin_url(ApprovalFlow, page)) for page in ("trial", "steps", "people")]

    assert [each.status_code for each in answers] == [403] * 3


def test_hr_sets_the_limits_in_the_admin(hr):
    change(hr, leave_type("sick"), longest_days="10", attachment_over_days="0", note="请附病假条")
    change(hr, group("甲班"), corrections_per_month=3, correction_days=0)

    sick = leave_type("sick")
    assert (sick.longest_days, sick.attachment_over_days, sick.note) == (10, 0, "请附病假条")
    assert AttendanceGroup.objects.values_list("corrections_per_month", "correction_days").get() == (3, 0)
