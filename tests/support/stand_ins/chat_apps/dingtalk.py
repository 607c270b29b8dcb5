"""DingTalk's Stream gateway and robot API, on loopback. Its refusals echo secrets, as a vendor's might."""

import json
import time
from secrets import token_hex

from tests.support.stand_ins.chat_apps.base import ChatAppStandIn, Sent

MESSAGES = "/v1.0/im/bot/messages/get"
COMPANY = "ding-company"


class DingTalkStandIn(ChatAppStandIn):
    name = "dingtalk"
    setting_names = ("DINGTALK_CLIENT_ID", "DINGTALK_CLIENT_SECRET", "DINGTALK_URL")
    # The status, the new API's code, and the old API's, which comes with a 200.
    refusals = {
        "throttled": (403, "Forbidden.AccessDenied.QpsLimitForAppkeyAndApi", 90018),
        "quota": (403, "Forbidden.AccessDenied.ApiCountLimitForOrg", 90020),
        "unreachable": (503, "ServiceUnavailable", -1),
    }

    def __init__(self):
        super().__init__()
        # Each webhook's session, with its recipient and whether that is a group.
        self.sessions = {}
        # Recipients that a 200 lists as rate-limited.
        self.flow_controlled = set()

    def say(self, sender, text, *, group="", outsider=False, message_id=None):
        message = self.message(sender, text, group=group, outsider=outsider, message_id=message_id)
        self.deliver(message)
        return message["msgId"]

    def message(self, sender, text, *, group="", outsider=False, message_id=None):
        session = self.new_secret()
        self.sessions[session] = (group or sender, bool(group))
        # In a group, DingTalk leaves the space that followed the bot's mention.
        words = {"msgtype": "text", "text": {"content": f" {text}" if group else text}}
        return (words if text else {"msgtype": "picture", "content": {"downloadCode": "picture"}}) | {
            "msgId": message_id or f"msg{token_hex(8)}",
            "conversationId": group or f"cid-{sender}",
            "conversationType": "2" if group else "1",
            "senderId": f"$:LWCP_v1:${sender}",
            "senderStaffId": sender,
            "senderNick": "Someone",
            "senderCorpId": "ding-other" if outsider else COMPANY,
            "chatbotCorpId": COMPANY,
            "chatbotUserId": "$:LWCP_v1:$bot",
            "robotCode": self.app_id,
            "createAt": int(time.time() * 1000),
            "sessionWebhook": f"{self.url}/robot/sendBySession?session={session}",
            "sessionWebhookExpiredTime": int((time.time() + 5400) * 1000),
        }

    def deliver(self, data, kind="CALLBACK", topic=MESSAGES):
        """Returns the acknowledgement."""
        frame_id = token_hex(8)
        headers = {"topic": topic, "messageId": frame_id, "contentType": "application/json"}
        frame = {"specVersion": "1.0", "type": kind, "headers": headers, "data": json.dumps(data)}
        self.push(json.dumps(frame), acknowledgement=frame_id)
        return next(frame for frame in self.frames if frame["headers"]["messageId"] == frame_id)

    def press(self, sender, sent, index):
        raise AssertionError("DingTalk's messages have no buttons")

    def on_frame(self, socket, raw):
        frame = json.loads(raw)
        self.frames.append(frame)
        if isinstance(raw, str) and frame["code"] == 200 and isinstance(frame["data"], str):
            self._acknowledged.add(frame["headers"]["messageId"])

    def answer(self, call):
        route = {
            "/v1.0/gateway/connections/open": self._open,
            "/v1.0/oauth2/accessToken": self._token,
            "/v1.0/robot/oToMessages/batchSend": self._send,
            "/v1.0/robot/groupMessages/send": self._send,
            "/robot/sendBySession": self._reply,
            "/topapi/v2/user/get": self._user,
        }.get(call.path)
        return route(call) if route and call.method == "POST" else (404, {"code": "InvalidAction.NotFound"})

    def _open(self, call):
        if not self.accepts(call.body.get("clientId"), call.body.get("clientSecret")):
            return 401, {"code": "authFailed", "message": f"Wrong secret {call.body.get('clientSecret')}"}
        if {"type": "CALLBACK", "topic": MESSAGES} not in call.body.get("subscriptions", []):
            return 400, {"code": "invalidSubscriptions"}
        return 200, {"endpoint": f"{self.socket_url}/connect", "ticket": self.new_secret(self._tickets)}

    def _token(self, call):
        if not self.accepts(call.body.get("appKey"), call.body.get("appSecret")):
            return 400, {"code": "invalidClientIdOrSecret", "message": f"Wrong secret {call.body.get('appSecret')}"}
        return 200, {"accessToken": self.new_secret(self._tokens), "expireIn": 7200}

    def _send(self, call):
        body, token = call.body, call.headers.get("x-acs-dingtalk-access-token")
        if token not in self._tokens:
            return 400, {"code": "InvalidAuthentication", "message": f"Wrong token {token}"}
        if refusal := self.next_refusal():
            return refusal[0], {"code": refusal[1], "message": f"Refused for {token}"}
        if (body.get("robotCode"), body.get("msgKey")) != (self.app_id, "sampleMarkdown"):
            return 400, {"code": "invalidParameter"}
        markdown = json.loads(body["msgParam"])
        if len(body["msgParam"].encode()) > 15000 or not (markdown.get("title") and markdown.get("text")):
            return 400, {"code": "invalidParameter.msgParam.invalid"}
        is_in_group = "groupMessages" in call.path
        recipients = {body["openConversationId"]} if is_in_group else set(body["userIds"])
        for recipient in recipients - self.unknown - self.flow_controlled:
            self.sent.append(Sent(recipient, markdown["text"], is_in_group=is_in_group))
        return 200, {
            "processQueryKey": token_hex(8),
            "invalidStaffIdList": list(recipients & self.unknown),
            "flowControlledStaffIdList": list(recipients & self.flow_controlled),
        }

    def _reply(self, call):
        session, markdown = call.query.get("session"), call.body.get("markdown", {})
        if session not in self.sessions:
            return 200, {"errcode": 300001, "errmsg": f"No session {session}"}
        if refusal := self.next_refusal():
            return 200, {"errcode": refusal[2], "errmsg": f"Refused for {session}"}
        is_whole = call.body.get("msgtype") == "markdown" and markdown.get("title") and markdown.get("text")
        if call.size > 20000 or not is_whole:
            return 200, {"errcode": 40035, "errmsg": "Wrong parameters"}
        recipient, is_in_group = self.sessions[session]
        self.sent.append(Sent(recipient, markdown["text"], is_in_group=is_in_group))
        return 200, {"errcode": 0, "errmsg": "ok"}

    def _user(self, call):
        token, user = call.query.get("access_token"), call.body.get("userid")
        if token not in self._tokens:
            return 200, {"errcode": 88, "sub_code": "40014", "sub_msg": f"Wrong token {token}", "errmsg": "error"}
        if user not in self.directory:
            return 200, {"errcode": 60121, "errmsg": "No such user"}
        return 200, {"errcode": 0, "errmsg": "ok", "result": {"userid": user, "job_number": self.directory[user]}}
