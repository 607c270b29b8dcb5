from datetime import date
from io import BytesIO

import pytest
from django.utils import translation

from attendance.flows.notation import FlowNames
from attendance.models import ApprovalFlow
from officeportal.company import access, staff
from officeportal.company.models import Department
from officeportal.imports.examples import write_template
from tests.imports.files import load, reasons, xlsx
from tests.support.people import hire

FLOWS = """类型,审批人,超过天数,部门,抄送
请假,直属主管,,,
leave,manager > manager2 > hr > E20001,3天,,E10087|张三
病假,主管→人事,超过0.5天,研发部,
补卡,HR,0,全公司,
"""


def stored():
    flows = list(ApprovalFlow.objects.order_by("pk"))
    names = FlowNames(flows)
    return [(str(flow), names.steps(flow.steps), names.cc(flow.cc)) for flow in flows]


def test_it_adds_flows_once(people):
    assert (load(FLOWS, dry_run=True)["created"], stored()) == ({"flows": 4}, [])

    first, again = load(FLOWS), load(FLOWS)

    assert (first["layout"], first["created"], first["notes"]) == ("flows", {"flows": 4}, [])
    assert (again["created"], again["updated"], again["unchanged"], ApprovalFlow.history.count()) == ({}, 0, 4, 4)
    assert stored() == [
        ("Leave", "Manager", ""),
        ("Leave · over 3 days", "Manager → Manager's manager → HR → 王芳 (E20001)", "张三 (E10086) | 李四 (E10087)"),
        ("Sick leave · over 0.5 days · 研发部", "Manager → HR", ""),
        ("Punch correction", "HR", ""),
    ]


def test_a_changed_row_updates_and_a_blank_keeps_the_cc(people):
    load(FLOWS)

    blank = load("type,steps,overDays,cc\nleave,manager > manager2 > hr > E20001,3.000,")
    changed = load("type,steps,overDays,cc\nleave,hr,3,nobody\nleave,manager,3,")

    assert (blank["unchanged"], "the portal has 张三 (E10086) | 李四 (E10087)" in blank["differences"][0]) == (1, True)
    assert changed["changes"] == [
        "Leave · over 3 days: approvers: “Manager → Manager's manager → HR → 王芳 (E20001)” becomes “HR”; "
        "told of the result: “张三 (E10086) | 李四 (E10087)” becomes “—”"
    ]
    assert reasons(changed) == {3: "It contradicts row 2, which was used instead."}


def test_it_skips_each_bad_row_with_its_cause(people):
    hire("E9", "李四")
    rows = {
        "holiday,hr,,,": "For all leave, write leave",
        "leave,,,,": "steps (审批人) is empty",
        "leave,>,,,": "at least one step",
        "leave,E404,,,": "is not a step",
        "leave,李四,,,": "ambiguous",
        "leave,hr,8小时,,": "not a number of days",
        "leave,hr,-1,,": "greater than or equal to 0",
        "leave,hr,,研法部,": "was not found",
        "leave,hr,,,E404": "was not found",
        "correction,hr,1,,": "no length",
    }

    result = load("\n".join(["type,steps,overDays,department,cc", *rows, "offsite,hr,,,"]))

    for cause, reason in zip(rows.values(), reasons(result).values(), strict=True):
        assert cause in reason
    assert result["created"] == {"flows": 1}


def test_it_notes_a_leaver_and_an_id_that_is_a_role(people):
    hire("0070", "老周", end_date=date(2021, 1, 1))
    hire("Manager", "马杰")

    notes = load("type,steps\nleave,manager > 70")["notes"]

    assert stored() == [("Leave", "Manager → 老周 (0070)", "")]
    assert ("老周 (0070) has left" in notes[0], notes[1].endswith("write 马杰 (Manager).")) == (True, True)


def test_a_workbook_brings_its_own_people_and_an_old_name_finds_its_department(db):
    flows = [["type", "steps", "department"], ["leave", 1001, "车间"], ["leave", "hr", "仓库"]]
    roster = [["工号", "姓名", "部门", "邮箱"], [1001, "甲", "车间", None], [1002, "乙", "仓库", "no address"]]
    assert load(xlsx(flows=flows, roster=roster))["error"] is None
    department = Department.objects.get(path="车间")
    department.name = "一车间"
    staff.save_department(access.operator(), department)

    assert load(xlsx(flows=flows[:2]))["unchanged"] == 1
    assert stored()[0] == ("Leave · 一车间", "甲 (1001)", "")


@pytest.mark.any_database
def test_it_takes_no_other_file_for_flows(people):
    assert load("工号,类型,开始时间,审批人,抄送\nE10086,事假,2026-03-02,陈明,李四")["layout"] == "requests"
    assert load("工号,姓名,部门,审批人\nE10086,张三,研发部,陈明")["layout"] == "roster"
    for file in ("申请人,类型,审批人\n张三,事假,陈明", "类型,开始时间,审批人\n事假,2026-03-02,陈明"):
        assert "not recognised" in load(file)["error"]
    assert "“Approval flows”, but lacks: steps" in load("类型,超过天数\n请假,3")["error"]
    assert stored() == []


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_the_template_holds_the_companys_flows_and_changes_none(people, language):
    load(FLOWS)
    with translation.override(language):
        write_template(people.hr, "flows", file := BytesIO())

    result = load(file.getvalue())

    assert (result["created"], result["updated"], result["unchanged"], result["skipped"]) == ({}, 0, 4, [])
