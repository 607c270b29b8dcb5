"""The ways to clock in at a running portal. Each prepares, and gives what then sends the clock-in itself."""

import json
from functools import partial

from websockets.sync.client import connect

from tests.support.clients.chatting import Chat
from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import signed_in


def by_tool(portal, user):
    return partial(Caller(portal, user).call, "clockIn")


def by_button(portal, user):
    browser = signed_in(portal, user)
    browser.get("/attendance/")
    return partial(browser.post, "/attendance/clock/", data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def by_api(portal, user):
    return partial(Chat(user, portal).say, "打卡")


def by_chat_page(portal, user):
    cookie = {"Cookie": f"sessionid={signed_in(portal, user).cookies['sessionid']}"}

    def say():
        with connect(f"ws{portal.url[4:]}/ws/assistant/", origin=portal.url, additional_headers=cookie) as socket:
            socket.send(json.dumps({"type": "say", "message": "打卡"}))
            while json.loads(socket.recv(60))["type"] not in ("done", "error"):
                pass

    return say


WAYS = [by_tool, by_button, by_api, by_chat_page]
