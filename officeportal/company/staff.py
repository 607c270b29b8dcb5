"""Writes to employees and departments."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from officeportal.company import access
from officeportal.company.errors import PortalError, validate
from officeportal.company.models import Department, Employee
from officeportal.company.notation import plain
from officeportal.company.signals import employee_saved

_DEEPEST_DEPARTMENT = 20


@transaction.atomic
def save_employee(actor: User, employee: Employee) -> None:
    """Adds or changes an employee. A new one gets a sign-in, with no password yet."""
    access.require_hr(actor)
    previous = Employee.objects.filter(pk=employee.pk).first() if employee.pk else None
    employee.code, employee.clock_id = plain(employee.code), plain(employee.clock_id)
    employee.name = " ".join(employee.name.split())
    validate(employee)
    if employee.hire_date and employee.end_date and employee.end_date < employee.hire_date:
        raise PortalError(_("The last day is before the hire date."))
    if employee.pk and employee.manager and employee in (employee.manager, *access.managers_of(employee.manager)):
        raise PortalError(
            _("%(manager)s cannot manage %(person)s: the reporting line would run in a circle.")
            % {"manager": employee.manager, "person": employee}
        )
    _attach_user(actor, employee, previous)
    employee.save()
    employee_saved.send(Employee, actor=actor, employee=employee, previous=previous)


def _attach_user(actor: User, employee: Employee, previous: Employee | None) -> None:
    if employee.user_id is None:
        namesake = User.objects.filter(username__iexact=employee.code).first()
        if namesake and access.employee_of(namesake):
            raise PortalError(_("Someone else already signs in as “%(username)s”.") % {"username": namesake.username})
        employee.user = namesake or User.objects.create_user(employee.code)
    if not previous or any(
        getattr(previous, key) != getattr(employee, key) for key in ("user_id", "email", "end_date")
    ):
        access.require_account_control(actor, employee.user)
    user = employee.user
    renamed = previous is not None and user.username == previous.code != employee.code
    if renamed and not User.objects.filter(username__iexact=employee.code).exists():
        user.username = employee.code
    user.first_name = employee.name
    if employee.email or (previous and previous.email):
        user.email = employee.email
    user.save(update_fields=["username", "first_name", "email"])


@transaction.atomic
def delete_employee(actor: User, employee: Employee) -> None:
    """For someone entered by mistake: records that refer to a person protect them from this."""
    user = employee.user
    access.require_account_control(actor, user)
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
    department.save()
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
