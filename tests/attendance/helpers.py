from datetime import date

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse

from attendance.leave import adjustments
from attendance.models import BalanceAdjustment, LeaveType
from officeportal.core.errors import PortalError
from tests.support.attendance import OPERATOR
from tests.support.people import call

# November 2026 has 21 working days and no holiday. The tests' today is in December.
MONTH, MONDAY, TUESDAY, SATURDAY = "2026-11", "2026-11-09", "2026-11-10", "2026-11-14"


def part(result, expected):
    return {name: result[name] for name in expected}


def day(user, when=MONDAY):
    [only] = call(user, "listAttendanceDays", startDate=when)["items"]
    return only


def month(user, when=MONTH):
    return call(user, "checkAttendance", month=when)


def ask(user, type, start, end=None, **more):
    return call(user, "submitRequest", type=type, start=start, end=end, **more)


def decide(user, *requests, approve=True, **more):
    return call(user, "decideRequests", requestIds=[each["requestId"] for each in requests], approve=approve, **more)


def cancel(user, request):
    return call(user, "cancelRequest", requestId=request["requestId"])


def close(when=MONTH, **more):
    return call(OPERATOR, "closeMonth", month=when, **more)


def balance(user, type="annual", year=2026):
    return next(each for each in call(user, "getLeaveBalance", year=year)["items"] if each["type"] == type)


def leave_type(code):
    return LeaveType.objects.get(code=code)


def adjust(user, amount, type="annual", year=2026, expires=None):
    adjustment = BalanceAdjustment(
        employee=user.employee,
        leave_type=leave_type(type),
        year=year,
        amount=amount,
        expires_on=expires and date.fromisoformat(expires),
    )
    adjustments.save_adjustment(OPERATOR, adjustment)


def refused(cause):
    return pytest.raises(PortalError, match=cause)


def admin_url(model, page, *arguments):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=arguments)


def said(response):
    """What an admin page answered: its form's errors, or else its latest message."""
    if response.status_code == 200:
        form = response.context["adminform"].form if "adminform" in response.context else response.context["form"]
        return " ".join(error for errors in form.errors.values() for error in errors)
    return str(list(get_messages(response.wsgi_request))[-1])


def add(client, model, **fields):
    return said(client.post(admin_url(model, "add"), fields))


def change(client, row, **changes):
    """Sends the row's form back as a browser would, with these fields changed."""
    url = admin_url(type(row), "change", row.pk)
    fields = {}
    for field in client.get(url).context["adminform"].form:
        if hasattr(field.field.widget, "decompress"):
            fields |= {f"{field.name}_{n}": each for n, each in enumerate(field.field.widget.decompress(field.value()))}
        else:
            fields[field.name] = field.value()
    return said(client.post(url, {name: each for name, each in (fields | changes).items() if each is not None}))


def act(client, action, *rows):
    fields = {"action": action, "_selected_action": [row.pk for row in rows], "post": "yes"}
    return said(client.post(admin_url(type(rows[0]), "changelist"), fields))


def delete(client, row):
    return said(client.post(admin_url(type(row), "delete", row.pk), {"post": "yes"}))
