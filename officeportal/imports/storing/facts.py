"""Hands rota days, punches, requests, balances and rooms to their services."""

from collections import defaultdict
from copy import copy
from datetime import date
from functools import cache
from itertools import chain

from django.utils.translation import gettext as _

from attendance.leave import adjustments
from attendance.leave.types import ensure_leave_type, find_leave_type, is_known_type
from attendance.models import Shift
from attendance.punches import storing
from attendance.requests import importing
from attendance.requests.drafts import Draft
from attendance.scheduling import rota
from meetingrooms import rooms
from meetingrooms.models import Room
from officeportal.company.models import Employee
from officeportal.company.roster import save_employees
from officeportal.core.errors import PortalError
from officeportal.imports.batch import NamedShift, RequestRow, RoomRow, RotaRow
from officeportal.imports.reading.headings import title_of
from officeportal.imports.storing.context import Personal, Session, contradiction, differences
from officeportal.imports.storing.people import People, not_found, placeholder

_PUNCHES_AT_ONCE = 50_000


def find_people(session: Session) -> None:
    """Settles who each row is about, adding the missing if that was asked for."""
    batch = session.batch
    rows = chain[Personal](batch.rota, batch.punches, batch.requests, batch.balances)
    named = dict.fromkeys(row.who for row in rows)
    people = People() if batch.roster or batch.accounts else session.people
    missing = []
    for who in named:
        if who in session.found:
            continue
        try:
            person = people.find(who)
        except PortalError as refusal:
            session.found[who] = refusal
            continue
        if person is None and session.create_missing and who.may_be_new:
            people.add(person := placeholder(who))
            missing.append(person)
        session.found[who] = person or not_found(who)
    refusals = dict(zip(map(id, missing), save_employees(session.actor, missing), strict=True))
    session.found = {who: refusals.get(id(person)) or person for who, person in session.found.items()}
    added = [person for person in missing if not refusals[id(person)]]
    session.new_people += added
    session.report.counts["employees", "created"] += len(added)


def store_rota(session: Session) -> None:
    rows = _without_blanks(session, session.known(session.batch.rota))
    places, entries = [], []
    for row in rows:
        with session.report.skipping(row.place):
            entries.append((session.employee(row.who).pk, row.day, session.shift(row.shift) if row.shift else None))
            places.append(row.place)
    session.report.record("rota", places, rota.store_rota(session.actor, entries))
    if session.batch.accounts:
        _adopt_usual_shifts(session, entries)


def _without_blanks(session: Session, rows: list[RotaRow]) -> list[RotaRow]:
    def key(row: RotaRow) -> tuple[int, date]:
        return session.employee(row.who).pk, row.day

    # In an export, a day is blank under someone's other account, or when its shift was listed the day before.
    working = {key(row) for row in rows if isinstance(row.shift, NamedShift)}
    return [row for row in rows if row.shift or key(row) not in working]


def _adopt_usual_shifts(session: Session, entries: list[tuple[int, date, Shift | None]]) -> None:
    """Someone new who works one shift throughout an export keeps it once the export's days have run out."""
    worked: defaultdict[int, set[Shift]] = defaultdict(set)
    for employee, _day, shift in entries:
        if shift:
            worked[employee].add(shift)
    steady: list[Employee] = [person for person in session.new_people if len(worked[person.pk]) == 1]
    first_day = min((day for _employee, day, _shift in entries), default=None)
    rota.set_usual_shifts(session.actor, [(person, worked[person.pk].pop(), first_day) for person in steady])


def store_punches(session: Session) -> None:
    rows = session.known(session.batch.punches)
    keys = {who: person.pk for who, person in session.found.items() if isinstance(person, Employee)}
    for first in range(0, len(rows), _PUNCHES_AT_ONCE):
        # In the order of the index, which then costs no more as it grows.
        part = sorted(rows[first : first + _PUNCHES_AT_ONCE], key=lambda row: keys[row.who])
        pairs = [(keys[row.who], row.moment) for row in part]
        outcomes = storing.store_punches(session.actor, pairs, session.batch.source)
        session.report.record("punches", (row.place for row in part), outcomes)
        session.batch.progress("storing", (first + len(part)) / len(rows))


def store_requests(session: Session) -> None:
    rows = session.known(session.batch.requests)
    for row in {row.type: row for row in rows if row.unit}.values():
        if not is_known_type(row.type):
            with session.report.skipping(row.place):
                ensure_leave_type(session.actor, row.type, unit=row.unit)
    if rows:
        outcomes = importing.record_requests(session.actor, [(_draft(session, row), row.status) for row in rows])
        session.report.record("requests", (row.place for row in rows), outcomes)


def _draft(session: Session, row: RequestRow) -> Draft:
    return Draft(
        session.employee(row.who),
        row.type,
        row.start,
        row.end,
        start_half=row.start_half,
        end_half=row.end_half,
        reason=row.reason,
        compensation=row.compensation,
    )


def store_balances(session: Session) -> None:
    find_type = cache(find_leave_type)
    places, balances = [], []
    for row in session.known(session.batch.balances):
        with session.report.skipping(row.place):
            balances.append((session.employee(row.who), find_type(row.type), row.year, row.remaining))
            places.append(row.place)
    if balances:
        session.report.record("balances", places, adjustments.set_remaining(session.actor, balances))


def store_rooms(session: Session) -> None:
    stored = {room.code.upper(): room for room in Room.objects.all()}
    first_rows: dict[str, RoomRow] = {}
    for row in session.batch.rooms:
        before = stored.get(row.code.upper())
        room = copy(before) if before else Room(code=row.code)
        vars(room).update(row.values)
        rooms.tidy_room(room)
        changes = differences(before, room, row.values) if before else []
        with session.report.skipping(row.place):
            if changes and (earlier := first_rows.get(row.code.upper())):
                raise contradiction(earlier.place)
            if not (before or "capacity" in row.values):
                raise PortalError(_("%(column)s is empty.") % {"column": title_of("capacity")})
            if changes or not before:
                rooms.save_room(session.actor, room)
                stored[row.code.upper()] = room
            first_rows.setdefault(row.code.upper(), row)
            session.report.counts["rooms", "updated" if changes else "unchanged" if before else "created"] += 1
            session.report.changes += [f"{before}: {'; '.join(changes)}"] if changes else []
