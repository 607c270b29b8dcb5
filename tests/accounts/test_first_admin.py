from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.test import Client

from officeportal.accounts import first_admin
from tests.support.people import PASSWORD

pytestmark = pytest.mark.django_db


def form(username, password=PASSWORD):
    return {"username": username, "password1": password, "password2": password}


def superusers():
    return list(User.objects.filter(is_superuser=True).values_list("username", flat=True))


def test_it_makes_one_administrator_and_signs_them_in(client):
    link = first_admin.link()

    assert client.post(link, form("boss"), follow=True).request["PATH_INFO"] == "/admin/"
    assert Client().post(link, form("second")).status_code == 404
    assert superusers() == ["boss"]


def test_it_survives_a_weak_password(client):
    link = first_admin.link()

    assert "too short" in client.post(link, form("boss", "123")).text
    assert superusers() == []
    assert client.get(link).status_code == 200


def test_it_refuses_an_altered_or_expired_link(client):
    link = first_admin.link()

    assert client.post(link.replace("/1.", "/2."), form("boss")).status_code == 404
    with time_machine.travel(timedelta(hours=25)):
        assert client.post(link, form("boss")).status_code == 404
    assert superusers() == []
