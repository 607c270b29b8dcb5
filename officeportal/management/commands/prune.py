from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import conversations
from mcp_endpoint.calls.log import prune
from officeportal.accounts.oauth import connections

_UNUSED_APP_DAYS = 180
# Further back than any record, and near enough for a date to hold.
_FOREVER_DAYS = 36_500


def _days_ago(days: int) -> datetime:
    return timezone.now() - timedelta(min(days or _FOREVER_DAYS, _FOREVER_DAYS))


class Command(BaseCommand):
    help = "Applies CALL_LOG_DAYS and CONVERSATION_DAYS, and deletes dead OAuth tokens. Run it daily."
    requires_system_checks = ["settings"]

    def handle(self, *args: Any, **options: Any) -> None:
        counts = {
            "calls": prune(_days_ago(settings.CALL_LOG_DAYS)),
            "conversations": conversations.prune(_days_ago(settings.CONVERSATION_DAYS)),
        }
        connections.forget_unused(_days_ago(_UNUSED_APP_DAYS))
        self.stdout.write(_("Deleted call-log entries: %(calls)d. Deleted conversations: %(conversations)d.") % counts)
