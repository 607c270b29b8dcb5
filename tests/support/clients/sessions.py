"""Holds an MCP session in plain HTTP, so that tests see statuses, and can leave a question open or drop a stream."""

import json
import socket
import threading
from contextlib import suppress
from itertools import count
from queue import Queue
from urllib.parse import urljoin

import httpx

from tests.support.clients.mcp import LEGACY, MODERN, message
from tests.support.processes import TLS, http_request

ACCEPT = {"Accept": "application/json, text/event-stream"}
FORMS = {"elicitation": {}}
TOOLS_CHANGED = "tools"
ENDED = None
_ids = count(1)


def hello(capabilities=FORMS):
    return {"protocolVersion": LEGACY, "capabilities": capabilities, "clientInfo": {"name": "tests", "version": "1"}}


def request(method, params=None):
    return {"jsonrpc": "2.0", "id": next(_ids), "method": method, "params": params or {}}


class EventStream:
    """Reads a response's events as they come. `next()` gives ENDED once the server has closed it."""

    def __init__(self, method, url, verify=TLS, **options):
        self._http, self._events = httpx.Client(timeout=90, verify=verify), Queue()
        self.response = self._http.send(self._http.build_request(method, url, **options), stream=True)
        self._socket = self.response.extensions["network_stream"].get_extra_info("socket")
        self.is_stream = self.response.headers["Content-Type"].startswith("text/event-stream")
        if self.is_stream:
            threading.Thread(target=self._read, daemon=True).start()
        else:
            self.response.read()
            self._http.close()

    def _read(self):
        with suppress(httpx.TransportError):
            for line in self.response.iter_lines():
                if line.startswith("data:"):
                    data = line.removeprefix("data:").strip()
                    self._events.put(json.loads(data) if data.startswith("{") else data)
        self._http.close()
        self._events.put(ENDED)

    def next(self):
        assert self.is_stream, self.response.text
        return self._events.get(timeout=60)

    def change(self):
        """The URI of the next notification, or TOOLS_CHANGED."""
        event = self.next()
        if event is ENDED:
            return ENDED
        assert event["method"] in ("notifications/tools/list_changed", "notifications/resources/updated"), event
        return event.get("params", {}).get("uri", TOOLS_CHANGED)

    def drop(self):
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)


class _Session:
    """`ask` sends a request, and gives the stream on which its answer will come."""

    def answer(self, method, params=None):
        return self.ask(method, params).next()

    def result(self, method, params=None):
        answer = self.answer(method, params)
        assert "result" in answer, answer
        return answer["result"]

    def begin_call(self, tool, **arguments):
        return self.ask("tools/call", {"name": tool, "arguments": arguments})

    def call(self, tool, **arguments):
        return self.result("tools/call", {"name": tool, "arguments": arguments})

    def reply(self, question, value=None, *, headers=None):
        """Accepts with the value, or with none declines."""
        (key,) = question["params"]["requestedSchema"]["properties"]
        result = {"action": "accept", "content": {key: value}} if value else {"action": "decline"}
        return self.post({"jsonrpc": "2.0", "id": question["id"], "result": result}, headers)

    def post(self, body, headers=None):
        return http_request("POST", self.url, json=body, headers=self.headers | (headers or {}), verify=self.verify)

    def subscribe(self, *uris):
        for uri in uris:
            self.result("resources/subscribe", {"uri": uri})
        return self


class StreamableSession(_Session):
    def __init__(self, portal, headers, capabilities=FORMS, verify=TLS):
        self.url, self.headers, self.verify = f"{portal.url}/mcp", ACCEPT | headers, verify
        self.opening = self.post(request("initialize", hello(capabilities)))
        self.status = self.opening.status_code
        if self.opening.is_success:
            self.hello = self.opening.json()["result"]
            self.headers |= {"Mcp-Session-Id": self.opening.headers["Mcp-Session-Id"], "MCP-Protocol-Version": LEGACY}

    def ask(self, method, params=None):
        return EventStream("POST", self.url, self.verify, json=request(method, params), headers=self.headers)

    def listen(self, headers=None):
        return EventStream("GET", self.url, self.verify, headers=self.headers | (headers or {}))

    def delete(self, headers=None):
        return http_request("DELETE", self.url, headers=self.headers | (headers or {}), verify=self.verify)


class SseSession(_Session):
    def __init__(self, portal, headers, capabilities=FORMS, verify=TLS, *, initialize=True):
        self.headers, self.verify = headers, verify
        self._stream = EventStream("GET", f"{portal.url}/sse", verify, headers=headers)
        self.opening, self.status = self._stream.response, self._stream.response.status_code
        if self.opening.is_success:
            self.url = urljoin(portal.url, self._stream.next())
            self.hello = initialize and self.result("initialize", hello(capabilities))

    def ask(self, method, params=None):
        assert self.post(request(method, params)).status_code == 202
        return self._stream

    def listen(self):
        return self._stream


def listen_statelessly(portal, headers, *uris):
    """A 2026-07-28 client's stream. Its first event is the acknowledgement."""
    wanted = {"toolsListChanged": True, "resourceSubscriptions": uris}
    own, body = message("subscriptions/listen", {"notifications": wanted}, MODERN)
    return EventStream("POST", f"{portal.url}/mcp", json=body, headers=ACCEPT | own | headers)


def changes_for(way, portal, headers, *uris):
    """The stream on which a client of this kind hears of changes to its tools, and to these resources."""
    if way is not listen_statelessly:
        return way(portal, headers).subscribe(*uris).listen()
    stream = listen_statelessly(portal, headers, *uris)
    assert stream.next()["method"] == "notifications/subscriptions/acknowledged"
    return stream


SESSIONS = [StreamableSession, SseSession]
LISTENERS = [*SESSIONS, listen_statelessly]
