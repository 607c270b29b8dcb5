"""A turn in the database: reading it back, closing it and opening it.

A conversation has one running turn at a time, and a pending action starts only one.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated, Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from pydantic import Field, TypeAdapter

from assistant import conversations, language, telemetry
from assistant.agent import confirmation, consent, history, unconfirmed
from assistant.agent.events import Action, ActionStatus, Started, TurnRecord, TurnStatus
from assistant.agent.messages import Entry, Notice, Omission, Question, Reply, RequestedCall, Step, Usage
from assistant.backends import selection
from assistant.backends.base import Asker
from assistant.caller import Caller
from assistant.models import Conversation, PendingAction, Turn
from assistant.turns import lease
from officeportal.company import access, workcalendar
from officeportal.core import processes
from officeportal.core.errors import PortalError
from officeportal.core.text import one_line, storable

_ENTRIES: TypeAdapter[list[Entry]] = TypeAdapter(list[Annotated[Entry, Field(discriminator="kind")]])


def entries_of(turn: Turn) -> list[Entry]:
    return _ENTRIES.validate_python(turn.entries)


def entries_as_json(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    return [entry.model_dump(mode="json") for entry in entries]


def action_record(row: PendingAction) -> Action:
    action = Action.model_validate(row, from_attributes=True)
    if action.status == "pending" and action.expires_at <= timezone.now():
        action.status = "expired"
    return action


def started_event(turn: Turn, settled: Action | None = None, renewed: Action | None = None) -> Started:
    return Started(
        turn_id=turn.pk,
        conversation_id=turn.conversation_id,
        title=turn.conversation.title,
        message=turn.message,
        settled=settled,
        renewed=renewed,
    )


def _is_shown(entry: Entry) -> bool:
    if isinstance(entry, Step):
        return entry.ran
    return bool(entry.text) if isinstance(entry, Reply) else not isinstance(entry, Question | Omission)


def _last_reply(entries: Sequence[Entry]) -> Reply:
    return next((entry for entry in reversed(entries) if isinstance(entry, Reply)), Reply())


def turn_record(turn: Turn) -> TurnRecord:
    entries = entries_of(turn)
    return TurnRecord(
        id=turn.pk,
        conversation_id=turn.conversation_id,
        started_at=turn.started_at,
        status=turn.status,
        language=turn.language,
        message=turn.message,
        parts=[entry for entry in entries if _is_shown(entry)],
        action=action_record(turn.action) if turn.status == Turn.Status.WAITING else None,
        suggestions=_last_reply(entries).suggestions,
        error=turn.error,
        response=turn.response,
        usage=Usage.model_validate(turn, from_attributes=True),
    )


ACTION_LIFE = timedelta(minutes=30)


@dataclass(frozen=True)
class Ending:
    status: TurnStatus
    cause: str = ""
    waiting: Sequence[RequestedCall] = ()
    summary: str = ""


def interrupted() -> Ending:
    return Ending("interrupted", _("The portal was interrupted before it finished this answer. Try again."))


def how_to_confirm() -> str:
    return _("Reply “yes” to confirm. With any other reply, it is not carried out.")


def _changes(entries: Sequence[Entry]) -> list[str]:
    """No model will tell the person of these."""
    forms = {
        "ok": _("Already done: %(change)s"),
        "unknown": _("May have been done, so check: %(change)s"),
        "error": _("Not done: %(change)s"),
    }
    lines = []
    for step in entries:
        # Only the portal promises that a refused call has changed nothing.
        if isinstance(step, Step) and step.writes and step.ran and (step.from_portal or step.status != "error"):
            lines.append(forms[step.status] % {"change": confirmation.summarize_step(step)})
            if step.status == "error" and step.call.choices:
                lines.append(step.call.choices.declined)
    return lines


def as_list(suggestions: Sequence[str]) -> str:
    return "\n".join(f"- {one_line(each)}" for each in suggestions)


def _response(entries: Sequence[Entry], ending: Ending, error: str) -> str:
    last = _last_reply(entries)
    answer = last.text if ending.waiting or not last.calls else ""
    notices = [entry.text for entry in entries if isinstance(entry, Notice)]
    asking = how_to_confirm() if ending.waiting else ""
    return "\n\n".join(filter(None, [answer, as_list(last.suggestions), *notices, error, ending.summary, asking]))


def apply_ending(turn: Turn, entries: Sequence[Entry], ending: Ending) -> None:
    turn.status = ending.status
    turn.entries = entries_as_json(entries)
    turn.error = "\n".join([ending.cause, *_changes(entries)]) if ending.cause else ""
    turn.response = _response(entries, ending, turn.error)
    turn.alive_at = timezone.now()
    turn.forms = {}


def update_running(turn: Turn, *fields: str) -> bool:
    """False, and nothing is stored, if the turn has been ended from elsewhere."""
    running = Turn.objects.filter(pk=turn.pk, status=Turn.Status.RUNNING)
    return bool(running.update(**{name: getattr(turn, name) for name in fields}))


@transaction.atomic
def close(turn: Turn, entries: Sequence[Entry], ending: Ending) -> bool:
    apply_ending(turn, entries, ending)
    usage = ("requests", "prompt_tokens", "completion_tokens")
    if not update_running(turn, "status", "entries", "error", "response", "alive_at", "forms", *usage):
        return False
    if ending.waiting:
        calls = [call.model_dump(mode="json") for call in ending.waiting]
        expires_at = timezone.now() + ACTION_LIFE
        PendingAction.objects.create(turn=turn, summary=ending.summary, calls=calls, expires_at=expires_at)
    return True


def close_if_abandoned(turn: Turn) -> None:
    if lease.is_abandoned(turn):
        with translation.override(turn.language):
            if not close(turn, entries_of(turn), interrupted()):
                turn.refresh_from_db()


def transcript(user: User, conversation_id: UUID | str) -> list[TurnRecord]:
    """Every turn, the oldest first. The last may still be running: `service.follow` gives all of that one."""
    turns = list(conversations.get(user, conversation_id).turns.select_related("action"))
    for last in turns[-1:]:
        close_if_abandoned(last)
    return [turn_record(turn) for turn in turns]


def turns_between(user: User, conversation_id: UUID, first: int, before: int) -> list[TurnRecord]:
    turns = Turn.objects.filter(conversation=conversation_id, conversation__user=user, pk__gte=first, pk__lt=before)
    return [turn_record(turn) for turn in turns.select_related("action")]


@dataclass(frozen=True)
class Opening:
    turn: Turn
    caller: Caller
    asker: Asker
    calendar: Sequence[workcalendar.CalendarDay]
    earlier: list[Entry]
    history_cut: bool
    settled: Action | None
    # Why the settled action is not carried out, when that is the whole answer and no model is asked.
    answer: str = ""
    # An earlier action that the turn proposes again, and the reply that does so.
    renewed: Action | None = None
    renewal: Reply | None = None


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
    """Its latest turns, the last first. The UPDATE locks the row, so that two messages are handled in order."""
    if not Conversation.objects.filter(pk=conversation.pk).update(updated_at=timezone.now()):
        raise conversations.not_found()
    turns = list(conversation.turns.select_related("action").order_by("-pk")[: history.TURNS + 1])
    for last in turns[:1]:
        close_if_abandoned(last)
        if last.status == Turn.Status.RUNNING:
            raise PortalError(_("The assistant is still answering in this conversation. Wait, or stop it."), "conflict")
    return turns


def _open_action(turns: list[Turn]) -> PendingAction | None:
    return turns[0].action if turns and turns[0].status == Turn.Status.WAITING else None


def _own_action(user: User, action_id: UUID | str) -> PendingAction:
    own = PendingAction.objects.filter(turn__conversation__user=user).select_related("turn__conversation")
    try:
        return own.get(pk=action_id)
    except (PendingAction.DoesNotExist, ValidationError):
        raise PortalError(_("You have no such action to confirm."), "not_found") from None


def _claim_action(caller: Caller, row: PendingAction, approve: bool) -> Action | None:
    """None if it has been settled already."""
    action = action_record(row)
    status: ActionStatus = "expired" if action.status == "expired" else "approved" if approve else "declined"
    if not PendingAction.objects.filter(pk=row.pk, status="pending").update(status=status):
        return None
    if status == "approved" and caller.read_only:
        raise PortalError(_("A read-only token cannot confirm a change."), "forbidden")
    return action.model_copy(update={"status": status})


def _steps_not_run(action: Action | None) -> list[Entry]:
    if action is None or action.status in ("approved", "pending"):
        return []
    why = "the person declined it" if action.status == "declined" else "the confirmation expired"
    return [Step(call=call, status=action.status, text=f"Not run: {why}.") for call in action.calls]


class _TurnOpener:
    def __init__(self, caller: Caller) -> None:
        # Read before the transaction, which on SQLite holds the one write lock.
        self.caller = caller
        self.asker = _asker(caller)
        self.calendar = _calendar() if selection.uses_language_model() else []

    def open(
        self,
        conversation: Conversation,
        turns: list[Turn],
        entries: list[Entry],
        message: str = "",
        settled: Action | None = None,
        *,
        is_ambiguous: bool = False,
    ) -> Opening:
        dropped = settled if settled and settled.status != "approved" and not entries else None
        # A tool's words for a no are in the language of its proposal.
        spoken = "" if dropped else message
        turn = Turn.objects.create(
            conversation=conversation,
            language=language.of_reply(spoken, turns[0].language if turns else None, self.caller.language),
            message=message,
            entries=entries_as_json([*_steps_not_run(settled), *entries]),
            model=selection.configured_model().name[:200],
            trace_id=telemetry.trace_id(),
            worker=processes.this_worker(),
        )
        earlier = [entry for each in reversed(turns[: history.TURNS]) for entry in entries_of(each)]
        caller = replace(self.caller, language=turn.language)
        with translation.override(turn.language):
            answer = unconfirmed.why_not_run(dropped, caller, is_ambiguous=is_ambiguous) if dropped else ""
        return Opening(turn, caller, self.asker, self.calendar, earlier, len(turns) > history.TURNS, settled, answer)


def _valid_message(message: str) -> str:
    if not (message := storable(message).strip()):
        raise PortalError(_("The message is empty. Type what you need."))
    if len(message) > settings.ASSISTANT_MESSAGE_LENGTH:
        cause = _("The message is too long: the limit is %(limit)d characters.")
        raise PortalError(cause % {"limit": settings.ASSISTANT_MESSAGE_LENGTH})
    return message


def _verdict(message: str, row: PendingAction | None) -> consent.Verdict:
    return consent.read(message, [call.choices for call in action_record(row).calls]) if row else "other"


def _refuse_stale_reply(
    conversation: Conversation, message: str, waiting: PendingAction | None, shown: Collection[UUID]
) -> None:
    """A yes or a no is about the proposal that its sender sees, and another tab may have replaced that one."""
    if set(shown) == ({waiting.pk} if waiting else set()):
        return
    seen = PendingAction.objects.filter(pk__in=shown, turn__conversation=conversation)
    if any(_verdict(message, row) != "other" for row in (waiting, *seen)):
        cause = _("This conversation has moved on elsewhere, so your reply changed nothing. Read its latest messages.")
        raise PortalError(cause, "conflict", {"stale": True})


def open_with_message(
    caller: Caller, message: str, conversation_id: UUID | str | None, shown: Collection[UUID] | None = None
) -> Opening:
    """`shown` has the action that the sender sees waiting, or is empty. With None, it is whichever waits."""
    message = _valid_message(message)
    opener = _TurnOpener(caller)
    with transaction.atomic():
        if not conversation_id:
            conversation = Conversation.objects.create(user=caller.user, title=conversations.title_from(message))
            return opener.open(conversation, [], [Question(text=message)], message)
        conversation = conversations.get(caller.user, conversation_id)
        turns = _claim_conversation(conversation)
        waiting = _open_action(turns)
        if shown is not None:
            _refuse_stale_reply(conversation, message, waiting, shown)
        verdict = _verdict(message, waiting)
        settled = _claim_action(caller, waiting, verdict == "yes") if waiting else None
        # A yes or a no is for the portal, not for the model.
        entries: list[Entry] = [] if settled and verdict != "other" else [Question(text=message)]
        return opener.open(conversation, turns, entries, message, settled, is_ambiguous=verdict == "ambiguous")


def open_with_decision(caller: Caller, action_id: UUID | str, approve: bool) -> Opening:
    opener = _TurnOpener(caller)
    row = _own_action(caller.user, action_id)
    already = PortalError(_("This action has already been confirmed or declined."), "conflict")
    if action_record(row).status == "expired":
        raise PortalError(unconfirmed.expired_message(), "conflict")
    if row.status != "pending":
        raise already
    with transaction.atomic():
        turns = _claim_conversation(row.turn.conversation)
        if (settled := _claim_action(caller, row, approve)) is None:
            raise already
        return opener.open(row.turn.conversation, turns, [], settled=settled)


def open_for_renewal(caller: Caller, action_id: UUID | str) -> Opening:
    """Proposes a declined or expired action again. Like any other message, that declines one that is waiting."""
    opener = _TurnOpener(caller)
    row = _own_action(caller.user, action_id)
    if caller.read_only:
        raise PortalError(_("A read-only token cannot propose a change."), "forbidden")
    with transaction.atomic():
        turns = _claim_conversation(conversation := row.turn.conversation)
        row.refresh_from_db(fields=["status"])
        if not action_record(row).can_renew:
            raise PortalError(_("Only a declined or expired action can be proposed again, and only once."), "conflict")
        waiting = _open_action(turns)
        settled = _claim_action(caller, waiting, False) if waiting else None
        row.status = "renewed"
        row.save(update_fields=["status"])
        with translation.override(turns[0].language):
            # Many chat templates refuse two assistant messages in a row.
            question = Question(text=_("Propose that again."))
        opening = opener.open(conversation, turns, [question], settled=settled)
        renewed = action_record(row)
        return replace(
            opening, renewed=renewed, renewal=unconfirmed.renewal(renewed, _last_reply(entries_of(row.turn)))
        )


def open_for_retry(caller: Caller, conversation_id: UUID | str) -> Opening:
    """The model goes on from what the last turn left, so nothing that it has done is done again."""
    opener = _TurnOpener(caller)
    with transaction.atomic():
        conversation = conversations.get(caller.user, conversation_id)
        turns = _claim_conversation(conversation)
        if not (turns and turn_record(turns[0]).can_retry):
            raise PortalError(_("The last answer is complete, so there is nothing to try again."), "conflict")
        opening = opener.open(conversation, turns, [])
        if not history.recent(opening.earlier)[0]:
            raise PortalError(_("This has been tried too often. Send the message again."), "conflict")
        return opening
