"""The rota's grid as its script reads it."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.reports.facts import shift_rules
from attendance.rules.groups import A_MONDAY, NoShift, Plan
from attendance.rules.shifts import ShiftRule
from attendance.scheduling.editing import plan_key, plannable
from attendance.scheduling.grid import RotaDay, RotaMonth
from attendance.wording import plan_name
from officeportal.company.models import Employee
from officeportal.company.workcalendar import CalendarDay, calendar_days
from officeportal.pages.context import Data
from officeportal.pages.templatetags.cards import day_name, weekday_letter


def grid_data(actor: User, month: RotaMonth, people: Sequence[Employee]) -> Data:
    """It starts with the last whole week before the month, which is not shown but can be copied."""
    since = month.first - timedelta(days=month.first.weekday() + 7)
    calendar = calendar_days(since, month.last)
    own = set() if month.is_closed else plannable(actor, people)
    # Each plan's place in the list, by which the cells name it.
    plans: dict[Plan, int] = {}

    def place(plan: Plan) -> int:
        return plans.setdefault(plan, len(plans))

    def cell(day: RotaDay | None) -> list[object] | None:
        if day is None:
            return None
        entry = place(day.plan) if day.has_entry else None
        more = [day.is_exported, day.leave, day.is_leave_pending] if day.is_exported or day.leave else []
        return [place(day.underneath), entry, *more]

    for plan in (None, *NoShift, *(() if month.is_closed else shift_rules().values())):
        place(plan)
    rows = [
        {
            "key": person.pk,
            "code": person.code,
            "name": person.name,
            "department": person.department_path,
            "groups": list(dict.fromkeys(day.group for when, day in days.items() if day.group and when >= month.first)),
            "editable": person.pk in own,
            "cells": [cell(days.get(day)) for day in calendar],
        }
        for person, days in month.lines(people, since)
    ]
    return {
        "days": list(map(_day, calendar.values())),
        "firstShown": (month.first - since).days,
        "today": timezone.localdate(),
        "plans": list(map(_plan, plans)),
        "people": rows,
    }


def calendar_note(day: CalendarDay) -> str:
    if day.is_make_up:
        return _("Make-up working day")
    return day.name or (_("Holiday break") if day.is_holiday_break else "")


def _day(day: CalendarDay) -> Data:
    kind = "make-up" if day.is_make_up else "holiday" if day.is_holiday_break else "" if day.is_working else "off"
    return {
        "date": day.date,
        "name": day_name(day.date),
        "letter": weekday_letter(day.date),
        "kind": kind,
        "note": calendar_note(day),
    }


def _plan(plan: Plan) -> Data:
    shown = {"key": plan_key(plan), "title": plan_name(plan)}
    if isinstance(plan, ShiftRule):
        return shown | {"name": plan.name, "hours": plan.hours, "minutes": plan.on(A_MONDAY).minutes}
    marks = {
        None: pgettext("mark for rest", "–"),
        NoShift.FREE: pgettext("mark for free hours", "F"),
        NoShift.UNSCHEDULED: "?",
    }
    return shown | {"mark": marks[plan], "minutes": 0}
