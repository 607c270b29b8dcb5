import pytest

from officeportal.company.models import Department, Employee
from tests.pages.reading import Page
from tests.support.people import hire

EMPLOYEES = "/admin/company/employee/"


@pytest.fixture
def hr_client(client, people):
    client.force_login(people.hr)
    return client


def change(client, user, **fields):
    employee = user.employee
    form = {"code": employee.code, "name": employee.name, "prior_years": 0, **fields}
    return client.post(f"{EMPLOYEES}{employee.pk}/change/", form)


def test_it_is_closed_to_a_manager(client, people):
    client.force_login(people.manager)
    assert client.get(EMPLOYEES, follow=True).status_code == 403


def test_it_gives_a_new_employee_a_sign_in_and_records_who_added_them(hr_client, people):
    hr_client.post(f"{EMPLOYEES}add/", {"code": "E3", "name": "新人", "prior_years": 0})

    employee = Employee.objects.get(code="E3")
    assert (employee.user.username, employee.user.has_usable_password()) == ("E3", False)
    assert employee.history.get().history_user == people.hr


def test_it_shows_a_refusal_with_what_was_typed(hr_client, people):
    page = change(hr_client, people.manager, manager=people.zhang.employee.pk, name="陈小明").text

    assert "would run in a circle" in page
    assert 'value="陈小明"' in page
    assert Employee.objects.get(code="E10002").name == "陈明"


def test_it_keeps_hr_from_redirecting_an_administrators_mail(hr_client, people):
    boss = hire("E3", "Boss", user=people.admin)

    assert "only a superuser" in change(hr_client, boss, email="hr@example.com").text
    assert hr_client.get("/admin/auth/user/").status_code == 403


def test_it_renames_a_department_with_all_below_it(hr_client):
    hire("E3", "A", "研发部/后端组")
    department = Department.objects.get(path="研发部")

    hr_client.post(f"/admin/company/department/{department.pk}/change/", {"name": "技术部"})

    assert Employee.objects.get(code="E3").department_path == "技术部/后端组"


def test_it_filters_by_the_sites_that_are_filled_in(hr_client):
    assert hr_client.get(EMPLOYEES, {"site": "上海"}).context["cl"].result_count == 0
    hire("E3", "A", site="上海")

    assert Page(hr_client.get(EMPLOYEES).text).texts("#changelist-filter a[href*='site=']") == ["上海"]
    assert hr_client.get(EMPLOYEES, {"site": "上海"}).context["cl"].result_count == 1
