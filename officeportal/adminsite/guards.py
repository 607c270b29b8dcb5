"""What the site adds to every model's pages, whichever app registers them: checks on all that is typed."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import BadRequest, ValidationError
from django.db import DataError
from django.http import HttpRequest
from django.utils.inspect import func_supports_parameter
from django.utils.translation import gettext as _

from officeportal.adminsite import lookups
from officeportal.core.adminbase import is_key
from officeportal.core.notation import why_unusual_year


def _require_usual_year(value: object) -> None:
    """Rules look at the days around a date, and zones shift a moment, so the calendar's ends would overflow."""
    if isinstance(value, date) and (refusal := why_unusual_year(value.year, value.isoformat()[:10])):
        raise ValidationError(refusal)


class _CheckedForm(forms.ModelForm[Any]):
    def clean(self) -> dict[str, Any] | None:
        # A date that is stored already does not stand in the way of other changes.
        for name in self.cleaned_data.keys() & self.changed_data:
            try:
                _require_usual_year(self.cleaned_data[name])
            except ValidationError as error:
                self.add_error(name, error)
        # To draw itself again, an autocomplete widget would ask the database for what is no key.
        for name in self.errors:
            if isinstance(self.fields.get(name), forms.ModelChoiceField) and name not in self.cleaned_data:
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data.pop(self.add_prefix(name), None)
        return super().clean()


class GuardedAdmin(admin.ModelAdmin[Any]):
    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        if request is None or not lookups.is_shown(self, request, lookup):
            return False
        # An extension's own rule may be one from before Django passed the request.
        inherited: Any = super().lookup_allowed
        takes_request = func_supports_parameter(inherited, "request")
        return bool(inherited(lookup, value, request) if takes_request else inherited(lookup, value))

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        try:
            return super().get_changelist_instance(request)
        except (IncorrectLookupParameters, ValueError, OverflowError, DataError) as error:
            if not request.GET:
                raise
            self.message_user(request, _("That filter is not valid, so the whole list is shown."), messages.WARNING)
            raise IncorrectLookupParameters(error) from error

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        edited = [
            str(key) for name, key in request.POST.items() if re.fullmatch(rf"form-\d+-{self.opts.pk.name}", name)
        ]
        if not all(is_key(self.model, key) for key in [*request.POST.getlist(ACTION_CHECKBOX_NAME), *edited]):
            raise BadRequest("A selected or edited row has an impossible key.")
        return super().changelist_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change=change, **kwargs)
        # The form's own `clean` need not call its parent's, so the checks stand in front of it.
        checked: Any = type(form.__name__, (_CheckedForm, form), {})
        # With whatever the page's own `get_form` has done to them.
        checked.base_fields = form.base_fields
        return checked

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """Of the values in the address, those that the form would accept."""
        initial: dict[str, Any] = super().get_changeform_initial_data(request)
        fields = self.get_form(request).base_fields
        for name in initial.keys() & fields.keys() & request.GET.keys():
            typed = initial.pop(name)
            field = forms.DateTimeField() if isinstance(fields[name], forms.SplitDateTimeField) else fields[name]
            with suppress(ValidationError, OverflowError):
                _require_usual_year(value := field.clean(typed))
                initial[name] = value if isinstance(value, date) else typed
        return initial
