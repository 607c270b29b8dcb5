"""Closures in the admin. One cancels only the bookings that its form has listed, and only once that is confirmed."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from meetingrooms import rooms
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.models import Booking, Closure
from meetingrooms.wording import title_of
from officeportal.core.adminbase import HistoryAdmin, actor_of
from officeportal.core.errors import PortalError
from officeportal.core.notation import key_of
from officeportal.core.text import dotted


class _ClosureForm(forms.ModelForm[Closure]):
    listed = forms.CharField(label="", widget=forms.HiddenInput, required=False)
    # It has a box once there is a list to confirm.
    confirmed = forms.BooleanField(label="", widget=forms.HiddenInput, required=False)

    @property
    def confirmed_keys(self) -> set[int]:
        return set(map(key_of, self.cleaned_data["listed"].split())) if self.cleaned_data["confirmed"] else set()

    def ask_about(self, bookings: list[Booking], viewer: Viewer) -> None:
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data["listed"], self.data["confirmed"] = " ".join(str(each.pk) for each in bookings), ""
        lines = (
            [dotted(each, each.organizer_name, title_of(viewer.see(each).subject, private=each.private))]
            for each in bookings
        )
        box, field = self["confirmed"], self.fields["confirmed"]
        field.widget = forms.CheckboxInput()
        box.label = ngettext(
            "Cancel this %(count)d booking, and tell its organiser and invitees",
            "Cancel these %(count)d bookings, and tell their organisers and invitees",
            len(bookings),
        ) % {"count": len(bookings)}
        field.help_text = box.help_text = format_html_join(mark_safe("<br>"), "{}", lines)


@admin.register(Closure)
class ClosureAdmin(HistoryAdmin[Closure]):
    form = _ClosureForm
    save_service = staticmethod(rooms.save_closure)
    delete_service = staticmethod(rooms.delete_closure)
    list_display = ["start", "end", "closed_room", "reason"]
    list_filter = ["room"]
    list_select_related = ["room"]
    search_fields = ["room__code", "room__name", "reason"]
    autocomplete_fields = ["room"]
    date_hierarchy = "start"
    fields = ["room", "start", "end", "reason", "listed", "confirmed"]

    def save_model(self, request: HttpRequest, obj: Closure, form: Any, change: bool) -> None:
        try:
            cancelled = rooms.save_closure(actor_of(request), obj, form.confirmed_keys)
        except PortalError as refusal:
            form.add_error(None, refusal.message)
            if refusal.kind == "conflict":
                form.ask_about(rooms.bookings_during(obj), Viewer(actor_of(request)))
        else:
            if cancelled:
                self.message_user(request, _("Bookings cancelled: %(count)d.") % {"count": len(cancelled)})

    @admin.display(description=_("room"), ordering="room__code")
    def closed_room(self, closure: Closure) -> str:
        return str(closure.room or _("All rooms"))
