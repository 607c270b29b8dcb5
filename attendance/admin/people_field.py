"""A form's field for several people, who are found by typing."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelectMultiple
from django.core.exceptions import ValidationError
from django.utils.translation import pgettext_lazy

from attendance.models import GroupMembership
from officeportal.company.models import Employee
from officeportal.core.adminbase import is_key


class _PeopleSelect(AutocompleteSelectMultiple):
    @property
    def media(self) -> forms.Media:
        return super().media + forms.Media(js=["admin/js/autocomplete.js", "attendance/people_field.js"])

    def build_attrs(self, base_attrs: Any, extra_attrs: Any = None) -> dict[str, Any]:
        # Select2's button that clears them all is not a list item, which breaks the list for a screen reader.
        return super().build_attrs(base_attrs, extra_attrs) | {"data-allow-clear": "false"}

    def optgroups(self, name: str, value: Any, attrs: Any = None) -> Any:
        """To draw itself again, it would ask the database for what is no key."""
        return super().optgroups(name, [key for key in value if is_key(Employee, key)], attrs)


class PeopleField(forms.ModelMultipleChoiceField[Employee]):
    def __init__(self) -> None:
        # Django completes through a relation, and any to an employee will do.
        widget = _PeopleSelect(GroupMembership._meta.get_field("employee"), admin.site)
        super().__init__(Employee.objects.all(), label=pgettext_lazy("chosen", "People"), required=False, widget=widget)

    def clean(self, value: Any) -> Any:
        for key in value or ():
            if not is_key(Employee, key):
                raise ValidationError(self.error_messages["invalid_pk_value"], params={"pk": key})
        return super().clean(value)
