from concurrent.futures import ThreadPoolExecutor
from datetime import date
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection

from officeportal.company.roster import save_employees
from tests.pages.reading import Reader
from tests.support.people import PASSWORD, hire

REFUSAL = "This would leave no superuser who can sign in."
USERS = "/admin/auth/user/"
WAYS = {
    "demote": lambda key: (f"{USERS}{key}/change/", {"username": f"u{key}", "is_active": "on"}),
    "switch off": lambda key: (f"{USERS}{key}/change/", {"username": f"u{key}", "is_superuser": "on"}),
    "delete": lambda key: (f"{USERS}{key}/delete/", {"post": "yes"}),
    "delete in bulk": lambda key: (USERS, {"action": "delete_selected", "_selected_action": key, "post": "yes"}),
    "no password": lambda key: (f"{USERS}{key}/password/", {"usable_password": "false", "unset-password": "1"}),
}


def remaining():
    users = User.objects.filter(is_superuser=True, is_active=True).exclude(password__startswith="!")
    return sorted(users.values_list("username", flat=True))


@pytest.mark.parametrize("way", WAYS)
def test_it_keeps_the_last_superuser_who_can_sign_in(people, way):
    hire("E3", "Gone", user=User.objects.create_superuser("gone"), end_date=date(2021, 1, 1))
    path, form = WAYS[way](people.admin.pk)

    [said] = Reader(people.admin).post(path, **form).texts(".messagelist li")

    assert (said.startswith(REFUSAL), remaining()) == (True, ["admin", "gone"])


@pytest.mark.parametrize("way", WAYS)
def test_it_lets_one_of_two_go(people, way):
    path, form = WAYS[way](User.objects.create_superuser("other", password=PASSWORD).pk)
    Reader(people.admin).post(path, **form)
    assert remaining() == ["admin"]


def test_it_gives_the_last_superusers_no_last_day(people):
    first = hire("E3", "One", user=people.admin).employee
    second = hire("E4", "Two", user=User.objects.create_superuser("other")).employee
    leaver = people.li.employee
    first.end_date, second.end_date, leaver.end_date = date(2021, 1, 1), date(2150, 1, 1), date(2021, 1, 1)

    refusals = save_employees(people.admin, [first, second, leaver])

    assert [refusal and refusal.message[: len(REFUSAL)] for refusal in refusals] == [REFUSAL, REFUSAL, None]
    assert save_employees(people.admin, [first]) == [None]


def test_it_keeps_one_of_two_who_step_down_at_once(transactional_db, people):
    other = User.objects.create_superuser("other", password=PASSWORD)
    together = Barrier(2)

    def step_down(reader, user):
        path, form = WAYS["demote"](user.pk)
        together.wait()
        reader.client.post(path, form)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(step_down, [Reader(people.admin), Reader(other)], [people.admin, other]))

    assert len(remaining()) == 1
