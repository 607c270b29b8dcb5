"""Talks to the assistant's API as one person: in this process, or to a running portal."""

from datetime import timedelta

import httpx
from django.test import Client
from django.utils import timezone

from tests.support.mcp import bearer

_http = httpx.Client(timeout=120, limits=httpx.Limits(max_connections=None, max_keepalive_connections=0))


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
            return _http.request(method, self.portal.url + path, json=body, headers=self.headers)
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
