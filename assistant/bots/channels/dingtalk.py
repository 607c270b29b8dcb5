"""DingTalk's Stream mode."""

import re
import time
from collections.abc import Mapping
from functools import partial
from typing import ClassVar
from urllib.parse import urlencode

import httpx
from websockets.asyncio.client import ClientConnection

from assistant.bots.channels.base import ChannelFault, FaultKind, Incoming, Listener, Outgoing
from assistant.bots.channels.calls import VendorApi, VendorToken
from assistant.bots.channels.faults import Refusals, VendorRefusal
from assistant.bots.channels.pacing import Pace
from assistant.bots.channels.payloads import Json, list_at, number_at, parse, text_at
from assistant.bots.channels.sockets import open_socket, read_frames, write_frame
from officeportal.core.text import compact_json

_MESSAGES = "/v1.0/im/bot/messages/get"
_DENIED = "Forbidden.AccessDenied."
_KINDS: Mapping[FaultKind, tuple[str, ...]] = {
    "unreachable": ("-1",),
    "credentials": ("InvalidAuthentication", "40001", "40014", "42001"),
    "permission": ("60011", "60020", f"{_DENIED}AccessTokenPermissionDenied", f"{_DENIED}IpNotInWhiteList"),
    "throttled": (
        *("90002", "90018", "130101", "410100", "send.too.fast", "send.byToken.tooFast"),
        *(f"{_DENIED}QpsLimitForApi", f"{_DENIED}QpsLimitForAppkeyAndApi"),
    ),
    "quota": ("90020", f"{_DENIED}ApiCountLimitForOrg"),
}
# No such person, or one outside the part of the directory that the app may read.
_NOT_IN_DIRECTORY = ("33012", "50002", "60121")
# Marks a sender who came with no staff ID. The directory and the proactive calls take nothing else.
_NO_STAFF_ID = "no-staff-id:"


class DingTalkChannel:
    has_buttons: ClassVar[bool] = False
    # msgParam holds 15,000 bytes, and JSON can double the text.
    longest_bytes: ClassVar[int] = 7000

    def __init__(self, app_id: str, secret: str, url: str = "") -> None:
        self._app_id, self._secret = app_id, secret
        self._robot_code = app_id
        self._url = url.rstrip("/") or "https://api.dingtalk.com"
        self._old_url = url.rstrip("/") or "https://oapi.dingtalk.com"
        self._refusals = Refusals(_KINDS, secret)
        self._api = VendorApi(self._refusals)
        self._token = VendorToken(self._fetch_token, self._refusals)
        self._pace = Pace((20, 1))
        self._group_pace = Pace((20, 60))

    async def listen(self, listener: Listener) -> None:
        subscriptions = [{"type": "CALLBACK", "topic": _MESSAGES}]
        body = {"clientId": self._app_id, "clientSecret": self._secret, "subscriptions": subscriptions}
        url = f"{self._url}/v1.0/gateway/connections/open"
        answer = await self._api.call("POST", url, json=body, otherwise="credentials")
        ticket = text_at(answer, "ticket")
        self._refusals.hide(ticket)
        async with open_socket(f"{text_at(answer, 'endpoint')}?{urlencode({'ticket': ticket})}") as socket:
            listener.connected()
            await read_frames(socket, partial(self._handle, socket, listener))

    async def _handle(self, socket: ClientConnection, listener: Listener, raw: bytes) -> None:
        frame = parse(raw)
        topic, data = text_at(frame, "headers", "topic"), parse(text_at(frame, "data"))
        is_system = frame.get("type") == "SYSTEM"
        if frame_id := text_at(frame, "headers", "messageId"):
            headers = {"messageId": frame_id, "contentType": "application/json"}
            answer = compact_json(data if is_system else {"response": None})
            await write_frame(socket, compact_json({"code": 200, "headers": headers, "message": "OK", "data": answer}))
        if is_system and topic == "disconnect":
            await socket.close()
        elif topic == _MESSAGES and text_at(data, "errorCode") == "20001":
            listener.failed(ChannelFault("quota", self._refusals.redact(f"20001 {text_at(data, 'errorMessage')}")))
        elif topic == _MESSAGES and (message := _incoming(data)):
            self._robot_code = text_at(data, "robotCode") or self._robot_code
            listener.received(message)

    async def reply(self, to: Incoming, message: Outgoing) -> None:
        if to.group:
            await self._group_pace.wait(to.group)
        if await self._reply_by_webhook(to.route, message):
            return
        if to.group:
            await self._post_message("groupMessages/send", {"openConversationId": to.group}, message)
        elif to.is_outsider:
            # The same staff ID is someone else's in this company.
            raise ChannelFault("refused", "the sender is in another company")
        else:
            await self.send(to.sender, message)

    async def _reply_by_webhook(self, route: Mapping[str, str], message: Outgoing) -> bool:
        webhook = route.get("webhook", "")
        is_current = number_at(route.get("expires")) / 1000 > time.time() + 10
        if not (is_current and _origin(webhook) in (_origin(self._url), _origin(self._old_url))):
            return False
        self._refusals.hide(httpx.URL(webhook).params.get("session", ""))
        await self._pace.wait()
        try:
            await self._api.call("POST", webhook, json={"msgtype": "markdown", "markdown": _markdown(message)})
        except VendorRefusal as refusal:
            if refusal.kind in ("refused", "credentials"):
                return False
            raise
        return True

    async def send(self, recipient: str, message: Outgoing) -> None:
        if recipient.startswith(_NO_STAFF_ID):
            raise ChannelFault("refused", "no staff ID")
        answer = await self._post_message("oToMessages/batchSend", {"userIds": [recipient]}, message)
        if list_at(answer, "flowControlledStaffIdList"):
            raise ChannelFault("throttled", "flowControlledStaffIdList")
        for name in ("invalidStaffIdList", "filteredStaffIdList"):
            if list_at(answer, name):
                raise ChannelFault("refused", name)

    async def _post_message(self, path: str, address: Json, message: Outgoing) -> Json:
        url = f"{self._url}/v1.0/robot/{path}"
        body = {"robotCode": self._robot_code, "msgKey": "sampleMarkdown", "msgParam": compact_json(_markdown(message))}
        await self._pace.wait()
        return await self._token.use(
            lambda token: self._api.call(
                "POST", url, json=body | address, headers={"x-acs-dingtalk-access-token": token}
            )
        )

    async def employee_number(self, sender: str) -> str:
        if sender.startswith(_NO_STAFF_ID):
            return ""
        url = f"{self._old_url}/topapi/v2/user/get"
        await self._pace.wait()
        try:
            answer = await self._token.use(
                lambda token: self._api.call("POST", url, json={"userid": sender}, params={"access_token": token})
            )
        except VendorRefusal as refusal:
            if refusal.code in _NOT_IN_DIRECTORY:
                return ""
            raise
        return text_at(answer, "result", "job_number").strip()

    async def _fetch_token(self) -> tuple[str, int]:
        body = {"appKey": self._app_id, "appSecret": self._secret}
        url = f"{self._url}/v1.0/oauth2/accessToken"
        answer = await self._api.call("POST", url, json=body, otherwise="credentials")
        return text_at(answer, "accessToken"), number_at(answer, "expireIn")

    async def close(self) -> None:
        await self._api.close()


def _incoming(data: Json) -> Incoming | None:
    message_id, staff_id, sender_id = (text_at(data, key) for key in ("msgId", "senderStaffId", "senderId"))
    is_private = text_at(data, "conversationType") == "1"
    group = "" if is_private else text_at(data, "conversationId")
    if not (message_id and (staff_id or sender_id) and (is_private or group)):
        return None
    company = text_at(data, "senderCorpId")
    return Incoming(
        id=message_id,
        sender=staff_id or _NO_STAFF_ID + sender_id,
        text=_text(data, in_group=bool(group)).strip(),
        group=group,
        is_outsider=not company or company != text_at(data, "chatbotCorpId"),
        route={"webhook": text_at(data, "sessionWebhook"), "expires": text_at(data, "sessionWebhookExpiredTime")},
    )


def _text(data: Json, *, in_group: bool) -> str:
    if data.get("msgtype") != "richText":
        return text_at(data, "text", "content") or text_at(data, "content", "recognition")
    parts = list_at(data, "content", "richText")
    if any(text_at(part, "type") == "picture" for part in parts):
        return ""
    text = "".join(text_at(part, "text") for part in parts)
    # DingTalk takes the bot's mention out of plain text, but not out of rich text.
    return re.sub(r"^\s*@\S+", "", text) if in_group else text


def _markdown(message: Outgoing) -> Json:
    return {"title": message.title, "text": message.markdown}


def _origin(url: str) -> tuple[str, str, int | None] | None:
    """By httpx's own reading, since that is where it would connect."""
    try:
        parsed = httpx.URL(url)
        return parsed.scheme, parsed.host, parsed.port
    except (httpx.InvalidURL, ValueError):
        return None
