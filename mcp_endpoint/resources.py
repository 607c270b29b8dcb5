"""Resources: what a client can attach to a conversation. Each is read as the caller, with their rights."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from mcp import types
from mcp.shared.uri_template import UriTemplate

from mcp_endpoint import rulebook
from mcp_endpoint.calls.context import current_origin
from mcp_endpoint.calls.dispatch import usable_tool
from mcp_endpoint.calls.log import Context, logged_call, protocol_error
from mcp_endpoint.fields import Page
from mcp_endpoint.tools.room_results import RoomFacts
from meetingrooms.models import Room
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_month
from officeportal.core.threads import run_read


@dataclass(frozen=True)
class Resource:
    uri: str
    name: str
    title: StrOrPromise
    description: str
    read: Callable[..., str]
    mime_type: str = "application/json"


def _rooms(actor: User) -> str:
    rooms = [RoomFacts.of_room(room) for room in Room.objects.filter(is_active=True)]
    return Page[RoomFacts](items=rooms, total=len(rooms)).model_dump_json()


def _report(actor: User, month: str) -> str:
    # Through the tool, so that switching it off closes this way in too.
    report = usable_tool("attendanceReport").function(actor, month=parse_month(month), limit=sys.maxsize)
    return report.model_dump_json()


RESOURCES = [
    Resource("office://rooms", "rooms", _("Meeting rooms"), "Every room's seats, equipment and hours.", _rooms),
    Resource(
        "office://attendance/rules",
        "attendanceRules",
        _("Attendance rules"),
        "The company's shifts and leave types, and how each attendance figure is counted.",
        lambda actor: rulebook.as_markdown(),
        "text/markdown",
    ),
    Resource(
        "office://attendance/reports/{month}",
        "attendanceReport",
        _("A month's attendance report"),
        "The figures of everyone whom the caller may see, for a month (YYYY-MM).",
        _report,
    ),
]


def _facts(resource: Resource) -> dict[str, str]:
    described = {"name": resource.name, "title": str(resource.title), "description": resource.description}
    return described | {"mime_type": resource.mime_type}


async def list_resources(context: Context, params: object) -> types.ListResourcesResult:
    fixed = (each for each in RESOURCES if not UriTemplate.is_template(each.uri))
    return types.ListResourcesResult(
        resources=[types.Resource.model_validate({"uri": each.uri, **_facts(each)}) for each in fixed]
    )


async def list_templates(context: Context, params: object) -> types.ListResourceTemplatesResult:
    templates = (each for each in RESOURCES if UriTemplate.is_template(each.uri))
    return types.ListResourceTemplatesResult(
        resource_templates=[
            types.ResourceTemplate.model_validate({"uri_template": each.uri, **_facts(each)}) for each in templates
        ]
    )


def _read(uri: str) -> types.TextResourceContents:
    for resource in RESOURCES:
        if (variables := UriTemplate.parse(resource.uri).match(uri)) is not None:
            text = resource.read(current_origin.get().credential.user, **variables)
            return types.TextResourceContents(uri=uri, mime_type=resource.mime_type, text=text)
    raise PortalError(_("There is no such resource. Use resources/list to see them."), "not_found")


async def read_resource(context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    try:
        contents = await run_read(logged_call, context, context.method, {"uri": params.uri}, partial(_read, params.uri))
    except PortalError as refusal:
        raise protocol_error(refusal, uri=params.uri) from None
    return types.ReadResourceResult(contents=[contents])
