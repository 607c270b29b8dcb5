import pytest

from assistant.bots.channels import wecom
from tests.assistant.bots.channels.running import BUTTONS, only, outgoing, running

pytestmark = only("wecom")


def commands(app):
    return [frame["cmd"] for frame in app.frames]


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("@Portal\u2005invite @李四 today", "invite 李四 today"),
        ("哪些会议室空着@Portal", "哪些会议室空着"),
        ("mail li@example.com @Portal ", "mail li@example.com"),
    ],
)
def test_mentions_in_a_group(app, bot, said, text):
    bot.listen()
    app.deliver(app.message("zhang", "hello", group="team") | {"text": {"content": said}})
    assert bot.next().text == text


@pytest.mark.parametrize(("more", "text"), [([], "hello"), ([{"msgtype": "image", "image": {}}], "")])
def test_rich_text(app, bot, more, text):
    bot.listen()
    parts = [{"msgtype": "text", "text": {"content": "hello"}}, *more]
    app.deliver(app.message("zhang", "") | {"msgtype": "mixed", "mixed": {"msg_item": parts}})
    assert bot.next().text == text


def test_opening_the_chat_is_not_a_message(app, bot):
    bot.listen()
    app.deliver(app.message("zhang", "") | {"msgtype": "event", "event": {"eventtype": "enter_chat"}})
    assert app.say("zhang", "hello") == bot.next().id


def test_a_newcomer_replaces_the_connection(app, bot):
    listening = bot.listen()
    with running(app, url=app.url.replace("ws:", "http:")) as newcomer:
        newcomer.listen()
        assert listening.exception(30).kind == "replaced"
        assert (app.opened, app.connections) == (2, 1)


def test_sending_needs_a_connection(app, bot):
    assert bot.fault(bot.channel.send("zhang", outgoing())).kind == "unreachable"
    bot.listen()
    app.ignored.add("aibot_send_msg")
    sending = bot.start(bot.channel.send("zhang", outgoing()))
    app.wait_for(lambda: "aibot_send_msg" in commands(app), "the message")
    app.drop()
    assert sending.exception(30).detail == "connection lost"
    assert bot.fault(bot.channel.send("zhang", outgoing())).detail == "not connected"


def test_a_ping_that_gets_no_answer_ends_the_connection(app, bot, monkeypatch):
    monkeypatch.setattr(wecom, "PING_SECONDS", 0.01)
    listening = bot.listen()
    app.wait_for(lambda: commands(app).count("ping") > 2, "pings")
    monkeypatch.setattr(wecom, "ANSWER_SECONDS", 0.05)
    pings = commands(app).count("ping")
    app.wait_for(lambda: commands(app).count("ping") > pings + 1 or not app.connections, "a ping with that limit")
    app.ignored.add("ping")
    assert listening.exception(30).detail == "no answer to ping"


def test_after_a_reconnect_a_reply_is_a_new_message_but_not_to_an_outsider(app, bot):
    listening = bot.listen()
    app.say("zhang", "hello")
    app.say("li", "hello", outsider=True)
    ours, outsiders = bot.next(), bot.next()
    app.drop()
    listening.result(30)
    bot.listen()
    bot.reply(ours)
    assert bot.fault(bot.channel.reply(outsiders, outgoing())).kind == "refused"
    assert [sent.to for sent in app.sent] == ["zhang"]


def test_when_only_the_card_failed_only_the_card_is_sent_again(app, bot):
    bot.listen()
    message = outgoing("Approve?", BUTTONS)
    app.refuse_cards = True
    assert bot.fault(bot.channel.send("li", message)).kind == "throttled"
    app.refuse_cards = False
    bot.send("li", message)
    assert [(sent.text, sent.buttons) for sent in app.sent] == [("Approve?", ["同意", "Reject"])]
