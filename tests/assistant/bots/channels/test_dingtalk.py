import json

import pytest

from tests.assistant.bots.channels.running import only, outgoing
from tests.support.stand_ins.chat_apps.dingtalk import DingTalkStandIn

pytestmark = only("dingtalk")


def receive(app, bot, changes, **options):
    bot.listen()
    app.deliver(app.message("zhang", "hello", **options) | changes)
    return bot.next()


def test_a_ping_is_echoed_and_a_disconnect_ends_the_connection(app, bot):
    listening = bot.listen()
    assert json.loads(app.deliver({"opaque": "abc"}, "SYSTEM", "ping")["data"]) == {"opaque": "abc"}
    app.deliver({"reason": "connection is expired"}, "SYSTEM", "disconnect")
    assert listening.result(30) is None


def test_a_frame_that_is_no_message_is_still_acknowledged(app, bot):
    bot.listen()
    assert app.deliver({"msgId": []})["code"] == app.deliver({}, "EVENT", "other")["code"] == 200
    assert app.say("zhang", "hello") == bot.next().id


def test_a_delivery_beyond_the_quota_is_a_fault_not_a_message(app, bot):
    assert receive(app, bot, {"text": None, "errorCode": 20001, "errorMessage": "超量"}).kind == "quota"
    assert app.say("zhang", "hello") == bot.next().id


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        ([{"text": "@Portal"}, {"text": " one"}, {"text": "\n"}, {"text": "two"}], "one\ntwo"),
        ([{"text": "see"}, {"type": "picture", "downloadCode": "picture"}], ""),
    ],
)
def test_rich_text(app, bot, parts, text):
    assert receive(app, bot, {"msgtype": "richText", "content": {"richText": parts}}, group="team").text == text


def test_a_sender_with_no_staff_id_is_never_taken_for_one(app, bot):
    app.directory["li"] = "E002"
    message = receive(app, bot, {"senderStaffId": None, "senderId": "li"})
    assert message.sender != "li"
    assert bot.run(bot.channel.employee_number(message.sender)) == ""
    assert bot.fault(bot.channel.send(message.sender, outgoing())).kind == "refused"
    bot.reply(message)
    assert [call.path for call in app.calls[1:]] == ["/robot/sendBySession"]


@pytest.mark.parametrize(("group", "path"), [("", "oToMessages/batchSend"), ("team", "groupMessages/send")])
def test_an_expired_webhook_is_replaced_by_the_proactive_call(app, bot, group, path):
    bot.reply(receive(app, bot, {"sessionWebhookExpiredTime": 1000}, group=group))
    assert [call.path for call in app.calls[2:]] == [f"/v1.0/robot/{path}"]
    assert app.next_to(group or "zhang").text == "**你好**"


def test_so_is_one_that_dingtalk_has_forgotten(app, bot):
    message = receive(app, bot, {})
    app.sessions.clear()
    bot.reply(message)
    assert app.next_to("zhang").text == "**你好**"


def test_a_webhook_on_another_host_is_not_called(app, bot):
    with DingTalkStandIn() as elsewhere:
        bot.reply(receive(app, bot, {"sessionWebhook": f"{elsewhere.url}/robot/sendBySession?session=1"}))
    assert (elsewhere.calls, len(app.sent)) == ([], 1)


def test_a_late_reply_to_an_outsider_does_not_go_to_our_employee_with_that_id(app, bot):
    message = receive(app, bot, {"sessionWebhookExpiredTime": 1000}, outsider=True)
    assert bot.fault(bot.channel.reply(message, outgoing())).kind == "refused"
    assert app.sent == []


def test_a_recipient_listed_as_rate_limited_is_a_fault(app, bot):
    app.flow_controlled.add("zhang")
    assert bot.fault(bot.channel.send("zhang", outgoing())).kind == "throttled"
