"""The base of every admin page for HR data: open to HR, and writing only through services."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from django.contrib import admin, messages
from django.contrib.admin import helpers
from django.contrib.admin.options import IS_POPUP_VAR, TO_FIELD_VAR
from django.contrib.admin.utils import unquote
from django.contrib.auth.models import User
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Model, QuerySet
from django.forms import ModelForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from simple_history.admin import SimpleHistoryAdmin
from simple_history.models import DeletedObject
from simple_history.template_utils import HistoricalRecordContextHelper

from officeportal.core import roles
from officeportal.core.errors import PortalError
from officeportal.core.notation import format_moment, key_of

Record = TypeVar("Record", bound=Model)

# One page asks dozens of times.
_is_hr: WeakKeyDictionary[HttpRequest, bool] = WeakKeyDictionary()


def actor_of(request: HttpRequest) -> User:
    """The user of a request that has passed a sign-in check."""
    return cast(User, request.user)


def is_key(model: type[Model], text: str) -> bool:
    """Whether the database could be asked for a row with this primary key."""
    try:
        model._meta.pk.run_validators(model._meta.pk.to_python(text))
    except ValidationError:
        return False
    return "\0" not in text


def linked(record: Model) -> str:
    """As Django lists a record that keeps another from being deleted."""
    options = record._meta
    address = reverse(f"admin:{options.app_label}_{options.model_name}_change", args=[record.pk])
    return format_html('{}: <a href="{}">{}</a>', capfirst(options.verbose_name), address, record)


def all_or_nothing(
    view: Callable[[], HttpResponse],
    request: HttpRequest,
    block: Callable[[], AbstractContextManager[object]] = transaction.atomic,
) -> HttpResponse:
    """Runs a POST in a transaction. A PortalError undoes it, and is shown in the place of what the view had to say."""
    if request.method != "POST":
        return view()
    try:
        with block():
            return view()
    except PortalError as refusal:
        for message in [each for each in messages.get_messages(request) if each.level >= messages.WARNING]:
            messages.add_message(request, message.level, message.message)
        messages.error(request, refusal.message)
        return HttpResponseRedirect(request.get_full_path())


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
        return all_or_nothing(partial(super().changelist_view, request, *args, **kwargs), request)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return all_or_nothing(partial(super().delete_view, request, *args, **kwargs), request)


class _LocalValues(HistoricalRecordContextHelper):  # type: ignore[misc]
    def prepare_delta_change_value(self, change: Any, value: Any) -> Any:
        if isinstance(value, datetime):
            return format_moment(value) + (f":{value:%S}" if value.second else "")
        if isinstance(value, DeletedObject):
            # The library takes an empty relation for a deleted row too.
            return value.pk and _name_by_number(value.model, value.pk)
        return super().prepare_delta_change_value(change, value)


def _name_by_number(model: type[Model], key: object) -> str:
    return f"{model._meta.verbose_name} #{key}"


def _name_of(record: Model) -> str:
    try:
        return str(record)
    except ObjectDoesNotExist:
        return _name_by_number(type(record), record.pk)


@dataclass(frozen=True)
class _Named:
    """What the history page needs of a record, whose own name may need rows that are gone."""

    pk: object
    name: str

    def __str__(self) -> str:
        return self.name


class HistoryAdmin(ServiceAdmin[Record], SimpleHistoryAdmin):  # type: ignore[misc]
    """For a model with `HistoricalRecords`: its history page shows each change's old and new values."""

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not is_key(self.model, unquote(object_id)):
            raise Http404
        return super().history_view(request, object_id, extra_context)

    def history_form_view(self, request: HttpRequest, object_id: str, version_id: str, **kwargs: Any) -> Any:
        # The library would store a version again for anyone who may see it, past the checks of the record's own page.
        if request.method == "POST" or not self.has_view_permission(request):
            raise PermissionDenied
        if not (is_key(self.model, object_id) and key_of(version_id) and version_id.isdecimal()):
            raise Http404
        try:
            return super().history_form_view(request, object_id, version_id, **kwargs)
        except ObjectDoesNotExist:
            # It cannot be drawn without the rows that it refers to, but the list of changes can.
            return HttpResponseRedirect("../")

    def history_view_title(self, request: HttpRequest, obj: Record) -> str:
        return str(super().history_view_title(request, _name_of(obj)))

    def render_history_view(self, request: HttpRequest, template: str, context: Any, **kwargs: Any) -> Any:
        if "object" in context:
            context["object"] = _Named(context["object"].pk, _name_of(context["object"]))
        return super().render_history_view(request, template, context, **kwargs)

    def get_historical_record_context_helper(self, request: HttpRequest, historical_record: Any) -> Any:
        return _LocalValues(self.model, historical_record)
