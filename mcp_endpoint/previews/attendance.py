"""Summaries of the writes to people's days: punches, the rota and excuses."""

from collections import defaultdict
from datetime import date

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.scheduling.editing import name_of_plan_key
from attendance.wording import field_punch
from mcp_endpoint.previews import wording
from mcp_endpoint.summary import Fact, Summary
from mcp_endpoint.tools.attendance import clock_in
from mcp_endpoint.tools.day_results import ClockedIn, WherePunched
from mcp_endpoint.tools.excuses import ExcusedDays, excuse_attendance
from mcp_endpoint.tools.rota import ChangedDays, set_rota
from officeportal.company import access
from officeportal.core.text import dotted


@clock_in.preview(confirm_only_with=["employee_id"])
def _clock_in(actor: User, result: ClockedIn) -> Summary:
    own = access.employee_of(actor)
    kind = _("Clock-out for %(day)s") if result.kind == "out" else _("Clock-in for %(day)s")
    facts = [
        (_("Employee"), wording.person(result.name, result.employee_id)),
        (_("Counts as"), kind % {"day": wording.day(result.work_date)}),
        (_("Minutes late"), result.late_minutes or None),
        *_where(result.place),
        (
            _("Note"),
            _("There is a punch within the last minute, so none is added.") if result.repeated else result.note,
        ),
    ]
    choices = _("Punch now"), _("Do not punch"), _("No punch was recorded.")
    return Summary(clock_in.title, facts, choices, needs_confirmation=own is None or own.code != result.employee_id)


def _where(place: WherePunched | None) -> list[Fact]:
    if place is None:
        return []
    where = field_punch(place.site, place.distance_meters) if place.field_punch else place.site
    return [(_("Clock-in site"), where), (pgettext("request", "Reason"), place.note)]


def _shift(name: str, hours: str | None = None) -> str:
    if hours and hours not in name:
        return f"{name} {hours}"
    return name_of_plan_key(name)


def _rota_lines(result: ChangedDays) -> list[str]:
    """People who get the same change on the same dates share a line."""
    dates, people = defaultdict(list), defaultdict(list)
    for each in result.items:
        change = f"{_shift(each.previous_shift)} → {_shift(each.shift, each.hours)}"
        dates[wording.person(each.name, each.employee_id), change].append(each.date)
    for (person, change), own in dates.items():
        people[change, tuple(own)].append(person)
    return [dotted(wording.listed(names), wording.date_ranges(own), change) for (change, own), names in people.items()]


@set_rota.preview(unpaged=True)
def _set_rota(
    actor: User, result: ChangedDays, start_date: date, end_date: date | None, department: str | None, swap: bool
) -> Summary:
    facts = [
        (_("Department"), department),
        (_("Dates"), wording.date_range(start_date, end_date or start_date)),
        (_("People affected"), len({each.employee_id for each in result.items})),
        (_("Days changed"), result.total),
        *wording.each_on_a_line(pgettext("summary", "Change"), _rota_lines(result)),
        (_("Note"), None if result.total else _("Those days have these shifts already.")),
        *wording.warnings(result.warnings),
    ]
    choices = _("Change the rota"), _("Keep the rota"), _("The rota stays as it was.")
    return Summary(_("Swap shifts") if swap else set_rota.title, facts, choices)


@excuse_attendance.preview(unpaged=True)
def _excuse(actor: User, result: ExcusedDays, reason: str, department: str | None, everyone: bool) -> Summary:
    facts: list[Fact] = [
        (_("Date"), wording.day(result.date)),
        (_("Applies to"), department or (_("Everyone") if everyone else None)),
        (_("People affected"), result.total),
        (_("Employees"), wording.listed([wording.person(each.name, each.employee_id) for each in result.items])),
        (pgettext("request", "Reason"), reason),
        (_("Excused already"), result.total - result.changed or None),
        (_("Left out, with no work that day"), result.left_out or None),
    ]
    if not result.undone:
        facts.append((_("Outcome"), _("No lateness, early leave, missing punch or absence counts that day.")))
        return Summary(
            excuse_attendance.title, facts, (_("Excuse the day"), _("Do not excuse"), _("Nobody was excused."))
        )
    outcome = _("The day is judged by its punches again.") if result.total else _("None of them is excused that day.")
    choices = _("Take the excuse back"), _("Keep the excuse"), _("The excuses stay as they were.")
    return Summary(_("Take back an excuse"), [*facts, (_("Outcome"), outcome)], choices)
