"""On a booking conflict, lets the person pick another time or room, if their client can ask them.

A 2026-07-28 client gets the question as the result, and calls again with the answer. An older one can be asked
only over stdio, where a connection stays open for the reply.
"""

from dataclasses import asdict, dataclass
from typing import Any

from django.core import signing
from django.utils.translation import gettext as _
from mcp import MCPError, types
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from mcp_endpoint.calls.log import Context
from officeportal.core.errors import PortalError

_KEY = "alternative"
_SALT = "mcp_endpoint.alternatives"


@dataclass(frozen=True)
class AlternativesForm:
    message: str
    details: dict[str, Any]

    @property
    def choices(self) -> dict[str, dict[str, str]]:
        return {"{roomId} {date} {startTime}-{endTime}".format(**each): each for each in self.details["alternatives"]}

    @property
    def form(self) -> dict[str, Any]:
        choice = {"type": "string", "title": _("Take this instead"), "enum": list(self.choices)}
        return {"type": "object", "properties": {_KEY: choice}, "required": [_KEY]}

    def as_result(self) -> types.InputRequiredResult:
        question = types.ElicitRequestFormParams(message=self.message, requested_schema=self.form)
        return types.InputRequiredResult(
            input_requests={_KEY: types.ElicitRequest(params=question)},
            request_state=signing.dumps(asdict(self), salt=_SALT),
        )

    def pick(self, answer: object) -> dict[str, str]:
        """The arguments to change. If nothing on offer was accepted, the conflict stands."""
        if isinstance(answer, types.ElicitResult) and answer.action == "accept":
            picked = self.choices.get(str((answer.content or {}).get(_KEY)))
            if picked:
                return picked
        raise PortalError(self.message, "conflict", self.details)


def is_stateless(context: Context) -> bool:
    return context.protocol_version in MODERN_PROTOCOL_VERSIONS


def takes_forms(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    # A client that names no mode takes forms.
    return modes is not None and (modes.form is not None or modes.url is None)


def offer_in(context: Context, refusal: PortalError) -> AlternativesForm | None:
    reachable = is_stateless(context) or context.session.can_send_request
    if takes_forms(context) and reachable and refusal.details.get("alternatives"):
        return AlternativesForm(refusal.message, refusal.details)
    return None


def retry_meta(refusal: PortalError) -> dict[str, Any]:
    """A preview asks nobody, so its refusal holds the question for the client to ask."""
    if not refusal.details.get("alternatives"):
        return {}
    offer = AlternativesForm(refusal.message, refusal.details)
    return {"officeportal/retry": {"form": offer.form, "arguments": offer.choices}}


def picked_earlier(params: types.CallToolRequestParams) -> dict[str, str]:
    """The arguments that a repeated call's answer changes: none, for a first call."""
    if params.request_state is None:
        return {}
    try:
        offer = AlternativesForm(**signing.loads(params.request_state, salt=_SALT))
    except signing.BadSignature:
        raise MCPError(types.INVALID_PARAMS, _("requestState is not one that this portal gave.")) from None
    return offer.pick((params.input_responses or {}).get(_KEY))


async def ask_now(context: Context, offer: AlternativesForm) -> dict[str, str]:
    try:
        answer = await context.session.elicit_form(offer.message, offer.form, context.request_id)
    except MCPError:
        answer = None
    return offer.pick(answer)
