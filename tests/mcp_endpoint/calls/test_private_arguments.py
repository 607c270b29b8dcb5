import json
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection
from django.utils import timezone

from mcp_endpoint.models import ToolCall
from tests.support.clients.mcp import Caller, logged_calls
from tests.support.rooms import make_rooms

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
