"""A server that is down, slow or broken costs only its own tools."""

import json
import os
import signal
import socket
import sys

import pytest

from assistant.mcp_client import discovery, pool
from tests.support.clients.chatting import offered, ran
from tests.support.processes import wait_until
from tests.support.stand_ins.model_server import calls, says
from tests.support.stand_ins.tool_server import stdio

pytestmark = pytest.mark.any_database

BAD_ANSWERS = [(503, b""), (200, b"<html>"), (200, b'{"jsonrpc": "2.0", "id": 1}')]


@pytest.fixture
def silent_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"


def test_it_tells_the_person_and_goes_on(chat, model, connect, tool_server, silent_url):
    gone = tool_server()
    gone.stop()
    connect(
        gone={"url": f"{gone.url}?key=secret"},
        silent={"url": silent_url, "timeout": 0.3},
        missing={"command": "/no/such/program"},
        babbling={"command": sys.executable, "args": ["-c", "print('hello')"]},
    )
    model.script(calls("findEmployees"), says("Five."))

    answer = chat.say("Who?")

    assert ran(answer) == [("findEmployees", False)]
    assert answer["response"].split("\n\n") == [
        "Five.",
        "The tools of “gone” are unavailable: the connection failed.",
        "The tools of “silent” are unavailable: it did not answer in time.",
        "The tools of “missing” are unavailable: its program could not be started.",
        "The tools of “babbling” are unavailable: the connection failed.",
    ]


def test_it_does_not_wait_out_a_long_timeout_for_a_list(chat, model, connect, silent_url, monkeypatch):
    connect(silent={"url": silent_url, "timeout": 3600})
    model.script(otherwise=says("Hi."))

    for patience in (0.1, 3600):
        monkeypatch.setattr(discovery, "PATIENCE", patience)
        assert "“silent” are unavailable" in chat.say("Hi")["response"]


@pytest.mark.parametrize("way", ["http", "old http", "sse"])
def test_it_finds_a_server_again_after_a_restart(chat, model, connect, tool_server, way):
    server = tool_server(way.split()[-1], old="old" in way)
    connect(travel={"url": server.url, "autoApprove": True})
    model.script(says("Hi."), calls("postcard", to="Li"), says("Sent."))
    chat.say("Hi")

    server.stop()
    server.start()

    assert ran(chat.say("Write to Li")) == [("postcard", False)]


@pytest.mark.parametrize("protocol", ["new", "old"])
def test_it_starts_a_program_again_that_has_died(chat, model, connect, protocol):
    connect(travel=stdio(protocol, autoApprove=True))
    model.script(calls("environment"), says("Hi."), calls("postcard", to="Li"), says("Sent."))
    process = json.loads(chat.say("Hi")["toolCalls"][0]["result"]["text"])["pid"]

    os.kill(process, signal.SIGKILL)
    wait_until(lambda: not all(session.is_open for session in pool._sessions.values()))

    assert ran(chat.say("Write to Li")) == [("postcard", False)]


def test_it_offers_a_servers_tools_once_it_is_back(chat, model, travel):
    model.script(otherwise=says("Hi."))
    travel.stop()
    chat.say("Hi")
    travel.start()

    assert chat.say("Hi")["response"] == "Hi."
    assert ["postcard" in offered(request) for request in model.requests] == [False, True]


@pytest.mark.parametrize("bad", BAD_ANSWERS)
def test_it_retries_a_read_and_never_a_write(chat, model, travel, bad):
    model.script(calls("brochure"), says("Read."), calls("postcard", to="Li"), says("Hm."))
    travel.sabotage = [bad]
    assert ran(chat.say("Read")) == [("brochure", False)]

    travel.sabotage = [bad]
    answer = chat.say("Write", autoConfirm=True)

    assert ran(answer) == [("postcard", True)]
    assert "It is not known whether the change was made" in answer["response"]
    assert [call["name"] for call in travel.received("tools/call")] == ["brochure", "brochure", "postcard"]


def test_it_gives_up_on_a_slow_call(chat, model, connect, travel):
    connect(travel={"url": travel.url, "timeout": 2})
    model.script(calls("postcard", to="Li", seconds=3600), says("Hm."))

    answer = chat.say("Write", autoConfirm=True)

    assert "The call to “travel” failed: it did not answer in time." in answer["response"]
    assert len(travel.received("tools/call")) == 1
