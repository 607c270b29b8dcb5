"""Bookings in the admin. They are cancelled, never deleted, and a private subject stays hidden from HR too."""

from functools import partial
from typing import Any, Protocol

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelect
from django.contrib.auth.models import User
from django.db.models import Case, F, QuerySet, Value, When
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from meetingrooms.bookings import changes
from meetingrooms.bookings.creating import book
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.models import Booking
from officeportal.company.models import Employee
from officeportal.core.adminbase import HistoryAdmin, actor_of


class BookingAdminForm(forms.ModelForm[Booking]):
    employee = forms.ModelChoiceField(
        Employee.objects.all(),
        required=False,
        label=_("Organiser"),
        help_text=_("Leave it empty to book in your own name."),
        # The widget searches the model that a field points to, and any field that points to an employee will do.
        widget=AutocompleteSelect(Employee._meta.get_field("manager"), admin.site),
    )

    def clean_employee(self) -> Employee | None:
        employee: Employee | None = self.cleaned_data["employee"]
        if employee and not self.instance.pk:
            self.instance.organizer = employee.user
        return employee


class _ListedBooking(Protocol):
    readable_subject: str


class StatusFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("coming", _("Coming")), ("live", _("Not cancelled")), ("cancelled", _("Cancelled"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        narrowed = {
            "coming": queryset.coming,
            "live": queryset.live,
            "cancelled": partial(queryset.exclude, cancelled_at=None),
        }
        return narrowed.get(self.value() or "", queryset.all)()


@admin.register(Booking)
class BookingAdmin(HistoryAdmin[Booking]):
    form = BookingAdminForm
    list_display = ["id", "date", "time", "room", "shown_subject", "organized_by", "private", "repeat", "cancelled_at"]
    list_display_links = ["id", "date"]
    list_filter = [StatusFilter, "room", "private"]
    list_select_related = ["room", "organizer__employee"]
    ordering = ["-date", "start_time"]
    search_fields = ["room__code", "room__name", "readable_subject", "organizer__employee__name", "organizer__username"]
    autocomplete_fields = ["room"]
    readonly_fields = ["organized_by", "repeat", "booked_by", "created_at", "cancelled_at"]
    date_hierarchy = "date"
    actions = ["cancel_these", "cancel_following", "cancel_series"]

    @staticmethod
    def save_service(actor: User, booking: Booking) -> None:
        if booking.pk is None:
            booking.pk = book(actor, booking).booking.pk
            return
        names = ("room", "date", "start_time", "end_time", "subject", "private")
        change = changes.Change(attendees=booking.attendees or 0, **{name: getattr(booking, name) for name in names})
        changes.update(actor, booking.pk, change)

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
        return [*place, *(["subject", "private"] if readable else []), *self.readonly_fields]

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
        count = sum(len(changes.cancel(actor_of(request), booking.pk, scope)) for booking in bookings)
        self.message_user(request, _("Bookings cancelled: %(count)d.") % {"count": count})
