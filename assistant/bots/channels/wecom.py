"""The long connection of WeCom's smart bot."""

import asyncio
import re
from collections import deque
from collections.abc import Mapping
from secrets import token_hex
from typing import ClassVar

from websockets.asyncio.client import ClientConnection

from assistant.bots.channels.base import ChannelFault, FaultKind, Incoming, Listener, Outgoing
from assistant.bots.channels.faults import Refusals, VendorRefusal
from assistant.bots.channels.pacing import Pace
from assistant.bots.channels.payloads import Json, list_at, parse, text_at
from assistant.bots.channels.sockets import open_socket, read_frames, until_first_ends, write_frame
from officeportal.core.text import compact_json

PING_SECONDS = 30.0
ANSWER_SECONDS = 15.0

_KINDS: Mapping[FaultKind, tuple[str, ...]] = {
    # 846609: the connection is no longer subscribed.
    "unreachable": ("-1", "846609"),
    "credentials": ("853000",),
    # 846607 is also the answer for someone who has never written to the bot.
    "throttled": ("45009", "45033", "846607"),
}
# Not the middle of a mail address.
_MENTION = re.compile(r"(?<![A-Za-z0-9._-])@([^\s@]+)")


class WeComChannel:
    has_buttons: ClassVar[bool] = True
    longest_bytes: ClassVar[int] = 20480

    def __init__(self, app_id: str, secret: str, url: str = "") -> None:
        self._credentials = {"bot_id": app_id, "secret": secret}
        self._url = re.sub("^http", "ws", url) or "wss://openws.work.weixin.qq.com"
        self._refusals = Refusals(_KINDS, secret)
        self._chat_pace = Pace((30, 60), (1000, 3600))
        self._connection: _Connection | None = None
        # Chats and keys whose Markdown has arrived and whose card has not, so that a retry sends only the card.
        self._cards_owed: deque[tuple[str, str]] = deque(maxlen=1000)

    async def listen(self, listener: Listener) -> None:
        # WeCom has its own ping, and its SDKs do not rely on the WebSocket's.
        async with open_socket(self._url, keepalive=False) as socket:
            connection = self._connection = _Connection(socket, listener, self._refusals)
            try:
                await until_first_ends(read_frames(socket, connection.handle), connection.keep(self._credentials))
            finally:
                connection.end()

    async def reply(self, to: Incoming, message: Outgoing) -> None:
        # Outside a group, the same user ID is someone else's in this company.
        may_start = bool(to.group) or not to.is_outsider
        await self._deliver(to.group or to.sender, message, to.route.get("req_id", ""), may_start=may_start)

    async def send(self, recipient: str, message: Outgoing) -> None:
        await self._deliver(recipient, message, "", may_start=True)

    async def _deliver(self, chat: str, message: Outgoing, callback_id: str, *, may_start: bool) -> None:
        """A card's fields are short, so the Markdown goes first, as a message of its own."""
        name = f"{token_hex(8)}_{message.key}"
        has_card = bool(message.buttons) and may_start
        if (chat, message.key) not in self._cards_owed:
            part = f"{name}_1of2" if has_card else name
            if not (callback_id and await self._respond(chat, callback_id, part, message)):
                if not may_start:
                    raise ChannelFault("refused", "the sender is in another company")
                await self._start(chat, part, "markdown", {"content": message.markdown})
            if not has_card:
                return
            self._cards_owed.append((chat, message.key))
        await self._start(chat, f"{name}_2of2", "template_card", _card(message, task_id=name))
        if (chat, message.key) in self._cards_owed:
            self._cards_owed.remove((chat, message.key))

    async def _respond(self, chat: str, callback_id: str, stream_id: str, message: Outgoing) -> bool:
        """False if the callback is too old to answer, or came on an earlier connection."""
        stream = {"id": stream_id, "content": message.markdown, "finish": True}
        try:
            await self._ask(chat, "aibot_respond_msg", callback_id, {"msgtype": "stream", "stream": stream})
        except VendorRefusal as refusal:
            if refusal.kind == "refused":
                return False
            raise
        return True

    async def _start(self, chat: str, request_id: str, kind: str, content: Json) -> None:
        await self._ask(chat, "aibot_send_msg", request_id, {"chatid": chat, "msgtype": kind, kind: content})

    async def _ask(self, chat: str, command: str, request_id: str, body: Json) -> None:
        # Checked before the wait too, so that tries during an outage use up none of the chat's rate.
        self._subscribed()
        await self._chat_pace.wait(chat)
        await self._subscribed().ask(command, request_id, body)

    def _subscribed(self) -> "_Connection":
        if not (self._connection and self._connection.is_subscribed):
            raise ChannelFault("unreachable", "not connected")
        return self._connection

    async def employee_number(self, sender: str) -> str:
        return ""

    async def close(self) -> None:
        """It holds nothing but what `listen` closes."""


class _Connection:
    """Pairs each request with its answer, by req_id."""

    def __init__(self, socket: ClientConnection, listener: Listener, refusals: Refusals) -> None:
        self.is_subscribed = False
        self._socket, self._listener, self._refusals = socket, listener, refusals
        self._subscription_id = f"aibot_subscribe_{token_hex(8)}"
        self._answers: dict[str, asyncio.Future[Json | None]] = {}

    async def keep(self, credentials: Json) -> None:
        await self.ask("aibot_subscribe", self._subscription_id, credentials)
        while True:
            await asyncio.sleep(PING_SECONDS)
            await self.ask("ping", f"ping_{token_hex(8)}")

    async def ask(self, command: str, request_id: str, body: Json | None = None) -> None:
        waiting = self._answers[request_id] = asyncio.get_running_loop().create_future()
        frame = {"cmd": command, "headers": {"req_id": request_id}} | ({"body": body} if body else {})
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await write_frame(self._socket, compact_json(frame))
                answer = await waiting
        except TimeoutError:
            raise ChannelFault("unreachable", f"no answer to {command}") from None
        finally:
            self._answers.pop(request_id, None)
        if answer is None:
            raise ChannelFault("unreachable", "connection lost")
        self._refusals.check(answer, "unreachable" if command == "ping" else "refused")

    async def handle(self, raw: bytes) -> None:
        frame = parse(raw)
        request_id = text_at(frame, "headers", "req_id")
        if text_at(frame, "body", "event", "eventtype") == "disconnected_event":
            raise ChannelFault("replaced", "disconnected_event")
        if frame.get("cmd") in ("aibot_msg_callback", "aibot_event_callback"):
            if message := _incoming(frame["body"], request_id):
                self._listener.received(message)
        elif (waiting := self._answers.get(request_id)) and not waiting.done():
            if request_id == self._subscription_id:
                # Here, not in `keep`: the next frame may be a message, or the close that follows a refusal.
                self._refusals.check(frame, "credentials")
                self.is_subscribed = True
                self._listener.connected()
            waiting.set_result(frame)

    def end(self) -> None:
        self.is_subscribed = False
        for waiting in self._answers.values():
            if not waiting.done():
                waiting.set_result(None)


def _incoming(body: Json, request_id: str) -> Incoming | None:
    message_id, sender = text_at(body, "msgid"), text_at(body, "from", "userid")
    is_group = body.get("chattype") == "group"
    group = text_at(body, "chatid") if is_group else ""
    is_event = body.get("msgtype") == "event"
    button = text_at(body, "event", "template_card_event", "event_key") or text_at(body, "event", "event_key")
    if not (message_id and sender) or (is_group and not group) or (is_event and not button):
        return None
    return Incoming(
        id=message_id,
        sender=sender,
        text=(_without_mention(_text(body)) if group else _text(body)).strip(),
        button=button,
        group=group,
        # WeCom leaves corpid out for the bot's own company.
        is_outsider=bool(text_at(body, "from", "corpid")),
        # A press's req_id only updates the card, and only for five seconds. So its reply is a new message.
        route={} if is_event else {"req_id": request_id},
    )


def _text(body: Json) -> str:
    if body.get("msgtype") != "mixed":
        return text_at(body, "text", "content") or text_at(body, "voice", "content")
    parts = list_at(body, "mixed", "msg_item")
    if any(text_at(part, "msgtype") != "text" for part in parts):
        return ""
    return "\n".join(text_at(part, "text", "content") for part in parts)


def _without_mention(text: str) -> str:
    """Mentions are plain text, and the bot is not told its name. Its own is the one in front, or else the last."""
    mentions = list(_MENTION.finditer(text))
    if not mentions:
        return text
    own = mentions[-1] if text[: mentions[0].start()].strip() else mentions[0]
    return _MENTION.sub(r"\1", text[: own.start()] + text[own.end() :])


def _card(message: Outgoing, task_id: str) -> Json:
    title = message.title if len(message.title) <= 26 else f"{message.title[:25]}…"
    buttons = [
        {"text": button.label, "key": button.value, "style": 2 if index else 1}
        for index, button in enumerate(message.buttons)
    ]
    return {
        "card_type": "button_interaction",
        "main_title": {"title": title},
        "button_list": buttons,
        "task_id": task_id,
    }
