from django.test import Client

from officeportal.pages.templatetags.versions import version_of
from tests.support.clients.chatting import a_booking
from tests.support.people import call
from tests.support.rooms import make_rooms


def changed(user, *versions):
    client = Client()
    client.force_login(user, "officeportal.accounts.backends.EmployeeBackend")
    return client.get("/cards/changed/", {"v": versions}).json()["changed"]


def test_it_confirms_no_guess_at_what_the_asker_may_not_see(people):
    make_rooms()
    booking = call(people.zhang, "bookMeetingRoom", **a_booking(subject="Secret", private=True))
    request = call(people.zhang, "submitRequest", type="personal", start="2025-03-10")
    versions = [version_of("booking", booking), version_of("request", request)]

    assert changed(people.zhang, *versions, "", "booking-x-1", f"request-{'9' * 30}-1") == []
    assert changed(people.li, *versions) == versions
