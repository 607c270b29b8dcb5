import json

import pytest

from assistant.bots.channels import feishu_frames
from assistant.bots.channels.base import ChannelFault
from assistant.bots.channels.feishu_frames import CONTROL, DATA, Fragments, headers_of
from tests.assistant.bots.channels.running import BUTTONS, only, outgoing
from tests.support.stand_ins.chat_apps.feishu import BOT, mention

MENTIONS = [mention(1, BOT, "Portal"), mention(10, "ou_li", "李四")]
TO_BOT, TO_LI = ({"tag": "at", "user_id": each["key"], "user_name": each["name"]} for each in MENTIONS)


def deliver(app, kind, content, mentions=MENTIONS):
    event = app.message("zhang", "hello", group="team")
    event["event"]["message"] |= {"message_type": kind, "content": json.dumps(content), "mentions": mentions}
    app.deliver(event)


@only("feishu")
@pytest.mark.parametrize(
    ("kind", "content", "text"),
    [
        ("text", {"text": "@_user_1 is @_user_10 in?"}, "is 李四 in?"),
        ("post", {"content": [[TO_BOT, {"tag": "text", "text": " invite"}], [TO_LI]]}, "invite\n李四"),
        ("post", {"title": "Leave", "content": [[{"tag": "a", "text": "today", "href": "/"}]]}, "Leave\ntoday"),
        ("post", {"content": [[{"tag": "text", "text": "see"}], [{"tag": "img", "image_key": "picture"}]]}, ""),
    ],
)
def test_mentions_and_rich_text(app, bot, kind, content, text):
    bot.listen()
    deliver(app, kind, content)
    assert bot.next().text == text


@only("feishu")
def test_what_is_not_for_the_bot_is_acknowledged_and_dropped(app, bot):
    bot.listen()
    deliver(app, "text", {"text": "@_user_10 lunch?"}, mentions=MENTIONS[1:])
    from_app = app.message("zhang", "hello")
    from_app["event"]["sender"]["sender_type"] = "app"
    for event in (from_app, [], {"header": {"event_type": "im.message.receive_v1"}}, {"header": {"event_type": "x"}}):
        app.deliver(event)
    app.push(app.frame(DATA, {"sum": "many"}, b"{}"), app.frame(DATA, {"sum": 2, "seq": 5, "message_id": 1}, b"{}"))
    assert app.say("zhang", "hello") == bot.next().id


@only("feishu")
def test_it_listens_although_feishu_does_not_tell_it_its_own_id(app, bot):
    app.tells_own_id = False
    bot.start(bot.channel.listen(bot))
    assert (isinstance(bot.next(), ChannelFault), bot.next()) == (True, "connected")
    app.say("zhang", "free rooms", group="g1")
    assert bot.next().text == "free rooms"


@only("feishu")
def test_fragments_are_joined(app, bot):
    bot.listen()
    app.deliver(app.message("zhang", "请假" * 500), fragments=7)
    assert bot.next().text == "请假" * 500


def test_fragments_that_wait_too_long_are_dropped(monkeypatch):
    fragments, joined = Fragments(), []
    for now, index in ((0, 0), (60, 1), (61, 0)):
        monkeypatch.setattr(feishu_frames, "monotonic", lambda now=now: now)
        joined.append(fragments.join({"message_id": "a", "sum": "2", "seq": str(index)}, b"%d," % now))
    assert joined == [None, None, b"61,60,"]


@only("feishu")
def test_it_pings_as_often_as_feishu_asks(app, bot):
    app.client_config["PingInterval"] = 1
    bot.listen()
    app.wait_for(lambda: len(app.frames) >= 2, "two pings")
    assert {(frame.method, headers_of(frame)["type"]) for frame in app.frames} == {(CONTROL, "ping")}


@only("feishu")
def test_a_message_that_is_tried_again_arrives_once(app, bot):
    message = outgoing()
    bot.send("zhang", message)
    bot.send("zhang", message)
    assert len(app.sent) == 1


@only("feishu")
def test_a_press_on_a_card_that_has_travelled_is_answered_in_private(app, bot):
    bot.listen()
    bot.send("li", outgoing("Approve?", BUTTONS))
    assert json.loads(app.calls[-1].body["content"])["config"]["enable_forward"] is False
    app.press("wang", app.next_to("li"), 0, chat="team")
    press = bot.next()
    bot.reply(press)
    assert (press.sender, press.group, app.sent[-1].to) == ("wang", "", "wang")
