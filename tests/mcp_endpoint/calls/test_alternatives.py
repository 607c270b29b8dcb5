"""A booking conflict, met by clients that can and cannot be asked; and stdio, where older clients can be."""

import asyncio
import sys
from datetime import date, timedelta

import httpx2
import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from meetingrooms.models import Booking
from officeportal.company.models import Employee
from tests.support.clients.mcp import LEGACY, MODERN, Caller, bearer, text_of
from tests.support.needs import ROOT
from tests.support.people import call
from tests.support.processes import portal_environment
from tests.support.rooms import make_rooms


@pytest.fixture
def taken(transactional_db, people):
    make_rooms()
    day = timezone.localdate() + timedelta(7)
    slot = {"roomId": "A101", "date": str(day), "startTime": "10:00", "endTime": "11:00"}
    call(people.wang, "bookMeetingRoom", **slot)
    return slot | {"subject": "Mine"}


def booked_by(user):
    bookings = Booking.objects.filter(organizer=user)
    return [f"{each.room.code} {each.date} {each.start_time:%H:%M}-{each.end_time:%H:%M}" for each in bookings]


class Person:
    """Takes the last choice on offer."""

    def __init__(self, action="accept"):
        self.action, self.picked = action, []

    async def __call__(self, context, question):
        choice = question.requested_schema["properties"]["alternative"]["enum"][-1]
        self.picked.append(choice)
        return types.ElicitResult(action=self.action, content={"alternative": choice})


async def book(portal, headers, person, slot):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        Client(streamable_http_client(f"{portal.url}/mcp", http_client=http), elicitation_callback=person) as client,
    ):
        return await client.call_tool("bookMeetingRoom", slot)


def test_it_books_the_alternative_that_the_person_picks(portal, people, taken):
    result = asyncio.run(book(portal, bearer(people.li), person := Person(), taken))
    assert (result.structured_content["subject"], booked_by(people.li)) == ("Mine", person.picked)


@pytest.mark.parametrize("action", ["decline", "cancel"])
def test_it_books_nothing_when_the_person_picks_nothing(portal, people, taken, action):
    result = asyncio.run(book(portal, bearer(people.li), person := Person(action), taken))
    assert (result.is_error, len(person.picked), booked_by(people.li)) == (True, 1, [])


def test_it_puts_the_alternatives_in_the_error_for_a_client_that_cannot_be_asked(portal, people, taken):
    for version, capabilities in ((LEGACY, None), (MODERN, {}), (MODERN, {"elicitation": {"url": {}}})):
        result = Caller(portal, people.li, version=version, capabilities=capabilities).call("bookMeetingRoom", **taken)
        rooms = {each["roomId"] for each in result["_meta"]["officeportal/refusal"]["alternatives"]}
        assert (result["isError"], rooms, "A301" in text_of(result)) == (True, {"A101", "A301", "B201"}, True)


def test_it_takes_no_answer_that_it_did_not_offer(portal, people, taken):
    caller = Caller(portal, people.li, version=MODERN, capabilities={"elicitation": {}})
    state = caller.call("bookMeetingRoom", **taken)["requestState"]
    answers = {"alternative": {"action": "accept", "content": {"alternative": f"A101 {taken['date']} 20:00-21:00"}}}
    again = {"name": "bookMeetingRoom", "arguments": taken, "inputResponses": answers}
    assert caller.result("tools/call", again | {"requestState": state})["isError"]
    assert caller.post("tools/call", again | {"requestState": state + "x"}).json()["error"]["code"] == -32602
    assert booked_by(people.li) == []


def over_stdio(*arguments, **options):
    command = [str(ROOT / "manage.py"), "mcp_stdio", *arguments]
    return Client(StdioServerParameters(command=sys.executable, args=command, env=portal_environment()), **options)


def test_it_asks_an_older_client_over_stdio_and_stops_serving_a_leaver(people, taken):
    async def use():
        async with over_stdio("e10087", mode="legacy", elicitation_callback=person) as client:
            await client.call_tool("bookMeetingRoom", taken)
            assert (await client.call_tool("checkAttendance", {"employeeId": "E10086"})).is_error
            await Employee.objects.filter(user=people.li).aupdate(end_date=date(2021, 1, 1))
            with pytest.raises(MCPError, match="E10087 has left"):
                await client.call_tool("findEmployees")

    person = Person()
    async_to_sync(use)()
    assert (len(person.picked), booked_by(people.li)) == (1, person.picked)


def test_it_offers_no_writing_tool_over_read_only_stdio(people, taken):
    async def use():
        async with over_stdio("hr", "--read-only") as client:
            return client.protocol_version, {
                each.annotations.read_only_hint for each in (await client.list_tools()).tools
            }

    assert asyncio.run(use()) == (MODERN, {True})
