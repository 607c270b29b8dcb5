"""A process keeps nothing of a client's: no state that another process lacks, and no thread or connection."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psutil
from django.utils import timezone

from tests.support.clients.mcp import MODERN, Caller, bearer
from tests.support.people import call
from tests.support.processes import wait_until
from tests.support.rooms import make_rooms


def slot(days):
    day = timezone.localdate() + timedelta(days)
    return {"roomId": "A101", "date": str(day), "startTime": "10:00", "endTime": "11:00"}


def test_it_takes_the_answer_to_a_question_that_another_process_asked(portal, strict_portal, people):
    make_rooms()
    call(people.wang, "bookMeetingRoom", **slot(7))
    options = {"version": MODERN, "capabilities": {"elicitation": {}}, "headers": bearer(people.li)}
    booking = {"name": "bookMeetingRoom", "arguments": slot(7)}
    asked = Caller(portal, **options).result("tools/call", booking)
    choice = asked["inputRequests"]["alternative"]["params"]["requestedSchema"]["properties"]["alternative"]["enum"][0]
    answer = {"alternative": {"action": "accept", "content": {"alternative": choice}}}
    again = booking | {"requestState": asked["requestState"], "inputResponses": answer}
    booked = Caller(strict_portal, **options).result("tools/call", again)["structuredContent"]
    assert "{roomId} {date} {startTime}-{endTime}".format(**booked) == choice


def test_it_takes_many_writes_at_once_on_a_fixed_number_of_threads_and_connections(portal, people):
    def held():
        return process.num_threads(), process.num_fds()

    make_rooms()
    caller, process = Caller(portal, people.li), psutil.Process(portal.process.pid)
    threads, files = held()
    with ThreadPoolExecutor(50) as pool:
        results = list(pool.map(lambda days: caller.call("bookMeetingRoom", **slot(days)), range(1, 101)))
    assert [result for result in results if result["isError"]] == []
    # Ten database threads and the call log's, each with a connection, which on SQLite is two files.
    wait_until(lambda: held()[0] <= threads + 15 and held()[1] <= files + 30)
