"""What the request form tells before it is sent: for whom, how long, who decides, and what stands in the way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from fractions import Fraction

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from attendance import wording
from attendance.models import LeaveType, Request
from attendance.reports.facts import load_schedules
from attendance.requests import filing
from attendance.requests.drafts import Draft
from attendance.requests.limits import corrections_in_month, stored_group
from attendance.rules.minutes import ONE_DAY
from mcp_endpoint.tools.requests import get_leave_balance
from officeportal.company.access import HR_GROUP
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.text import name_some
from officeportal.pages.forms.requests import FilingForm

# A preview follows every change in the form, and each person takes a dozen queries.
_MOST_CHECKED = 20


@dataclass
class RequestPreview:
    whom: str = ""
    note: str = ""
    periods: list[str] = field(default_factory=list)
    lengths: list[str] = field(default_factory=list)
    routes: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    unchecked: int = 0


def preview_of(actor: User, form: FilingForm, *, has_attachment: bool) -> RequestPreview:
    """Of a bound form, as far as it is filled in."""
    is_whole, typed = form.is_valid(), form.cleaned_data
    leave_type = LeaveType.objects.filter(code=typed.get("type")).first()
    preview = RequestPreview(note=leave_type.note if leave_type else "")
    if leave_type:
        preview.limits += _leave_limits(leave_type)
    if "employee" not in typed:
        return preview
    try:
        people = form.people(actor)
        preview.whom = _whom(people)
        drafts = [draft for person in people[:_MOST_CHECKED] for draft in form.drafts(person)] if is_whole else []
        if drafts and len(people) == 1:
            preview.limits += _used(actor, drafts, leave_type)
    except PortalError as refusal:
        preview.refusals.append(refusal.message)
        return preview
    if drafts:
        preview.unchecked = len(people[_MOST_CHECKED:])
        _try(actor, drafts, preview, has_attachment=has_attachment)
    return preview


def _whom(people: Sequence[Employee]) -> str:
    if len(people) == 1:
        return _("For %(person)s") % {"person": people[0]}
    return _("For %(count)d people: %(names)s") % {"count": len(people), "names": name_some([e.name for e in people])}


def _try(actor: User, drafts: Sequence[Draft], preview: RequestPreview, *, has_attachment: bool) -> None:
    is_team, filings = drafts[0].employee != drafts[-1].employee, []
    for draft in drafts:
        try:
            filings.append(filing.preview(actor, draft, has_attachment=has_attachment))
        except PortalError as refusal:
            subject = draft.employee if is_team else wording.written(draft.start)
            preview.refusals.append(wording.about(subject, refusal.message) if len(drafts) > 1 else refusal.message)
    preview.periods = list(dict.fromkeys(text for each in filings for text in _period(each.request)))
    preview.lengths = _by_person([(each, _length(each)) for each in filings])
    preview.routes = _by_person([(each, _route(each)) for each in filings])
    preview.warnings = filing.warnings_of(filings)
    preview.warnings += [
        wording.about(each.request.employee.name, _("This request exists: %(request)s.") % {"request": described})
        for each in filings
        if not each.is_new and (described := wording.describe(each.request))
    ]


def _by_person(texts: Sequence[tuple[filing.Filing, str]]) -> list[str]:
    """Each once, with whom it is for if they differ."""
    names: dict[str, list[str]] = defaultdict(list)
    for each, text in texts:
        if text:
            names[text].append(each.request.employee.name)
    return [wording.about(", ".join(people), text) if len(names) > 1 else text for text, people in names.items()]


def _period(request: Request) -> Iterator[str]:
    yield wording.period(request)
    is_one_night = request.daily or request.end_date == request.start_date + ONE_DAY
    if is_one_night and request.start_time and request.end_time and request.end_time < request.start_time:
        yield _("It ends the next day, at %(time)s.") % {"time": f"{request.end_time:%H:%M}"}


def _length(each: filing.Filing) -> str:
    amounts = ((each.length.days, False), (each.length.hours, True))
    return " · ".join(wording.amount(value, in_hours=in_hours) for value, in_hours in amounts if value is not None)


def _route(each: filing.Filing) -> str:
    return " → ".join(person.name if person else HR_GROUP for person in each.route.approvers) if each.route else ""


def _leave_limits(leave_type: LeaveType) -> Iterator[str]:
    if leave_type.longest_days is not None:
        longest = wording.amount(Fraction(leave_type.longest_days), in_hours=False)
        yield _("One request may be at most %(limit)s.") % {"limit": longest}
    if over := leave_type.attachment_over_days:
        yield _("More than %(limit)s needs an attachment.") % {"limit": wording.amount(Fraction(over), in_hours=False)}
    elif over is not None:
        yield _("It needs an attachment.")


def _used(actor: User, drafts: Sequence[Draft], leave_type: LeaveType | None) -> Iterator[str]:
    """For one person."""
    employee, start = drafts[0].employee, drafts[0].start
    if leave_type and leave_type.has_balance:
        for balance in get_leave_balance(actor, employee.code, year=start.year).items:
            if balance.type == leave_type.code:
                amounts = {
                    name: wording.amount(Fraction(getattr(balance, name)), in_hours=leave_type.in_hours)
                    for name in ("left", "used", "pending")
                }
                yield _("%(year)d: %(left)s left, %(used)s used, %(pending)s pending.") % (
                    amounts | {"year": start.year}
                )
    elif drafts[0].type == Request.Kind.CORRECTION and isinstance(start, datetime):
        yield from _corrections_used(employee, start.date(), len(drafts))


def _corrections_used(employee: Employee, day: date, adding: int) -> Iterator[str]:
    if (group := stored_group(load_schedules([employee], day, day)[employee.pk], day)) is None:
        return
    if group.corrections_per_month is not None:
        yield _("Punch corrections in %(month)s: %(used)d of %(limit)d used, and this adds %(adding)d.") % {
            "month": f"{day:%Y-%m}",
            "used": corrections_in_month(employee, day),
            "limit": group.corrections_per_month,
            "adding": adding,
        }
    if group.correction_days is not None:
        yield _("A punch may be corrected up to %(limit)d days later.") % {"limit": group.correction_days}
