from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminDateWidget
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from attendance.admin.base import EmployeeRecordAdmin, TaskAdmin
from attendance.admin.people_field import PeopleField
from attendance.models import AttendanceGroup, GroupMembership
from attendance.models.validators import plausible_year
from attendance.scheduling import groups, joining
from officeportal.company.models import Department
from officeportal.core.adminbase import actor_of

_NO_GROUP = "none"


def _group_choices() -> list[tuple[object, StrOrPromise]]:
    """Leaving is a choice of its own, or a forgotten field would take a department out of its group."""
    known = AttendanceGroup.objects.values_list("pk", "name")
    return [("", "---------"), *known, (_NO_GROUP, _("No group: back to the usual shift"))]


class JoinForm(forms.Form):
    group = forms.ChoiceField(label=_("Attendance group"), choices=_group_choices)
    start_date = forms.DateField(
        label=_("From the date"),
        required=False,
        initial=timezone.localdate,
        validators=[plausible_year],
        widget=AdminDateWidget,
        help_text=GroupMembership._meta.get_field("start_date").help_text,
    )
    people = PeopleField()
    department = forms.ModelChoiceField(
        Department.objects.all(),
        label=_("Department"),
        required=False,
        help_text=_("Those now in it and its sub-departments. Whoever comes later has to be added then."),
    )

    def clean_group(self) -> AttendanceGroup | None:
        key = self.cleaned_data["group"]
        return None if key == _NO_GROUP else AttendanceGroup.objects.get(pk=key)


class InForceFilter(admin.SimpleListFilter):
    title = _("date")
    parameter_name = "on"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, StrOrPromise]]:
        return [("today", _("In force today"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[GroupMembership]) -> QuerySet[GroupMembership]:
        if self.value() != "today":
            return queryset
        return queryset.filter(pk__in=joining.memberships_on(timezone.localdate()))


@admin.register(GroupMembership)
class GroupMembershipAdmin(TaskAdmin[GroupMembership], EmployeeRecordAdmin[GroupMembership]):
    save_service = staticmethod(groups.save_membership)
    delete_service = staticmethod(groups.delete_membership)
    list_display = ["employee", "group_or_none", "since"]
    list_filter = [InForceFilter, "group", "employee__department"]
    list_select_related = ["employee", "group"]
    autocomplete_fields = ["employee", "group"]
    ordering = ["employee__code", "start_date"]
    fieldsets = [
        (
            None,
            {
                "fields": ["employee", "group", "start_date"],
                "description": _("To move someone, add a row with the date. Changing a row changes its past days too."),
            },
        )
    ]
    task_title = _("Add people to a group")
    task_help = _("Choose people, a department, or both. If any of them cannot join, nobody does.")
    task_form = JoinForm

    @admin.display(description=_("attendance group"), ordering="group__name")
    def group_or_none(self, membership: GroupMembership) -> str:
        return str(membership.group or _("no group"))

    @admin.display(description=_("start date"), ordering="start_date")
    def since(self, membership: GroupMembership) -> str:
        return str(membership.start_date or _("From the beginning"))

    def task_initial(self, request: HttpRequest) -> dict[str, Any]:
        return {"group": request.GET.get("group")}

    def run_task(self, request: HttpRequest, answers: dict[str, Any]) -> str:
        done = joining.join_together(
            actor_of(request), answers["group"], answers["start_date"], answers["people"], answers["department"]
        )
        if done.moving_on:
            warning = _("For these people it holds only until a later change of group that is stored: %(people)s")
            self.message_user(request, warning % {"people": joining.name_people(done.moving_on)}, messages.WARNING)
        return _("People whose group changed: %(joined)d. Already so on that date: %(already)d.") % {
            "joined": done.joined,
            "already": done.already,
        }
