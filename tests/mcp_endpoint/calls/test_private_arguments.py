import json
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection
from django.utils import timezone

from mcp_endpoint.models import ToolCall
from tests.support.clients.mcp import MODERN, Caller, logged_calls, text_of
from tests.support.rooms import make_rooms
from tests.support.sites import OFFICE, make_site, north, require_sites

PRIVATE = "离职面谈"


def test_it_logs_no_subject(portal, people):
    make_rooms()
    caller = Caller(portal, people.li, name="discreet")
    slot = {"roomId": "A101", "date": str(timezone.localdate() + timedelta(1)), "startTime": "14:00"}
    slot["endTime"] = "15:00"
    key = caller.call("bookMeetingRoom", subject=PRIVATE, **slot)["structuredContent"]["bookingId"]
    caller.call("updateBooking", bookingId=key, private=True)
    caller.call("updateBooking", bookingId=key, subject=f"{PRIVATE}2")
    caller.call("listBookings")
    caller.call("bookMeetingRoom", subject=PRIVATE * 200, private=True, **slot)
    caller.call("bookMeetingRoom", title=PRIVATE, private=True, **slot)
    caller.post("tools/call", {"name": "book_meeting_room", "arguments": {"subject": PRIVATE}})

    entries = logged_calls("discreet", 7)

    assert [entry.tool for entry in entries if PRIVATE in str(vars(entry))] == []
    assert json.loads(entries[0].arguments) == slot | {"subject": "***"}


def test_it_forgets_the_subjects_that_were_logged_before(db):
    before_and_after = [
        ("bookMeetingRoom", f'{{"roomId": "长江", "subject": "{PRIVATE}"}}', '{"roomId": "长江", "subject": "***"}'),
        ("updateBooking", f'{{"bookingId": 1, "title": "{PRIVATE}"}}', '{"bookingId": 1, "title": "***"}'),
        ("updateBooking", f'{{"subject": "{PRIVATE}', '"***"'),
        ("book", f'{{"subject": "{PRIVATE}"}}', '{"subject": "***"}'),
        ("findEmployees", '{"query": "张三"}', '{"query": "张三"}'),
    ]
    for tool, arguments, _after in before_and_after:
        ToolCall.objects.create(time=timezone.now(), tool=tool, arguments=arguments, outcome="refused", milliseconds=1)

    migration = import_module("mcp_endpoint.migrations.0002_forget_subjects")
    migration.forget_subjects(apps, SimpleNamespace(connection=connection))

    assert [call.arguments for call in ToolCall.objects.order_by("pk")] == [each[2] for each in before_and_after]


def test_it_logs_no_position_and_asks_no_other_client_for_one(portal, people):
    require_sites([people.li], make_site())
    caller = Caller(portal, people.li, name="located", version=MODERN, capabilities={"elicitation": {"form": {}}})

    refusal = caller.call("clockIn")["_meta"]["officeportal/refusal"]
    assert refusal == {"kind": "forbidden", "needs": ["latitude", "longitude", "accuracy"]}
    assert "7.65 km" in text_of(caller.call("clockIn", **north(7650), note=PRIVATE))
    caller.call("clockIn", lat=39.915, lng=116.404)
    assert caller.call("clockIn", **OFFICE)["structuredContent"]["place"]["site"] == "总部"

    logged = str([(entry.arguments, entry.cause) for entry in logged_calls("located", 4)])
    assert [each for each in ("39.9", "116.4", "7.65", PRIVATE) if each in logged] == []
