"""Words a turn, or a notification, as one message of a chat app."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from assistant.agent.events import Action, TurnRecord
from assistant.agent.messages import Notice, Reply, Step
from assistant.backends import selection
from assistant.backends.builtin.markdown import paragraphs
from assistant.bots import commands, figures
from assistant.bots.channels.base import Button, Channel
from assistant.bots.formatting import LINE_BREAK, bold, cut, from_markdown, from_text, link
from assistant.bots.models import BotDelivery
from assistant.turns import store


class BotAnswer(NamedTuple):
    markdown: str
    buttons: tuple[Button, ...] = ()
    # The proposal that it shows whole, and that a yes may then confirm.
    action: Action | None = None
    # Plain text, for the app's list of chats.
    title: str = ""


def plain_answer(*sentences: str) -> BotAnswer:
    return BotAnswer(paragraphs(*map(from_text, sentences)))


def _fitted(body: str, ending: str, channel: Channel) -> str:
    if len((whole := paragraphs(body, ending)).encode()) <= channel.longest_bytes:
        return whole
    ending = paragraphs(from_text(_("This is too long to show in full here.")), ending)
    return paragraphs(cut(body, channel.longest_bytes - len(ending.encode()) - 2), ending)


def _part(part: object) -> str:
    match part:
        case Reply(text=text):
            return from_markdown(text)
        case Notice(text=text):
            return from_text(text)
        # The interpreter's own answer is made of the results.
        case Step() if selection.uses_language_model():
            return from_markdown(figures.of_step(part))
    return ""


def _proposal_buttons(action: Action) -> tuple[Button, ...]:
    if choices := action.choices:
        return commands.buttons("action", action.id, choices.confirm, choices.decline)
    return commands.buttons("action", action.id, _("Confirm"), _("Don't do it"))


def of_turn(turn: TurnRecord, channel: Channel) -> BotAnswer:
    body = paragraphs(*map(_part, turn.parts), from_text(store.as_list(turn.suggestions)), from_text(turn.error))
    page = link(_("Open in the portal"), reverse("assistant:conversation", args=[turn.conversation_id]))
    if (action := turn.pending) is None:
        return BotAnswer(_fitted(body, page, channel))
    asking = paragraphs(from_text(action.summary), from_text(store.how_to_confirm()), page)
    # Nobody confirms what they were shown only a part of.
    if len(asking.encode()) > channel.longest_bytes * 0.9:
        elsewhere = from_text(_("The change is too long to show here. Read it in the portal, and confirm it there."))
        return BotAnswer(_fitted(body, paragraphs(elsewhere, page), channel))
    buttons = _proposal_buttons(action) if channel.has_buttons else ()
    return BotAnswer(_fitted(body, asking, channel), buttons, action, action.summary.partition("\n")[0])


def suits_group(turn: TurnRecord) -> bool:
    return turn.status == "answered" and bool(turn.steps) and all(map(figures.suits_group, turn.steps))


def for_group(turn: TurnRecord, channel: Channel) -> BotAnswer:
    """Never a model's words, since it knows who asked and could say anything. The interpreter's are the results'."""
    if selection.uses_language_model() or any(map(figures.has_meetings, turn.steps)):
        body = paragraphs(*dict.fromkeys(from_markdown(figures.for_group(step)) for step in turn.steps))
    else:
        body = paragraphs(*map(_part, turn.parts))
    is_about_rooms = any(step.call.name != "getWorkCalendar" for step in turn.steps)
    return BotAnswer(_fitted(body, link(_("Open in the portal"), "/rooms/") if is_about_rooms else "", channel))


def how_to_decide(number: int) -> str:
    return _("To decide, reply “approve %(number)d”, “reject %(number)d”, or “reject %(number)d: your reason”.") % {
        "number": number
    }


def of_notification(delivery: BotDelivery, language: str, channel: Channel) -> BotAnswer:
    notification = delivery.notification
    title, _break, rest = notification.text_in(language).partition("\n")
    body = LINE_BREAK.join(filter(None, [bold(title), from_text(rest)]))
    page = link(_("Open in the portal"), notification.link)
    if not notification.decision:
        return BotAnswer(_fitted(body, page, channel), title=title)
    ending = paragraphs(from_text(how_to_decide(notification.decision["number"])), page)
    buttons = commands.buttons("notice", delivery.id, _("Approve"), _("Reject")) if channel.has_buttons else ()
    return BotAnswer(_fitted(body, ending, channel), buttons, title=title)
