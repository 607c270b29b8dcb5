"""Says what an analysis covers: which figure, who, which dates, which filter and in which order."""

from datetime import date

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.models import LeaveType
from attendance.reports.analysis.measures import UNIT_NAMES
from attendance.reports.analysis.question import AnalysisQuestion
from attendance.reports.analysis.reading import PortionReader
from attendance.reports.members import NamedDepartment
from officeportal.company import access


def figure_name(question: AnalysisQuestion, leave_type: LeaveType | None) -> str:
    return _("Days of leave (%(type)s)") % {"type": leave_type.name} if leave_type else str(question.measure.title)


def sentence(actor: User, question: AnalysisQuestion, reader: PortionReader, figure: str) -> str:
    grouping = {
        "employee": _("by person"),
        "department": _("by department") if reader.departments else _("by department (sub-departments apart)"),
        "group": _("by attendance group"),
        "month": _("by month"),
        "day": _("by day"),
    }
    ranking = _("lowest first") if question.lowest_first else _("highest first")
    parts = {
        "figure": figure,
        "grouping": grouping[question.group_by],
        "who": _who(actor, question, reader),
        "dates": _dates(question, reader.first, reader.last),
        "order": _("in time order") if question.is_trend else ranking,
    }
    if not question.thresholds:
        return _("%(figure)s %(grouping)s, for %(who)s, %(dates)s, %(order)s.") % parts
    message = _("%(figure)s %(grouping)s, for %(who)s, %(dates)s, only where it is %(limits)s, %(order)s.")
    return message % (parts | {"limits": _limits(question)})


def _who(actor: User, question: AnalysisQuestion, reader: PortionReader) -> str:
    departments = {"departments": _listed(reader.departments)}
    sees_everyone = not question.employee_id and access.is_hr(actor)
    if sees_everyone:
        who = _("everyone in %(departments)s") % departments if reader.departments else _("everyone")
    elif question.employee_id:
        who = str(reader.visible.get())
    elif access.is_manager(actor):
        who = _("you and those who report to you")
    else:
        who = _("you alone (you may see nobody else)")
    if reader.departments and not sees_everyone:
        who = _("%(who)s, within %(departments)s") % (departments | {"who": who})
    if reader.excluded:
        who = _("%(who)s, leaving out %(departments)s") % {"who": who, "departments": _listed(reader.excluded)}
    return who


def _listed(departments: list[NamedDepartment]) -> str:
    return pgettext("between the items of a list", ", ").join(each.path for each in departments)


def _dates(question: AnalysisQuestion, first: date, last: date) -> str:
    dates = (_("on %(first)s") if first == last else _("from %(first)s to %(last)s")) % {"first": first, "last": last}
    today = timezone.localdate()
    if question.measure.known_ahead:
        return _("%(dates)s (coming days included)") % {"dates": dates} if last > today else dates
    if first > today:
        return _("%(dates)s (still to come)") % {"dates": dates}
    return _("%(dates)s (so far)") % {"dates": dates} if last >= today else dates


def _limits(question: AnalysisQuestion) -> str:
    words = {
        "more_than": _("more than %(amount)s"),
        "at_least": _("at least %(amount)s"),
        "at_most": _("at most %(amount)s"),
        "less_than": _("less than %(amount)s"),
    }
    limits = (words[name] % {"amount": _amount(question, limit)} for name, limit in question.thresholds.items())
    return pgettext("between conditions", " and ").join(limits)


def _amount(question: AnalysisQuestion, number: float) -> str:
    return f"{100 * number:.10g}%" if question.unit == "rate" else f"{number:.10g} {UNIT_NAMES[question.unit]}"
