"""The pages' forms. Each calls a tool with what was typed; the rules are the services'."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from attendance.models import LeaveType, Request
from mcp_endpoint.tools.request_results import Submitted
from mcp_endpoint.tools.requests import submit_request
from mcp_endpoint.tools.room_results import Booked
from mcp_endpoint.tools.rooms import book_meeting_room, update_booking
from meetingrooms.models import MOST_PEOPLE, Booking, Room

_Kind = Request.Kind


def _date(label: Any, **options: Any) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


def _time(label: Any, **options: Any) -> forms.TimeField:
    return forms.TimeField(label=label, widget=forms.TimeInput({"type": "time"}, "%H:%M"), **options)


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
    start_date = _date(_("Date"))
    start_time = _time(_("Time"), required=False)
    end_date = _date(_("End date"), required=False, help_text=_("Empty for the same day."))
    end_time = _time(_("End time"), required=False)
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


class MeetingForm(forms.Form):
    subject = forms.CharField(
        label=_("Subject"), required=False, max_length=500, widget=forms.TextInput({"autofocus": True})
    )
    room = forms.ModelChoiceField(
        Room.objects.filter(is_active=True), label=_("Room"), to_field_name="code", empty_label=None
    )
    date = _date(_("Date"))
    start = _time(_("Start time"))
    end = _time(_("End time"))
    attendees = forms.IntegerField(label=_("Number of people"), required=False, min_value=1, max_value=MOST_PEOPLE)
    private = forms.BooleanField(label=_("Private: others see only that the time is taken"), required=False)


class BookingForm(MeetingForm):
    organizer = forms.CharField(
        label=_("For whom"), required=False, max_length=100, widget=forms.TextInput({"placeholder": _("Name or ID")})
    )
    repeat = forms.ChoiceField(
        label=pgettext_lazy("booking", "Repeat"),
        required=False,
        choices=[("", _("Just once")), *(Booking._meta.get_field("repeat").choices or ())],
    )
    until = _date(_("Repeat until"), required=False, help_text=_("Days off are skipped."))
    skip_conflicts = forms.BooleanField(label=_("Skip the dates that are taken"), required=False)
    field_order = [
        *("subject", "room", "date", "start", "end", "attendees"),
        *("organizer", "repeat", "until", "skip_conflicts", "private"),
    ]

    def clean(self) -> None:
        if self.cleaned_data.get("repeat") and "until" not in self.errors and not self.cleaned_data["until"]:
            self.add_error("until", self.fields["until"].error_messages["required"])

    def book(self, actor: User) -> Booked:
        typed = self.cleaned_data
        return book_meeting_room(
            actor,
            room_id=typed["room"].code,
            date=typed["date"],
            start_time=typed["start"],
            end_time=typed["end"],
            subject=typed["subject"],
            attendees=typed["attendees"],
            organizer_id=typed.get("organizer") or None,
            private=typed["private"],
            repeat=typed["repeat"] or None,
            repeat_until=typed["until"] if typed["repeat"] else None,
            skip_conflicts=bool(typed["repeat"] and typed["skip_conflicts"]),
        )


class ScopeForm(forms.Form):
    scope = forms.ChoiceField(
        label=_("It is part of a series. Which meetings?"),
        required=False,
        initial="this",
        widget=forms.RadioSelect,
        choices=[
            ("this", _("Only this one")),
            ("following", _("This one and those after it")),
            ("series", _("All that are still to come")),
        ],
    )

    def __init__(self, *args: Any, in_series: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not in_series:
            del self.fields["scope"]


class ChangeForm(ScopeForm, MeetingForm):
    def update(self, actor: User, booking_id: str) -> Booked:
        """Sends only what was edited, so the other meetings of a series keep what is their own."""
        names = set(self.changed_data)
        if names & {"start", "end"}:
            names |= {"start", "end"}
        edited = {name: self.cleaned_data[name] for name in names}
        return update_booking(
            actor,
            booking_id,
            room_id=edited["room"].code if "room" in edited else None,
            date=edited.get("date"),
            start_time=edited.get("start"),
            end_time=edited.get("end"),
            subject=edited.get("subject"),
            attendees=edited.get("attendees"),
            private=edited.get("private"),
            scope=self.cleaned_data.get("scope") or "this",
        )


class ClosingForm(forms.Form):
    force = forms.BooleanField(label=_("Reject this month's requests that still wait"), required=False)
