"""Chromium, driven by Playwright, against a real server.

A test fails if a page logs an error, breaks the content security policy or asks anything of another address.
"""

import json
import shutil
import threading
from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone
from playwright.sync_api import expect, sync_playwright

from officeportal.company.workcalendar import calendar_days
from tests.support.clients.browsing import Visitor
from tests.support.clients.chat_page import ChatPage
from tests.support.needs import need_program
from tests.support.processes import SharedPortal
from tests.support.rooms import make_rooms
from tests.support.stand_ins import canteen, tool_server
from tests.support.stand_ins.model_server import ModelServer

expect.set_options(timeout=30_000)
_NO_GPU = ["--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu"]
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def launch(browser_type, *arguments):
    # The shell opens a page in half the time of the whole browser.
    chromium = shutil.which("chromium-headless-shell") or need_program("chromium")
    return browser_type.launch(executable_path=chromium, args=[*_NO_GPU, *_OFFLINE, *arguments])


@pytest.fixture(scope="package")
def browser(django_db_setup):
    """Lives for this folder only: Playwright keeps an event loop running, which async tests cannot share."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes that loop as a sign that the test is async, and would refuse its queries.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = launch(playwright.chromium)
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture
def visit(portal, browser):
    """`visit(user, "/rooms/")` gives a page in a browser profile of its own. With no user, it is signed out."""
    visitors = []

    def visit(user, path="/", *, server=portal, **options):
        visitors.append(visitor := Visitor(browser, server.url, user, **options))
        return visitor.open(path)

    yield visit
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture(scope="package")
def model():
    with ModelServer() as model:
        yield model


@pytest.fixture(scope="package")
def _canteen_config(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tool_server, "build", canteen.build)
        server = tool_server.ToolServer().start()
    path = tmp_path_factory.mktemp("chat") / "mcp.json"
    path.write_text(json.dumps({"mcpServers": {"canteen": {"url": server.url}}}))
    yield str(path)
    canteen.cooked.set()
    server.stop()


@pytest.fixture(scope="package")
def _model_portal(django_db_setup, model, _canteen_config):
    settings = {"MCP_CONFIG": _canteen_config, "RATE_LIMIT": "0", "DJANGO_ALLOW_ASYNC_UNSAFE": ""}
    with SharedPortal(**model.settings, **settings) as portal:
        yield portal


@pytest.fixture
def chat(people, visit, model, _model_portal):
    """`chat(says("Hello."))` opens the chat of a portal whose model gives those answers."""

    def chat(*answers, user=people.zhang, **options):
        model.script(*answers)
        return ChatPage(visit(user, server=_model_portal, **options))

    return chat


@pytest.fixture
def gate():
    yield (gate := threading.Event())
    gate.set()


@pytest.fixture
def slot(people):
    make_rooms()
    # A series skips days off.
    soon = timezone.localdate() + timedelta(days=2)
    day = next(day for day, kind in calendar_days(soon, soon + timedelta(days=14)).items() if kind.is_working)
    return {"roomId": "A101", "date": str(day), "startTime": "14:00", "endTime": "15:00"}
