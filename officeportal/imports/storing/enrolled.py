"""Matches the people of a clock's report to employees: by their clock number, else by their ID."""

from copy import copy
from functools import cache

from django.utils.translation import gettext as _

from officeportal.company.models import Department, Employee
from officeportal.company.numbers import unpadded
from officeportal.core.errors import PortalError
from officeportal.imports.batch import VendorAccount, Who
from officeportal.imports.storing.accounts import Listed, deleted_in_portal, fill_gaps, once_placed, save_listed
from officeportal.imports.storing.advice import some_of
from officeportal.imports.storing.context import ImportContext
from officeportal.imports.storing.people import name_key, placeholder


def store_enrolled(context: ImportContext) -> None:
    if not context.batch.enrolled:
        return
    placed, full_path = once_placed(), cache(_full_path)
    listed: dict[str, Listed] = {}
    # Of two people with one number, the one who has the stored name comes first.
    for who, before in sorted(_matches(context).items(), key=lambda each: not _is_named_alike(*each)):
        account, employee = context.batch.enrolled[who], copy(before) if before else placeholder(who)
        if other := listed.get(employee.code.upper()):
            message = _("The report gives the number %(number)s to both %(name)s and %(other)s.")
            about = {"number": who.reference, "name": who.name or "?", "other": other.people[0].name or "?"}
            context.found[who] = PortalError(message % about)
            continue
        name = who.name if _has_own_name(who) and not (before and _is_named_alike(who, before)) else employee.name
        offered = VendorAccount(account.place, "", name, full_path(account.department), has_left=False)
        with context.report.skipping(account.place):
            fill_gaps(context, employee, offered, may_place=employee.pk not in placed)
        listed[employee.code.upper()] = Listed(account.place, [who], before, employee)
    save_listed(context, list(listed.values()))
    _warn(context, list(listed.values()))


def _matches(context: ImportContext) -> dict[Who, Employee | None]:
    """None for someone new. Those who are refused are left out."""
    deleted = {
        (unpadded(number).upper(), name_key(name))
        for *numbers, name in Employee.history.filter(history_type="-").values_list("code", "clock_id", "name")
        for number in filter(None, numbers)
    }
    matches = {}
    for who in context.batch.enrolled:
        try:
            person = _find(context, who)
            if not person and (unpadded(who.reference).upper(), name_key(who.name or who.reference)) in deleted:
                raise deleted_in_portal(who.name or who.reference)
            matches[who] = person
        except PortalError as refusal:
            context.found[who] = refusal
    return matches


def _find(context: ImportContext, who: Who) -> Employee | None:
    person = context.people.find(who)
    if person and (_is_named_alike(who, person) or unpadded(person.clock_id) == unpadded(who.reference)):
        return person
    if renumbered := context.renumbered(who.reference, who.name or who.reference):
        return renumbered
    # A clock that counts from 1 meets IDs that do too.
    if person and _has_own_name(who) and (namesakes := context.people.called(who.name)):
        raise PortalError(
            _(
                "The number %(number)s is the ID of %(person)s, but the report has the name of %(other)s. Enter it as "
                "the clock number of the one whom it means."
            )
            % {"number": who.reference, "person": person, "other": namesakes[0]}
        )
    return person


def _has_own_name(who: Who) -> bool:
    return unpadded(who.name) not in ("", unpadded(who.reference))


def _is_named_alike(who: Who, person: Employee | None) -> bool:
    return person is not None and name_key(who.name) == name_key(person.name)


def _full_path(name: str) -> str:
    """A clock knows a department only by its own name, and not by those above it."""
    paths = Department.objects.filter(name__iexact=name).values_list("path", flat=True)
    return paths[0] if len(paths) == 1 else name


def _warn(context: ImportContext, listed: list[Listed]) -> None:
    notes, punching = context.report.notes, {row.who for row in context.batch.punches}
    stored = [(each.people[0], each) for each in listed if each.employee.pk]
    if renamed := [
        f"{who.name} ({who.reference}) → {each.employee}"
        for who, each in stored
        if who in punching and _has_own_name(who) and not _is_named_alike(who, each.employee)
    ]:
        message = _(
            "The clock has another name for these numbers. If it means someone else, discard this import and give them "
            "that clock number first: %(people)s."
        )
        notes.append(message % {"people": some_of(renamed)})
    new = [(who, each.employee) for who, each in stored if not each.before]
    if twins := [str(person) for _who, person in new if context.people.called(person.name)]:
        message = _(
            "These are added as new people, though someone of the same name is stored: %(people)s. If it is the same "
            "person, first enter the report's number as their clock number."
        )
        notes.append(message % {"people": some_of(twins)})
    if idle := [str(person) for who, person in new if who not in punching]:
        message = _(
            "These new people have no punch in the report, and will count as absent. Delete those who have left, or "
            "exempt them from punching: %(people)s."
        )
        notes.append(message % {"people": some_of(idle)})
