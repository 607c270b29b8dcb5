"""A form's field for several people or other records, which are found by typing."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelectMultiple
from django.utils.translation import pgettext_lazy

from attendance.admin.base import SeveralField
from attendance.models import GroupMembership
from officeportal.company.models import Employee
from officeportal.core.adminbase import Record, is_key


class _SearchingSelect(AutocompleteSelectMultiple):
    @property
    def media(self) -> forms.Media:
        return super().media + forms.Media(js=["admin/js/autocomplete.js", "attendance/people_field.js"])

    def build_attrs(self, base_attrs: Any, extra_attrs: Any = None) -> dict[str, Any]:
        # Select2's button that clears them all is not a list item, which breaks the list for a screen reader.
        return super().build_attrs(base_attrs, extra_attrs) | {"data-allow-clear": "false"}

    def optgroups(self, name: str, value: Any, attrs: Any = None) -> Any:
        """To draw itself again, it would ask the database for what is no key."""
        return super().optgroups(name, [key for key in value if is_key(self.field.related_model, str(key))], attrs)


class SearchedField(SeveralField[Record]):
    def __init__(self, relation: Any, **options: Any) -> None:
        """Django completes through a relation, and any to that model will do."""
        widget = _SearchingSelect(relation, admin.site)
        super().__init__(relation.related_model.objects.all(), required=False, widget=widget, **options)


class PeopleField(SearchedField[Employee]):
    def __init__(self) -> None:
        super().__init__(GroupMembership._meta.get_field("employee"), label=pgettext_lazy("chosen", "People"))
