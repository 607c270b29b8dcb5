from datetime import date

import pytest
from django.contrib.auth.models import User

from officeportal.company.models import Employee
from officeportal.company.roster import save_employees
from officeportal.company.signals import employee_saved
from officeportal.core.errors import PortalError


def refusals(actor, *employees):
    return [refusal and refusal.message for refusal in save_employees(actor, employees)]


def managers(*codes):
    return dict(Employee.objects.filter(code__in=codes).values_list("code", "manager__code"))


def test_it_saves_people_whose_manager_comes_later(people):
    chief = Employee(code="C", name="Chief", email="chief@example.com")
    head = Employee(code="B", name="Head", manager=chief)

    assert refusals(people.hr, Employee(code="A", name="Clerk", manager=head), head, chief) == [None] * 3

    assert managers("A", "B", "C") == {"A": "B", "B": "C", "C": None}
    user = User.objects.get(employee__code="C")
    assert (user.username, user.first_name, user.email) == ("C", "Chief", "chief@example.com")
    assert not user.has_usable_password()
    assert list(head.history.values_list("history_type", "history_user", "manager")) == [("+", people.hr.pk, chief.pk)]


def test_it_lets_two_people_swap_places_and_clock_numbers(people):
    manager, zhang = people.manager.employee, people.zhang.employee
    manager.clock_id, zhang.clock_id = "1", "2"
    save_employees(people.hr, [manager, zhang])
    manager.manager, zhang.manager, manager.clock_id, zhang.clock_id = zhang, None, "2", "1"

    assert refusals(people.hr, manager, zhang) == [None, None]

    assert managers("E10002", "E10086") == {"E10002": "E10086", "E10086": None}
    assert Employee.objects.get(clock_id="1") == zhang


def test_it_refuses_a_circle_and_the_new_people_below_it(people):
    first, second = Employee(code="A", name="a"), Employee(code="B", name="b")
    first.manager, second.manager = second, first
    below, apart = Employee(code="C", name="c", manager=first), Employee(code="D", name="d")

    assert refusals(people.hr, below, first, second, apart) == [
        "a (A) could not be added, and so cannot manage c (C).",
        "b (B) cannot manage a (A): the reporting line would run in a circle.",
        "a (A) cannot manage b (B): the reporting line would run in a circle.",
        None,
    ]
    assert managers("A", "B", "C", "D") == {"D": None}


def test_it_gives_an_id_or_clock_number_to_one_person(people):
    rows = [("e10086", ""), ("A", "7"), ("a", ""), ("B", "7"), ("HR", "")]

    assert refusals(people.hr, *(Employee(code=code, name="x", clock_id=clock) for code, clock in rows)) == [
        "This employee ID is taken.",
        None,
        "This employee ID is taken.",
        "Someone else has this clock number.",
        "Someone else already signs in as “hr”.",
    ]


def test_it_keeps_hr_from_taking_over_an_administrator(people):
    taker = Employee(code="admin", name="x", email="x@example.com")

    assert refusals(people.hr, taker) == ["admin is an administrator, so only a superuser may change how they sign in."]
    assert User.objects.get(username="admin").email == ""


def test_it_saves_the_rest_when_another_app_refuses_one(people):
    def refuse_leavers(employee, **_):
        if employee.end_date:
            raise PortalError("No.")

    head = Employee(code="B", name="b")
    rows = [Employee(code="A", name="a", manager=head), head, Employee(code="C", name="c", end_date=date(2025, 1, 1))]
    employee_saved.connect(refuse_leavers)

    assert refusals(people.hr, *rows) == [None, None, "No."]

    employee_saved.disconnect(refuse_leavers)
    assert managers("A", "B", "C") == {"A": "B", "B": None}
    assert not User.objects.filter(username="C").exists()


def test_it_is_for_hr_only(people):
    with pytest.raises(PortalError, match="Only HR"):
        save_employees(people.manager, [Employee(code="A", name="a")])
