from datetime import date

import pytest

from attendance.requests.permissions import RequestRights
from officeportal.company import access, directory
from officeportal.core.errors import PortalError
from tests.support.people import hire


def visible_to(user):
    return [employee.code for employee in access.visible_employees(user)]


def test_it_shows_people_their_own_line_only(people):
    hire("E10090", "实习生", "研发部/后端组", people.zhang)

    assert visible_to(people.li) == ["E10087"]
    assert visible_to(people.manager) == ["E10002", "E10086", "E10087", "E10090"]
    assert visible_to(people.hr) == visible_to(people.admin) == ["E10001", *visible_to(people.manager), "E20001"]


def test_it_refuses_a_colleague_and_a_manager_above(people):
    for reference in ("e10086", "陈明"):
        with pytest.raises(PortalError, match="permission"):
            directory.visible_employee(people.li, reference)


def test_it_lets_nobody_decide_for_themselves(people):
    users = vars(people)
    assert [name for name in users if RequestRights(users[name]).decides_for(people.hr.employee)] == ["admin"]
    assert [name for name in users if RequestRights(users[name]).decides_for(people.li.employee)] == [
        "admin",
        "hr",
        "manager",
    ]


def test_it_passes_a_leavers_reports_to_the_manager_above(people):
    leaver = hire("E3", "Gone", manager=people.manager, end_date=date(2021, 1, 1))
    report = hire("E4", "Stays", manager=leaver)

    assert access.approver_of(report.employee) == people.manager.employee
    assert "E4" in visible_to(people.manager)


def test_it_lists_the_candidates_for_an_ambiguous_name(people):
    hire("E3", "张三", "销售部")
    with pytest.raises(PortalError, match="E10086 研发部, E3 销售部"):
        directory.find_employee("张三")


def test_it_counts_sub_departments_in_and_lookalikes_out(people):
    hire("E3", "A", "研发部/后端组")
    hire("E4", "B", "研发部二")

    found = directory.visible_people(people.hr, employee=None, department="研发部", everyone=False)

    assert [employee.code for employee in found] == ["E10002", "E10086", "E10087", "E3"]
