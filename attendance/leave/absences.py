"""Tells other apps when people are on leave, and nothing of its kind or reason."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, datetime
from typing import Any

from django.dispatch import receiver

from attendance.models import Request
from attendance.reports.facts import load_schedules, requests_between
from attendance.rules.minutes import DAY, minute_at, moment_of
from officeportal.company.models import Employee
from officeportal.company.signals import finding_leave


@receiver(finding_leave)
def leave_of(
    people: Collection[Employee], first: date, last: date, **kwargs: Any
) -> dict[int, list[tuple[datetime, datetime]]]:
    by_key = {person.pk: person for person in people}
    approved = requests_between(by_key, first, last).filter(kind=Request.Kind.LEAVE, status=Request.Status.APPROVED)
    if not (requests := list(approved.select_related("leave_type"))):
        return {}
    schedules = load_schedules(
        {by_key[each.employee_id] for each in requests},
        min(each.start_date for each in requests),
        max(each.end_date for each in requests),
    )
    spans = defaultdict(list)
    for request in requests:
        for claim in request.as_claims(schedules[request.employee_id]):
            start, end = claim.span
            # Pay counts a day of leave by its shift, but the person is away before and after it too.
            if not (request.daily or request.start_time or request.starts_midway):
                start = min(start, minute_at(request.start_date))
            if not (request.daily or request.end_time or request.ends_midway):
                end = max(end, minute_at(request.end_date, DAY))
            spans[request.employee_id].append((moment_of(start), moment_of(end)))
    return spans
