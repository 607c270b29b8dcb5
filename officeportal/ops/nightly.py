"""What runs by itself each night: a backup, and then the deletion of what is past its time."""

from datetime import datetime, time, timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant import conversations
from assistant.bots import chats
from attendance.punches import places
from mcp_endpoint.calls import log
from officeportal.accounts.oauth import connections
from officeportal.core.jobs import queue
from officeportal.core.jobs.registry import daily_at, job
from officeportal.notifications import inbox
from officeportal.ops.backups import files

_next_night = partial(daily_at, time(3))
_UNUSED_APP_DAYS = 180
_NOTIFICATION_DAYS = 180
_FINISHED_JOB_DAYS = 30
# Far beyond any vendor's last redelivery.
_BOT_RECEIPT_DAYS = 7
# Further back than any record, and near enough for a date to hold.
_FOREVER_DAYS = 36_500


def _next_backup(now: datetime) -> datetime | None:
    return _next_night(now) if settings.BACKUP_DAYS else None


@job("backup", _("Nightly backup"), next_run=_next_backup)
def nightly_backup() -> str | None:
    return str(files.keep_nightly_copy(settings.BACKUP_DAYS)) if settings.BACKUP_DAYS else None


@job("prune", _("Delete old records"), next_run=_next_night)
def nightly_prune() -> None:
    prune()


def _days_ago(days: int) -> datetime:
    return timezone.now() - timedelta(min(days or _FOREVER_DAYS, _FOREVER_DAYS))


def prune() -> dict[str, int]:
    """How many `calls` and `conversations` it deleted."""
    chats.prune(_days_ago(_BOT_RECEIPT_DAYS))
    connections.forget_unused(_days_ago(_UNUSED_APP_DAYS))
    inbox.prune(_days_ago(_NOTIFICATION_DAYS))
    places.prune(_days_ago(settings.POSITION_DAYS))
    queue.prune(_days_ago(_FINISHED_JOB_DAYS))
    return {
        "calls": log.prune(_days_ago(settings.CALL_LOG_DAYS)),
        "conversations": conversations.prune(_days_ago(settings.CONVERSATION_DAYS)),
    }
