from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from tests.support.people import PASSWORD


def sign_in(username, password=PASSWORD, address="127.0.0.1"):
    return Client().post("/accounts/login/", {"username": username, "password": password}, REMOTE_ADDR=address)


@pytest.fixture
def locked(people):
    spellings = ["admin", "ADMIN", " Admin ", "ａｄｍｉｎ", "admın"]
    attempts = [sign_in(spelling, "wrong", f"10.0.0.{index}") for index, spelling in enumerate(spellings)]
    assert [attempt.status_code for attempt in attempts] == [200, 200, 200, 200, 429]


def test_it_locks_a_username_in_any_spelling_and_from_any_address(locked):
    response = sign_in("admin")
    assert (response.status_code, "Sign-in is locked" in response.text) == (429, True)


def test_it_leaves_colleagues_at_the_same_address_alone(locked):
    assert sign_in("E10086", address="10.0.0.4").status_code == 302


def test_it_unlocks_after_fifteen_minutes_however_often_it_is_tried_meanwhile(locked):
    with time_machine.travel(timezone.now() + timedelta(minutes=14)) as clock:
        assert sign_in("admin", "wrong").status_code == 429
        clock.shift(timedelta(minutes=2))
        assert sign_in("admin").status_code == 302


def test_it_forgets_mistakes_after_a_success(people):
    for _round in range(2):
        assert [sign_in("E10086", "wrong").status_code for _each in range(4)] == [200] * 4
        assert sign_in("e10086").status_code == 302
