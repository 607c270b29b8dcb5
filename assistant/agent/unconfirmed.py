"""A proposal that was not confirmed: what the person is told, and how it is made again."""

from django.utils.translation import gettext as _

from assistant.agent import confirmation
from assistant.agent.events import Action
from assistant.agent.messages import Reply
from assistant.caller import Caller


def expired_message() -> str:
    return _("That confirmation has expired, so nothing was changed. Ask again.")


def why_not_run(action: Action, caller: Caller, *, is_ambiguous: bool = False) -> str:
    if action.status == "expired":
        return expired_message()
    answer = confirmation.answer_to_no(action.calls)
    if not is_ambiguous:
        return answer
    # Only the chat page has that button.
    if caller.answers_forms:
        how = _("Your reply could mean yes or no. If you meant “%(choice)s”, press “Propose again” and confirm.")
    else:
        how = _("Your reply could mean yes or no. If you meant “%(choice)s”, ask again and reply “yes”.")
    return "\n\n".join([answer, how % {"choice": action.choices.confirm if action.choices else _("yes")}])


def renewal(action: Action, original: Reply) -> Reply:
    """The reply that made the calls, with its state and thinking, but only the calls that waited."""
    calls = [call.model_copy(update={"id": "", "first_arguments": None}) for call in action.calls]
    # A provider that signs a round signs its first call, which may have been a read.
    calls[0].extra_content = calls[0].extra_content or original.calls[0].extra_content
    return original.model_copy(update={"text": "", "suggestions": [], "calls": calls})
