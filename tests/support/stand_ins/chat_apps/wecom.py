"""The long connection of WeCom's smart bot, on loopback. Its refusals echo secrets, as a vendor's might."""

import json
import re
import threading
from contextlib import suppress
from secrets import token_hex

from websockets.exceptions import ConnectionClosed

from tests.support.stand_ins.chat_apps.base import ChatAppStandIn, Sent


class WeComStandIn(ChatAppStandIn):
    name = "wecom"
    setting_names = ("WECOM_BOT_ID", "WECOM_BOT_SECRET", "WECOM_URL")
    refusals = {"throttled": 846607, "unreachable": -1}

    def __init__(self, tls=None):
        super().__init__(tls)
        self.url = self.socket_url
        # Commands that get no answer.
        self.ignored = set()
        self.refuse_cards = False
        # Each message's req_id, with its connection and chat.
        self._callbacks = {}
        self._groups, self._task_ids = set(), set()
        # Markdown that waits for its card, to make one record with it.
        self._first_parts = {}

    def say(self, sender, text, *, group="", outsider=False, message_id=None):
        body = self.message(sender, text, group=group, outsider=outsider, message_id=message_id)
        self.deliver(body)
        return body["msgid"]

    def message(self, sender, text, *, group="", outsider=False, message_id=None):
        words = {"msgtype": "text", "text": {"content": f"@Portal {text}" if group else text}}
        picture = {"msgtype": "image", "image": {"url": f"{self.url}/picture"}}
        return self._envelope(sender, group, outsider, message_id) | (words if text else picture)

    def press(self, sender, sent, index):
        press = {"card_type": "button_interaction", "event_key": sent.values[index], "task_id": sent.id}
        event = {"eventtype": "template_card_event", "template_card_event": press}
        body = self._envelope(sender, sent.to if sent.is_in_group else "") | {"msgtype": "event", "event": event}
        self.deliver(body)
        return body["msgid"]

    def _envelope(self, sender, group, outsider=False, message_id=None):
        return {
            "msgid": message_id or token_hex(8),
            "aibotid": self.app_id,
            "from": {"userid": sender} | ({"corpid": "wecom-other"} if outsider else {}),
            **({"chattype": "group", "chatid": group} if group else {"chattype": "single"}),
        }

    def deliver(self, body):
        request_id, is_event = token_hex(8), body["msgtype"] == "event"
        socket = self.wait_for(lambda: self._sockets[-1:], "a connection", 60)[0]
        if "chatid" in body:
            self._groups.add(body["chatid"])
        if not is_event:
            self._callbacks[request_id] = (socket, body.get("chatid") or body["from"]["userid"])
        command = "aibot_event_callback" if is_event else "aibot_msg_callback"
        self.push(json.dumps({"cmd": command, "headers": {"req_id": request_id}, "body": body}))

    def _check_handshake(self, socket, request):
        return None

    def on_open(self, socket):
        """A connection counts once it has subscribed."""

    def on_frame(self, socket, raw):
        assert isinstance(raw, str)
        frame = json.loads(raw)
        self.frames.append(frame)
        command, request_id, body = frame["cmd"], frame["headers"]["req_id"], frame.get("body", {})
        if command in self.ignored:
            return
        if command == "aibot_subscribe":
            code = self._subscribe(socket, body)
        elif socket not in self._sockets:
            code = 846609
        else:
            code = 0 if command == "ping" else self.next_refusal() or self._send(socket, command, request_id, body)
        words = f"Refused for {self.secret}" if code else "ok"
        socket.send(json.dumps({"headers": {"req_id": request_id}, "errcode": code, "errmsg": words}))

    def _subscribe(self, socket, body):
        if not self.accepts(body.get("bot_id"), body.get("secret")):
            return 853000
        for older in self._sockets:
            threading.Thread(target=_evict, args=(older,), daemon=True).start()
        self._sockets = [socket]
        self.opened += 1
        return 0

    def _send(self, socket, command, request_id, body):
        kind = body.get("msgtype")
        if (command, kind) == ("aibot_respond_msg", "stream"):
            origin, chat = self._callbacks.get(request_id, (None, ""))
            if origin is not socket or not body["stream"]["finish"]:
                return 846605
            return self._markdown(chat, body["stream"]["id"], body["stream"]["content"])
        if command != "aibot_send_msg" or kind not in ("markdown", "template_card"):
            return 40008
        if body["chatid"] in self.unknown:
            return 93006
        if kind == "markdown":
            return self._markdown(body["chatid"], request_id, body["markdown"]["content"])
        return self._card(body["chatid"], body["template_card"])

    def _markdown(self, chat, name, text):
        if not 0 < len(text.encode()) <= 20480:
            return 40058
        # WeCom reads nothing into these IDs. The portal's say when a card follows, which saves guessing by the clock.
        if found := re.fullmatch(r"\w+?_(\w+)_1of2", name):
            self._first_parts.setdefault((chat, found[1]), []).append(text)
        else:
            self.sent.append(Sent(chat, text, is_in_group=chat in self._groups))
        return 0

    def _card(self, chat, card):
        task_id, buttons, title = card["task_id"], card["button_list"], card["main_title"]["title"]
        keys = [button["key"] for button in buttons]
        if self.refuse_cards:
            return 846607
        if task_id in self._task_ids or not re.fullmatch(r"[\w@-]{1,128}", task_id, re.ASCII):
            return 42014
        if card["card_type"] != "button_interaction" or not title or not 1 <= len(set(keys)) == len(keys) <= 6:
            return 40058
        self._task_ids.add(task_id)
        text = "\n".join(self._first_parts.pop((chat, task_id.partition("_")[2]), [title]))
        labels = [button["text"] for button in buttons]
        self.sent.append(Sent(chat, text, labels, keys, is_in_group=chat in self._groups, id=task_id))
        return 0


def _evict(socket):
    body = {"msgid": token_hex(8), "msgtype": "event", "event": {"eventtype": "disconnected_event"}}
    with suppress(ConnectionClosed):
        socket.send(json.dumps({"cmd": "aibot_event_callback", "headers": {"req_id": token_hex(8)}, "body": body}))
    socket.close()
