import re
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.urls import reverse_lazy
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from mcp_endpoint.tools.room_results import Booked
from mcp_endpoint.tools.rooms import book_meeting_room, update_booking
from meetingrooms.bookings import editing
from meetingrooms.bookings.recurrence import WEEKDAY_CODES, WEEKLY
from meetingrooms.invitations.inviting import MOST_INVITEES
from meetingrooms.models import MOST_PEOPLE, Booking, Room
from meetingrooms.spans import ClockSpan
from officeportal.company import directory
from officeportal.pages.forms.fields import date_field, time_field

# “Name (ID)”, as a suggestion puts it.
_PICKED = re.compile(r".*\((?P<code>[^()]+)\)")
# A space parts Chinese names too.
_BETWEEN = re.compile(r"[,，、;；\n]|(?<=[\u4e00-\u9fff]{2})\s+(?=[\u4e00-\u9fff])")


class InviteesField(forms.CharField):
    """Names or IDs in one box. It gives a list of them."""

    def __init__(self) -> None:
        attributes = {"rows": 1, "placeholder": _("Names or IDs, separated by commas"), "autocomplete": "off"}
        widget = forms.Textarea(attributes | {"data-people": reverse_lazy("pages:invitee-suggestions")})
        super().__init__(label=_("Invitees"), required=False, max_length=MOST_INVITEES * 60, widget=widget)

    def clean(self, value: Any) -> list[str]:
        parts = filter(None, map(str.strip, _BETWEEN.split(super().clean(value))))
        people = [picked["code"] if (picked := _PICKED.fullmatch(part)) else part for part in parts]
        if len(people) > MOST_INVITEES:
            raise forms.ValidationError(_("A meeting can have at most %(most)d invitees.") % {"most": MOST_INVITEES})
        return people


def as_picked(name: str, code: str) -> str:
    """Without what would part the name from its ID in the box."""
    return f"{_BETWEEN.sub('', name)} ({code})"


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
    invitees = InviteesField()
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
    weekdays = forms.MultipleChoiceField(
        label=_("On these weekdays"),
        required=False,
        choices=list(zip(WEEKDAY_CODES, WEEKDAYS_ABBR.values(), strict=True)),
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With none ticked, on the weekday of its date."),
    )
    until = date_field(_("Repeat until"), required=False, help_text=_("Days off are skipped."))
    skip_conflicts = forms.BooleanField(label=_("Skip the dates that are taken"), required=False)
    field_order = [
        *("subject", "room", "date", "start", "end", "attendees"),
        *("organizer", "invitees", "repeat", "until", "weekdays", "skip_conflicts", "private"),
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
            weekdays=typed["weekdays"] if typed["repeat"] in WEEKLY else None,
            invitees=typed["invitees"],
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


class CancelForm(ScopeForm):
    reason = editing.reason_field()


class ChangeForm(CancelForm, MeetingForm):
    until = date_field(_("Repeat until"), required=False, help_text=_("For the whole series."))
    skip_conflicts = forms.BooleanField(label=_("Skip the dates that are taken"), required=False)
    opened = editing.opened_field()
    field_order = [
        *("subject", "room", "date", "start", "end", "attendees", "until", "skip_conflicts"),
        *("invitees", "private", "scope", "reason"),
    ]

    def update(self, actor: User, booking_id: str, current: editing.Facts) -> Booked | None:
        """Sends only what was edited, so the other meetings of a series keep what is their own. None if nothing was."""
        typed = self.cleaned_data
        if not (edited := self._edited(current)):
            return None
        return update_booking(
            actor,
            booking_id,
            room_id=edited["room"].code if "room" in edited else None,
            date=edited.get("date"),
            start_time=edited.get("start"),
            end_time=edited.get("end"),
            subject=edited.get("subject"),
            attendees=(edited["attendees"] or 0) if "attendees" in edited else None,
            private=edited.get("private"),
            scope=typed.get("scope") or "this",
            invitees=edited.get("invitees"),
            repeat_until=edited.get("until"),
            skip_conflicts=typed.get("skip_conflicts", False),
            reason=typed.get("reason", ""),
        )

    def _edited(self, current: editing.Facts) -> dict[str, Any]:
        """The values of the edited fields. The two times go together."""
        names = editing.edited_facts(self, self._typed_facts(current), current)
        if "time" in names:
            names = (names - {"time"}) | {"start", "end"}
        return {name: self.cleaned_data[name] for name in names}

    def _typed_facts(self, current: editing.Facts) -> editing.Facts:
        """Written as `current` is, and only those that the form sent."""
        typed = self.cleaned_data
        people = directory.find_employees(typed.get("invitees", ()))
        facts = typed | {
            "room": typed["room"].code,
            "date": str(typed["date"]),
            "time": str(ClockSpan.between(typed["start"], typed["end"])),
            "invitees": editing.people_fact([each.code for each in people]),
            "until": str(typed.get("until")),
        }
        names = {"time", *self.fields} & current.keys()
        # A list that was not sent is not an empty one, and a series cannot be without a last date.
        if "invitees" not in self.data:
            names.discard("invitees")
        if not typed.get("until"):
            names.discard("until")
        return {name: facts[name] for name in names}
