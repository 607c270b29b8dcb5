import json
import threading
from ipaddress import ip_network

import pytest
from asgiref.sync import sync_to_async
from channels.testing import WebsocketCommunicator
from django.contrib.sessions.models import Session
from django.test import AsyncClient
from django.utils import translation

from assistant.models import Conversation, Turn
from assistant.web import consumer
from assistant.web.suggestions import suggestions_for
from officeportal.asgi import application
from tests.support.clients.chat_page import ENDINGS
from tests.support.rooms import make_rooms
from tests.support.stand_ins.model_server import ModelServer, says

pytestmark = pytest.mark.django_db(transaction=True)


class Socket(WebsocketCommunicator):
    async def next(self):
        return await self.receive_json_from(60)

    async def until(self, *types):
        while (change := await self.next())["type"] not in types:
            pass
        return change

    async def ask(self, **frame):
        await self.send_json_to(frame)
        return await self.until("done", "error")


@pytest.fixture
async def connect():
    sockets = []

    async def connect(user, origin="http://localhost:7090", address="127.0.0.1", language="en"):
        client = AsyncClient()
        if user:
            await client.aforce_login(user, "officeportal.accounts.backends.EmployeeBackend")
        cookie = "; ".join(f"{name}={each.value}" for name, each in client.cookies.items())
        headers = {"host": "localhost:7090", "origin": origin, "cookie": cookie, "accept-language": language}
        socket = Socket(application, "/ws/assistant/", [(k.encode(), v.encode()) for k, v in headers.items() if v])
        socket.scope["client"] = [address, 50000]
        sockets.append(socket)
        accepted, _ = await socket.connect(60)
        return socket if accepted else None

    yield connect
    for socket in sockets:
        await socket.disconnect(timeout=60)


@pytest.fixture
def model(settings):
    with ModelServer() as model:
        for name, value in model.settings.items():
            setattr(settings, name, value)
        yield model


async def test_it_admits_only_a_signed_in_page_of_the_portal(people, connect):
    assert await connect(None) is None
    for origin in ("http://localhost:7091", "null", ""):
        assert await connect(people.zhang, origin) is None
    assert await connect(people.zhang) is not None


async def test_it_names_what_is_wrong_with_a_frame_and_stays_open(people, connect):
    socket = await connect(people.zhang)
    for frame, cause in [
        ("{", "json_invalid"),
        ("[" * 50_000, "json_invalid"),
        ("[]", "dict_type"),
        ('{"type": "dance"}', "union_tag_invalid"),
        ('{"type": "say", "message": 5}', "message (string_type)"),
        ('{"type": "stop", "conversationId": "x"}', "conversationId (uuid_parsing)"),
        (json.dumps({"type": "say", "message": "x" * 300_000}), "too long"),
        (json.dumps({"type": "say", "message": "x" * 9000}), "8000"),
    ]:
        await socket.send_to(frame)
        assert cause in (await socket.next())["message"]
    await socket.send_to(bytes_data=b"\xff")
    assert (await socket.next())["type"] == "error"
    assert await Turn.objects.acount() == 0


async def test_it_keeps_another_persons_conversation_closed(people, connect):
    conversation = await Conversation.objects.acreate(user=people.zhang, title="病假")
    socket = await connect(people.hr)
    for frame in ({"type": "resume"}, {"type": "stop"}, {"type": "retry"}, {"type": "say", "message": "hello"}):
        assert (await socket.ask(conversationId=str(conversation.pk), **frame))["kind"] == "not_found"


@pytest.mark.parametrize("ending", ENDINGS.values(), ids=ENDINGS)
async def test_it_closes_once_its_person_is_no_longer_signed_in(people, connect, ending):
    socket = await connect(people.zhang)
    await sync_to_async(ending)()
    await socket.send_json_to({"type": "say", "message": "hello"})
    assert await socket.receive_output(60) == {"type": "websocket.close", "code": 4401}
    assert await Turn.objects.acount() == 0


async def test_it_cuts_off_an_answer_after_a_sign_out(people, connect, model, monkeypatch):
    monkeypatch.setattr(consumer, "_RECHECK_INTERVAL", 0)
    model.script(says("Public. ", gate := threading.Event(), "Secret."))
    socket = await connect(people.zhang)
    await socket.send_json_to({"type": "say", "message": "hello"})
    await socket.until("text")
    await Session.objects.all().adelete()
    gate.set()
    assert await socket.receive_output(60) == {"type": "websocket.close", "code": 4401}
    conversation = await Conversation.objects.aget()
    again = await connect(people.zhang)
    await again.send_json_to({"type": "resume", "conversationId": str(conversation.pk)})
    assert "Public. Secret." in (await again.until("done", "turn"))["html"]


async def test_it_limits_the_rate_of_turns(people, connect, model, settings):
    settings.RATE_LIMIT = 1
    model.script(otherwise=says("Hello."))
    socket = await connect(people.zhang)
    await socket.ask(type="say", message="hello")
    assert (await socket.ask(type="say", message="hello"))["message"].startswith("Too many requests.")


@pytest.mark.parametrize(("address", "status"), [("10.1.2.3", "ok"), ("192.168.0.9", "error")])
async def test_it_clocks_in_by_the_address_of_the_socket(people, connect, settings, address, status):
    settings.CLOCK_IN_NETWORKS = [ip_network("10.0.0.0/8")]
    await (await connect(people.zhang, address=address)).ask(type="say", message="打卡")
    turn = await Turn.objects.aget()
    assert [entry["status"] for entry in turn.entries if entry["kind"] == "step"] == [status]


@pytest.mark.parametrize("language", ["en", "zh-hans"])
async def test_it_suggests_only_what_the_interpreter_can_do_for_that_role(people, connect, language):
    await sync_to_async(make_rooms)()
    asked = set()
    for user in (people.zhang, people.manager, people.admin):
        socket = await connect(user, language=language)
        with translation.override(language):
            requests = {request for _, request in await sync_to_async(suggestions_for)(user)} - asked
        asked |= requests
        for request in requests:
            await socket.ask(type="say", message=request)
    outcomes = {
        turn.message: {entry["status"] for entry in turn.entries if entry["kind"] == "step"}
        async for turn in Turn.objects.all()
    }
    assert outcomes == {request: {"ok"} for request in asked}
