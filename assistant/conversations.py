"""A person's own conversations. Nobody else reads them, HR and superusers included."""

from datetime import datetime
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from assistant.models import TITLE_LENGTH, Conversation, Turn
from officeportal.core.errors import PortalError
from officeportal.core.text import storable


def search(user: User, query: str = "") -> QuerySet[Conversation]:
    """Those with the query in their title, a message or an answer, the latest first."""
    own = Conversation.objects.filter(user=user)
    if not (query := storable(query).strip()[:TITLE_LENGTH]):
        return own
    turns = Turn.objects.filter(Q(message__icontains=query) | Q(response__icontains=query), conversation=OuterRef("pk"))
    return own.filter(Q(title__icontains=query) | Exists(turns))


def not_found() -> PortalError:
    return PortalError(_("You have no such conversation. Start a new one."), "not_found")


def get(user: User, conversation_id: UUID | str) -> Conversation:
    try:
        return Conversation.objects.get(user=user, pk=conversation_id)
    except (Conversation.DoesNotExist, ValidationError):
        raise not_found() from None


def title_from(text: str) -> str:
    return " ".join(storable(text).split())[:TITLE_LENGTH]


def rename(user: User, conversation_id: UUID | str, title: str) -> Conversation:
    conversation = get(user, conversation_id)
    conversation.title = title_from(title)
    if not conversation.title:
        raise PortalError(_("A conversation's title cannot be empty."))
    Conversation.objects.filter(pk=conversation.pk).update(title=conversation.title)
    return conversation


def delete(user: User, conversation_id: UUID | str) -> None:
    """A turn that is running in it stops."""
    get(user, conversation_id).delete()


def prune(before: datetime) -> int:
    """Deletes everyone's conversations that have been idle since then, and says how many."""
    idle = Conversation.objects.filter(updated_at__lt=before)
    count = 0
    # In batches, so that the write lock is never held for long.
    while batch := list(idle.values_list("pk", flat=True)[:100]):
        count += idle.filter(pk__in=batch).delete()[1].get(Conversation._meta.label, 0)
    return count
