"""The base of every admin page for HR data: open to HR, and writing only through services."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from simple_history.admin import SimpleHistoryAdmin

from officeportal.company import access
from officeportal.core.errors import PortalError

Record = TypeVar("Record", bound=Model)


def actor_of(request: HttpRequest) -> User:
    """The user of a request that has passed a sign-in check."""
    return cast(User, request.user)


class ServiceAdmin(admin.ModelAdmin[Record]):
    """Set `save_service` and `delete_service` to `staticmethod(service)`; leave one out to forbid that write.

    A PortalError from either, or from an action, undoes the whole request and is shown to the user.
    """

    save_service: Callable[[User, Any], object] | None = None
    delete_service: Callable[[User, Any], object] | None = None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Record | None = None) -> bool:
        # One page asks this dozens of times.
        if "is_hr" not in vars(request):
            vars(request)["is_hr"] = access.is_hr(request.user)
        return bool(vars(request)["is_hr"])

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Record | None = None) -> bool:
        return self.save_service is not None and self.has_view_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Record | None = None) -> bool:
        return self.delete_service is not None and self.has_view_permission(request)

    def save_model(self, request: HttpRequest, obj: Record, form: ModelForm[Record], change: bool) -> None:
        assert self.save_service
        self.save_service(actor_of(request), obj)

    def delete_model(self, request: HttpRequest, obj: Record) -> None:
        assert self.delete_service
        self.delete_service(actor_of(request), obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> None:
        for obj in queryset:
            self.delete_model(request, obj)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except PortalError as refusal:
            # The second pass shows the form again, with what was typed and the refusal.
            vars(request)["refusal"] = refusal
            return super().changeform_view(request, *args, **kwargs)

    def get_form(
        self, request: HttpRequest, obj: Record | None = None, change: bool = False, **kwargs: Any
    ) -> type[ModelForm[Record]]:
        form = super().get_form(request, obj, change, **kwargs)
        if (refusal := vars(request).get("refusal")) is None:
            return form

        def clean(self: ModelForm[Record]) -> None:
            raise ValidationError(refusal.message)

        return type(form.__name__, (form,), {"clean": clean})

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._all_or_nothing(super().changelist_view, request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._all_or_nothing(super().delete_view, request, *args, **kwargs)

    def _all_or_nothing(
        self, view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        try:
            with transaction.atomic():
                return view(request, *args, **kwargs)
        except PortalError as refusal:
            self.message_user(request, refusal.message, messages.ERROR)
            return HttpResponseRedirect(request.get_full_path())


class HistoryAdmin(ServiceAdmin[Record], SimpleHistoryAdmin):  # type: ignore[misc]
    """For a model with `HistoricalRecords`: its history page shows each change's old and new values."""
