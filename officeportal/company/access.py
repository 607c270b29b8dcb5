"""Who may see and do what. Every service asks here."""

from collections import defaultdict
from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.roles import HR_GROUP as HR_GROUP
from officeportal.core.roles import is_hr as is_hr
from officeportal.core.roles import require_hr as require_hr
from officeportal.core.roles import stored as stored

SUPERUSER = "superuser"


def operator() -> User:
    """The acting user of a command: whoever runs one holds the database anyway. It is never stored."""
    return User(username="operator", is_superuser=True)


def employee_of(user: User) -> Employee | None:
    return getattr(user, "employee", None)


def can_sign_in(user: User) -> bool:
    employee = employee_of(user)
    return user.is_active and not (employee and employee.has_left)


def is_self(actor: User, employee: Employee) -> bool:
    return employee.user_id == actor.pk


def is_manager(user: User) -> bool:
    employee = employee_of(user)
    return employee is not None and employee.reports.exists()


def has_team(user: User) -> bool:
    """Whether they may see anyone but themselves."""
    return is_hr(user) or is_manager(user)


def managers_of(employee: Employee) -> Iterator[Employee]:
    """The line above someone, nearest first."""
    seen = {employee.pk}
    while employee.manager and employee.manager.pk not in seen:
        employee = employee.manager
        seen.add(employee.pk)
        yield employee


def approver_of(employee: Employee) -> Employee | None:
    """The nearest manager who can sign in. With none, HR decides."""
    return next((manager for manager in managers_of(employee) if can_sign_in(manager.user)), None)


def oversees(actor: User, employee: Employee) -> bool:
    """Whether the actor is HR or stands above the employee."""
    return is_hr(actor) or any(is_self(actor, manager) for manager in managers_of(employee))


def require_visible(actor: User, employee: Employee) -> None:
    if not (is_self(actor, employee) or oversees(actor, employee)):
        raise PortalError(
            _("You do not have permission to see the records of %(person)s. Only they, their managers and HR do.")
            % {"person": employee},
            "forbidden",
        )


def visible_employees(actor: User) -> QuerySet[Employee]:
    """Everyone whose attendance and requests the actor may see, leavers included."""
    if is_hr(actor):
        return Employee.objects.all()
    own = employee_of(actor)
    visible: set[int] = set()
    level = {own.pk} if own else set()
    while level:
        visible |= level
        level = set(Employee.objects.filter(manager__in=level).values_list("pk", flat=True)) - visible
    return Employee.objects.filter(pk__in=visible)


def outranks(user: User, actor: User) -> bool:
    """HR looks after ordinary sign-ins. Control of an administrator's would make HR one."""
    return (user.is_superuser or user.is_staff) and not actor.is_superuser and user != actor


def require_account_control(actor: User, user: User) -> None:
    require_hr(actor)
    if outranks(user, actor):
        raise sign_in_refusal(user)


def sign_in_refusal(user: User) -> PortalError:
    if user.is_superuser or user.is_staff:
        message = _("%(username)s is an administrator, so only a superuser may change how they sign in.")
    else:
        message = _("%(username)s has a role, such as HR, so only a superuser may change how they sign in.")
    return PortalError(message % {"username": user.username}, "forbidden")


def roles_by_user(only: User | None = None) -> dict[int, set[str]]:
    """Each user who has more than an employee's rights, with a name for each such right."""
    users = User.objects.filter(pk=only.pk) if only else User.objects.all()
    sources = {
        SUPERUSER: Q(is_superuser=True),
        "staff": Q(is_staff=True),
        "hr": Q(groups__name=HR_GROUP),
    }
    roles = defaultdict(set)
    for role, condition in sources.items():
        for key in users.filter(condition).values_list("pk", flat=True):
            roles[key].add(role)
    for path in ("user_permissions", "groups__permissions"):
        held = users.filter(**{f"{path}__isnull": False})
        for key, app, name in held.values_list("pk", f"{path}__content_type__app_label", f"{path}__codename"):
            roles[key].add(f"{app}.{name}")
    return dict(roles)


def guarded_from(actor: User, roles: dict[int, set[str]] | None = None) -> set[int]:
    """The users whose username, address and password links are not the actor's to touch: others with a role.

    `roles` is `roles_by_user()`, from a caller who has it already.
    """
    if actor.is_superuser:
        return set()
    return (roles_by_user() if roles is None else roles).keys() - {actor.pk}
