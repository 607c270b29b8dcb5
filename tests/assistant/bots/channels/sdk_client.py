"""A bot on a vendor's own SDK, run by the Python that has the SDKs until the test ends it.

It prints what it reads from each message, and makes the calls that the portal's channel would.
"""

import asyncio
import json
import os
import ssl
import sys

TASK = json.loads(sys.argv[1])


def keep_to_loopback(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0]
    else:
        return
    if host != "127.0.0.1":
        print(f"The SDK was about to reach {host}", file=sys.stderr, flush=True)
        # The SDKs swallow exceptions.
        os._exit(1)


def report(**fields):
    print(json.dumps(fields), file=REPORTS, flush=True)


def dingtalk():
    os.environ["DINGTALK_OPENAPI_ENDPOINT"] = TASK["url"]
    import dingtalk_stream as sdk

    # The original aims a socket at a public address.
    sdk.DingTalkStreamClient.get_host_ip = lambda self: "127.0.0.1"

    class Handler(sdk.ChatbotHandler):
        async def process(self, callback):
            message = sdk.ChatbotMessage.from_dict(callback.data)
            self.reply_markdown("Title", TASK["markdown"], message)
            report(
                id=message.message_id,
                sender=message.sender_staff_id,
                text=message.text.content,
                has_token=bool(client.get_access_token()),
            )
            return sdk.AckMessage.STATUS_OK, None

    client = sdk.DingTalkStreamClient(sdk.Credential(TASK["id"], TASK["secret"]))
    client.register_callback_handler(sdk.ChatbotMessage.TOPIC, Handler())
    client.start_forever()


def feishu():
    import lark_oapi as sdk
    from lark_oapi.api.contact.v3 import GetUserRequest
    from lark_oapi.api.im import v1 as im

    api = sdk.Client.builder().app_id(TASK["id"]).app_secret(TASK["secret"]).domain(TASK["url"]).build()

    def card(body, uuid):
        return body.builder().msg_type("interactive").content(TASK["card"]).uuid(uuid)

    def on_message(data):
        message, sender = data.event.message, data.event.sender.sender_id.open_id
        user = api.contact.v3.user.get(GetUserRequest.builder().user_id(sender).user_id_type("open_id").build())
        body = card(im.ReplyMessageRequestBody, "reply").build()
        api.im.v1.message.reply(
            im.ReplyMessageRequest.builder().message_id(message.message_id).request_body(body).build()
        )
        body = card(im.CreateMessageRequestBody, "notice").receive_id(sender).build()
        api.im.v1.message.create(
            im.CreateMessageRequest.builder().receive_id_type("open_id").request_body(body).build()
        )
        text = json.loads(message.content)["text"]
        report(id=message.message_id, sender=sender, text=text, number=user.data.user.employee_no)

    def on_press(data):
        report(id=data.header.event_id, sender=data.event.operator.open_id, button=data.event.action.value["button"])

    handler = sdk.EventDispatcherHandler.builder("", "").register_p2_im_message_receive_v1(on_message)
    handler = handler.register_p2_card_action_trigger(on_press).build()
    sdk.ws.Client(TASK["id"], TASK["secret"], event_handler=handler, domain=TASK["url"], auto_reconnect=False).start()


async def wecom():
    import aibot as sdk

    sdk.ws._SSL_CONTEXT = ssl.create_default_context(cafile=TASK["certificate"])
    options = sdk.WSClientOptions(bot_id=TASK["id"], secret=TASK["secret"], ws_url=TASK["url"], heartbeat_interval=200)
    client = sdk.WSClient(options)

    @client.on("message.text")
    async def on_message(frame):
        body, sender = frame["body"], frame["body"]["from"]["userid"]
        await client.reply_stream(frame, "stream", TASK["markdown"], finish=True)
        await client.send_message(sender, {"msgtype": "markdown", "markdown": {"content": TASK["markdown"]}})
        await client.send_message(sender, {"msgtype": "template_card", "template_card": TASK["card"]})
        report(id=body["msgid"], sender=sender, text=body["text"]["content"])

    @client.on("event.template_card_event")
    def on_press(frame):
        body = frame["body"]
        button = body["event"]["template_card_event"]["event_key"]
        report(id=body["msgid"], sender=body["from"]["userid"], button=button)

    await client.connect()
    await asyncio.Event().wait()


if __name__ == "__main__":
    sys.addaudithook(keep_to_loopback)
    # The SDKs log to standard output.
    REPORTS, sys.stdout = sys.stdout, sys.stderr
    {"dingtalk": dingtalk, "feishu": feishu, "wecom": lambda: asyncio.run(wecom())}[TASK["name"]]()
