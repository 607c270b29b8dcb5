"""Two daphne processes with one database and one Redis."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
import redis
from django.test import Client
from websockets.sync.client import connect as open_socket

from assistant.models import Turn
from meetingrooms.models import Booking
from tests.support.clients.chatting import Chat, a_booking, ran, tool_results
from tests.support.clients.mcp import Caller
from tests.support.processes import Portal, SharedPortal, wait_until
from tests.support.servers import RedisServer
from tests.support.stand_ins.model_server import ModelServer, calls, says

RATE_LIMIT = 8


class Cluster:
    def __init__(self, stack):
        self.redis, self.model = stack.enter_context(RedisServer()), stack.enter_context(ModelServer())
        self.settings = {"REDIS_URL": self.redis.url, "RATE_LIMIT": str(RATE_LIMIT), **self.model.settings}
        self.first, self.second = (stack.enter_context(SharedPortal(**self.settings)) for _ in range(2))


@pytest.fixture(scope="module")
def _cluster(django_db_setup):
    with ExitStack() as stack:
        yield Cluster(stack)


@pytest.fixture
def cluster(people, _cluster):
    with redis.Redis.from_url(_cluster.redis.url) as client:
        client.flushall()
    return _cluster


class Page:
    """The chat page's socket."""

    def __init__(self, portal, user, stack):
        browser = Client()
        browser.force_login(user, "officeportal.accounts.backends.EmployeeBackend")
        cookie = "; ".join(f"{name}={each.value}" for name, each in browser.cookies.items())
        address = f"ws://127.0.0.1:{portal.port}/ws/assistant/"
        options = {"origin": portal.url, "additional_headers": {"Cookie": cookie}, "open_timeout": 90, "proxy": None}
        self.socket = stack.enter_context(open_socket(address, **options))

    def send(self, **frame):
        self.socket.send(json.dumps(frame))

    def until(self, kind, containing=""):
        while True:
            text = self.socket.recv(90)
            change = json.loads(text)
            if change["type"] == kind and containing in text:
                return change
            assert change["type"] not in ("done", "error"), text


@pytest.fixture
def page_on(people):
    with ExitStack() as stack:
        yield lambda portal: Page(portal, people.zhang, stack)


@pytest.fixture
def moved_page(cluster, page_on):
    """It asked on the first process, and came back on the second while the model was at `gate`."""
    gate = threading.Event()
    cluster.model.script(says("Start. ", gate, "Middle. ", ending := threading.Event(), "End."))
    page = page_on(cluster.first)
    page.send(type="say", message="Tell me")
    conversation_id = page.until("started")["conversationId"]
    page.until("text", "Start.")
    page.socket.close()
    page = page_on(cluster.second)
    page.send(type="resume", conversationId=conversation_id)
    page.until("text", "Start.")
    page.gate, page.ending, page.conversation_id = gate, ending, conversation_id
    yield page
    gate.set()
    ending.set()


def test_it_confirms_on_one_process_what_was_asked_on_the_other(people, cluster):
    cluster.model.script(calls("bookMeetingRoom", **a_booking()), says("Booked."))
    here, there = Chat(people.zhang, cluster.first), Chat(people.zhang, cluster.second)
    asked = here.say("Book A301")

    assert ran(there.settle(asked).json()) == [("bookMeetingRoom", False)]
    assert here.settle(asked).status_code == 409
    assert cluster.model.requests[1]["messages"][1]["content"] == "Book A301"
    assert Booking.objects.count() == 1


def test_it_acts_once_when_both_processes_are_told_to(people, cluster):
    cluster.model.script(calls("bookMeetingRoom", **a_booking()), otherwise=says("Booked."))
    chats = [Chat(people.zhang, portal) for portal in (cluster.first, cluster.second) * 3]
    asked = chats[0].say("Book A301")

    with ThreadPoolExecutor(len(chats)) as pool:
        statuses = sorted(pool.map(lambda chat: chat.settle(asked).status_code, chats))

    assert statuses == [200] + [409] * 5


def test_it_streams_the_rest_to_a_page_that_reconnects_elsewhere(moved_page):
    moved_page.gate.set()
    moved_page.until("text", "Middle.")
    moved_page.ending.set()

    moved_page.until("done", "Start. Middle. End.")


def test_it_streams_on_after_redis_has_lost_the_turn(cluster, moved_page):
    cluster.redis.stop()
    cluster.redis.start()

    moved_page.gate.set()
    moved_page.until("text", "Middle.")
    moved_page.ending.set()

    moved_page.until("done", "Start. Middle. End.")


def test_it_stops_a_turn_from_the_other_process(moved_page):
    moved_page.send(type="stop", conversationId=moved_page.conversation_id)

    moved_page.until("done", "Start.")
    assert Turn.objects.get().status == "stopped"


def test_it_shares_the_rate_limit_between_processes_and_with_mcp(people, cluster):
    here, there = Chat(people.zhang, cluster.first), Caller(cluster.second, people.zhang)

    def statuses():
        return [here.request("GET", "conversations").status_code, there.post("tools/list").status_code]

    assert [statuses() for _ in range(RATE_LIMIT // 2 + 1)] == [[200, 200]] * (RATE_LIMIT // 2) + [[429, 429]]
    assert Chat(people.li, cluster.first).request("GET", "conversations").status_code == 200


def test_it_goes_on_with_a_conversation_after_kill_9(people, cluster, connect, travel):
    """The process dies with one write done and another under way."""
    cluster.model.script(
        says("Hello."),
        calls("bookMeetingRoom", **a_booking()),
        calls("postcard", to="Li", seconds=600),
        says("Still here."),
    )
    survivor = Chat(people.zhang, cluster.second)
    survivor.say("Hi")

    with Portal(**cluster.settings, MCP_CONFIG=connect(travel={"url": travel.url})) as doomed:
        with ThreadPoolExecutor(1) as pool:
            fields = {"conversationId": survivor.conversation_id, "autoConfirm": True}
            request = pool.submit(Chat(people.zhang, doomed).send, "Book, and tell Li", **fields)
            wait_until(lambda: travel.received("tools/call"))
            assert survivor.send("Well?").status_code == 409
            doomed.stop()
        assert isinstance(request.exception(), httpx.TransportError)

    assert survivor.say("Well?")["response"] == "Still here."
    booked, sent = tool_results(cluster.model.requests[-1])
    assert (json.loads(booked)["roomId"], Booking.objects.count()) == ("A301", 1)
    assert "not known whether the change was made" in sent
    broken = survivor.request("GET", f"conversations/{survivor.conversation_id}").json()["turns"][1]
    assert broken["status"] == "interrupted"
    assert "Already done: Book a meeting room" in broken["response"]
    assert "May have been done, so check: Send a postcard" in broken["response"]
