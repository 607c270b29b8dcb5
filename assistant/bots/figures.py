"""A tool's result in Markdown, in the place of the chat page's card. No model has a hand in it."""

from django.template import TemplateDoesNotExist
from django.utils.translation import gettext as _

from assistant.agent.messages import RequestedCall, Step
from assistant.backends.builtin.exchange import Data
from assistant.backends.builtin.handlers.analysis import in_words
from assistant.backends.builtin.handlers.attendance import with_figures
from assistant.backends.builtin.handlers.calendar import special_days
from assistant.backends.builtin.markdown import Markdown, escape, render

_FOR_GROUPS = ("findAvailableRooms", "queryRoomSchedule", "getWorkCalendar")
_LONGEST_LIST = 31


def _template_values(call: RequestedCall, result: Data) -> Data:
    """What the interpreter's templates take beside the result."""
    match call.name:
        case "checkAttendance":
            return with_figures(result, [])
        case "attendanceReport":
            items = [with_figures(each, []) for each in result["items"]]
            scope = {"scope": result["department"]} if result["department"] else {}
            return {"items": items, "figures": with_figures(result["totals"], [])["figures"], **scope}
        case "analyzeAttendance":
            items = [item | {"value": in_words(result, item["value"])} for item in result["items"]]
            return {"items": items, "overall": in_words(result, result["overall"])}
        case "listAttendanceDays":
            # Its result does not say what was asked, and may be one page of several.
            start, end, status, shift = map(call.arguments.get, ("startDate", "endDate", "status", "shift"))
            period = " – ".join(dict.fromkeys(str(each) for each in (start, end) if each))
            return {"period": period, "wanted": status, "by_shift": shift}
        case "getAttendanceRules":
            return {"asked": [], "mark": Markdown("-")}
        case "getWorkCalendar":
            return special_days(result)
        case "findAvailableRooms":
            return {"when": f"{result['date']} {'–'.join(filter(None, [result['startTime'], result['endTime']]))}"}
        case "roomUsageReport":
            return {"items": [room | {"percent": f"{room['share']:.1%}"} for room in result["items"]]}
    return {}


def _rendered(call: RequestedCall, result: Data) -> str:
    usual = {"scope": _("this search"), "longest": _LONGEST_LIST}
    return render(call.name, usual | result | _template_values(call, result))


def of_step(step: Step) -> str:
    """Empty for another server's tool, of which only the model can speak."""
    if not step.from_portal or step.call.is_lookup:
        return ""
    if step.is_error:
        return escape(step.sentence) if step.writes else ""
    try:
        return _rendered(step.call, step.data) if isinstance(step.data, dict) else ""
    except TemplateDoesNotExist:
        return ""


def suits_group(step: Step) -> bool:
    return step.from_portal and step.call.name in _FOR_GROUPS and not step.is_error and isinstance(step.data, dict)


def has_meetings(step: Step) -> bool:
    return step.call.name == "queryRoomSchedule"


def _times_only(day: Data) -> Data:
    times = [{name: each[name] for name in ("bookingId", "startTime", "endTime")} for each in day["bookings"]]
    return day | {"bookings": times, "days": list(map(_times_only, day.get("days", [])))}


def for_group(step: Step) -> str:
    """The asker may see who meets about what. The others in the group may not."""
    return _rendered(step.call, _times_only(step.data) if has_meetings(step) else step.data)
