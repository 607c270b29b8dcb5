"""What the portal adds to a chat turn, and whether chats wait for each other."""

import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.clients.chatting import Chat, ran, tool_results
from tests.support.clients.mcp import Caller
from tests.support.people import hire, make_people
from tests.support.processes import Portal
from tests.support.rooms import make_rooms
from tests.support.stand_ins.model_server import ModelServer, calls, says

TOOL, ARGUMENTS = "queryRoomSchedule", {"roomId": "A301"}
WARM_UP, ROUNDS = 10, 100
CHATS, MODEL_SECONDS = 200, 2


def one_tool_use(request):
    return says("It is free.") if tool_results(request) else calls(TOOL, **ARGUMENTS)


def ask(chat):
    assert ran(chat.say("Is A301 free?", conversationId=None)) == [(TOOL, False)]


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def test_it_adds_little_to_a_turn(transactional_db, figure):
    """The turn's two model requests are sent again with no portal, and their time is taken off."""
    make_rooms()
    user = make_people().zhang
    with (
        ModelServer(otherwise=one_tool_use) as model,
        Portal(RATE_LIMIT="0", **model.settings) as portal,
        httpx.Client() as http,
    ):
        chat, caller = Chat(user, portal), Caller(portal, user)

        def call():
            assert not caller.call(TOOL, **ARGUMENTS)["isError"]

        def ask_model():
            for request in model.requests[-2:]:
                http.post(f"{model.url}/chat/completions", json=request).raise_for_status()

        rounds = [(timed(ask, chat), timed(ask_model), timed(call)) for _ in range(WARM_UP + ROUNDS)]

    turn, in_model, direct = (statistics.median(seconds) * 1000 for seconds in zip(*rounds[WARM_UP:], strict=True))
    added = turn - in_model
    figure(
        "What the portal adds to a one-tool chat turn, with an instant model",
        f"{added:.0f} ms, {added / direct:.1f} times a direct call's {direct:.1f} ms",
        "At most 10 times one direct `/mcp` call",
        added <= 10 * direct,
    )


class SlowModel:
    def __init__(self):
        self.arrivals = []

    def __call__(self, request):
        self.arrivals.append(time.perf_counter())
        time.sleep(MODEL_SECONDS)
        return one_tool_use(request)

    @property
    def most_at_once(self):
        return max(sum(0 <= each - first < MODEL_SECONDS for each in self.arrivals) for first in self.arrivals)


def test_it_serves_many_chats_at_once(transactional_db, figure):
    make_rooms()
    users = [hire(f"K{number}", f"K{number}") for number in range(CHATS)]
    with ModelServer() as model, Portal(RATE_LIMIT="0", **model.settings) as portal, ThreadPoolExecutor(CHATS) as pool:
        chats = [Chat(user, portal) for user in users]
        model.script(otherwise=one_tool_use)
        ask(Chat(hire("W", "W"), portal))

        model.script(otherwise=(slow := SlowModel()))
        seconds = list(pool.map(lambda chat: timed(ask, chat), chats))

        # No request is answered until all have arrived, so one chat that waited on another's model would fail them all.
        everyone = threading.Barrier(CHATS, timeout=90)
        model.script(otherwise=lambda request: (everyone.wait(), one_tool_use(request))[1])
        list(pool.map(ask, chats))

    figure(
        f"{CHATS} people's first chats at once, each with a tool call and two model requests of {MODEL_SECONDS} s",
        f"None failed. Median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s, of which "
        f"{2 * MODEL_SECONDS} s is the model's. Up to {slow.most_at_once} requests were at the model together, and all "
        f"{CHATS} when it held them",
        "None fails, and none waits on another's model",
        not everyone.broken,
    )
