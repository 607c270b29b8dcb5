"""A preview over HTTP, from a server that has mail and an extension's tools."""

import asyncio
from datetime import date, timedelta

import httpx2
import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from attendance.closing.confirmation import ask_to_confirm
from mcp_endpoint.models import ToolCall
from mcp_endpoint.registry import all_tools
from meetingrooms.models import Booking
from officeportal.core.jobs.models import Job, JobSchedule
from tests.support.clients.chatting import a_booking
from tests.support.clients.mcp import LEGACY, MODERN, Caller, bearer, logged_calls, text_of
from tests.support.database.rows import read_rows
from tests.support.people import call
from tests.support.processes import SharedPortal
from tests.support.rooms import book_under_way
from tests.support.stand_ins.mail_server import MailServer

PREVIEW, SUMMARY, AFTER = (f"officeportal/{key}" for key in ("preview", "summary", "after"))


@pytest.fixture(scope="module")
def _server(django_db_setup):
    with (
        MailServer() as mail,
        SharedPortal(
            RATE_LIMIT="0", **mail.settings, EXTRA_TOOL_MODULES="tests.mcp_endpoint.previews.extension"
        ) as portal,
    ):
        yield portal


@pytest.fixture
def server(transactional_db, _server, rooms):
    return _server


def send(caller, tool, arguments, **meta):
    meta = {f"officeportal/{key}": value for key, value in meta.items()}
    return caller.result("tools/call", {"name": tool, "arguments": arguments, "_meta": meta})


def stored():
    """Every table but the call log and the server's schedules. Jobs are counted, since its worker moves them on."""
    tables = {table: sorted(map(repr, rows)) for table, rows in read_rows().items()}
    for model in (ToolCall, Job, JobSchedule):
        tables.pop(model._meta.db_table, None)
    return tables | {"jobs": Job.objects.exclude(name__in=JobSchedule.objects.values("name")).count()}


def without_new_ids(value):
    """PostgreSQL does not take back the numbers that a preview drew."""
    if isinstance(value, dict):
        varying = (
            "bookingId",
            "requestId",
            "requestIds",
            "icsUrl",
            "time",
            "at",
            "decidedAt",
            "answeredAt",
            "rejectedRequests",
        )
        return {key: without_new_ids(each) for key, each in value.items() if key not in varying}
    return list(map(without_new_ids, value)) if isinstance(value, list) else value


def every_write(people):
    soon = [str(timezone.localdate() + timedelta(days)) for days in range(20, 24)]
    overtime = [{"type": "overtime", "start": f"{day} 19:00", "end": f"{day} 21:00"} for day in soon]
    requests = [call(people.zhang, "submitRequest", **each)["requestId"] for each in overtime[:2]]
    call(people.li, "submitRequest", type="personal", start="2025-02-28", end="2025-03-03")
    bookings = [
        call(people.zhang, "bookMeetingRoom", **a_booking(date=day), invitees=["王芳"])["bookingId"] for day in soon[:3]
    ]
    under_way = book_under_way(people.zhang)
    ask_to_confirm(people.hr, [people.zhang.employee], date(2025, 3, 1))
    User.objects.update(email="someone@example.com")
    return {
        "submitRequest": (people.manager, overtime[2] | {"department": "研发部"}),
        "decideRequests": (people.manager, {"requestIds": requests[:1], "approve": True}),
        "cancelRequest": (people.hr, {"requestId": requests[1]}),
        "bookMeetingRoom": (people.li, a_booking(roomId="A101", invitees=["王芳"])),
        "declineBooking": (people.wang, {"bookingId": bookings[2]}),
        "checkInBooking": (people.zhang, {"bookingId": under_way}),
        "updateBooking": (people.hr, {"bookingId": bookings[0], "roomId": "B201"}),
        "cancelBooking": (people.hr, {"bookingId": bookings[1]}),
        "clockIn": (people.hr, {"employeeId": "李四"}),
        "setRota": (people.hr, {"department": "研发部", "startDate": soon[3], "shift": "10:00-16:00", "limit": 1}),
        "excuseAttendance": (people.hr, {"date": "2025-03-04", "reason": "Snow", "everyone": True, "offset": 3}),
        "adjustLeaveBalance": (people.hr, {"employeeId": "李四", "type": "annual", "amount": 2}),
        "confirmMonth": (people.zhang, {"month": "2025-03", "agree": False, "comment": "No"}),
        "sendReminders": (people.hr, {"about": "confirmation", "month": "2025-03", "limit": 2}),
        "closeMonth": (people.hr, {"month": "2025-03", "force": True}),
        "saveEmployee": (
            people.hr,
            {"employeeId": "张三", "endDate": str(timezone.localdate()), "email": "z@example.com"},
        ),
    }


def test_it_stores_nothing_and_answers_as_the_real_call_for_every_writing_tool(server, people):
    writes = every_write(people)
    assert writes.keys() == {name for name, tool in all_tools().items() if tool.writes}
    for name, (user, arguments) in writes.items():
        caller = Caller(server, user)
        listed = {tool["name"]: tool for tool in caller.result("tools/list")["tools"]}
        before = stored()

        preview = send(caller, name, arguments, preview=True)

        assert (listed[name]["_meta"][PREVIEW], preview["isError"]) == (True, False), preview
        assert stored() == before, name
        real = send(caller, name, arguments, preview=False, summary=True)
        assert stored() != before, name
        assert (real["_meta"].get(PREVIEW), set(preview["_meta"]["officeportal/choices"])) == (
            None,
            {"confirm", "decline", "declined"},
        )
        assert without_new_ids(preview["structuredContent"]) == without_new_ids(real["structuredContent"]), name
        assert name == "clockIn" or preview["_meta"][SUMMARY] == real["_meta"][SUMMARY]
    assert stored()["jobs"] > 0


def test_it_pages_a_result_whose_summary_counts_all(server, people):
    arguments = {"date": "2025-03-04", "reason": "Snow", "everyone": True, "offset": 1, "limit": 2}
    preview = send(Caller(server, people.hr), "excuseAttendance", arguments, preview=True)

    assert preview["structuredContent"] == call(people.hr, "excuseAttendance", **arguments)
    assert "王芳 (E20001)" in preview["_meta"][SUMMARY]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("closeMonth", {"month": "2025-03"}),
        ("adjustLeaveBalance", {"employeeId": "王芳", "type": "annual", "amount": 1}),
        ("cancelBooking", {"bookingId": "none"}),
        ("submitRequest", {"type": "annual", "start": "2025-03-03", "end": "2025-05-30"}),
        ("bookMeetingRoom", a_booking(colour="red")),
    ],
)
def test_it_gives_the_real_refusal(server, people, tool, arguments):
    caller = Caller(server, people.zhang)
    preview = send(caller, tool, arguments, preview=True)
    assert (preview["isError"], preview) == (True, send(caller, tool, arguments))


@pytest.mark.parametrize("version", [LEGACY, MODERN])
def test_it_refuses_a_flag_that_is_not_true_or_false(server, people, version):
    caller = Caller(server, people.zhang, version=version)
    for flag in ("true", "false", 1, 0, None, {}):
        assert "must be true or false" in text_of(send(caller, "bookMeetingRoom", a_booking(), preview=flag))
    assert not Booking.objects.exists()


def test_it_never_runs_a_tool_that_offers_no_preview(server, people, tmp_path):
    caller, note = Caller(server, people.zhang), {"path": str(tmp_path / "note")}
    after = [{"name": "writeNote", "arguments": note}]

    results = [send(caller, "writeNote", note, preview=True), send(caller, "clockIn", {}, preview=True, after=after)]

    assert list(map(text_of, results)) == ["writeNote offers no preview. Nothing was run."] * 2
    assert not (tmp_path / "note").exists()


def test_it_drops_an_extensions_commit_hook(server, people, tmp_path):
    caller, note = Caller(server, people.zhang), {"path": str(tmp_path / "note")}

    assert send(caller, "writeNoteLater", note, preview=True)["_meta"][SUMMARY] == f"Note\n- File: {note['path']}"
    assert not (tmp_path / "note").exists()
    send(caller, "writeNoteLater", note)
    assert (tmp_path / "note").exists()


def test_it_fails_a_preview_but_not_a_real_call_whose_summary_breaks(server, people):
    caller = Caller(server, people.zhang)
    before = stored()

    assert send(caller, "rename", {}, preview=True)["_meta"]["officeportal/refusal"]["kind"] == "failed"
    assert stored() == before
    assert send(caller, "rename", {}, summary=True)["structuredContent"] == {"done": True}


def test_it_refuses_a_read_only_token(server, people):
    assert "read-only" in text_of(send(Caller(server, people.zhang, read_only=True), "clockIn", {}, preview=True))


def test_it_previews_a_call_after_earlier_ones(server, people):
    caller, earlier = Caller(server, people.zhang), [{"name": "bookMeetingRoom", "arguments": a_booking()}]
    second = a_booking(startTime="14:30")

    assert "Conflict" in text_of(send(caller, "bookMeetingRoom", second, preview=True, after=earlier))
    for meta in ({"after": earlier}, {"preview": True, "after": earlier * 21}, {"preview": True, "after": ["x"]}):
        assert text_of(send(caller, "bookMeetingRoom", second, **meta)).startswith(f"{AFTER} goes with a preview")
    assert not Booking.objects.exists()


def test_it_asks_no_question_on_a_conflict(server, people):
    call(people.wang, "bookMeetingRoom", **a_booking())
    asked, headers = [], bearer(people.li)

    async def person(context, question):
        asked.append(question)

    async def preview():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60) as http,
            Client(
                streamable_http_client(f"{server.url}/mcp", http_client=http), elicitation_callback=person
            ) as client,
        ):
            return await client.call_tool("bookMeetingRoom", a_booking(), meta={PREVIEW: True})

    meta = asyncio.run(preview()).meta

    assert (asked, Booking.objects.count()) == ([], 1)
    assert list(meta["officeportal/retry"]["arguments"].values()) == meta["officeportal/refusal"]["alternatives"]


def test_it_marks_a_preview_in_the_call_log(server, people):
    caller = Caller(server, people.zhang, name="previewing")
    send(caller, "bookMeetingRoom", a_booking(subject="Secret"), preview=True)
    send(caller, "closeMonth", {"month": "2025-03"}, preview=True)
    send(caller, "bookMeetingRoom", a_booking())

    entries = logged_calls("previewing", 3)

    assert [(each.outcome, each.is_preview) for each in entries] == [
        ("previewed", True),
        ("forbidden", True),
        ("ok", False),
    ]
    assert "Secret" not in entries[0].arguments
