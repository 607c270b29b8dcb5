from datetime import date, datetime, time
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models import LeaveType, Request
from mcp_endpoint.tools.request_results import Submitted
from mcp_endpoint.tools.requests import submit_request
from officeportal.pages.forms.fields import date_field, time_field

_Kind = Request.Kind


def _when(day: date, clock: time | None) -> date | datetime:
    return day if clock is None else timezone.make_aware(datetime.combine(day, clock))


class RequestForm(forms.Form):
    """cards.css hides the fields that the chosen type and length do not use, and `submit` leaves them out."""

    employee = forms.CharField(
        label=_("For whom"), required=False, max_length=100, widget=forms.TextInput({"placeholder": _("Name or ID")})
    )
    type = forms.ChoiceField(label=_("Type"), widget=forms.Select({"autofocus": True}))
    length = forms.ChoiceField(
        label=_("Length"),
        required=False,
        choices=[
            ("days", _("Whole days")),
            ("am", _("First half of the day")),
            ("pm", _("Second half of the day")),
            ("hours", _("From one time to another")),
        ],
    )
    compensation = forms.ChoiceField(label=_("Taken as"), required=False, choices=Request.Compensation.choices)
    start_date = date_field(_("Date"))
    start_time = time_field(_("Time"), required=False)
    end_date = date_field(_("End date"), required=False, help_text=_("Empty for the same day."))
    end_time = time_field(_("End time"), required=False)
    reason = forms.CharField(
        label=_("Reason (optional)"), required=False, max_length=500, widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["type"].choices = request_types()  # type: ignore[attr-defined]

    def _used(self) -> set[str]:
        kind, length = self.cleaned_data.get("type"), self.cleaned_data.get("length")
        if kind == _Kind.CORRECTION:
            return {"start_time"}
        if kind == _Kind.OVERTIME:
            return {"start_time", "end_date", "end_time", "compensation"}
        if length == "hours":
            return {"start_time", "end_date", "end_time"}
        return {"length"} if length in ("am", "pm") else {"end_date"}

    def clean(self) -> None:
        for name in self._used() & {"start_time", "end_time"}:
            if name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, self.fields[name].error_messages["required"])

    def submit(self, actor: User) -> Submitted:
        typed = self.cleaned_data
        used = {name: typed[name] for name in self._used()}
        end_date = used.get("end_date") or typed["start_date"]
        return submit_request(
            actor,
            type=typed["type"],
            start=_when(typed["start_date"], used.get("start_time")),
            end=_when(end_date, used.get("end_time")) if "end_date" in used else None,
            half=used.get("length"),
            reason=typed["reason"],
            compensation=used.get("compensation") or None,
            employee_id=typed["employee"] or None,
        )


def request_types() -> list[tuple[str, str]]:
    others = [(kind.value, str(kind.label)) for kind in _Kind if kind != _Kind.LEAVE]
    return [*((each.code, each.name) for each in LeaveType.objects.all()), *others]
