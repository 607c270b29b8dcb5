"""Resources: what a client can attach to a conversation. Each is read as the caller, with their rights."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from mcp import types
from mcp.shared.uri_template import UriTemplate
from pydantic_core import to_json

from mcp_endpoint import rulebook
from mcp_endpoint.calls.context import current_origin
from mcp_endpoint.calls.dispatch import usable_tool
from mcp_endpoint.calls.log import Context, logged_call, protocol_error
from mcp_endpoint.fields import Page
from mcp_endpoint.tools.room_results import RoomAgenda, RoomFacts
from meetingrooms.availability.agenda import agenda
from meetingrooms.models import Room
from meetingrooms.rooms import find_room
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_month
from officeportal.core.threads import run_read

SCHEDULE_TOOL = "queryRoomSchedule"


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


def _room_day(actor: User, **variables: str) -> dict[str, Any]:
    return usable_tool(SCHEDULE_TOOL).run(actor, variables)


def _room_agenda(actor: User, **variables: str) -> str:
    return RoomAgenda.of(agenda(actor, find_room(_room_day(actor, **variables)["roomId"]))).model_dump_json()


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
# Those that can be subscribed to.
SCHEDULES = [
    Resource(
        "office://rooms/{roomId}/schedule",
        "roomSchedule",
        _("A room's schedule"),
        "Every booking and closure of one meeting room, from today on. Subscribe to hear of changes.",
        _room_agenda,
    ),
    Resource(
        "office://rooms/{roomId}/schedule/{date}",
        "roomScheduleOnDate",
        _("A room's schedule on a date"),
        "One meeting room's bookings and free slots on a date (YYYY-MM-DD). Subscribe to hear of changes.",
        lambda actor, **variables: to_json(_room_day(actor, **variables)).decode(),
    ),
]


def served() -> list[Resource]:
    return [*RESOURCES, *SCHEDULES] if settings.MCP_SESSIONS else RESOURCES


def find_schedule(actor: User, uri: str) -> tuple[Room, date | None] | None:
    """The room and the day that a URI names, if it is a schedule's. It is refused as reading it would be."""
    for resource in SCHEDULES:
        if (variables := _variables(resource, uri)) is not None:
            read = _room_day(actor, **variables)
            return find_room(read["roomId"]), date.fromisoformat(read["date"]) if "date" in variables else None
    return None


def _variables(resource: Resource, uri: str) -> dict[str, Any] | None:
    return UriTemplate.parse(resource.uri).match(uri)


def _facts(resource: Resource) -> dict[str, str]:
    described = {"name": resource.name, "title": str(resource.title), "description": resource.description}
    return described | {"mime_type": resource.mime_type}


async def list_resources(context: Context, params: object) -> types.ListResourcesResult:
    fixed = (each for each in RESOURCES if not UriTemplate.is_template(each.uri))
    return types.ListResourcesResult(
        resources=[types.Resource.model_validate({"uri": each.uri, **_facts(each)}) for each in fixed]
    )


async def list_templates(context: Context, params: object) -> types.ListResourceTemplatesResult:
    templates = (each for each in served() if UriTemplate.is_template(each.uri))
    return types.ListResourceTemplatesResult(
        resource_templates=[
            types.ResourceTemplate.model_validate({"uri_template": each.uri, **_facts(each)}) for each in templates
        ]
    )


def _read(uri: str) -> types.TextResourceContents:
    for resource in served():
        if (variables := _variables(resource, uri)) is not None:
            text = resource.read(current_origin.get().credential.user, **variables)
            return types.TextResourceContents(uri=uri, mime_type=resource.mime_type, text=text)
    raise PortalError(_("There is no such resource. Use resources/list to see them."), "not_found")


async def read_resource(context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    try:
        contents = await run_read(logged_call, context, context.method, {"uri": params.uri}, partial(_read, params.uri))
    except PortalError as refusal:
        raise protocol_error(refusal, uri=params.uri) from None
    return types.ReadResourceResult(contents=[contents])
