"""The base of every admin page for HR data: open to HR, and writing only through services."""

from collections.abc import Callable
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from django.contrib import admin, messages
from django.contrib.admin import helpers
from django.contrib.admin.options import IS_POPUP_VAR, TO_FIELD_VAR
from django.contrib.admin.utils import unquote
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _
from simple_history.admin import SimpleHistoryAdmin

from officeportal.core import roles
from officeportal.core.errors import PortalError

Record = TypeVar("Record", bound=Model)

# One page asks dozens of times.
_is_hr: WeakKeyDictionary[HttpRequest, bool] = WeakKeyDictionary()


def actor_of(request: HttpRequest) -> User:
    """The user of a request that has passed a sign-in check."""
    return cast(User, request.user)


class _FormRefused(PortalError):
    def __init__(self, form: ModelForm[Any], formsets: list[Any]) -> None:
        super().__init__(" ".join(map(str, form.non_field_errors())))
        self.form = form
        self.formsets = formsets


class ServiceAdmin(admin.ModelAdmin[Record]):
    """Set `save_service` and `delete_service` to `staticmethod(service)`; leave one out to forbid that write.

    A PortalError from either, or from an action, undoes the whole request and is shown to the user.
    """

    save_service: Callable[[User, Any], object] | None = None
    delete_service: Callable[[User, Any], object] | None = None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Record | None = None) -> bool:
        if request not in _is_hr:
            _is_hr[request] = roles.is_hr(request.user)
        return _is_hr[request]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Record | None = None) -> bool:
        return self.save_service is not None and self.has_view_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Record | None = None) -> bool:
        return self.delete_service is not None and self.has_view_permission(request)

    def save_model(self, request: HttpRequest, obj: Record, form: ModelForm[Record], change: bool) -> None:
        assert self.save_service
        try:
            self.save_service(actor_of(request), obj)
        except PortalError as refusal:
            form.add_error(None, refusal.message)

    def save_related(self, request: HttpRequest, form: ModelForm[Record], formsets: Any, change: bool) -> None:
        # Raised here, the first hook that has the inlines too. It rolls the view's transaction back.
        if form.errors:
            raise _FormRefused(form, formsets)
        super().save_related(request, form, formsets, change)

    def delete_model(self, request: HttpRequest, obj: Record) -> None:
        assert self.delete_service
        self.delete_service(actor_of(request), obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> None:
        for obj in queryset:
            self.delete_model(request, obj)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        try:
            return super().changeform_view(request, object_id, form_url, extra_context)
        except _FormRefused as refusal:
            obj = self.get_object(request, unquote(object_id), request.POST.get(TO_FIELD_VAR)) if object_id else None
            context = self._form_context(request, obj, refusal.form, refusal.formsets) | (extra_context or {})
            return self.render_change_form(request, context, obj is None, obj is not None, form_url, obj)

    def _form_context(
        self, request: HttpRequest, obj: Record | None, form: ModelForm[Record], formsets: list[Any]
    ) -> dict[str, Any]:
        """What Django shows for an invalid form: all that was typed, and the errors."""
        fieldsets: list[Any] = list(self.get_fieldsets(request, obj))
        readonly = self.get_readonly_fields(request, obj)
        admin_form = helpers.AdminForm(form, fieldsets, self.get_prepopulated_fields(request, obj), readonly, self)
        inlines = self.get_inline_formsets(request, formsets, self.get_inline_instances(request, obj), obj)
        return self.admin_site.each_context(request) | {
            "title": (_("Change %s") if obj else _("Add %s")) % self.opts.verbose_name,
            "subtitle": obj and str(obj),
            "adminform": admin_form,
            "object_id": obj and obj.pk,
            "original": obj,
            "is_popup": IS_POPUP_VAR in request.POST,
            "to_field": request.POST.get(TO_FIELD_VAR),
            "media": sum((inline.media for inline in inlines), self.media + admin_form.media),
            "inline_admin_formsets": inlines,
            "errors": helpers.AdminErrorList(form, formsets),
            **dict.fromkeys(("show_save", "show_save_and_continue"), "_saveasnew" not in request.POST),
            "preserved_filters": self.get_preserved_filters(request),
        }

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
