"""A form's field for one step of a flow: a role, or a person who is found by typing."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelect
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from attendance.flows.notation import MANAGERS, ROLES, FlowStep, role_name, role_of
from attendance.models import ApprovalFlow, GroupMembership
from officeportal.company import directory
from officeportal.company.models import Employee
from officeportal.core.notation import key_of, plain

# The others are found by typing.
_USUAL_ROLES = (*MANAGERS[:3], ApprovalFlow.HR)
_PAGE_SIZE = 20


def _label(person: Employee) -> str:
    """With the department, which tells namesakes apart."""
    return f"{person} {person.department_path}".strip()


def _person(value: str) -> Employee | None:
    return Employee.objects.select_related("department").filter(pk=key).first() if (key := key_of(value)) else None


def suggestions(actor: User, term: str, page_number: str, *, with_roles: bool) -> dict[str, Any]:
    """As Select2 reads them."""
    people = directory.without_leavers(directory.search_employees(actor, query=term, department=None))
    page = Paginator(people, _PAGE_SIZE).get_page(page_number)
    word = plain(term).casefold()
    roles = [role for role in ROLES if role == role_of(word) or word in f"{role} {role_name(role)}".casefold()]
    offered = (roles if word else _USUAL_ROLES) if with_roles and page.number == 1 else ()
    results = [{"id": role, "text": role_name(role)} for role in offered]
    results += [{"id": str(person.pk), "text": _label(person)} for person in page]
    return {"results": results, "pagination": {"more": page.has_next()}}


class _StepSelect(AutocompleteSelect):
    def __init__(self, url_name: str, placeholder: object) -> None:
        # Django completes through a relation, and any to an employee will do.
        super().__init__(GroupMembership._meta.get_field("employee"), admin.site)
        self.url_name, self.placeholder = url_name, placeholder

    def get_url(self) -> str:
        return reverse(self.url_name)

    def build_attrs(self, base_attrs: Any, extra_attrs: Any = None) -> dict[str, Any]:
        return super().build_attrs(base_attrs, extra_attrs) | {"data-placeholder": self.placeholder}

    def optgroups(self, name: str, value: Any, attrs: Any = None) -> Any:
        chosen = {role: role_name(role) for role in value if role in ROLES}
        chosen |= {key: _label(person) for key in value if (person := _person(key))}
        options = [self.create_option(name, key, label, bool(key), 0) for key, label in ({"": ""} | chosen).items()]
        return [(None, options, 0)]


class StepField(forms.Field):
    default_error_messages = {"invalid": _("Choose one from the list.")}

    def __init__(self, label: object, *, with_roles: bool = True) -> None:
        self.roles = ROLES if with_roles else ()
        widget = (
            _StepSelect("admin:attendance_approvalflow_steps", _("Choose a role, or type a name"))
            if with_roles
            else _StepSelect("admin:attendance_approvalflow_people", _("Name or ID"))
        )
        super().__init__(label=label, required=False, widget=widget)  # type: ignore[arg-type]

    def to_python(self, value: Any) -> FlowStep | None:
        if not value or str(value) in self.roles:
            return value or None
        if not (person := _person(value)):
            raise forms.ValidationError(self.error_messages["invalid"])
        return person.pk
