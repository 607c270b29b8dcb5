from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant.bots import outbox, status
from assistant.bots.models import BotStatus
from officeportal.core.adminbase import ServiceAdmin
from officeportal.core.notation import format_moment
from officeportal.core.text import dotted


@admin.register(BotStatus)
class BotStatusAdmin(ServiceAdmin[BotStatus]):
    list_display = fields = ("name", "state", "last_error", "quota", "waiting")
    list_display_links = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[BotStatus]:
        return status.configured()

    @admin.display(description=pgettext_lazy("bot", "state"))
    def state(self, bot: BotStatus) -> str:
        if not status.is_held(bot):
            return gettext("No process is running it")
        if bot.connected_at is None:
            return gettext("Trying to connect")
        return gettext("Connected since %(moment)s") % {"moment": format_moment(bot.connected_at)}

    @admin.display(description=_("last error"))
    def last_error(self, bot: BotStatus) -> str | None:
        return dotted(format_moment(bot.fault_at), status.last_fault(bot)) if bot.fault_at else None

    @admin.display(description=_("quota spent"))
    def quota(self, bot: BotStatus) -> str | None:
        return format_moment(bot.quota_spent_at) if bot.quota_spent_at and status.has_spent_quota(bot) else None

    @admin.display(description=_("notifications waiting"))
    def waiting(self, bot: BotStatus) -> int:
        return outbox.waiting(bot.name).count()
