"""Bookings in the admin. They are cancelled, never deleted, and a private subject stays hidden from HR too."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Protocol

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.contrib.admin.widgets import AutocompleteSelect
from django.contrib.auth.models import User
from django.db.models import Case, F, QuerySet, Value, When
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from meetingrooms.availability.schedules import find_booking
from meetingrooms.bookings import changes, editing
from meetingrooms.bookings.creating import book
from meetingrooms.bookings.storing import sole_writer
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.models import Booking
from meetingrooms.wording import some_of
from officeportal.company.models import Employee
from officeportal.core.adminbase import HistoryAdmin, actor_of
from officeportal.core.errors import PortalError

# By fact of `editing`, the fields that hold it.
_CHANGE_FIELDS = {
    "time": ("start_time", "end_time"),
    **{name: (name,) for name in ("room", "date", "subject", "attendees", "private")},
}


def _change_to(booking: Booking, facts: Iterable[str]) -> changes.Change:
    values = {name: getattr(booking, name) for fact in facts for name in _CHANGE_FIELDS[fact]}
    return changes.Change(**{name: 0 if value is None else value for name, value in values.items()})  # type: ignore[arg-type]


class BookingAdminForm(forms.ModelForm[Booking]):
    employee = forms.ModelChoiceField(
        Employee.objects.all(),
        required=False,
        label=_("Organiser"),
        help_text=_("Leave it empty to book in your own name."),
        # The widget searches the model that a field points to, and any field that points to an employee will do.
        widget=AutocompleteSelect(Employee._meta.get_field("manager"), admin.site),
    )
    reason = editing.reason_field()
    opened = editing.opened_field()

    def clean_employee(self) -> Employee | None:
        employee: Employee | None = self.cleaned_data["employee"]
        if employee and not self.instance.pk:
            self.instance.organizer = employee.user
        return employee


class _ActionWithReason(ActionForm):
    reason = editing.reason_field()


class _ListedBooking(Protocol):
    readable_subject: str


class StatusFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        no_show = Booking.CancelledAs.NO_SHOW
        kept = [("coming", _("Coming")), ("live", _("Not cancelled"))]
        return [*kept, ("cancelled", _("Cancelled")), (no_show, no_show.label)]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        narrowed = {
            "coming": queryset.coming,
            "live": queryset.live,
            "cancelled": partial(queryset.exclude, cancelled_at=None),
            Booking.CancelledAs.NO_SHOW: partial(queryset.filter, cancelled_as=Booking.CancelledAs.NO_SHOW),
        }
        return narrowed.get(self.value() or "", queryset.all)()


@admin.register(Booking)
class BookingAdmin(HistoryAdmin[Booking]):
    form = BookingAdminForm
    action_form = _ActionWithReason
    list_display = ["id", "date", "time", "room", "shown_subject", "organized_by", "private", "repeat", "cancelled_at"]
    list_display_links = ["id", "date"]
    list_filter = [StatusFilter, "room", "private"]
    list_select_related = ["room", "organizer__employee"]
    ordering = ["-date", "start_time"]
    search_fields = ["room__code", "room__name", "readable_subject", "organizer__employee__name", "organizer__username"]
    autocomplete_fields = ["room"]
    readonly_fields = [
        *("organized_by", "invited", "repeat", "booked_by", "created_at"),
        *("checked_in_at", "cancelled_at", "cancelled_as"),
    ]
    date_hierarchy = "date"
    actions = ["cancel_these", "cancel_following", "cancel_series"]

    @staticmethod
    def save_service(actor: User, booking: Booking) -> None:
        if booking.pk is None:
            booking.pk = book(actor, booking).booking.pk
            return
        changes.update(actor, booking.pk, _change_to(booking, _CHANGE_FIELDS))

    def save_model(self, request: HttpRequest, obj: Booking, form: Any, change: bool) -> None:
        if not change:
            super().save_model(request, obj, form, change)
            return
        actor, entered = actor_of(request), editing.facts_of(Viewer(obj.organizer).see(obj))
        typed = {name: entered[name] for name, fields in _CHANGE_FIELDS.items() if fields[0] in form.fields}
        if "subject" in form.data:
            # Its box is gone if the booking became private meanwhile, and an edit of it must not pass in silence.
            typed.setdefault("subject", form.data["subject"].strip())
        try:
            with sole_writer():
                current = editing.facts_of(Viewer(actor).see(find_booking(obj.pk)))
                if edited := editing.edited_facts(form, typed, current):
                    result = changes.update(actor, obj.pk, _change_to(obj, edited), reason=form.cleaned_data["reason"])
                    for warning in result.warnings:
                        self.message_user(request, warning, messages.WARNING)
        except PortalError as refusal:
            form.add_error(None, refusal.message)

    def get_form(self, request: HttpRequest, obj: Booking | None = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if obj and self.has_change_permission(request, obj):
            # The class is made for this request, but its declared fields are shared.
            opened = form.base_fields["opened"] = editing.opened_field()
            opened.initial = editing.facts_of(Viewer(actor_of(request)).see(find_booking(obj.pk)))
        return form

    def get_queryset(self, request: HttpRequest) -> QuerySet[Booking]:
        # The search runs on this too: a match on a private subject would give it away.
        readable = Viewer(actor_of(request)).readable_subjects
        return (
            super()
            .get_queryset(request)
            .annotate(readable_subject=Case(When(readable, then=F("subject")), default=Value("")))
        )

    def get_fields(self, request: HttpRequest, obj: Booking | None = None) -> list[Any]:
        place = ["room", "date", "start_time", "end_time", "attendees"]
        if obj is None:
            return [*place, "subject", "private", "employee"]
        # A history page passes an old version, which may be from before the booking became private.
        readable = Booking.objects.filter(Viewer(actor_of(request)).readable_subjects, pk=obj.pk).exists()
        edit = ["reason", "opened"] if self.has_change_permission(request, obj) else []
        facts = [name for name in self.readonly_fields if readable or name != "invited"]
        return [*place, *(["subject", "private"] if readable else []), *edit, *facts]

    def has_change_permission(self, request: HttpRequest, obj: Booking | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and (obj.cancelled_at or obj.is_over))

    @admin.display(description=_("time"), ordering="start_time")
    def time(self, booking: Booking) -> str:
        return str(booking.span)

    @admin.display(description=_("subject"))
    def shown_subject(self, booking: _ListedBooking) -> str:
        return booking.readable_subject

    @admin.display(description=_("organiser"), ordering="organizer__employee__code")
    def organized_by(self, booking: Booking) -> str:
        return booking.organizer_name

    @admin.display(description=_("Invitees"))
    def invited(self, booking: Booking) -> str:
        return some_of([each.employee for each in booking.invitees if not each.is_declined]) or "-"

    @admin.action(description=_("Cancel the selected bookings"), permissions=["change"])
    def cancel_these(self, request: HttpRequest, bookings: QuerySet[Booking]) -> None:
        self._cancel(request, bookings, "this")

    @admin.action(description=_("Cancel them and the following in their series"), permissions=["change"])
    def cancel_following(self, request: HttpRequest, bookings: QuerySet[Booking]) -> None:
        self._cancel(request, bookings, "following")

    @admin.action(description=_("Cancel their whole series"), permissions=["change"])
    def cancel_series(self, request: HttpRequest, bookings: QuerySet[Booking]) -> None:
        self._cancel(request, bookings, "series")

    def _cancel(self, request: HttpRequest, bookings: QuerySet[Booking], scope: changes.Scope) -> None:
        keys, reason = bookings.values_list("pk", flat=True), request.POST.get("reason", "")
        count = len(changes.cancel_each(actor_of(request), keys, scope, reason))
        self.message_user(request, _("Bookings cancelled: %(count)d.") % {"count": count})
