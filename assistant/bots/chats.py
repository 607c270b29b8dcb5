"""What a bot remembers between messages: each person's conversation, and which messages it has had."""

from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from assistant.agent.events import TurnRecord
from assistant.bots.models import BotChat, BotReceipt
from assistant.models import Conversation
from officeportal.accounts.models import OutsideIdentity
from officeportal.notifications import preferences

# After this, “and tomorrow?” no longer follows from what was said.
_IDLE = timedelta(hours=12)


def language_of(identity: OutsideIdentity) -> str:
    """That of their pages, or else the one in which they last wrote to the bot."""
    written = BotChat.objects.filter(identity=identity).order_by("-answered_at").values_list("language", flat=True)
    return preferences.language_of(identity.user) or written.first() or settings.LANGUAGE_CODE


def current(identity: OutsideIdentity, group: str) -> BotChat:
    """Not stored, if it is new or has been idle for long."""
    recent = BotChat.objects.filter(identity=identity, group=group, answered_at__gt=timezone.now() - _IDLE)
    return recent.first() or BotChat(identity=identity, group=group)


def go_on_with(identity: OutsideIdentity, group: str, turn: TurnRecord, shown_action: UUID | None = None) -> None:
    """A conversation belongs to one chat, so what has gone private is out of a group's reach."""
    BotChat.objects.filter(identity=identity, conversation=turn.conversation_id).update(conversation=None)
    fields = {
        "conversation": Conversation.objects.filter(pk=turn.conversation_id).first(),
        "language": turn.language,
        "shown_action": shown_action,
        "answered_at": timezone.now(),
    }
    BotChat.objects.update_or_create(identity=identity, group=group, defaults=fields)


def start_afresh(identity: OutsideIdentity, group: str) -> None:
    BotChat.objects.filter(identity=identity, group=group).update(conversation=None, shown_action=None)


def receipt_for(key: str) -> BotReceipt:
    return BotReceipt.objects.get_or_create(key=key)[0]


def note_turn(key: str, turn_id: int) -> None:
    BotReceipt.objects.filter(key=key).update(turn=turn_id)


def note_answered(key: str) -> None:
    BotReceipt.objects.filter(key=key).update(is_answered=True)


def prune(before: datetime) -> None:
    BotReceipt.objects.filter(received_at__lt=before).delete()
