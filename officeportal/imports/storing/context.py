"""What the steps of one import share."""

from collections.abc import Iterable
from itertools import chain
from typing import Protocol, TypeVar

from django.contrib.auth.models import User
from django.db.models import Model
from django.utils.translation import gettext as _

from attendance.bulk import kept
from attendance.models import AttendanceGroup, Shift
from attendance.rules.shifts import parse_hours
from attendance.scheduling import shifts
from officeportal.company import staff
from officeportal.company.models import Department, Employee
from officeportal.core.errors import PortalError
from officeportal.core.history import shown_value
from officeportal.core.intervals import Span
from officeportal.core.notation import plain
from officeportal.imports.batch import Batch, NamedShift, Who
from officeportal.imports.models import ImportedExport
from officeportal.imports.report import Place
from officeportal.imports.storing.former import FormerNames
from officeportal.imports.storing.people import People

_LONGEST_SHIFT_NAME = 70


class Personal(Protocol):
    @property
    def place(self) -> Place: ...

    @property
    def who(self) -> Who: ...


PersonalRow = TypeVar("PersonalRow", bound=Personal)


class ImportContext:
    def __init__(
        self, actor: User, batch: Batch, *, create_missing: bool, earlier: ImportedExport | None = None
    ) -> None:
        """`earlier` is the record of this very export, if it has been imported before."""
        self.actor, self.batch, self.report, self.create_missing = actor, batch, batch.report, create_missing
        self.is_repeat = earlier is not None
        self.mends_free_days = earlier is not None and not earlier.kept_free_days
        self.people, self.former = People(), FormerNames()
        # Who each reference turned out to be, or why it is nobody.
        self.found: dict[Who, Employee | PortalError] = {}
        self.new_people: list[Employee] = []
        self.new_groups: list[AttendanceGroup] = []
        # Where names and departments differ. It may be so for everyone, so they are listed after what moves figures.
        self.other_labels: list[str] = []
        self._shifts: dict[str | NamedShift, Shift | PortalError] = {}
        self._departments: dict[str, Department | None] = {}
        self._exported: dict[str, Department | None] = {}

    def known(self, rows: Iterable[PersonalRow]) -> list[PersonalRow]:
        """The rows whose person was found. The others are skipped."""
        kept = []
        for row in rows:
            if isinstance(person := self.found[row.who], PortalError):
                self.report.skip(row.place, person.message)
            else:
                kept.append(row)
        return kept

    def employee(self, who: Who) -> Employee:
        if isinstance(person := self.found[who], PortalError):
            raise person
        return person

    def department(self, path: str) -> Department | None:
        if path not in self._departments:
            self._departments[path] = staff.ensure_department(self.actor, path)
        return self._departments[path]

    def exported_department(self, path: str) -> Department | None:
        """The stored one that has this name, or had it."""
        if path not in self._exported:
            stored = Department.objects.filter(path__iexact=plain(path)).first()
            self._exported[path] = stored or self.former.department(path)
        return self._exported[path] or self._departments.get(path)

    def renumbered(self, code: str, name: str = "") -> Employee | None:
        """The one person who has had this ID, under this name if one is given."""
        keys = self.former.people(code, name)
        return self.people.by_key.get(keys.pop()) if len(keys) == 1 else None

    def keep(self, employee: Employee, field: str, offered: object) -> None:
        """Notes that the file differs from a stored value, which stays."""
        subject = f"{employee}, {_label(employee, field)}"
        lines = self.other_labels if field in ("name", "department") else self.report.differences
        lines.append(kept(subject, shown_value(getattr(employee, field)), offered).note)

    def shift(self, wanted: str | NamedShift) -> Shift:
        if wanted not in self._shifts:
            try:
                self._shifts[wanted] = (
                    shifts.ensure_shift(self.actor, wanted) if isinstance(wanted, str) else self._named_shift(wanted)
                )
            except PortalError as refusal:
                self._shifts[wanted] = refusal
        if isinstance(shift := self._shifts[wanted], PortalError):
            raise shift.with_traceback(None)
        return shift

    def _named_shift(self, wanted: NamedShift) -> Shift:
        """Groups may give one name to different hours. What HR has changed since makes no other shift of it."""
        spans, name = parse_hours(wanted.hours), wanted.name[:_LONGEST_SHIFT_NAME]
        for candidate in (name, f"{name} {wanted.hours}"):
            stored = Shift.objects.filter(name__iexact=candidate).first()
            for shift, hours in chain([(stored, stored.hours)] if stored else [], self.former.shifts(candidate)):
                if _is_same(spans, hours):
                    if shift != stored or not _is_same(spans, shift.hours):
                        self.report.differences.append(kept(_("shift"), shift, f"{name} {wanted.hours}").note)
                    return shift
            if stored is None:
                break
        return shifts.ensure_shift(self.actor, wanted.hours, name=candidate, check_next_to_leave=False)


def _is_same(spans: tuple[Span, ...], hours: str) -> bool:
    """An export may leave out the break."""
    known = parse_hours(hours)
    return spans in (known, ((known[0][0], known[-1][1]),))


def contradiction(earlier: Place) -> PortalError:
    return PortalError(_("It contradicts row %(row)d, which was used instead.") % {"row": earlier.row})


def _label(record: Model, field: str) -> str:
    return str(record._meta.get_field(field).verbose_name)  # type: ignore[union-attr]
