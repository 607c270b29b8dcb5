from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from mcp_endpoint.tools.room_results import Booked
from mcp_endpoint.tools.rooms import book_meeting_room, update_booking
from meetingrooms.models import MOST_PEOPLE, Booking, Room
from officeportal.pages.forms.fields import date_field, time_field


class MeetingForm(forms.Form):
    arguments = {
        "roomId": "room",
        "startTime": "start",
        "endTime": "end",
        "organizerId": "organizer",
        "repeatUntil": "until",
    }

    subject = forms.CharField(
        label=_("Subject"), required=False, max_length=500, widget=forms.TextInput({"autofocus": True})
    )
    room = forms.ModelChoiceField(
        Room.objects.filter(is_active=True), label=_("Room"), to_field_name="code", empty_label=None
    )
    date = date_field(_("Date"))
    start = time_field(_("Start time"))
    end = time_field(_("End time"))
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
    until = date_field(_("Repeat until"), required=False, help_text=_("Days off are skipped."))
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
