"""Writes to employees and departments."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from officeportal.company import access
from officeportal.company.models import Department, Employee
from officeportal.company.roster import save_employees
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import plain

_DEEPEST_DEPARTMENT = 20


def save_employee(actor: User, employee: Employee, effective: date | None = None) -> None:
    """Adds or changes an employee, as `save_employees` does. A new one gets a sign-in, with no password yet."""
    if refusal := save_employees(actor, [employee], [effective])[0]:
        raise refusal


@transaction.atomic
def delete_employee(actor: User, employee: Employee) -> None:
    """For someone entered by mistake: records that refer to a person protect them from this."""
    user = employee.user
    access.require_hr(actor)
    if user.pk in access.guarded_from(actor):
        raise access.sign_in_refusal(user)
    employee.delete()
    if not user.is_superuser:
        user.is_active = False
        user.username = f"{user.username[:100]}-deleted-{user.pk}"
        user.save(update_fields=["is_active", "username"])


@transaction.atomic
def save_department(actor: User, department: Department) -> None:
    access.require_hr(actor)
    department.name = plain(department.name)
    if "/" in department.name:
        raise PortalError(_("A department's name cannot hold “/”. Choose a parent department instead."))
    parent = department.parent
    if department.pk and parent and f"{parent.path}/".startswith(f"{department.path}/"):
        raise PortalError(_("A department cannot be inside itself."))
    department.path = f"{parent.path}/{department.name}" if parent else department.name
    if department.path.count("/") >= _DEEPEST_DEPARTMENT or len(department.path) > 1000:
        raise PortalError(_("Departments may be nested at most %(levels)d deep.") % {"levels": _DEEPEST_DEPARTMENT})
    if Department.objects.filter(path__iexact=department.path).exclude(pk=department.pk).exists():
        raise PortalError(_("The department “%(path)s” already exists.") % {"path": department.path}, "conflict")
    validate(department)
    department.save_as(actor)
    for child in department.children.all():
        save_department(actor, child)


def delete_department(actor: User, department: Department) -> None:
    access.require_hr(actor)
    department.delete()


@transaction.atomic
def ensure_department(actor: User, path: str) -> Department | None:
    """The department at a path such as 研发部/后端组, with any missing level added."""
    department = None
    for name in filter(None, map(str.strip, plain(path).split("/"))):
        parent = department
        department = Department.objects.filter(parent=parent, name__iexact=name).first()
        if department is None:
            department = Department(name=name, parent=parent)
            save_department(actor, department)
    return department
