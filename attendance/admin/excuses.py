from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AdminDateWidget, AdminTextInputWidget
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from attendance.admin.base import EmployeeRecordAdmin, TaskAdmin
from attendance.admin.people_field import PeopleField
from attendance.models import Excuse
from attendance.models.validators import plausible_year
from attendance.scheduling import excuses
from officeportal.company import directory
from officeportal.company.models import Department
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_date


class ExcuseForm(forms.Form):
    date = forms.DateField(
        label=_("Date"), initial=timezone.localdate, validators=[plausible_year], widget=AdminDateWidget
    )
    people = PeopleField()
    department = forms.ModelChoiceField(
        Department.objects.all(), label=_("Or a department"), required=False, help_text=_("With its sub-departments.")
    )
    everyone = forms.BooleanField(label=_("Or everyone"), required=False)
    reason = forms.CharField(
        label=pgettext_lazy("argument", "Reason"),
        max_length=500,
        widget=AdminTextInputWidget,
        help_text=_("They and their managers see it on the day, with your name."),
    )
    undo = forms.BooleanField(label=_("Take the excuse back"), required=False)


@admin.register(Excuse)
class ExcuseAdmin(TaskAdmin[Excuse], EmployeeRecordAdmin[Excuse]):
    delete_service = staticmethod(excuses.delete_excuse)
    list_display = fields = ("employee", "date", "reason", "excused_by")
    list_filter = ["employee__department"]
    search_fields = [*EmployeeRecordAdmin.search_fields, "reason"]
    date_hierarchy = "date"
    ordering = ["-date", "employee__code"]
    # The task is how one is added, so the list needs no second button.
    change_list_template = "admin/change_list.html"
    task_title = _("Excuse a day")
    task_help = _("An excused day has no lateness, early leave, missing punch or absence. Deleting it undoes that.")
    task_form = ExcuseForm

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return self.task_view(request)

    def task_initial(self, request: HttpRequest) -> dict[str, Any]:
        """A day's page links here with `employee`, an ID, and `date`."""
        initial: dict[str, Any] = {}
        with suppress(PortalError):
            initial["date"] = parse_date(request.GET.get("date", ""))
        if code := request.GET.get("employee"):
            with suppress(PortalError):
                initial["people"] = [directory.find_employee(code)]
        return initial

    def run_task(self, request: HttpRequest, answers: dict[str, Any]) -> str:
        done = excuses.excuse_day(
            actor_of(request),
            answers["date"],
            answers["reason"],
            employees=[person.code for person in answers["people"]],
            department=answers["department"] and answers["department"].path,
            everyone=answers["everyone"],
            undo=answers["undo"],
        )
        if answers["undo"]:
            message = _("Excuses taken back for %(day)s: %(count)d.")
        elif done.left_out:
            message = _("People excused on %(day)s: %(count)d. Left out, with no shift that day: %(left_out)d.")
        else:
            message = _("People excused on %(day)s: %(count)d.")
        return message % {"day": answers["date"], "count": len(done.excuses), "left_out": done.left_out}

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Excuse]) -> None:
        excuses.delete_excuses(actor_of(request), list(queryset))
