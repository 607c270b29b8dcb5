"""A stream lasts as long as the right to open it."""

from datetime import date, timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application

from officeportal.accounts.models import Token
from officeportal.accounts.oauth import connections
from officeportal.company.models import Employee
from tests.support.clients.chatting import a_booking
from tests.support.clients.mcp import bearer
from tests.support.clients.oauth import App, called_back_with
from tests.support.clients.sessions import ENDED, LISTENERS, SseSession, StreamableSession, changes_for, request
from tests.support.people import call
from tests.support.rooms import make_rooms

A301 = "office://rooms/A301/schedule"
ENDINGS = {
    "revoked": lambda user: Token.objects.filter(user=user).delete(),
    "expired": lambda user: Token.objects.filter(user=user).update(expires=timezone.now()),
    "disabled": lambda user: User.objects.filter(pk=user.pk).update(is_active=False),
    "left": lambda user: Employee.objects.filter(user=user).update(end_date=date(2021, 1, 1)),
}


@pytest.fixture(autouse=True)
def _rooms(transactional_db, people):
    make_rooms()


def ends_untold(stream):
    """A stream of `subscriptions/listen` closes with that request's result."""
    return all("result" in event for event in iter(stream.next, ENDED))


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_ends_the_streams_of_one_who_is_shut_out_and_tells_them_nothing_more(session_portal, people, ending):
    streams = [changes_for(way, session_portal, bearer(people.li), A301) for way in LISTENERS]
    other = changes_for(StreamableSession, session_portal, bearer(people.zhang), A301)

    ENDINGS[ending](people.li)
    call(people.wang, "bookMeetingRoom", **a_booking())

    assert ([ends_untold(stream) for stream in streams], other.change()) == ([True] * 3, A301)


def test_it_ends_a_stream_with_the_token_that_opened_it_though_the_session_goes_on(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.li, name="stolen")).subscribe(A301)
    stream = session.listen()
    session.headers |= bearer(people.li)
    session.result("ping")

    Token.objects.filter(name="stolen").delete()

    assert stream.next() is ENDED
    call(people.wang, "bookMeetingRoom", **a_booking())
    assert session.listen().change() == A301


def as_app(tokens):
    return {"Authorization": f"Bearer {tokens['access_token']}"}


@pytest.mark.parametrize("ending", ["disconnected", "signed out"])
def test_it_keeps_an_apps_stream_through_renewals_until_its_connection_ends(session_portal, people, ending):
    app = App(session_portal, people.li)
    tokens, on_another_device = app.connect(resource=f"{session_portal.url}/sse"), app.connect()
    session = SseSession(session_portal, as_app(tokens)).subscribe(A301)

    AccessToken.objects.update(expires=timezone.now() - timedelta(1))
    call(people.wang, "bookMeetingRoom", **a_booking())
    assert (session.listen().change(), session.post(request("ping")).status_code) == (A301, 401)
    session.headers = as_app(tokens := app.refresh(tokens).json())
    call(people.wang, "bookMeetingRoom", **a_booking(startTime="16:00", endTime="17:00"))
    assert (session.listen().change(), session.result("ping")) == (A301, {})

    if ending == "disconnected":
        connections.disconnect(people.li, Application.objects.get().pk)
    else:
        app.post("revoke", token=tokens["refresh_token"])
        assert app.refresh(on_another_device).is_success
    assert session.listen().next() is ENDED


@pytest.mark.any_database
def test_it_gives_a_token_for_sse_only_while_that_is_served(session_portal, portal, people):
    for served, path in ((portal, "/sse"), (session_portal, "/other")):
        assert called_back_with(App(served, people.li).ask(resource=served.url + path))["error"] == "invalid_target"
