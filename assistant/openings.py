"""Begins a turn in the database: one at a time in a conversation, and one only for each pending action."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import choice, consent, conversations, endings, history, language, lease, records, telemetry
from assistant.caller import Caller
from assistant.events import Action, ActionStatus
from assistant.messages import Entry, Question, Step
from assistant.model import Asker
from assistant.models import Conversation, PendingAction, Turn
from assistant.text import storable
from officeportal.company import access, workcalendar
from officeportal.company.errors import PortalError


@dataclass(frozen=True)
class Opening:
    turn: Turn
    caller: Caller
    asker: Asker
    calendar: Sequence[workcalendar.CalendarDay]
    earlier: list[Entry]
    history_cut: bool
    settled: Action | None


def _asker(caller: Caller) -> Asker:
    # Read afresh, since a socket may have been open for days.
    user = User.objects.select_related("employee__department").filter(pk=caller.user.pk).first()
    if user is None or not access.can_sign_in(user):
        raise PortalError(_("Your sign-in no longer works. Ask HR."), "forbidden")
    is_hr = access.is_hr(user)
    if employee := access.employee_of(user):
        return Asker(
            employee.name, employee.code, employee.department_path, is_hr, access.is_manager(user), caller.read_only
        )
    return Asker(user.get_full_name() or user.username, is_hr=is_hr, read_only=caller.read_only)


def _calendar() -> list[workcalendar.CalendarDay]:
    today = timezone.localdate()
    last_monday = today - timedelta(days=today.weekday() + 7)
    return list(workcalendar.calendar_days(last_monday, last_monday + timedelta(days=27)).values())


def _claim_conversation(conversation: Conversation) -> list[Turn]:
    """Its latest turns, the last first. The UPDATE locks the row, so that two beginnings take turns."""
    if not Conversation.objects.filter(pk=conversation.pk).update(updated_at=timezone.now()):
        raise conversations.not_found()
    turns = list(conversation.turns.select_related("action").order_by("-pk")[: history.TURNS + 1])
    for last in turns[:1]:
        endings.close_if_abandoned(last)
        if last.status == Turn.Status.RUNNING:
            raise PortalError(_("The assistant is still answering in this conversation. Wait, or stop it."), "conflict")
    return turns


def _claim_action(caller: Caller, row: PendingAction, approve: bool) -> Action | None:
    """None if it has been settled already."""
    action = records.action_record(row)
    status: ActionStatus = "expired" if action.status == "expired" else "approved" if approve else "declined"
    if not PendingAction.objects.filter(pk=row.pk, status="pending").update(status=status):
        return None
    if status == "approved" and caller.read_only:
        raise PortalError(_("A read-only token cannot confirm a change."), "forbidden")
    return action.model_copy(update={"status": status})


def _unrun(action: Action | None) -> list[Entry]:
    if action is None or action.status in ("approved", "pending"):
        return []
    why = "the person declined it" if action.status == "declined" else "the confirmation expired"
    return [Step(call=call, status=action.status, text=f"Not run: {why}.") for call in action.calls]


class _Beginning:
    def __init__(self, caller: Caller) -> None:
        # Read before the transaction, which on SQLite holds the one write lock.
        self.caller = caller
        self.asker = _asker(caller)
        self.calendar = _calendar() if choice.uses_language_model() else []

    def open(
        self,
        conversation: Conversation,
        turns: list[Turn],
        entries: list[Entry],
        message: str = "",
        settled: Action | None = None,
    ) -> Opening:
        turn = Turn.objects.create(
            conversation=conversation,
            language=language.of_reply(message, turns[0].language if turns else None, self.caller.language),
            message=message,
            entries=records.as_json([*_unrun(settled), *entries]),
            model=choice.configured_model().name[:200],
            trace_id=telemetry.trace_id(),
            worker=lease.this_worker(),
        )
        earlier = [entry for each in reversed(turns[: history.TURNS]) for entry in records.entries_of(each)]
        caller = replace(self.caller, language=turn.language)
        return Opening(turn, caller, self.asker, self.calendar, earlier, len(turns) > history.TURNS, settled)


def _checked(message: str) -> str:
    if not (message := storable(message).strip()):
        raise PortalError(_("The message is empty. Type what you need."))
    if len(message) > settings.ASSISTANT_MESSAGE_LENGTH:
        cause = _("The message is too long: the limit is %(limit)d characters.")
        raise PortalError(cause % {"limit": settings.ASSISTANT_MESSAGE_LENGTH})
    return message


def with_message(caller: Caller, message: str, conversation_id: UUID | str | None) -> Opening:
    message = _checked(message)
    beginning = _Beginning(caller)
    with transaction.atomic():
        if not conversation_id:
            conversation = Conversation.objects.create(user=caller.user, title=conversations.title_from(message))
            return beginning.open(conversation, [], [Question(text=message)], message)
        conversation = conversations.get(caller.user, conversation_id)
        turns = _claim_conversation(conversation)
        is_yes = consent.is_yes(message)
        is_waiting = turns and turns[0].status == Turn.Status.WAITING
        settled = _claim_action(caller, turns[0].action, is_yes) if is_waiting else None
        # A yes is for the portal, not for the model.
        entries: list[Entry] = [] if settled and is_yes else [Question(text=message)]
        return beginning.open(conversation, turns, entries, message, settled)


def with_decision(caller: Caller, action_id: UUID | str, approve: bool) -> Opening:
    beginning = _Beginning(caller)
    own = PendingAction.objects.filter(turn__conversation__user=caller.user).select_related("turn__conversation")
    try:
        row = own.get(pk=action_id)
    except (PendingAction.DoesNotExist, ValidationError):
        raise PortalError(_("You have no such action to confirm."), "not_found") from None
    already = PortalError(_("This action has already been confirmed or declined."), "conflict")
    if records.action_record(row).status == "expired":
        raise PortalError(expired(), "conflict")
    if row.status != "pending":
        raise already
    with transaction.atomic():
        turns = _claim_conversation(row.turn.conversation)
        if (settled := _claim_action(caller, row, approve)) is None:
            raise already
        return beginning.open(row.turn.conversation, turns, [], settled=settled)


def expired() -> str:
    return _("That confirmation has expired, so nothing was changed. Ask again.")


def for_retry(caller: Caller, conversation_id: UUID | str) -> Opening:
    """The model goes on from what the last turn left, so nothing that it has done is done again."""
    beginning = _Beginning(caller)
    with transaction.atomic():
        conversation = conversations.get(caller.user, conversation_id)
        turns = _claim_conversation(conversation)
        if not (turns and records.turn_record(turns[0]).can_retry):
            raise PortalError(_("The last answer is complete, so there is nothing to try again."), "conflict")
        opening = beginning.open(conversation, turns, [])
        if not history.recent(opening.earlier)[0]:
            raise PortalError(_("This has been tried too often. Send the message again."), "conflict")
        return opening
