"""Finds the person and the department that HR has typed, and tells a new one from a slip."""

import re
from difflib import get_close_matches

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from officeportal.company import directory, staff
from officeportal.company.models import Department, Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain


def employee_for(reference: str, name: str | None) -> Employee:
    """The one with this ID or name or, if a name is given too, an unsaved one with this ID."""
    try:
        return directory.find_employee(reference)
    except PortalError as refusal:
        if refusal.kind != "not_found":
            raise
    code = plain(reference)
    if not name:
        message = _("Employee “%(reference)s” was not found. Check the ID or, to add someone, give their name too.")
        raise PortalError(message % {"reference": reference}, "not_found")
    if code.casefold() == plain(name).casefold() or not re.search("[0-9A-Za-z]", code):
        raise PortalError(_("“%(reference)s” is no employee ID. Someone new needs one.") % {"reference": reference})
    if re.fullmatch("[0-9]+", code) and (similar := Employee.objects.filter(code__regex=f"^0*{int(code)}$").first()):
        raise PortalError(
            _("“%(code)s” differs from the ID of %(person)s only in leading zeros. Write the ID in full, as text.")
            % {"code": code, "person": similar}
        )
    return Employee(code=code)


def department_for(actor: User, reference: str, *, is_new: bool) -> tuple[Department | None, bool]:
    """With whether it was added. One that is spelt much like another is added only if HR says that it `is_new`."""
    if not reference:
        return None, False
    if not (levels := [name.strip() for name in plain(reference).split("/") if name.strip()]):
        raise PortalError(_("A department needs a name."))
    paths = list(Department.objects.values_list("path", flat=True))
    known = {path.casefold() for path in paths}
    missing = [name for depth, name in enumerate(levels, 1) if "/".join(levels[:depth]).casefold() not in known]
    if missing and not is_new:
        try:
            return directory.find_department("/".join(levels)), False
        except PortalError as refusal:
            if refusal.kind != "not_found":
                raise
        by_name = {path.rpartition("/")[2].casefold(): path for path in paths}
        if alike := get_close_matches(missing[0].casefold(), by_name):
            raise PortalError(
                _("Department “%(reference)s” was not found. Did you mean %(alike)s? To add it, set newDepartment.")
                % {"reference": reference, "alike": ", ".join(by_name[name] for name in alike)},
                "not_found",
            )
    return staff.ensure_department(actor, reference), bool(missing)
