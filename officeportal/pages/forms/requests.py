import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from attendance.models import Attachment, LeaveType, Request
from attendance.requests import attachments, filing
from attendance.requests.drafts import Draft
from attendance.rules.minutes import ONE_DAY
from mcp_endpoint.tools.request_results import Submitted
from mcp_endpoint.tools.requests import submitted
from officeportal.company import directory
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import why_unusual_year
from officeportal.pages.forms.fields import date_field, time_field

_Kind = Request.Kind
_BETWEEN_PEOPLE = re.compile("[,，、;；]")
_PUNCH = re.compile("(in|out)_([1-9])_time")


def _when(day: date, clock: time | None) -> date | datetime:
    return day if clock is None else timezone.make_aware(datetime.combine(day, clock))


def _usual_year(day: date) -> None:
    if refusal := why_unusual_year(day.year, day):
        raise forms.ValidationError(refusal)


def _date_field(label: Any, **options: Any) -> forms.DateField:
    return date_field(label, validators=[_usual_year], **options)


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class AttachmentsField(forms.Field):
    # With "image/*", a phone offers its camera.
    widget = _FilesInput({"accept": "image/*,.heic,.heif,application/pdf"})
    limits = {"files": attachments.MOST_FILES, "megabytes": attachments.MOST_MEGABYTES, "bytes": attachments.MOST_BYTES}

    def to_python(self, value: Any) -> list[Attachment]:
        try:
            return attachments.checked(value or [])
        except PortalError as refusal:
            raise forms.ValidationError(refusal.message) from None


class AttachingForm(forms.Form):
    attachments = AttachmentsField(label=_("Add pictures or PDFs"), error_messages={"required": _("Choose a file.")})
    # The browser would not let a file be removed while none is chosen.
    use_required_attribute = False


class FilingForm(forms.Form):
    """What the ways of filing have in common."""

    employee = forms.CharField(label=_("For whom"), required=False, max_length=20_000, widget=forms.HiddenInput)
    reason = forms.CharField(
        label=_("Reason (optional)"), required=False, max_length=500, widget=forms.Textarea({"rows": 2})
    )
    attachments = AttachmentsField(label=_("Attachments"), required=False)

    def people(self, actor: User) -> list[Employee]:
        return [directory.visible_employee(actor, self.cleaned_data["employee"] or None)]

    def drafts(self, employee: Employee) -> list[Draft]:
        raise NotImplementedError

    def submit(self, actor: User) -> Submitted:
        people = self.people(actor)
        if len(people) > 1 and self.cleaned_data["attachments"]:
            raise PortalError(_("An attachment goes with one person's request. File without it, then add it to each."))
        drafts = [draft for person in people for draft in self.drafts(person)]
        return submitted(actor, filing.submit_all(actor, drafts), for_team=len(drafts) > 1)

    def _require(self, names: set[str]) -> None:
        for name in names:
            if name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, self.fields[name].error_messages["required"])


class RequestForm(FilingForm):
    """cards.css hides the fields that the chosen type and length do not use, and `drafts` leaves them out."""

    department = forms.ChoiceField(label=_("Or a whole department"), required=False)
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
    start_date = _date_field(_("Date"))
    start_time = time_field(_("Time"), required=False)
    end_date = _date_field(_("End date"), required=False, help_text=_("Empty for the same day."))
    end_time = time_field(_("End time"), required=False)
    daily = forms.BooleanField(label=_("The same hours on each scheduled day"), required=False)

    def __init__(self, *args: Any, departments: Sequence[str] | None = None, **kwargs: Any) -> None:
        """`departments` is given for someone who may file for others."""
        super().__init__(*args, **kwargs)
        self.fields["type"].choices = request_types(only_active=True)  # type: ignore[attr-defined]
        if departments is not None:
            self.fields["employee"].widget = forms.TextInput({"placeholder": _("Name or ID")})
            self.fields["employee"].help_text = _("For several people, put commas between them.")
        if departments:
            self.fields["department"].choices = [("", "–"), *zip(departments, departments, strict=True)]  # type: ignore[attr-defined]
        else:
            self.fields["department"].widget = forms.HiddenInput()
        self.order_fields([name for name in self.fields if name not in ("reason", "attachments")])

    def _used(self) -> set[str]:
        kind, length = self.cleaned_data.get("type"), self.cleaned_data.get("length")
        if kind == _Kind.CORRECTION:
            return {"start_time"}
        if kind == _Kind.OVERTIME:
            return {"start_time", "end_date", "end_time", "daily", "compensation"}
        if length == "hours":
            return {"start_time", "end_date", "end_time", "daily"}
        if length in ("am", "pm"):
            return {"length", "end_date", "daily"} if self.cleaned_data.get("daily") else {"length"}
        return {"end_date"}

    def clean(self) -> None:
        self._require(self._used() & {"start_time", "end_time"})
        if "end_date" not in self._used():
            # An error in a hidden field could be neither seen nor mended.
            self.errors.pop("end_date", None)

    def people(self, actor: User) -> list[Employee]:
        typed, day = self.cleaned_data["employee"], self.cleaned_data.get("start_date") or timezone.localdate()
        if department := self.cleaned_data.get("department"):
            return filing.team(actor, [], department, day)
        named = list(filter(None, map(str.strip, _BETWEEN_PEOPLE.split(typed))))
        if not named or named == [typed] or Employee.objects.filter(name=typed).exists():
            return super().people(actor)
        return filing.team(actor, named, None, day)

    def drafts(self, employee: Employee) -> list[Draft]:
        typed = self.cleaned_data
        used = {name: typed[name] for name in self._used()}
        first, last = typed["start_date"], used.get("end_date") or typed["start_date"]
        daily = bool(used.get("daily")) and last > first
        if daily and "end_time" in used and used["end_time"] < used["start_time"]:
            # The form asks for the last day on which it starts, and a draft has the moment at which it ends.
            last += ONE_DAY
        half = used.get("length", "")
        draft = Draft(
            employee,
            typed["type"],
            start=_when(first, used.get("start_time")),
            end=_when(last, used.get("end_time")) if "end_date" in used else None,
            start_half=half,
            end_half=half,
            reason=typed["reason"],
            compensation=used.get("compensation") or None,
            daily=daily,
            attachments=typed["attachments"],
        )
        return [draft]


class PunchesForm(FilingForm):
    """Corrects several punches of a day at once. Each, such as `out_1` for the first span's, has a date and a time."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # By what was sent, since the day may have changed while the form was open.
        found = self.punches_in(self.data if self.is_bound else self.initial)
        has_spans = len({span for _side, span in found}) > 1
        self.punches = [f"{side}_{span}" for side, span in found]
        for name, (side, span) in zip(self.punches, found, strict=True):
            label = pgettext_lazy("punch", "Clock-in") if side == "in" else pgettext_lazy("punch", "Clock-out")
            if has_spans:
                label = format_lazy("{} {}", label, span)
            self.fields[name] = forms.BooleanField(label=label, required=False)
            self.fields[f"{name}_date"] = _date_field(format_lazy(_("{punch}: date"), punch=label), required=False)
            self.fields[f"{name}_time"] = time_field(format_lazy(_("{punch}: time"), punch=label), required=False)
        self.order_fields([name for name in self.fields if name not in ("reason", "attachments")])

    @staticmethod
    def punches_in(values: Mapping[str, Any]) -> list[tuple[str, str]]:
        return [(match[1], match[2]) for name in values if (match := _PUNCH.fullmatch(name))]

    def _ticked(self) -> list[str]:
        return [name for name in self.punches if self.cleaned_data[name]]

    def clean(self) -> None:
        self._require({f"{name}_{part}" for name in self._ticked() for part in ("date", "time")})
        if not self._ticked():
            raise forms.ValidationError(_("Tick the punches to correct."))

    def drafts(self, employee: Employee) -> list[Draft]:
        typed = self.cleaned_data
        moments = (_when(typed[f"{name}_date"], typed[f"{name}_time"]) for name in self._ticked())
        return [
            Draft(employee, _Kind.CORRECTION, moment, reason=typed["reason"], attachments=typed["attachments"])
            for moment in dict.fromkeys(moments)
        ]


def request_types(*, only_active: bool = False) -> list[tuple[str, str]]:
    others = [(kind.value, str(kind.label)) for kind in _Kind if kind != _Kind.LEAVE]
    leave_types = LeaveType.objects.filter(is_active=True) if only_active else LeaveType.objects.all()
    return [*((each.code, each.name) for each in leave_types), *others]
