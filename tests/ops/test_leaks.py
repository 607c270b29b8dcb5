import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from django.test import Client
from websockets.sync.client import connect

from assistant.models import Turn
from tests.support.clients.mcp import LEGACY, MODERN, Caller
from tests.support.processes import Portal, wait_until
from tests.support.rooms import make_rooms
from tests.support.stand_ins.model_server import ModelServer, says

pytestmark = pytest.mark.slow
MEGABYTE = 2**20


def drop_in_mid_answer(portal, cookie):
    address = f"ws://127.0.0.1:{portal.port}/ws/assistant/"
    with connect(address, origin=portal.url, additional_headers={"Cookie": cookie}, open_timeout=90) as chat:
        chat.send(json.dumps({"type": "say", "message": "Hello"}))
        while "Half" not in chat.recv(90):
            pass
        chat.socket.shutdown(socket.SHUT_RDWR)


def test_it_gives_back_threads_connections_and_memory(transactional_db, people):
    make_rooms()
    browser = Client()
    browser.force_login(people.zhang, "officeportal.accounts.backends.EmployeeBackend")
    cookie = f"sessionid={browser.cookies['sessionid'].value}"

    with (
        ModelServer() as model,
        Portal(cold=True, RATE_LIMIT="0", **model.settings) as portal,
        ThreadPoolExecutor(10) as pool,
    ):
        server = psutil.Process(portal.process.pid)
        callers = [Caller(portal, people.zhang, version=version) for version in (LEGACY, MODERN)]

        def work(calls, sockets):
            results = pool.map(
                lambda number: callers[number % 2].call("queryRoomSchedule", roomId="A301"), range(calls)
            )
            assert not any(result["isError"] for result in results)
            for _ in range(sockets // 10):
                rest = threading.Event()
                model.script(otherwise=says("Half ", rest, "done."))
                list(pool.map(lambda _: drop_in_mid_answer(portal, cookie), range(10)))
                rest.set()
                wait_until(lambda: not Turn.objects.filter(status="running").exists())

        # Pools fill and modules load on first use.
        work(calls=300, sockets=30)
        threads, files, memory = server.num_threads(), server.num_fds(), server.memory_info().rss

        work(calls=5000, sockets=200)

        # The slack is what the connection pools may still grow by. One leak for each socket would be 200.
        wait_until(lambda: server.num_threads() <= threads + 5 and server.num_fds() <= files + 30)
        assert server.memory_info().rss <= memory + 30 * MEGABYTE
    assert list(Turn.objects.order_by().values_list("status", flat=True).distinct()) == ["answered"]
