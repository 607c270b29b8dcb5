"""Prompts that a person picks in their client, and completion of their arguments and of resources' addresses."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from dateutil.relativedelta import relativedelta
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from django_stubs_ext import StrOrPromise
from mcp import types

from mcp_endpoint import resources
from mcp_endpoint.calls.context import current_origin
from mcp_endpoint.calls.log import Context, logged_call, protocol_error, with_safe_errors
from meetingrooms.models import Room
from officeportal.company import access, directory
from officeportal.core import notation
from officeportal.core.errors import PortalError
from officeportal.core.threads import run_read

_MOST_COMPLETIONS = 100


@dataclass(frozen=True)
class PromptTemplate:
    title: StrOrPromise
    description: StrOrPromise
    arguments: dict[str, StrOrPromise]
    write: Callable[[User, dict[str, str]], str]


def _month_end_review(actor: User, given: dict[str, str]) -> str:
    month = notation.parse_month(given["month"]) if "month" in given else _months_back(1)
    asked = {"month": f"{month:%Y-%m}"}
    if department := given.get("department"):
        directory.visible_people(actor, employee=None, department=department, everyone=False)
        asked["department"] = directory.find_department(department).path
    steps = gettext(
        "Review the month's attendance (%(arguments)s). Get the figures with attendanceReport, the days that need "
        "attention with listAttendanceDays, and what is still pending with listRequests. Sum up absences, missing "
        "punches, lateness and overtime above 36 hours, and say who has to do what."
    ) % {"arguments": _listed(asked)}
    if not access.is_hr(actor):
        return steps
    return f"{steps}\n" + gettext("If nothing is left open, ask me whether to close the month with closeMonth.")


def _find_room(actor: User, given: dict[str, str]) -> str:
    day = notation.parse_date(given["date"]) if "date" in given else timezone.localdate()
    times = {name: f"{notation.parse_time(given[name]):%H:%M}" for name in ("startTime", "endTime") if name in given}
    return gettext(
        "Find me a meeting room with findAvailableRooms (%(arguments)s). Suggest the smallest that fits, or the "
        "nearest free time. Book it with bookMeetingRoom only after I agree."
    ) % {"arguments": _listed(given | {"date": day.isoformat()} | times)}


def _listed(arguments: dict[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in arguments.items())


def _months_back(count: int) -> date:
    return timezone.localdate().replace(day=1) - relativedelta(months=count)


PROMPTS = {
    "monthEndReview": PromptTemplate(
        gettext_lazy("Month-end review"),
        gettext_lazy("Go through a month's attendance and list what must be settled before it is closed."),
        {
            "month": gettext_lazy("YYYY-MM; by default last month"),
            "department": gettext_lazy("By default everyone whom you may see"),
        },
        _month_end_review,
    ),
    "findRoom": PromptTemplate(
        gettext_lazy("Find a meeting room"),
        gettext_lazy("Find a free meeting room that fits, and book it once you agree."),
        {
            "date": gettext_lazy("YYYY-MM-DD; by default today"),
            "startTime": "HH:MM",
            "endTime": "HH:MM",
            "attendees": gettext_lazy("How many people"),
            "equipment": gettext_lazy("Such as a projector"),
        },
        _find_room,
    ),
}


async def list_prompts(context: Context, params: object) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=[_describe(name, prompt) for name, prompt in PROMPTS.items()])


def _describe(name: str, prompt: PromptTemplate) -> types.Prompt:
    arguments = [
        types.PromptArgument(name=argument, description=str(hint), required=False)
        for argument, hint in prompt.arguments.items()
    ]
    return types.Prompt(name=name, title=str(prompt.title), description=str(prompt.description), arguments=arguments)


def _write(name: str, arguments: dict[str, str]) -> str:
    if (prompt := PROMPTS.get(name)) is None:
        raise PortalError(gettext("There is no such prompt. Use prompts/list to see them."), "not_found")
    if arguments.keys() - prompt.arguments.keys():
        known = {"names": ", ".join(prompt.arguments)}
        raise PortalError(gettext("Unknown argument. The arguments are: %(names)s.") % known)
    given = {
        name: text for name, value in arguments.items() if (text := notation.plain(value[:500].replace("\0", " ")))
    }
    return prompt.write(current_origin.get().credential.user, given)


async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    arguments = params.arguments or {}
    logged = {"name": params.name, "arguments": arguments}
    try:
        text = await run_read(logged_call, context, context.method, logged, partial(_write, params.name, arguments))
    except PortalError as refusal:
        raise protocol_error(refusal) from None
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))])


def _choices(argument: str) -> list[str]:
    match argument:
        case "month":
            return [f"{_months_back(count):%Y-%m}" for count in range(60)]
        case "date":
            return [str(timezone.localdate() + relativedelta(days=count)) for count in range(31)]
        case "startTime" | "endTime":
            return [f"{half // 2:02}:{half % 2 * 30:02}" for half in range(16, 45)]
        case "department":
            people = access.visible_employees(current_origin.get().credential.user).exclude(department=None)
            return list(people.order_by("department__path").values_list("department__path", flat=True).distinct())
        case "roomId":
            return list(Room.objects.filter(is_active=True).values_list("code", flat=True))
        case "equipment":
            return sorted({label for room in Room.objects.filter(is_active=True) for label in room.equipment_labels})
    return []


def _takes(reference: types.PromptReference | types.ResourceTemplateReference, argument: str) -> bool:
    if isinstance(reference, types.PromptReference):
        return reference.name in PROMPTS and argument in PROMPTS[reference.name].arguments
    return any(each.uri == reference.uri and f"{{{argument}}}" in each.uri for each in resources.served())


async def complete(context: Context, params: types.CompleteRequestParams) -> types.CompleteResult:
    name, typed = params.argument.name, notation.plain(params.argument.value).casefold()
    try:
        choices = await run_read(with_safe_errors, partial(_choices, name)) if _takes(params.ref, name) else []
    except PortalError as failure:
        raise protocol_error(failure) from None
    found = [choice for choice in choices if typed in choice.casefold()]
    found.sort(key=lambda choice: not choice.casefold().startswith(typed))
    more = len(found) > _MOST_COMPLETIONS
    return types.CompleteResult(
        completion=types.Completion(values=found[:_MOST_COMPLETIONS], total=len(found), has_more=more)
    )
