"""A form stays open while others change its booking. Only what was edited in it is applied."""

from collections.abc import Collection, Mapping

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from meetingrooms.bookings.visibility import SeenBooking
from officeportal.core.errors import PortalError
from officeportal.core.history import shown_value
from officeportal.core.text import labelled

# Each fact of a booking as JSON. The two times are one fact, since neither makes sense without the other.
Facts = dict[str, object]
_LABELS = {
    "room": gettext_lazy("Room"),
    "date": gettext_lazy("Date"),
    "time": gettext_lazy("Time"),
    "subject": gettext_lazy("Subject"),
    "attendees": pgettext_lazy("how many attend", "People"),
    "private": gettext_lazy("Private"),
    "invitees": gettext_lazy("Invitees"),
    "until": gettext_lazy("Repeat until"),
}


def facts_of(seen: SeenBooking) -> Facts:
    return {
        "room": seen.room.code,
        "date": str(seen.date),
        "time": str(seen.span),
        "subject": seen.subject,
        "attendees": seen.attendees,
        "private": seen.private,
        "invitees": people_fact([each.employee_id for each in seen.invitees]),
    }


def people_fact(codes: Collection[str]) -> str:
    return ", ".join(sorted(codes))


def reason_field() -> forms.CharField:
    help_text = gettext_lazy("The organiser and the invitees are told.")
    return forms.CharField(label=gettext_lazy("Reason"), required=False, max_length=500, help_text=help_text)


def opened_field() -> forms.JSONField:
    """Holds the facts as they were when the form was opened."""
    return forms.JSONField(label="", widget=forms.HiddenInput, required=False)


def edited_facts(form: forms.BaseForm, typed: Facts, current: Facts) -> set[str]:
    """The names of those to apply. If someone else has changed one too, it refuses once, and says what it is now."""
    sent = form.cleaned_data.get("opened")
    opened = current | {name: sent[name] for name in current if isinstance(sent, Mapping) and name in sent}
    edited = {name for name in typed if typed[name] != opened[name]}
    if clashing := [name for name in _LABELS if name in edited and current[name] not in (opened[name], typed[name])]:
        shown = {name: current[name] for name in clashing}
        form.data = form.data.copy()  # type: ignore[attr-defined]
        form.data["opened"] = form.fields["opened"].prepare_value(opened | shown)
        facts = [labelled(_LABELS[name], shown_value(shown[name])) for name in shown]
        message = _(
            "This booking was changed while you were editing it, and now has %(facts)s. "
            "Nothing was saved. Save again to put your edit in its place."
        )
        raise PortalError(message % {"facts": "; ".join(facts)}, "conflict")
    return edited
