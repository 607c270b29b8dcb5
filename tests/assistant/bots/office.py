"""People at a chat app's stand-in. Each is known there as “u-” and their username."""

from contextlib import ExitStack
from datetime import timedelta

from django.utils import timezone

from assistant.bots.models import BotReceipt, BotStatus
from assistant.bots.service import running_bots
from officeportal.accounts.identities import codes
from officeportal.company.workcalendar import calendar_days
from tests.support.people import call
from tests.support.processes import wait_until
from tests.support.stand_ins.chat_apps.dingtalk import DingTalkStandIn
from tests.support.stand_ins.chat_apps.feishu import FeishuStandIn
from tests.support.stand_ins.chat_apps.wecom import WeComStandIn

STAND_INS = {each.name: each for each in (DingTalkStandIn, FeishuStandIn, WeComStandIn)}


def working_day(number=0):
    soon = timezone.localdate() + timedelta(days=2)
    return [day for day, kind in calendar_days(soon, soon + timedelta(days=30)).items() if kind.is_working][number]


def ask_for_leave(user, number=0, **more):
    return call(user, "submitRequest", type="personal", start=str(working_day(number)), **more)["requestId"]


def bot_settings(app):
    """BOTS, as the portal would read it from the stand-in's variables."""
    return {app.name: dict(zip(("app_id", "secret", "url"), app.settings.values(), strict=True))}


def sender(user):
    return f"u-{user.username}"


def wait_until_answered():
    wait_until(lambda: not BotReceipt.objects.filter(is_answered=False).exists())


class Office:
    def __init__(self, app, settings=None):
        self.app = app
        self._settings = settings
        self._stack = ExitStack()

    def open(self):
        self._stack.enter_context(self.app)
        self._settings.BOTS = bot_settings(self.app)
        self._stack.enter_context(running_bots())
        wait_until(lambda: BotStatus.objects.exclude(connected_at=None).exists())
        return self

    def close(self):
        self._stack.close()

    def ask(self, user, text, **options):
        """The answer in private."""
        self.app.say(sender(user), text, **options)
        return self.next_to(user)

    def next_to(self, user):
        return self.app.next_to(sender(user))

    def press(self, user, sent, index):
        self.app.press(sender(user), sent, index)
        return self.next_to(user)

    def link(self, *users):
        for user in users:
            assert "linked as" in self.ask(user, codes.issue(user)).text

    def enter(self, *users):
        self.app.directory.update({sender(user): user.employee.code for user in users})
