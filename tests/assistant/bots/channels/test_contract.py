"""What every channel does, each against its stand-in."""

import asyncio
import logging
import traceback

import pytest

from assistant.bots.channels import calls, sockets
from assistant.bots.channels.base import Incoming
from tests.assistant.bots.channels.running import BUTTONS, only, outgoing, running


@pytest.mark.parametrize("group", ["", "team"])
def test_a_message_is_answered_where_it_was_said(app, bot, group):
    bot.listen()
    message_id = app.say("zhang", "明天请假", group=group)
    message = bot.next()
    assert (message.sent_at is not None) == (app.name == "feishu")
    varying = {"route": message.route, "sent_at": message.sent_at}
    assert message == Incoming(message_id, "zhang", "明天请假", group=group, **varying)
    bot.reply(message)
    assert [(sent.to, sent.text) for sent in app.sent] == [(group or "zhang", "**你好**")]


def test_a_redelivery_has_the_same_id(app, bot):
    bot.listen()
    message_id = app.say("zhang", "hello")
    app.say("zhang", "hello", message_id=message_id)
    assert [bot.next().id, bot.next().id] == [message_id, message_id]


def test_a_picture_has_no_text(app, bot):
    bot.listen()
    app.say("zhang", "")
    assert bot.next().text == ""


def test_an_outsider_is_marked_and_can_be_answered(app, bot):
    bot.listen()
    app.say("zhang", "hello", outsider=True)
    message = bot.next()
    bot.reply(message)
    assert message.is_outsider
    assert app.next_to("zhang").text == "**你好**"


@pytest.mark.parametrize("character", ["假", '"', "\n"])
def test_the_longest_message_arrives_whole(app, bot, character):
    bot.listen()
    markdown = character * (bot.channel.longest_bytes // len(character.encode()))
    bot.send("zhang", outgoing(markdown, BUTTONS if bot.channel.has_buttons else ()))
    assert app.next_to("zhang").text == markdown


def test_a_message_over_the_vendors_limit_is_refused(app, bot):
    bot.listen()
    assert bot.fault(bot.channel.send("zhang", outgoing("x" * 40_000))).kind == "refused"


def test_an_unknown_recipient_is_refused(app, bot):
    bot.listen()
    app.unknown.add("gone")
    assert bot.fault(bot.channel.send("gone", outgoing())).kind == "refused"


@only("feishu", "wecom")
@pytest.mark.parametrize("group", ["", "team"])
def test_a_press_is_received_and_answered(app, bot, group):
    bot.listen()
    app.say("li", "hello", group=group)
    bot.reply(bot.next(), outgoing("Approve?", BUTTONS))
    card = app.next_to(group or "li")
    assert (card.text, card.buttons) == ("Approve?", ["同意", "Reject"])
    ids = [app.press("li", card, 1), app.press("li", card, 1)]
    press, again = bot.next(), bot.next()
    assert press == Incoming(ids[0], "li", button="reject:1", group=group, route=press.route)
    assert again.id == ids[1] != ids[0]
    bot.reply(press, outgoing("Rejected"))
    assert app.next_to(group or "li").text == "Rejected"


def test_the_directory_gives_a_number_or_none(app, bot):
    app.directory["zhang"] = "E001"
    numbers = [bot.run(bot.channel.employee_number(sender)) for sender in ("zhang", "stranger")]
    assert numbers == ["" if app.name == "wecom" else "E001", ""]


@pytest.mark.parametrize("is_reply", [True, False])
def test_a_refused_message_names_its_fault_and_can_be_tried_again(app, bot, is_reply):
    bot.listen()
    app.say("zhang", "hello")
    to, method = (bot.next(), bot.channel.reply) if is_reply else ("zhang", bot.channel.send)
    message = outgoing()
    for kind in app.refusals:
        app.refuse_sends(kind)
        assert bot.fault(method(to, message)).kind == kind
    bot.run(method(to, message))
    assert len(app.sent) == 1


def test_wrong_credentials_are_named(app, bot):
    app.refuse_credentials = True
    assert bot.fault(bot.channel.listen(bot)).kind == "credentials"
    assert app.opened == 0


def test_an_ordinary_close_returns_and_another_is_a_fault(app, bot):
    listening = bot.listen()
    app.drop()
    assert listening.result(30) is None
    listening = bot.listen()
    app.drop(code=1011)
    assert listening.exception(30).kind == "unreachable"
    assert (app.opened, app.connections) == (2, 0)


def test_cancelling_closes_the_connection(app, bot):
    listening = bot.listen()
    app.wait_for(lambda: app.connections, "the connection")
    listening.cancel()
    assert app.wait_for(lambda: not app.connections, "the close")


def test_a_vendor_that_is_down_is_unreachable(app):
    with type(app)() as stopped:
        pass
    with running(stopped) as bot:
        assert bot.fault(bot.channel.listen(bot)).kind == "unreachable"
        assert bot.fault(bot.channel.send("zhang", outgoing())).kind == "unreachable"


def test_a_url_that_is_not_one_is_unreachable(app):
    with running(app, url="not a url") as bot:
        assert bot.fault(bot.channel.listen(bot)).kind == "unreachable"


@only("dingtalk", "feishu")
def test_a_connection_that_answers_no_ping_is_lost(app, bot, monkeypatch):
    monkeypatch.setattr(sockets, "PING_SECONDS", 0.05)
    app.is_silent = True
    assert bot.listen().exception(30).kind == "unreachable"


def test_bad_frames_are_skipped(app, bot):
    bot.listen()
    odd_json = '{"cmd": "aibot_msg_callback", "headers": 1, "body": [], "data": {}}'
    app.push("", "{", "[]", "null", odd_json, "[" * 100_000, b"\xff\xfe\x00", b"", "x" * (sockets.LONGEST_FRAME + 1))
    app.say("zhang", "still\0 here")
    assert bot.next().text == "still here"


def test_a_listener_that_raises_costs_no_acknowledgement_or_connection(app, bot):
    def receive_and_raise(message):
        bot.failed(message)
        raise RuntimeError

    bot.received = receive_and_raise
    bot.listen()
    ids = [app.say("zhang", "one"), app.say("zhang", "two")]
    assert [bot.next().id, bot.next().id] == ids


def token_calls(app):
    return sum("token" in call.path.lower() for call in app.calls)


@only("dingtalk", "feishu")
def test_calls_share_a_token_and_renew_it_once_when_it_is_refused(app, bot):
    async def send_several():
        await asyncio.gather(*(bot.channel.send(f"person{number}", outgoing()) for number in range(4)))

    bot.run(send_several())
    app.expire_tokens()
    bot.run(send_several())
    assert (len(app.sent), token_calls(app)) == (8, 2)
    app.expire_tokens()
    app.directory["zhang"] = "E001"
    assert bot.run(bot.channel.employee_number("zhang")) == "E001"


@only("dingtalk", "feishu")
def test_a_token_is_renewed_before_it_expires(app, bot, monkeypatch):
    for now, expected in ((0, 1), (6000, 1), (7000, 2)):
        monkeypatch.setattr(calls, "monotonic", lambda now=now: now)
        bot.send("zhang")
        assert token_calls(app) == expected


@only("dingtalk", "feishu")
def test_a_new_token_that_is_refused_too_is_a_fault(app, bot, monkeypatch):
    monkeypatch.setattr(app, "new_secret", lambda kept_in: "unknown")
    fault = bot.fault(bot.channel.send("zhang", outgoing()))
    assert (fault.kind, token_calls(app)) == ("credentials", 2)


def test_no_secret_reaches_a_log_or_a_fault(app, bot, caplog, monkeypatch):
    for name in ("", "assistant", "httpx", "httpcore", "websockets"):
        caplog.set_level(logging.DEBUG, name)
    listening = bot.listen()
    app.say("zhang", "hello")
    message = bot.next()
    bot.run(bot.channel.employee_number("zhang"))
    app.refuse_sends("throttled", times=2)
    faults = [bot.fault(bot.channel.reply(message, outgoing())), bot.fault(bot.channel.send("zhang", outgoing()))]
    app.drop()
    listening.result(30)
    if app.name != "wecom":
        # The library's error for this quotes the address, with its ticket.
        monkeypatch.setattr(app, "socket_url", "wrong://127.0.0.1")
        faults.append(bot.fault(bot.channel.listen(bot)))
    app.refuse_credentials = True
    faults.append(bot.fault(bot.channel.listen(bot)))
    shown = (
        caplog.text + repr(message) + "".join(line for fault in faults for line in traceback.format_exception(fault))
    )
    assert "Refused for" in shown
    assert [secret for secret in app.secrets if secret in shown] == []
