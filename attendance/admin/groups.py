from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core.exceptions import PermissionDenied
from django.db.models import Count, OuterRef, QuerySet
from django.http import HttpRequest, JsonResponse
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from attendance.admin.people_field import SearchedField
from attendance.models import AttendanceGroup, Policy, Shift, Site
from attendance.reports.months import this_month
from attendance.rules.figures import rounded
from attendance.rules.groups import NoShift, Plan
from attendance.rules.shifts import ShiftRule
from attendance.scheduling import groups, joining, patterns
from attendance.wording import plan_name
from officeportal.core.adminbase import HistoryAdmin, actor_of
from officeportal.core.errors import PortalError, form_refusal
from officeportal.core.notation import parse_month
from officeportal.core.text import storable

_LONGEST_BRIEF = 120
_SITES = AttendanceGroup._meta.get_field("sites")


def _shift_field(**options: Any) -> forms.ModelChoiceField[Shift]:
    """With Django's button that adds a shift without leaving the form."""
    field = forms.ModelChoiceField(Shift.objects.all(), required=False, **options)
    relation: Any = Policy._meta.get_field("default_shift").remote_field
    field.widget = RelatedFieldWidgetWrapper(field.widget, relation, admin.site, can_add_related=True)
    return field


class GroupForm(forms.ModelForm[AttendanceGroup]):
    """The first three fields are not stored. They write the pattern, which is."""

    starting_point = forms.ChoiceField(
        label=_("Starting point"),
        required=False,
        choices=[("", "---------"), *((key, each.title) for key, each in patterns.STARTING_POINTS.items())],
        help_text=_("Fills in the pattern and the holidays below, which you can then change."),
    )
    day_shift = _shift_field(label=_("Shift"))
    night_shift = _shift_field(label=_("Night shift"), help_text=_("For a rotation with nights."))
    sites = SearchedField[Site](_SITES, label=_("Clock-in site"), help_text=_SITES.help_text)

    class Meta:
        model = AttendanceGroup
        fields = ["pattern", "pattern_start", "follows_holidays"]
        widgets = {"pattern": forms.Textarea({"rows": 3, "class": "vLargeTextField"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["pattern"] = "|".join(map(patterns.day_name, self.instance.days))

    def clean(self) -> dict[str, Any]:
        """Saved before it could fill the pattern, a starting point must not give a group that has none."""
        typed = self.cleaned_data
        if (point := patterns.STARTING_POINTS.get(typed.get("starting_point", ""))) and "pattern" in typed:
            try:
                pattern = point.pattern(typed.get("day_shift"), typed.get("night_shift"))
            except PortalError as refusal:
                raise forms.ValidationError(refusal.message) from refusal
            if pattern != typed["pattern"]:
                typed |= {"pattern": pattern, "follows_holidays": point.follows_holidays}
        super().clean()
        return typed


@admin.register(AttendanceGroup)
class AttendanceGroupAdmin(HistoryAdmin[AttendanceGroup]):
    save_service = staticmethod(groups.save_group)
    delete_service = staticmethod(groups.delete_group)
    form = GroupForm
    change_form_template = "attendance/group_form.html"
    list_display = ["name", "brief_pattern", "pattern_start", "follows_holidays", "hours_cycle", "people_today"]
    search_fields = ["name"]
    fieldsets = [
        (None, {"fields": ["name"]}),
        (
            _("Days of work"),
            {"fields": ["starting_point", "day_shift", "night_shift", "pattern", "pattern_start", "follows_holidays"]},
        ),
        (
            _("Overtime and lateness"),
            {"fields": ["overtime", "hours_cycle", "serious_late_minutes", "absent_late_minutes"]},
        ),
        (_("Where to clock in"), {"fields": ["sites", "field_punches"]}),
        (_("Punch corrections"), {"fields": ["corrections_per_month", "correction_days"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AttendanceGroup]:
        members = joining.memberships_on(timezone.localdate()).filter(group=OuterRef("pk"))
        return super().get_queryset(request).annotate(heads=members.values("group").annotate(n=Count("pk")).values("n"))

    @admin.display(description=_("pattern"))
    def brief_pattern(self, group: AttendanceGroup) -> str:
        return Truncator(patterns.in_brief(group)).chars(_LONGEST_BRIEF)

    @admin.display(description=_("people today"))
    def people_today(self, group: Any) -> str:
        return format_html(
            '<a href="{members}?on=today&amp;group__id__exact={key}">{heads}</a> · <a href="{join}">{add}</a>',
            members=reverse("admin:attendance_groupmembership_changelist"),
            key=group.pk,
            heads=group.heads or 0,
            join=_join_url(group),
            add=_("Add people"),
        )

    def save_model(
        self, request: HttpRequest, obj: AttendanceGroup, form: forms.ModelForm[AttendanceGroup], change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        if form.errors:
            return
        if warning := patterns.start_warning(obj):
            self.message_user(request, f"{obj}: {warning}", messages.WARNING)
        if not change:
            next_step = _("Next, add people to %(group)s") % {"group": obj}
            self.message_user(request, format_html('<a href="{}">{}</a>', _join_url(obj), next_step))

    def get_urls(self) -> list[URLPattern]:
        preview = self.admin_site.admin_view(require_POST(self._preview_view))
        return [path("preview/", preview, name="attendance_attendancegroup_preview"), *super().get_urls()]

    def _preview_view(self, request: HttpRequest) -> JsonResponse:
        """A month of the form as it stands, and the fields that its starting point has filled."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        form = GroupForm(request.POST)
        answer: dict[str, Any] = {}
        try:
            if not form.is_valid():
                raise form_refusal(form)
            draft = form.instance
            draft.name = storable(request.POST.get("name", ""))
            if form.cleaned_data["starting_point"]:
                answer["filled"] = {"pattern": draft.pattern, "followsHolidays": draft.follows_holidays}
            month = parse_month(typed) if (typed := request.POST.get("preview_month")) else this_month()
            context = _calendar(patterns.preview_month(actor_of(request), draft, month), month)
        except PortalError as refusal:
            context = {"refusal": refusal.message}
        return JsonResponse(answer | {"html": render_to_string("attendance/group_month.html", context)})


def _join_url(group: AttendanceGroup) -> str:
    return f"{reverse('admin:attendance_groupmembership_task')}?group={group.pk}"


def _calendar(preview: patterns.PatternMonth, month: date) -> dict[str, Any]:
    cells = [(day, _label(plan), _tone(plan, day.date)) for day, plan in preview.plans.items()]
    padded = [*[None] * month.weekday(), *cells]
    return {
        "preview": preview,
        "hours": f"{rounded(preview.scheduled_hours):g}",
        "weekdays": WEEKDAYS_ABBR.values(),
        "weeks": [padded[first : first + 7] for first in range(0, len(padded), 7)],
    }


def _label(plan: Plan) -> str:
    if not isinstance(plan, ShiftRule):
        return plan_name(plan)
    # A shift that is named after its hours would fill the cell with them.
    return f"{plan.hours[:5]}-{plan.hours[-5:]}" if plan.name == plan.hours else plan.name


def _tone(plan: Plan, day: date) -> str:
    if isinstance(plan, ShiftRule):
        return "night" if plan.on(day).is_night else "shift"
    return plan.value if isinstance(plan, NoShift) else "rest"
