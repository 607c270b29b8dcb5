import re
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from attendance.models import AttendanceGroup, Site
from attendance.punches import sites
from officeportal.core.adminbase import HistoryAdmin, linked
from officeportal.core.context import caller_address
from officeportal.core.notation import plain
from officeportal.core.text import name_some

_NUMBER = r"([-+]?\d{1,3}(?:\.\d{1,20})?)"
_DEGREES = re.compile(rf"\(?{_NUMBER}(?:[\s,;]+{_NUMBER})?\)?", re.ASCII)


class _DegreesField(forms.Field):
    """One number, or the pair that a map copies."""

    def to_python(self, value: Any) -> list[float]:
        if not (text := plain(str(value or ""))):
            return []
        if not (match := _DEGREES.fullmatch(text)):
            raise forms.ValidationError(_("Write decimal degrees, such as 39.9087, or paste the pair from a map."))
        return [float(each) for each in match.groups() if each]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(data != ("" if initial is None else str(initial)))


class SiteForm(forms.ModelForm[Site]):
    latitude = _DegreesField(
        label=_("Latitude"), required=False, help_text=_("Or paste a map's pair here, such as 116.3975,39.9087.")
    )
    longitude = _DegreesField(label=_("Longitude"), required=False)

    class Meta:
        model = Site
        fields = ["name", "system", "latitude", "longitude", "radius", "networks"]
        widgets = {"networks": forms.Textarea({"rows": 2, "class": "vLargeTextField"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if (address := caller_address.get()) and (networks := self.fields.get("networks")):
            seen = _("The portal sees you at %(address)s.") % {"address": address}
            networks.help_text = format_html("{} {}", networks.help_text, seen)

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        north, east = typed.pop("latitude", []), typed.pop("longitude", [])
        if pair := next((each for each in (north, east) if len(each) == 2), None):
            typed |= sites.pasted_pair(pair[0], pair[1], typed.get("system", ""))._asdict()
        else:
            typed |= {"latitude": next(iter(north), None), "longitude": next(iter(east), None)}
        super().clean()
        return typed


@admin.register(Site)
class SiteAdmin(HistoryAdmin[Site]):
    save_service = staticmethod(sites.save_site)
    delete_service = staticmethod(sites.delete_site)
    form = SiteForm
    change_form_template = "attendance/site_form.html"
    list_display = ["name", "position", "radius", "networks", "used_by"]
    search_fields = ["name"]
    fieldsets = [
        (None, {"fields": ["name"]}),
        (_("By position"), {"fields": ["system", "latitude", "longitude", "radius"]}),
        (_("By network"), {"fields": ["networks"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        return super().get_queryset(request).prefetch_related("groups")

    @admin.display(description=_("latitude, longitude"))
    def position(self, site: Site) -> str | None:
        if site.latitude is None:
            return None
        return f"{site.latitude}, {site.longitude} · {site.get_system_display()}"

    @admin.display(description=_("attendance groups"))
    def used_by(self, site: Site) -> str | None:
        return name_some(list(site.groups.all()), 5) or None

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would only unlink the groups."""
        *others, protected = super().get_deleted_objects(objs, request)
        return *others, [*protected, *map(linked, AttendanceGroup.objects.filter(sites__in=objs).distinct())]

    def save_model(self, request: HttpRequest, obj: Site, form: forms.ModelForm[Site], change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.errors:
            return
        if obj.centre and not settings.PUBLIC_URL.startswith("https:"):
            warning = _("Phones give a position only over https, and the portal's PUBLIC_URL is not an https address.")
            self.message_user(request, warning, messages.WARNING)
        if settings.CLOCK_IN_NETWORKS or not settings.CLOCK_IN_ENABLED:
            warning = _("The portal's CLOCK_IN setting limits every punch too, at a site and in the field.")
            self.message_user(request, warning, messages.WARNING)
        if not change and "_popup" not in request.POST:
            groups = reverse("admin:attendance_attendancegroup_changelist")
            next_step = _("Next, choose it in each attendance group that clocks in there")
            self.message_user(request, format_html('<a href="{}">{}</a>', groups, next_step))
