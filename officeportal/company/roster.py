"""Adds and changes many employees with a handful of queries. They are judged together, as they will be in the end."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.company import access, rehires, superusers, transfers
from officeportal.company.models import Employee
from officeportal.company.signals import addresses_set, employee_saved, employees_changed
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import plain, why_unusual_year

_FIELDS = [field.attname for field in Employee._meta.fields if not field.primary_key]
_BATCH = 2000


@dataclass(eq=False)
class _Change:
    employee: Employee
    previous: Employee | None
    manager: Employee | None
    effective: date | None
    move: transfers.Move | None = None
    user: User | None = None
    takes_address: bool = False
    refusal: PortalError | None = None


@transaction.atomic
def save_employees(
    actor: User, employees: Sequence[Employee], effective: Sequence[date | None] = ()
) -> list[PortalError | None]:
    """Gives each one's refusal, or None if it was saved. A manager may be anywhere in the list, saved or not.

    A hire date after the stored last day is a rehire. A date in `effective` says that the person is in their record's
    department from that date on, even if it is today's: so give one only where a department was entered. Without one,
    another department is a correction or, in a rehire, a transfer on the hire date. Afterwards each record holds what
    is stored, which is today's department. `transfers.load_timelines` tells beforehand whether a date changes anything.
    """
    access.require_hr(actor)
    if not employees:
        return []
    keys = [employee.pk for employee in employees if employee.pk]
    stored = Employee.objects.select_related("user", "department").in_bulk(keys)
    changes = [
        _Change(employee, stored.get(employee.pk), employee.manager, day)
        for employee, day in zip(employees, effective or [None] * len(employees), strict=True)
    ]
    for change in changes:
        if change.previous:
            rehires.keep_earlier_period(change.employee, change.previous)
    accounts = _Accounts(actor, changes)
    for change in changes:
        try:
            _check(change.employee, change.effective)
            change.user = accounts.sign_in_for(actor, change)
        except PortalError as refusal:
            change.refusal = refusal
    _plan_moves([change for change in changes if not change.refusal])
    # Each refusal changes the end state, and so may bring on others.
    while accepted := [change for change in changes if not change.refusal]:
        refusals = dict([*_duplicates(accepted), *_broken_lines(accepted)]) or _write(actor, accepted)
        if not refusals:
            break
        for change, cause in refusals.items():
            change.refusal = cause
    transfers.store_moves(actor, [change.move for change in changes if change.move and not change.refusal])
    changed = [(change.previous, change.employee) for change in changes if change.previous and not change.refusal]
    added = [change.employee for change in changes if not (change.previous or change.refusal)]
    employees_changed.send(Employee, actor=actor, changes=changed, added=added)
    return [change.refusal for change in changes]


def _check(employee: Employee, effective: date | None) -> None:
    employee.code, employee.clock_id = plain(employee.code), plain(employee.clock_id)
    employee.name = " ".join(employee.name.split())
    validate(employee, queries=False)
    rehires.require_in_order(employee)
    if effective and (cause := why_unusual_year(effective.year, effective)):
        raise PortalError(cause)


def _plan_moves(changes: list[_Change]) -> None:
    timelines = transfers.load_timelines([change.previous for change in changes if change.previous])
    dated: dict[transfers.Move, _Change] = {}
    for change in changes:
        employee, previous, day = change.employee, change.previous, change.effective
        if not previous:
            continue
        before = timelines.get(previous.pk) or transfers.Timeline(previous.department)
        after = _following_rehire(before, previous, employee)
        is_rehire = len(employee.earlier_employment) > len(previous.earlier_employment)
        is_another = _is_new_value(change, "department_id")
        if is_another and not day and (is_rehire or employee.awaits_rehire):
            day = employee.hire_date
        if is_correction := is_another and not day:
            after = after.corrected(employee.department)
        elif day:
            after = after.moved(day, employee.department)
        employee.department = after.on(timezone.localdate())
        move = transfers.Move(employee, before, after)
        if notes := move.notes:
            change.move = move
            dated |= {move: change} if not is_correction else {}
        if _is_new_value(change, "earlier_employment"):
            notes.insert(0, _("rehired") if is_rehire else _("rehire undone"))
        if notes:
            employee.explain_change("; ".join(notes))
    for move, refusal in transfers.refusals_of(list(dated)).items():
        dated[move].refusal = refusal


def _following_rehire(timeline: transfers.Timeline, previous: Employee, employee: Employee) -> transfers.Timeline:
    """The transfer that came with a rehire moves with its date, and goes if it is undone."""
    back = previous.periods[-1][0]
    if not previous.earlier_employment or back not in timeline.moves or len(employee.periods) > len(previous.periods):
        return timeline
    if len(employee.periods) < len(previous.periods):
        return timeline.without(back)
    return timeline.without(back).moved(employee.periods[-1][0], timeline.moves[back])


class _Accounts:
    def __init__(self, actor: User, changes: list[_Change]) -> None:
        if actor.is_superuser and not all(change.employee.stays for change in changes):
            superusers.lock()  # Before the rows below, so that two such saves cannot wait for each other.
        users = User.objects.values_list("username", "pk", "employee")
        self._by_name = {username.upper(): (pk, employee) for username, pk, employee in users}
        wanted = [change.employee.user_id or self._named(change.employee.code)[0] for change in changes]
        # Locked, so that nobody gains a role between the checks here and the write.
        self._users = User.objects.select_for_update(no_key=True).order_by("pk").in_bulk(set(filter(None, wanted)))
        self._with_role = access.roles_by_user()
        self._guarded = access.guarded_from(actor, self._with_role)

    def _named(self, username: str) -> tuple[int | None, int | None]:
        return self._by_name.get(username.upper(), (None, None))

    def sign_in_for(self, actor: User, change: _Change) -> User:
        employee, previous = change.employee, change.previous
        user = self._users.get(employee.user_id or self._named(employee.code)[0]) or User(username=employee.code)
        if self._named(user.username)[1] not in (None, employee.pk):
            is_same_id = Employee.objects.filter(user=user, code__iexact=employee.code).exists()
            message = _("Someone else already signs in as “%(username)s”.") % {"username": user.username}
            raise PortalError(_("This employee ID is taken.") if is_same_id else message)
        is_relinked = _is_new_value(change, "user_id")
        if access.outranks(user, actor) and (is_relinked or _moves_last_day(change)):
            raise access.sign_in_refusal(user)
        has_role = user.pk in self._with_role
        is_guarded = user.pk in self._guarded
        # An address is copied only when it is entered: HR may have chosen the stored one.
        is_entered = employee.email != (previous.email if previous else "")
        change.takes_address = is_entered or (is_relinked and bool(employee.email) and not has_role)
        if is_guarded and is_entered and employee.email != user.email:
            raise access.sign_in_refusal(user)
        is_named_after_id = previous and user.username == previous.code != employee.code
        if is_named_after_id and not is_guarded and not self._named(employee.code)[0]:
            user.username = employee.code
        if not user.pk:
            user.set_unusable_password()
        user.first_name = employee.name
        change.takes_address &= user.email != employee.email
        if change.takes_address:
            user.email = employee.email
        return user


def _duplicates(changes: list[_Change]) -> Iterator[tuple[_Change, PortalError]]:
    """Whoever already holds an ID or a clock number keeps it; otherwise the first to ask gets it."""
    changing = {change.employee.pk for change in changes}
    for field, message in (
        ("code", _("This employee ID is taken.")),
        ("clock_id", _("Someone else has this clock number.")),
    ):
        holders = Counter(
            value.upper() for pk, value in Employee.objects.values_list("pk", field) if pk not in changing
        )
        for change in sorted(changes, key=lambda change: _is_new_value(change, field)):
            value = getattr(change.employee, field).upper()
            holders[value] += 1
            if value and holders[value] > 1 and _is_new_value(change, field):
                yield change, PortalError(message)


def _is_new_value(change: _Change, field: str) -> bool:
    return not change.previous or getattr(change.previous, field) != getattr(change.employee, field)


def _moves_last_day(change: _Change) -> bool:
    """Or a rehire's first day, on which they can sign in again."""
    fields = ["end_date", "earlier_employment", *(["hire_date"] if change.employee.earlier_employment else [])]
    return any(_is_new_value(change, field) for field in fields)


def _key(employee: Employee | None) -> Hashable:
    return employee and (employee.pk or ("unsaved", id(employee)))


def _broken_lines(changes: list[_Change]) -> Iterator[tuple[_Change, PortalError]]:
    """New reporting lines that run in a circle, or up to someone who will not be saved."""
    above: dict[Hashable, Hashable] = dict(Employee.objects.values_list("pk", "manager"))
    moved = {
        _key(change.employee): change
        for change in changes
        if not change.previous or change.previous.manager_id != _key(change.manager)
    }
    above |= {key: _key(change.manager) for key, change in moved.items()}
    is_sound: dict[Hashable, bool] = {None: True}
    for key in moved:
        line: dict[Hashable, int] = {}
        while key in above and key not in is_sound and key not in line:
            line[key] = len(line)
            key = above[key]
        circle_from = line.get(key, len(line))
        holds = is_sound.get(key, key in line)
        for member, position in reversed(line.items()):
            change = moved.get(member)
            is_sound[member] = True
            if change and (position >= circle_from or not holds):
                yield change, _line_refusal(change, is_circle=position >= circle_from)
                is_sound[member] = change.previous is not None
            holds = is_sound[member]


def _line_refusal(change: _Change, *, is_circle: bool) -> PortalError:
    if is_circle:
        message = _("%(manager)s cannot manage %(person)s: the reporting line would run in a circle.")
    else:
        message = _("%(manager)s could not be added, and so cannot manage %(person)s.")
    return PortalError(message % {"manager": change.manager, "person": change.employee})


@transaction.atomic
def _write(actor: User, changes: list[_Change]) -> dict[_Change, PortalError]:
    """If the apps that hear of a change refuse any, nothing is written."""
    before = [vars(copy(change.employee)) for change in changes]
    leaving = list(filter(_gives_superuser_a_last_day, changes))
    refusals = {}
    try:
        with superusers.keeping_one() if leaving else nullcontext():
            _store(actor, changes)
    except PortalError as refusal:
        refusals = dict.fromkeys(leaving, refusal)
    for change in [] if refusals else changes:
        try:
            employee_saved.send(Employee, actor=actor, employee=change.employee, previous=change.previous)
        except PortalError as refusal:
            refusals[change] = refusal
    if refusals:
        transaction.set_rollback(True)
        for change, state in zip(changes, before, strict=True):
            vars(change.employee).update(state)
    return refusals


def _gives_superuser_a_last_day(change: _Change) -> bool:
    is_new = _moves_last_day(change) or _is_new_value(change, "user_id")
    return bool(is_new and not change.employee.stays and change.user and change.user.is_superuser)


def _store(actor: User, changes: list[_Change]) -> None:
    users = [copy(change.user) for change in changes if change.user]
    _upsert(users, ["username", "first_name", "email"])
    swapping = [change.employee.pk for change in changes if change.previous and _is_new_value(change, "clock_id")]
    Employee.objects.filter(pk__in=swapping).update(clock_id="")
    waiting = [change for change in changes if change.manager and not change.manager.pk]
    for change, user in zip(changes, users, strict=True):
        change.employee.user = user
    addressed = [change for change in changes if change.takes_address]
    for is_entered, author in ((True, actor), (False, None)):
        given = [change.employee.user for change in addressed if _is_new_value(change, "email") == is_entered]
        addresses_set.send(User, author=author, users=given)
    for change in waiting:
        change.employee.manager = None
    _upsert([change.employee for change in changes], _FIELDS)
    for change in waiting:
        change.employee.manager = change.manager
    _upsert([change.employee for change in waiting], ["manager"])
    for is_update in (False, True):
        Employee.history.bulk_history_create(
            [change.employee for change in changes if bool(change.previous) == is_update],
            _BATCH,
            update=is_update,
            default_user=access.stored(actor),
        )


def _upsert(records: list[User] | list[Employee], fields: list[str]) -> None:
    """Many times quicker than `bulk_update`, which writes a CASE for every field of every row."""
    if records:
        rows = type(records[0])._default_manager
        # Setting a unique column, even to what it is, makes PostgreSQL hold up each new row that refers to this one.
        for unique in {"username", "user_id"}.intersection(fields):
            keys = {record.pk: getattr(record, unique) for record in records if record.pk}
            if keys == dict(rows.filter(pk__in=keys).values_list("pk", unique)):
                fields = [field for field in fields if field != unique]
        rows.bulk_create(
            records,  # type: ignore[arg-type]
            _BATCH,
            update_conflicts=True,
            update_fields=fields,
            unique_fields=["id"],
        )
