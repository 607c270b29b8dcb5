"""Feishu's (and Lark's) long connection."""

import asyncio
import re
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar
from urllib.parse import parse_qsl, quote

from websockets.asyncio.client import ClientConnection

from assistant.bots.channels.base import ChannelFault, FaultKind, Incoming, Listener, Outgoing
from assistant.bots.channels.calls import VendorApi, VendorToken
from assistant.bots.channels.faults import Refusals, VendorRefusal
from assistant.bots.channels.feishu_frames import CONTROL, FeishuFrame, Fragments, control_frame, headers_of
from assistant.bots.channels.pacing import Pace
from assistant.bots.channels.payloads import Json, list_at, number_at, parse, text_at
from assistant.bots.channels.sockets import open_socket, read_frames, until_first_ends, write_frame
from officeportal.core.text import compact_json

_KINDS: Mapping[FaultKind, tuple[str, ...]] = {
    # 230049: the message with this uuid is still being sent.
    "unreachable": ("1", "230049", "1000040343"),
    "credentials": ("99991661", "99991663", "99991665"),
    "permission": ("230006", "230027", "99991401", "99991672"),
    "throttled": ("230020", "99991400", "1000040350"),
    "quota": ("99991403",),
}
# No such person, or one outside the part of the directory that the app may read.
_NOT_IN_DIRECTORY = ("41012", "41050", "99992351")


class FeishuChannel:
    has_buttons: ClassVar[bool] = True
    # A card's request holds 30 KB. The card is JSON inside JSON, where a quotation mark takes four bytes.
    longest_bytes: ClassVar[int] = 7000

    def __init__(self, app_id: str, secret: str, url: str = "") -> None:
        self._app_id, self._secret = app_id, secret
        self._url = url.rstrip("/") or "https://open.feishu.cn"
        self._refusals = Refusals(_KINDS, secret)
        self._api = VendorApi(self._refusals)
        self._token = VendorToken(self._fetch_token, self._refusals)
        self._pace = Pace((50, 1), (1000, 60))
        self._chat_pace = Pace((5, 1))
        self._bot_id = ""
        self._ping_seconds = 120

    async def listen(self, listener: Listener) -> None:
        if not self._bot_id:
            await self._learn_own_id(listener)
        body = {"AppID": self._app_id, "AppSecret": self._secret}
        answer = await self._api.call("POST", f"{self._url}/callback/ws/endpoint", json=body, otherwise="credentials")
        url = text_at(answer, "data", "URL")
        query = dict(parse_qsl(url.partition("?")[2]))
        for name in ("ticket", "access_key"):
            self._refusals.hide(query.get(name, ""))
        self._ping_seconds = number_at(answer, "data", "ClientConfig", "PingInterval") or self._ping_seconds
        async with open_socket(url) as socket:
            listener.connected()
            await until_first_ends(
                read_frames(socket, partial(self._handle, socket, listener, Fragments())),
                self._ping(socket, number_at(query, "service_id") % 2**31),
            )

    async def _learn_own_id(self, listener: Listener) -> None:
        """To tell its own mention from other people's. Private chats work without it, so it stops nothing."""
        try:
            self._bot_id = text_at(await self._call("GET", "bot/v3/info", otherwise="permission"), "bot", "open_id")
        except ChannelFault as fault:
            if fault.kind == "credentials":
                raise
            listener.failed(fault)

    async def _ping(self, socket: ClientConnection, service: int) -> None:
        while True:
            await write_frame(socket, control_frame("ping", service))
            await asyncio.sleep(self._ping_seconds)

    async def _handle(self, socket: ClientConnection, listener: Listener, fragments: Fragments, raw: bytes) -> None:
        frame = FeishuFrame.FromString(raw)
        headers = headers_of(frame)
        if frame.method == CONTROL:
            # Feishu's own ping wants no answer. Its pong may change the interval.
            self._ping_seconds = number_at(parse(frame.payload), "PingInterval") or self._ping_seconds
        elif (payload := fragments.join(headers, frame.payload)) is not None:
            frame.payload = b'{"code":200}'
            frame.headers.add(key="biz_rt", value="0")
            await write_frame(socket, frame.SerializeToString())
            if message := _incoming(parse(payload), self._bot_id):
                listener.received(message)

    async def reply(self, to: Incoming, message: Outgoing) -> None:
        if message_id := to.route.get("message_id"):
            await self._chat_pace.wait(to.group or to.sender)
            path = f"im/v1/messages/{quote(message_id, safe='')}/reply"
            await self._call("POST", path, json=_card_message(message, to.group))
        else:
            await self.send(to.sender, message)

    async def send(self, recipient: str, message: Outgoing) -> None:
        await self._chat_pace.wait(recipient)
        body = {"receive_id": recipient, **_card_message(message, group="")}
        await self._call("POST", "im/v1/messages", params={"receive_id_type": "open_id"}, json=body)

    async def employee_number(self, sender: str) -> str:
        path = f"contact/v3/users/{quote(sender, safe='')}"
        try:
            answer = await self._call("GET", path, params={"user_id_type": "open_id"})
        except VendorRefusal as refusal:
            if refusal.code in _NOT_IN_DIRECTORY:
                return ""
            raise
        return text_at(answer, "data", "user", "employee_no").strip()

    async def _call(self, method: str, path: str, **options: Any) -> Json:
        url = f"{self._url}/open-apis/{path}"
        await self._pace.wait()
        return await self._token.use(
            lambda token: self._api.call(method, url, headers={"Authorization": f"Bearer {token}"}, **options)
        )

    async def _fetch_token(self) -> tuple[str, int]:
        body = {"app_id": self._app_id, "app_secret": self._secret}
        url = f"{self._url}/open-apis/auth/v3/tenant_access_token/internal"
        answer = await self._api.call("POST", url, json=body, otherwise="credentials")
        return text_at(answer, "tenant_access_token"), number_at(answer, "expire")

    async def close(self) -> None:
        await self._api.close()


def _incoming(payload: Json, bot_id: str) -> Incoming | None:
    kind = text_at(payload, "header", "event_type")
    if kind == "im.message.receive_v1":
        found = _message(payload, bot_id)
    else:
        found = _press(payload) if kind == "card.action.trigger" else None
    return found if found and found.id and found.sender else None


def _message(payload: Json, bot_id: str) -> Incoming | None:
    sender, message = payload["event"]["sender"], payload["event"]["message"]
    mentions = list_at(message, "mentions")
    is_private = text_at(message, "chat_type") == "p2p"
    own = [mention for mention in mentions if text_at(mention, "id", "open_id") == bot_id]
    own_keys = {text_at(mention, "key") for mention in (own if bot_id or is_private else mentions[:1])}
    group = "" if is_private else text_at(message, "chat_id")
    # With a wider permission than it needs, the app is sent all that a group says.
    if text_at(sender, "sender_type") != "user" or not (is_private or (group and own_keys)):
        return None
    names = {text_at(mention, "key"): text_at(mention, "name") for mention in mentions} | dict.fromkeys(own_keys, "")
    return Incoming(
        id=text_at(message, "message_id"),
        sender=text_at(sender, "sender_id", "open_id"),
        text=re.sub(r"@_user_\d+", lambda key: names.get(key[0], key[0]), _text(message)).strip(),
        group=group,
        is_outsider=_is_outsider(sender, payload),
        sent_at=number_at(message, "create_time") / 1000 or None,
        route={"message_id": text_at(message, "message_id")},
    )


def _text(message: Json) -> str:
    content = parse(text_at(message, "content"))
    if message.get("message_type") != "post":
        return text_at(content, "text") if message.get("message_type") == "text" else ""
    lines = [list_at(line) for line in list_at(content, "content")]
    if any(text_at(part, "tag") in ("img", "media") for line in lines for part in line):
        return ""
    # A mention's user_id is its key.
    texts = ("".join(text_at(part, "text") or text_at(part, "user_id") for part in line) for line in lines)
    return "\n".join([text_at(content, "title"), *texts])


def _press(payload: Json) -> Incoming | None:
    event = payload["event"]
    if not (button := text_at(event, "action", "value", "button")):
        return None
    # A press does not say what kind of chat it was in. Anywhere but the card's own group, the reply is private.
    chat = text_at(event, "context", "open_chat_id")
    group = chat if chat == text_at(event, "action", "value", "group") else ""
    return Incoming(
        id=text_at(payload, "header", "event_id"),
        sender=text_at(event, "operator", "open_id"),
        button=button,
        group=group,
        is_outsider=_is_outsider(event["operator"], payload),
        route={"message_id": text_at(event, "context", "open_message_id")} if group else {},
    )


def _is_outsider(person: Json, payload: Json) -> bool:
    company = text_at(person, "tenant_key")
    return not company or company != text_at(payload, "header", "tenant_key")


def _card_message(message: Outgoing, group: str) -> Json:
    """Only a card shows Markdown."""
    buttons = [
        {
            "tag": "button",
            "type": "default" if index else "primary",
            "text": {"tag": "plain_text", "content": button.label},
            "behaviors": [{"type": "callback", "value": {"button": button.value, "group": group}}],
        }
        for index, button in enumerate(message.buttons)
    ]
    elements: list[Json] = [{"tag": "markdown", "content": message.markdown}]
    if buttons:
        columns = [{"tag": "column", "width": "auto", "elements": [button]} for button in buttons]
        elements.append({"tag": "column_set", "flex_mode": "flow", "columns": columns})
    config = {"summary": {"content": message.title}, "enable_forward": not buttons}
    card = {"schema": "2.0", "config": config, "body": {"elements": elements}}
    return {"msg_type": "interactive", "content": compact_json(card), "uuid": message.key}
