"""Lets the chat page give a punch its position, and a field punch its note, while the call is under way.

They go from the browser to the tool as the answer to a form, so neither a model nor the conversation has the position.
Only the portal's assistant is asked: another client would show the person boxes in which to type coordinates.
"""

from typing import Any

from django.core import signing
from django.utils.translation import gettext as _
from mcp import types

from mcp_endpoint.calls import alternatives
from mcp_endpoint.calls.context import current_origin
from mcp_endpoint.calls.log import Context
from officeportal.core.errors import PortalError

_KEY = "device"
_SALT = "mcp_endpoint.device"


def can_ask(context: Context, refusal: PortalError) -> bool:
    is_assistant = current_origin.get().credential.kind == "assistant"
    is_reachable = alternatives.is_stateless(context) and alternatives.takes_forms(context)
    return bool(refusal.details.get("needs")) and is_assistant and is_reachable


def preview_meta(context: Context, refusal: PortalError) -> dict[str, Any]:
    return {"officeportal/wouldAsk": True} if can_ask(context, refusal) else {}


def question(refusal: PortalError) -> types.InputRequiredResult:
    fields: dict[str, Any] = {name: {"type": "number"} for name in refusal.details["needs"]}
    if "note" in fields:
        fields["note"] = {"type": "string", "title": _("Note for a field punch"), "minLength": 1, "maxLength": 500}
    form = {"type": "object", "properties": fields, "required": list(fields)}
    message = refusal.message if "note" in fields else _("Your group clocks in at a site, so this needs your position.")
    asked = types.ElicitRequestFormParams(message=message, requested_schema=form)
    return types.InputRequiredResult(
        input_requests={_KEY: types.ElicitRequest(params=asked)},
        request_state=signing.dumps([refusal.message, refusal.kind, refusal.details], salt=_SALT),
    )


def answer_in(params: types.CallToolRequestParams) -> dict[str, Any]:
    """The arguments that a repeated call adds: none, if it answers no such question. Declined, the refusal stands."""
    if params.request_state is None:
        return {}
    try:
        message, kind, details = signing.loads(params.request_state, salt=_SALT)
    except signing.BadSignature:
        return {}
    answer = (params.input_responses or {}).get(_KEY)
    if isinstance(answer, types.ElicitResult) and answer.action == "accept" and answer.content:
        return dict(answer.content)
    raise PortalError(message, kind, details)
