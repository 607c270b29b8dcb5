import pytest

from attendance.models import GroupMembership
from officeportal.company.models import Department, Employee, Transfer
from tests.attendance.helpers import close, month, part, refused
from tests.support.attendance import group
from tests.support.people import call

NEW = {
    "employeeId": "N1",
    "name": "新人",
    "department": "车间/一班",
    "managerId": "E10002",
    "hireDate": "2026-11-16",
    "clockId": "77",
    "priorYears": 2.5,
    "email": "new@example.com",
    "exempt": True,
    "group": "甲班",
    "position": "技工",
    "staffType": "全职",
    "site": "东厂",
    "probationEnd": "2027-02-15",
}


@pytest.fixture
def save(people):
    group("甲班", "08:00-20:00|休")
    return lambda **arguments: call(people.hr, "saveEmployee", **{"employeeId": "E10086", **arguments})


def versions():
    return [model.history.count() for model in (Employee, Department, Transfer, GroupMembership)]


def test_it_adds_someone_with_every_column(save, people):
    saved = save(**NEW)

    assert (part(saved, NEW), saved["created"]) == (NEW, True)
    assert "added the department 车间/一班" in saved["changes"]
    assert GroupMembership.objects.get().start_date is None
    for model in (Employee, Department, GroupMembership):
        assert model.history.latest().history_user == people.hr


@pytest.mark.parametrize(
    "arguments",
    [
        NEW,
        {"name": " 张  小三 ", "clockId": "７７", "priorYears": 1.333},
        {"department": "销售部", "group": "甲班", "effectiveDate": "2027-01-01"},
        {"department": "销售部", "shift": "08:00-17:00", "effectiveDate": "2026-11-01"},
        {"employeeId": "E10087", "hireDate": "2027-01-04", "endDate": "2026-03-31", "department": "销售部"},
        {"clear": ["managerId", "department", "hireDate"]},
    ],
)
def test_it_changes_nothing_the_second_time(save, arguments):
    save(employeeId="E10087", endDate="2026-03-31")
    first, stored = save(**arguments), versions()

    again = save(**arguments)

    assert first["changes"]
    assert (again, versions()) == (first | {"changes": [], "warnings": [], "created": False}, stored)


def test_it_dates_a_transfer_and_starts_a_group_today(save, people):
    saved = save(employeeId="张三", department="销售部", effectiveDate="2026-12-01", position="经理")
    assert saved["changes"] == [
        "department: 研发部 → 销售部",
        "position: — → 经理",
        "transfer on 2026-12-01: 研发部 → 销售部",
    ]
    assert "The rest holds at once" in saved["warnings"][0]

    # A date for the group alone does not move the transfer.
    save(group="甲班", effectiveDate="2026-11-01")
    assert month(people.zhang)["department"] == "研发部"
    assert save(clear="group")["changes"] == ["group from 2026-12-15: 甲班 → no group"]


def test_it_keeps_a_value_for_a_blank_and_clears_it_on_request(save):
    save(endDate="2027-01-31", position="经理")

    assert save(endDate="", position="", managerId="", department="", group="", shift="")["changes"] == []
    cleared = save(clear=["endDate", "position", "managerId"])
    assert (cleared["endDate"], cleared["position"], cleared["managerId"]) == (None, "", None)


def test_it_adds_a_department_like_another_only_when_told(save):
    with refused("Did you mean 研发部"):
        save(department="研发二部")

    assert save(department="研发二部", newDepartment=True)["department"] == "研发二部"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"employeeId": "N2"}, "give their name too"),
        ({"employeeId": "赵六", "name": "赵六"}, "no employee ID"),
        ({"employeeId": 123, "name": "赵六"}, "leading zeros"),
        ({"employeeId": "admin", "name": "赵六"}, "only a superuser"),
        ({"managerId": "E10086"}, "circle"),
        ({"managerId": "E9"}, "not found"),
        ({"email": "nobody"}, "valid email"),
        ({"position": "长" * 101}, "at most 100"),
        ({"endDate": "2019-01-01"}, "before the hire date"),
        ({"site": "东厂", "clear": ["site"]}, "both given and cleared"),
        ({"department": "/"}, "needs a name"),
        ({"group": "乙班"}, "Groups include: 甲班"),
        ({"shift": "早"}, "was not found"),
        ({"effectiveDate": "2026-10-20"}, "in 2026-10, which is closed"),
        ({"department": None, "group": "甲班", "effectiveDate": "2026-10-20"}, "2026-10 is closed"),
        ({"endDate": "2026-10-20"}, "2026-10 is closed"),
    ],
)
def test_it_refuses_with_the_cause_and_changes_nothing(save, arguments, cause):
    save(employeeId="00123", name="钱七")
    close("2026-10")
    stored = versions()

    with refused(cause):
        save(**{"department": "车间", "site": "西厂", **arguments})

    assert versions() == stored


def test_it_is_for_hr_only(people):
    with refused("Only HR"):
        call(people.manager, "saveEmployee", employeeId="E10086", exempt=True)
