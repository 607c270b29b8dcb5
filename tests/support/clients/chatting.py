"""Talks to the assistant's API as one person: in this process, or to a running portal."""

from datetime import timedelta

from django.test import Client
from django.utils import timezone

from assistant.caller import Caller
from assistant.turns import event_loop
from assistant.turns.service import follow, start
from tests.support.clients.mcp import bearer
from tests.support.processes import http_request


def a_booking(**changes):
    day = timezone.localdate() + timedelta(days=30)
    return {"roomId": "A301", "date": str(day), "startTime": "14:00", "endTime": "15:00"} | changes


class Chat:
    def __init__(self, user, portal=None, *, language="en", **token_options):
        self.portal = portal
        self.headers = bearer(user, **token_options) | {"Accept-Language": language}
        self.conversation_id = None

    def request(self, method, route, body=None):
        path = f"/api/assistant/{route}"
        if self.portal:
            return http_request(method, self.portal.url + path, timeout=120, json=body, headers=self.headers)
        return getattr(Client(), method.lower())(path, body, content_type="application/json", headers=self.headers)

    def send(self, message, **fields):
        """The HTTP response. The conversation goes on with the next message."""
        response = self.request("POST", "chat", {"message": message, "conversationId": self.conversation_id} | fields)
        self.conversation_id = response.json().get("conversationId", self.conversation_id)
        return response

    def say(self, message, **fields):
        response = self.send(message, **fields)
        assert response.status_code == 200, response.json()
        return response.json()

    def settle(self, answer, approve=True):
        return self.request("POST", f"actions/{answer['pending']['id']}", {"approve": approve})


def ran(answer):
    return [(call["name"], call["isError"]) for call in answer["toolCalls"]]


def tool_results(request):
    """What a model request says that the tools gave."""
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


def wait(work, seconds=120):
    """Runs one of `turns`' coroutines from a test that also uses the database."""
    return event_loop.submit(work).result(seconds)


class Follower:
    """Reads a turn's events as a page would."""

    def __init__(self, user, turn_id):
        self._events = follow(user, turn_id)
        self.seen = []

    async def _until(self, kind):
        async for event in self._events:
            self.seen.append(event)
            if event.kind == kind:
                return event
        raise AssertionError(f"no {kind} among {self.seen}")

    def until(self, kind):
        return wait(self._until(kind))

    def end(self, seconds=120):
        return wait(self._until("done"), seconds).turn


def begin(user, message, conversation_id=None, arrived_at=None, **options):
    """Starts a turn as the page does."""
    caller = Caller(user, "en", answers_forms=True, arrived_at=arrived_at)
    started = wait(start(caller, message, conversation_id, **options))
    follower = Follower(user, started.turn_id)
    follower.conversation_id = started.conversation_id
    return follower
