"""Feishu's long connection and open API, on loopback. Its refusals echo secrets, as a vendor's might."""

import json
import re
import time
from secrets import token_hex
from urllib.parse import unquote

from assistant.bots.channels.feishu_frames import CONTROL, DATA, FeishuFrame, headers_of
from tests.support.stand_ins.chat_apps.base import ChatAppStandIn, Sent

COMPANY = "feishu-company"
BOT = "ou_bot"
SERVICE = 33554678


def mention(number, open_id, name):
    return {"key": f"@_user_{number}", "id": {"open_id": open_id}, "name": name, "tenant_key": COMPANY}


class FeishuStandIn(ChatAppStandIn):
    name = "feishu"
    setting_names = ("FEISHU_APP_ID", "FEISHU_APP_SECRET", "FEISHU_URL")
    refusals = {"throttled": (400, 99991400), "quota": (429, 99991403), "unreachable": (503, 2200)}

    def __init__(self):
        super().__init__()
        self.client_config = {"PingInterval": 90, "ReconnectCount": -1, "ReconnectInterval": 90, "ReconnectNonce": 25}
        # Where each message is, and whether that is a group.
        self._chats = {}
        self._uuids = {}
        self.tells_own_id = True

    def say(self, sender, text, *, group="", outsider=False, message_id=None):
        event = self.message(sender, text, group=group, outsider=outsider, message_id=message_id)
        self.deliver(event)
        return event["event"]["message"]["message_id"]

    def message(self, sender, text, *, group="", outsider=False, message_id=None):
        message_id = message_id or f"om_{token_hex(8)}"
        self._chats[message_id] = (group or sender, bool(group))
        content = {"text": f"@_user_1 {text}" if group else text} if text else {"image_key": "picture"}
        message = {
            "message_id": message_id,
            "create_time": str(int(time.time() * 1000)),
            "chat_id": group or f"oc_{sender}",
            "chat_type": "group" if group else "p2p",
            "message_type": "text" if text else "image",
            "content": json.dumps(content),
            "mentions": [mention(1, BOT, "Portal")] if group else [],
        }
        company = "feishu-other" if outsider else COMPANY
        person = {"sender_id": {"open_id": sender}, "sender_type": "user", "tenant_key": company}
        return self._event("im.message.receive_v1", {"sender": person, "message": message})

    def press(self, sender, sent, index, *, chat=None):
        """`chat` is where the card has been forwarded to."""
        chat = chat or (sent.to if sent.is_in_group else f"oc_{sender}")
        press = {
            "operator": {"open_id": sender, "tenant_key": COMPANY},
            "action": {"tag": "button", "value": sent.values[index]},
            "context": {"open_message_id": sent.id, "open_chat_id": chat},
        }
        event = self._event("card.action.trigger", press)
        self.deliver(event)
        return event["header"]["event_id"]

    def _event(self, kind, event):
        header = {"event_id": token_hex(8), "event_type": kind, "app_id": self.app_id, "tenant_key": COMPANY}
        return {"schema": "2.0", "header": header, "event": event}

    def deliver(self, event, fragments=1):
        """Sends the last fragment first. Returns the acknowledgement."""
        payload, frame_id = json.dumps(event, ensure_ascii=False).encode(), token_hex(8)
        size = -(-len(payload) // fragments)
        headers = {"type": "event", "message_id": frame_id, "trace_id": "trace", "sum": fragments}
        frames = [
            self.frame(DATA, headers | {"seq": index}, payload[index * size : (index + 1) * size])
            for index in reversed(range(fragments))
        ]
        self.push(*frames, acknowledgement=frame_id)
        return next(frame for frame in self.frames if headers_of(frame).get("message_id") == frame_id)

    def frame(self, method, headers, payload):
        headers = [{"key": key, "value": str(value)} for key, value in headers.items()]
        frame = FeishuFrame(SeqID=7, LogID=2**63, service=SERVICE, method=method, headers=headers, payload=payload)
        return frame.SerializeToString()

    def on_frame(self, socket, raw):
        frame = FeishuFrame.FromString(raw)
        assert all(frame.HasField(name) for name in ("SeqID", "LogID", "service", "method"))
        assert frame.service == SERVICE
        self.frames.append(frame)
        if frame.method == CONTROL:
            socket.send(self.frame(CONTROL, {"type": "pong"}, json.dumps(self.client_config).encode()))
        elif json.loads(frame.payload)["code"] == 200:
            self._acknowledged.add(headers_of(frame)["message_id"])

    def answer(self, call):
        route, body = f"{call.method} {call.path.removeprefix('/open-apis')}", call.body
        if route == "POST /callback/ws/endpoint":
            if not self.accepts(body.get("AppID"), body.get("AppSecret")):
                return 200, {"code": 1000040345, "msg": f"Wrong secret {body.get('AppSecret')}"}
            url = f"{self.socket_url}/ws/v2?device_id=1&service_id={SERVICE}&ticket={self.new_secret(self._tickets)}"
            return 200, {"code": 0, "data": {"URL": url, "ClientConfig": self.client_config}}
        if route == "POST /auth/v3/tenant_access_token/internal":
            if not self.accepts(body.get("app_id"), body.get("app_secret")):
                return 200, {"code": 10014, "msg": f"Wrong secret {body.get('app_secret')}"}
            return 200, {"code": 0, "tenant_access_token": self.new_secret(self._tokens), "expire": 7200}
        token = call.headers.get("authorization", "").removeprefix("Bearer ")
        if token not in self._tokens:
            return 400, {"code": 99991663, "msg": f"Wrong token {token}"}
        if route == "GET /bot/v3/info" and self.tells_own_id:
            return 200, {"code": 0, "bot": {"open_id": BOT, "app_name": "Portal"}}
        if found := re.fullmatch("GET /contact/v3/users/([^/]+)", route):
            if (user := unquote(found[1])) not in self.directory:
                return 400, {"code": 41050, "msg": "no user authority error"}
            return 200, {"code": 0, "data": {"user": {"open_id": user, "employee_no": self.directory[user]}}}
        if route == "POST /im/v1/messages" and call.query == {"receive_id_type": "open_id"}:
            return self._send(call, body["receive_id"], is_in_group=False)
        if (found := re.fullmatch("POST /im/v1/messages/([^/]+)/reply", route)) and unquote(found[1]) in self._chats:
            return self._send(call, *self._chats[unquote(found[1])])
        return 400, {"code": 230001, "msg": "Wrong parameters"}

    def _send(self, call, recipient, is_in_group):
        if refusal := self.next_refusal():
            return refusal[0], {"code": refusal[1], "msg": f"Refused for {call.headers['authorization']}"}
        if recipient in self.unknown:
            return 400, {"code": 230013, "msg": "The bot is not available to this user"}
        if call.size > 30 * 1024:
            return 400, {"code": 230025, "msg": "Too long"}
        uuid, card = call.body.get("uuid") or token_hex(8), json.loads(call.body["content"])
        if call.body["msg_type"] != "interactive" or card.get("schema") != "2.0" or len(uuid) > 50:
            return 400, {"code": 230099, "msg": "Failed to create card content"}
        if uuid not in self._uuids:
            elements = list(_elements(card["body"]))
            buttons = [element for element in elements if element["tag"] == "button"]
            sent = self._uuids[uuid] = Sent(
                recipient,
                "\n".join(element["content"] for element in elements if element["tag"] == "markdown"),
                buttons=[button["text"]["content"] for button in buttons],
                values=[button["behaviors"][0]["value"] for button in buttons],
                is_in_group=is_in_group,
            )
            self._chats[sent.id] = (recipient, is_in_group)
            self.sent.append(sent)
        return 200, {"code": 0, "msg": "success", "data": {"message_id": self._uuids[uuid].id}}


def _elements(container):
    for element in container.get("elements", []) + container.get("columns", []):
        yield element
        yield from _elements(element)
