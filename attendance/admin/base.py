from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django_stubs_ext import StrOrPromise

from officeportal.core.adminbase import HistoryAdmin, Record, ServiceAdmin, is_key
from officeportal.core.errors import PortalError


class SeveralField(forms.ModelMultipleChoiceField[Record]):
    """Django's own would ask the database for a number that is too large to be a key."""

    def clean(self, value: Any) -> Any:
        assert self.queryset is not None
        for key in value or ():
            if not is_key(self.queryset.model, str(key)):
                raise ValidationError(self.error_messages["invalid_pk_value"], params={"pk": key})
        return super().clean(value)


class EmployeeRecordAdmin(HistoryAdmin[Record]):
    """For rows that belong to one employee."""

    search_fields = ["employee__code", "employee__name", "employee__department__path"]
    show_full_result_count = False


class TaskMixin(ServiceAdmin[Record]):
    """A list with a button for one task, such as closing a month, which has a form of its own."""

    change_list_template = "attendance/task_list.html"
    task_title: StrOrPromise
    task_help: StrOrPromise
    task_form: type[forms.Form]

    def run_task(self, request: HttpRequest, answers: dict[str, Any]) -> str:
        """Does the task, and says what was done."""
        raise NotImplementedError

    def task_initial(self, request: HttpRequest) -> dict[str, Any]:
        """What the form starts with, from its address."""
        return {}

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_task"
        return [path("task/", self.admin_site.admin_view(self.task_view), name=name), *super().get_urls()]

    def task_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        form = self.task_form(request.POST if request.method == "POST" else None, initial=self.task_initial(request))
        if form.is_valid():
            try:
                self.message_user(request, self.run_task(request, form.cleaned_data))
            except PortalError as refusal:
                for line in refusal.message.splitlines():
                    form.add_error(None, line)
            else:
                return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")
        context = {"title": self.task_title, "help": self.task_help, "form": form, "opts": self.opts}
        return render(request, "attendance/task_form.html", self.admin_site.each_context(request) | context)


class TaskAdmin(TaskMixin[Record], HistoryAdmin[Record]):
    """The same, for a model with a history."""
