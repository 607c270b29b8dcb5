"""What a call's `_meta` may ask beside the call: a preview in its place, or a summary of what it did."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, StrictBool, ValidationError
from pydantic.alias_generators import to_camel

from mcp_endpoint.registry import AnyTool
from mcp_endpoint.summary import Summary
from officeportal.core.database.rehearsal import rolled_back
from officeportal.core.errors import PortalError

logger = logging.getLogger(__name__)

_PREVIEW = "officeportal/preview"
_SUMMARY = "officeportal/summary"
_AFTER = "officeportal/after"
_MOST_EARLIER = 20


class _EarlierCall(BaseModel, extra="forbid"):
    name: str
    arguments: dict[str, Any] = {}


class _Options(BaseModel):
    preview: StrictBool = Field(False, alias=_PREVIEW)
    summary: StrictBool = Field(False, alias=_SUMMARY)
    after: list[_EarlierCall] = Field([], alias=_AFTER, max_length=_MOST_EARLIER)


class ToolOutput(NamedTuple):
    content: dict[str, Any]
    meta: dict[str, Any] | None = None


def is_asked(meta: Mapping[str, Any] | None) -> bool:
    """Anything but a plain no counts, so that no such call is ever run for real."""
    return (meta or {}).get(_PREVIEW, False) is not False


def has_earlier_calls(meta: Mapping[str, Any] | None) -> bool:
    return bool((meta or {}).get(_AFTER))


def tool_meta(tool: AnyTool) -> dict[str, Any] | None:
    lists = {
        "officeportal/confirmOnlyWith": tool.previewer.confirm_only_with if tool.previewer else (),
        "officeportal/fromDevice": tool.from_device,
    }
    meta: dict[str, Any] = {_PREVIEW: True} if tool.previewer else {}
    return meta | {key: list(map(to_camel, names)) for key, names in lists.items() if names} or None


def run_as_asked(
    find_tool: Callable[[str], AnyTool], name: str, actor: User, arguments: dict[str, Any], meta: Mapping[str, Any]
) -> ToolOutput:
    """`find_tool` refuses a tool that the caller may not use."""
    tool, options = find_tool(name), _options(meta)
    if options.preview:
        earlier = [(_with_preview(find_tool(each.name)), each.arguments) for each in options.after]
        return _preview(_with_preview(tool), actor, arguments, earlier)
    if not (options.summary and tool.previewer):
        return ToolOutput(tool.run(actor, arguments))
    content, summarize = tool.run_with_summary(actor, arguments)
    try:
        return ToolOutput(content, _summary_meta(summarize()))
    except Exception:
        # The change is made, so the call must not read as failed.
        logger.exception("The summary of %s failed", tool.name)
        return ToolOutput(content)


def _options(meta: Mapping[str, Any]) -> _Options:
    try:
        options = _Options.model_validate(meta)
    except ValidationError as error:
        if (key := error.errors()[0]["loc"][0]) != _AFTER:
            raise PortalError(_("%(key)s must be true or false. Nothing was run.") % {"key": key}) from None
    else:
        if options.preview or not options.after:
            return options
    message = _("%(key)s goes with a preview, and lists up to %(most)d calls by name and arguments. Nothing was run.")
    raise PortalError(message % {"key": _AFTER, "most": _MOST_EARLIER})


def _with_preview(tool: AnyTool) -> AnyTool:
    """Another tool may have effects outside the database, which no rollback undoes."""
    if tool.previewer is None:
        raise PortalError(_("%(name)s offers no preview. Nothing was run.") % {"name": tool.name})
    return tool


def _preview(
    tool: AnyTool, actor: User, arguments: dict[str, Any], earlier: list[tuple[AnyTool, dict[str, Any]]]
) -> ToolOutput:
    with rolled_back():
        for other, its_arguments in earlier:
            # As among real calls, one that is refused does not stop the next.
            with suppress(PortalError), transaction.atomic():
                other.run(actor, its_arguments)
        content, summarize = tool.run_with_summary(actor, arguments)
        summary = summarize()
        meta = {_PREVIEW: True, "officeportal/needsConfirmation": summary.needs_confirmation}
        return ToolOutput(content, meta | _summary_meta(summary))


def _summary_meta(summary: Summary) -> dict[str, Any]:
    meta: dict[str, Any] = {_SUMMARY: summary.text}
    if summary.choices:
        words = zip(("confirm", "decline", "declined"), map(str, summary.choices), strict=True)
        meta["officeportal/choices"] = dict(words)
    return meta
