"""Turns a refusal into a choice, if the client can ask the person: another time or room, or one of several namesakes.

A 2026-07-28 client gets the question as the result, and calls again with the answer. An older one can be asked only
in a session or over stdio, where a connection stays open for the reply.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

import anyio
from django.conf import settings
from django.core import signing
from django.utils.translation import gettext as _
from mcp import MCPError, types
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from mcp_endpoint.calls import namesakes
from mcp_endpoint.calls.log import Context
from officeportal.core.errors import Kind, PortalError

PATIENCE_SECONDS = 600
_SALT = "mcp_endpoint.alternatives"


@dataclass(frozen=True)
class AlternativesForm:
    key: ClassVar[str] = "alternative"
    kind: ClassVar[Kind] = "conflict"
    # Of the refusal.
    message: str
    details: dict[str, Any]
    # The arguments that earlier answers have changed, which a client does not send when it calls again.
    settled: dict[str, Any] = field(default_factory=dict)

    @property
    def choices(self) -> dict[str, dict[str, Any]]:
        """The arguments that each value of the form changes."""
        return {"{roomId} {date} {startTime}-{endTime}".format(**each): each for each in self.details["alternatives"]}

    @property
    def wording(self) -> dict[str, Any]:
        return {"title": _("Take this instead")}

    @property
    def form(self) -> dict[str, Any]:
        choice = {"type": "string", **self.wording, "enum": list(self.choices)}
        return {"type": "object", "properties": {self.key: choice}, "required": [self.key]}

    def as_result(self) -> types.InputRequiredResult:
        question = types.ElicitRequestFormParams(message=self.message, requested_schema=self.form)
        return types.InputRequiredResult(
            input_requests={self.key: types.ElicitRequest(params=question)},
            request_state=signing.dumps(asdict(self), salt=_SALT),
        )

    def pick(self, answer: object) -> dict[str, Any]:
        """All the arguments to change. If nothing on offer was accepted, the refusal stands."""
        if isinstance(answer, types.ElicitResult) and answer.action == "accept":
            picked = self.choices.get(str((answer.content or {}).get(self.key)))
            if picked:
                return self.settled | picked
        raise PortalError(self.message, self.kind, self.details)


@dataclass(frozen=True, kw_only=True)
class NamesakesForm(AlternativesForm):
    key = "candidate"
    kind = "invalid"
    name: str
    labels: dict[str, str]
    replacements: dict[str, dict[str, Any]]

    @property
    def choices(self) -> dict[str, dict[str, Any]]:
        return self.replacements

    @property
    def wording(self) -> dict[str, Any]:
        # Unlike `oneOf`, clients from before 2025-11-25 read `enumNames` too.
        return {"title": _("Which “%(name)s” do you mean?") % {"name": self.name}, "enumNames": [*self.labels.values()]}


def is_stateless(context: Context) -> bool:
    return context.protocol_version in MODERN_PROTOCOL_VERSIONS


def takes_forms(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    # A client that names no mode takes forms.
    return modes is not None and (modes.form is not None or modes.url is None)


def _form_for(refusal: PortalError, arguments: Mapping[str, Any], settled: dict[str, Any]) -> AlternativesForm | None:
    if refusal.details.get("alternatives"):
        return AlternativesForm(refusal.message, refusal.details, settled)
    ambiguity = refusal.ambiguity
    if not (settings.MCP_SESSIONS and ambiguity and (replacements := namesakes.replacements(ambiguity, arguments))):
        return None
    return NamesakesForm(
        refusal.message,
        refusal.details,
        settled,
        name=ambiguity.reference,
        labels=ambiguity.labels,
        replacements=replacements,
    )


def offer_in(
    context: Context,
    refusal: PortalError,
    arguments: Mapping[str, Any] | None = None,
    settled: dict[str, Any] | None = None,
) -> AlternativesForm | None:
    """`arguments` are those that were refused, and `settled` those of them that came from earlier answers."""
    # Without MCP_SESSIONS, a call that stays open asks once.
    can_wait = context.session.can_send_request and (settings.MCP_SESSIONS or not settled)
    if takes_forms(context) and (is_stateless(context) or can_wait):
        return _form_for(refusal, arguments or {}, settled or {})
    return None


def retry_meta(refusal: PortalError, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """A preview asks nobody, so its refusal holds the question for the client to ask."""
    offer = _form_for(refusal, arguments or {}, {})
    return {"officeportal/retry": {"form": offer.form, "arguments": offer.choices}} if offer else {}


def picked_earlier(params: types.CallToolRequestParams) -> dict[str, Any]:
    """The arguments that a repeated call's answers change: none, for a first call."""
    if params.request_state is None:
        return {}
    try:
        state = signing.loads(params.request_state, salt=_SALT)
    except signing.BadSignature:
        raise MCPError(types.INVALID_PARAMS, _("requestState is not one that this portal gave.")) from None
    offer = (NamesakesForm if "replacements" in state else AlternativesForm)(**state)
    return offer.pick((params.input_responses or {}).get(offer.key))


async def ask_now(context: Context, offer: AlternativesForm) -> dict[str, Any]:
    """Waits on the event loop alone: the refused call's thread and transaction are over."""
    answer = None
    with anyio.move_on_after(PATIENCE_SECONDS if settings.MCP_SESSIONS else None), suppress(MCPError, ValidationError):
        answer = await context.session.elicit_form(offer.message, offer.form, context.request_id)
    return offer.pick(answer)
