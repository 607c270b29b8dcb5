"""Each vendor's own SDK accepts the stand-in, reads what the channel reads, and sends what it sends."""

import json
import os
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from assistant.bots.channels import wecom
from assistant.bots.channels.feishu_frames import CONTROL, headers_of
from tests.assistant.bots.channels.running import BUTTONS, only, outgoing
from tests.interop.clients import installed
from tests.support.needs import need_program
from tests.support.stand_ins.chat_apps.wecom import WeComStandIn

MARKDOWN = "**你好**"


@contextmanager
def sdk_bot(app, **task):
    """Yields a function that waits for the SDK's next report."""
    task |= {"name": app.name, "id": app.app_id, "secret": app.secret, "url": app.url, "markdown": MARKDOWN}
    # -I keeps this folder off the path.
    command = [installed("chat-sdks/bin/python"), "-I", Path(__file__).with_name("sdk_client.py"), json.dumps(task)]
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process, ThreadPoolExecutor() as pool:
        try:
            yield lambda: json.loads(pool.submit(process.stdout.readline).result(60))
        finally:
            process.kill()


def calls_of(app):
    return {(call.method, call.path): call for call in app.calls}


def without(mapping, *names):
    return {name: value for name, value in mapping.items() if name not in names}


def shown(app):
    return [(sent.to, sent.text, sent.buttons) for sent in app.sent]


@only("dingtalk")
def test_dingtalk_stream(app, bot):
    def exchange(stand_in):
        stand_in.deliver({"opaque": "abc"}, "SYSTEM", "ping")
        stand_in.say("zhang", "请假", message_id="one")

    def acknowledgements(stand_in):
        return [
            (sorted(frame), frame["code"], without(frame["headers"], "messageId"), json.loads(frame["data"]))
            for frame in stand_in.frames
        ]

    bot.listen()
    exchange(app)
    message = bot.next()
    bot.reply(message)
    bot.run(bot.channel.employee_number("zhang"))
    with type(app)() as other:
        other.secret = app.secret
        with sdk_bot(other) as report:
            exchange(other)
            assert report() == {"id": message.id, "sender": message.sender, "text": message.text, "has_token": True}

    assert acknowledgements(other) == acknowledgements(app)
    ours = calls_of(app)
    # The SDK also describes itself, and mentions the sender.
    theirs = {route: without(call.body, "ua", "localIp", "at") for route, call in calls_of(other).items()}
    assert len(theirs) == 3
    assert theirs == {route: ours[route].body for route in theirs}
    assert shown(other) == shown(app)


@only("feishu")
def test_lark_oapi(app, bot):
    def say(stand_in):
        stand_in.directory["zhang"] = "E001"
        stand_in.deliver(stand_in.message("zhang", "请假", message_id="one"), fragments=3)

    def frames(stand_in):
        stand_in.wait_for(lambda: any(frame.method == CONTROL for frame in stand_in.frames), "a ping")
        return sorted(
            (
                (frame.method, frame.SeqID, frame.LogID, frame.service, sorted(headers_of(frame))),
                sorted(without(headers_of(frame), "message_id", "biz_rt").items()),
                frame.payload.replace(b" ", b""),
            )
            for frame in stand_in.frames
        )

    def requests(stand_in):
        return {route: (call.query, without(call.body, "uuid")) for route, call in calls_of(stand_in).items()}

    bot.listen()
    say(app)
    message = bot.next()
    number = bot.run(bot.channel.employee_number("zhang"))
    bot.reply(message, outgoing(MARKDOWN, BUTTONS))
    bot.send("zhang", outgoing(MARKDOWN, BUTTONS))
    app.press("zhang", app.sent[-1], 0)
    press = bot.next()
    with type(app)() as other:
        other.secret = app.secret
        with sdk_bot(other, card=app.calls[-1].body["content"]) as report:
            say(other)
            assert report() == {"id": message.id, "sender": message.sender, "text": message.text, "number": number}
            press_id = other.press("zhang", other.sent[-1], 0)
            assert report() == {"id": press_id, "sender": press.sender, "button": press.button}
            assert frames(other) == frames(app)

    assert requests(other) == without(requests(app), ("GET", "/open-apis/bot/v3/info"))
    assert shown(other) == shown(app)


def tls_context(folder):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout key.pem -out certificate.pem"
    names = "-subj /CN=wecom -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [need_program("openssl"), *f"{request} {names}".split()], cwd=folder, check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "certificate.pem", folder / "key.pem")
    return context


@only("wecom")
def test_wecom_aibot_sdk(app, bot, tmp_path, monkeypatch):
    def frames(stand_in):
        """With one ping, and without the IDs that a client makes up."""
        ping = stand_in.wait_for(lambda: [frame for frame in stand_in.frames if frame["cmd"] == "ping"], "a ping")[0]
        found = json.loads(json.dumps([ping, *(frame for frame in stand_in.frames if frame["cmd"] != "ping")]))
        for frame in found:
            frame["headers"].pop("req_id")
            frame.get("body", {}).get("stream", {}).pop("id", None)
        return found

    monkeypatch.setattr(wecom, "PING_SECONDS", 0.1)
    bot.listen()
    app.say("zhang", "请假", message_id="one")
    message = bot.next()
    bot.reply(message)
    bot.send("zhang", outgoing(MARKDOWN, BUTTONS))
    app.press("zhang", app.sent[-1], 0)
    press, ours = bot.next(), frames(app)
    # The SDK connects only with TLS.
    with WeComStandIn(tls_context(tmp_path)) as other:
        other.secret = app.secret
        card = ours[-1]["body"]["template_card"]
        with sdk_bot(other, card=card, certificate=str(tmp_path / "certificate.pem")) as report:
            other.say("zhang", "请假", message_id="one")
            assert report() == {"id": message.id, "sender": message.sender, "text": message.text}
            press_id = other.press("zhang", other.sent[-1], 0)
            assert report() == {"id": press_id, "sender": press.sender, "button": press.button}
            assert frames(other) == ours
