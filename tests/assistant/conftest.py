import json

import pytest

from assistant.backends.llm import client
from assistant.mcp_client import pool
from assistant.turns import event_loop, runner
from tests.support.clients.chatting import Chat
from tests.support.people import make_people
from tests.support.rooms import make_rooms
from tests.support.stand_ins.model_server import ModelServer
from tests.support.stand_ins.tool_server import ToolServer


@pytest.fixture(autouse=True)
def _fresh_event_loop(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.01)
    yield
    event_loop.submit(pool.close_all()).result()
    runner.runs.clear()


@pytest.fixture
def people(transactional_db):
    """Committed, since turns and tools run on other threads."""
    people = make_people()
    make_rooms()
    return people


@pytest.fixture
def model(settings):
    with ModelServer() as server:
        for name, value in server.settings.items():
            setattr(settings, name, value)
        yield server


@pytest.fixture
def chat(people):
    return Chat(people.zhang)


@pytest.fixture
def connect(settings, tmp_path):
    """Writes MCP_CONFIG."""

    def write(**servers):
        path = tmp_path / f"mcp{len(list(tmp_path.iterdir()))}.json"
        path.write_text(json.dumps({"mcpServers": servers}))
        settings.MCP_CONFIG = str(path)
        return str(path)

    return write


@pytest.fixture
def tool_server():
    started = []

    def start(*arguments, **options):
        started.append(ToolServer(*arguments, **options).start())
        return started[-1]

    yield start
    event_loop.submit(pool.close_all()).result()
    for server in started:
        server.stop()


@pytest.fixture
def travel(tool_server, connect):
    server = tool_server()
    connect(travel={"url": server.url})
    return server
