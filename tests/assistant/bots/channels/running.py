"""Runs a channel on a loop of its own, for a synchronous test to drive."""

import asyncio
import queue
import threading
from contextlib import contextmanager
from secrets import token_hex

import pytest

from assistant.bots.channels.base import Button, ChannelFault, Outgoing
from assistant.bots.channels.dingtalk import DingTalkChannel
from assistant.bots.channels.feishu import FeishuChannel
from assistant.bots.channels.wecom import WeComChannel
from tests.support.stand_ins.chat_apps.dingtalk import DingTalkStandIn
from tests.support.stand_ins.chat_apps.feishu import FeishuStandIn
from tests.support.stand_ins.chat_apps.wecom import WeComStandIn

APPS = {
    "dingtalk": (DingTalkStandIn, DingTalkChannel),
    "feishu": (FeishuStandIn, FeishuChannel),
    "wecom": (WeComStandIn, WeComChannel),
}
BUTTONS = (Button("同意", "approve:1"), Button("Reject", "reject:1"))


def only(*names):
    return pytest.mark.parametrize("app", names, indirect=True)


def outgoing(markdown="**你好**", buttons=()):
    return Outgoing(token_hex(20), "Title", markdown, buttons)


class RunningChannel:
    """It is the channel's listener too."""

    def __init__(self, loop, app, url):
        self._loop = loop
        self._events = queue.Queue()

        async def make():
            return APPS[app.name][1](app.app_id, app.secret, url)

        self.channel = self.run(make())

    def connected(self):
        self._events.put("connected")

    def received(self, message):
        self._events.put(message)

    failed = received

    def next(self):
        return self._events.get(timeout=30)

    def start(self, job):
        return asyncio.run_coroutine_threadsafe(job, self._loop)

    def run(self, job):
        return self.start(job).result(30)

    def fault(self, job):
        with pytest.raises(ChannelFault) as raised:
            self.run(job)
        return raised.value

    def listen(self):
        """Returns the future of `listen`, once it has connected."""
        listening = self.start(self.channel.listen(self))
        assert self.next() == "connected"
        return listening

    def reply(self, to, message=None):
        self.run(self.channel.reply(to, message or outgoing()))

    def send(self, recipient, message=None):
        self.run(self.channel.send(recipient, message or outgoing()))

    async def stop(self):
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.channel.close()


@contextmanager
def running(app, url=None):
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    bot = RunningChannel(loop, app, url or app.url)
    try:
        yield bot
    finally:
        app.drop()
        bot.run(bot.stop())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
