"""Hands rota days, punches, requests and balances to their services."""

from collections import defaultdict
from datetime import date, datetime
from functools import cache
from itertools import chain

from django.utils.translation import gettext as _

from attendance.closing.guards import lock_people
from attendance.leave import statements
from attendance.leave.types import ensure_leave_type, find_leave_type, is_known_type
from attendance.models import RotaEntry, Shift
from attendance.punches import storing
from attendance.requests import importing
from attendance.requests.drafts import Draft
from attendance.rules.claims import OVERTIME
from attendance.rules.groups import NoShift
from attendance.scheduling import rota
from officeportal.company.models import Employee
from officeportal.company.roster import save_employees
from officeportal.core.errors import PortalError
from officeportal.core.notation import format_moment
from officeportal.imports.batch import NamedShift, RequestRow, RotaRow, Who
from officeportal.imports.models import ExportedApproval
from officeportal.imports.storing.approvals.placing import Stretch
from officeportal.imports.storing.context import ImportContext, Personal
from officeportal.imports.storing.people import People, not_found, placeholder

_PUNCHES_AT_ONCE = 50_000


def find_people(context: ImportContext) -> None:
    """Settles who each row is about, adding the missing if that was asked for."""
    batch = context.batch
    rows = chain[Personal](batch.rota, batch.punches, batch.requests, batch.approvals, batch.balances)
    named = dict.fromkeys(row.who for row in rows)
    people = People() if batch.roster or batch.accounts else context.people
    missing = []
    for who in named:
        if who in context.found:
            continue
        try:
            person = people.find(who) or _renumbered(context, who)
        except PortalError as refusal:
            context.found[who] = refusal
            continue
        if person is None and context.create_missing and who.may_be_new:
            people.add(person := placeholder(who))
            missing.append(person)
        context.found[who] = person or not_found(who)
    refusals = dict(zip(map(id, missing), save_employees(context.actor, missing), strict=True))
    context.found = {who: refusals.get(id(person)) or person for who, person in context.found.items()}
    added = [person for person in missing if not refusals[id(person)]]
    context.new_people += added
    context.report.counts["employees", "created"] += len(added)
    # All at once and in one order, or a later step could deadlock with a decision about several of them.
    lock_people({person.pk for person in context.found.values() if isinstance(person, Employee)})


def _renumbered(context: ImportContext, who: Who) -> Employee | None:
    """Without a name, an ID that someone has given up may as well be a newcomer's."""
    person = context.renumbered(who.reference, who.name)
    if person and not who.name:
        raise PortalError(
            _("“%(reference)s” is the former ID of %(person)s. Give the new ID, or enter it as their clock number.")
            % {"reference": who.reference, "person": person}
        )
    return person


def store_rota(context: ImportContext) -> None:
    rows = _without_blanks(context, context.known(context.batch.rota))
    places, entries = [], []
    for row in rows:
        with context.report.skipping(row.place):
            plan = context.shift(row.shift) if isinstance(row.shift, str | NamedShift) else row.shift
            entries.append((context.employee(row.who).pk, row.day, plan))
            places.append(row.place)
    mended = _free_days_stored_as_rest(entries) if context.mends_free_days else set()
    for is_mended in (True, False):
        part = [index for index, entry in enumerate(entries) if (entry in mended) == is_mended]
        outcomes = rota.store_rota(
            context.actor,
            [entries[index] for index in part],
            exported=context.batch.has_report,
            may_replace=is_mended or not context.is_repeat,
        )
        context.report.record("rota", (places[index] for index in part), outcomes)
    if context.batch.has_report:
        _adopt_usual_shifts(context, entries)


def _free_days_stored_as_rest(entries: list[rota.RotaRow]) -> set[rota.RotaRow]:
    free = {entry for entry in entries if entry[2] is NoShift.FREE}
    rest = RotaEntry.objects.filter(date__in={day for _person, day, _plan in free}, shift=None, is_free=False)
    return free & {(person, day, NoShift.FREE) for person, day in rest.values_list("employee", "date")}


def _without_blanks(context: ImportContext, rows: list[RotaRow]) -> list[RotaRow]:
    def key(row: RotaRow) -> tuple[int, date]:
        return context.employee(row.who).pk, row.day

    # In an export, a day is blank under someone's other account, or when its shift was listed the day before.
    working = {key(row) for row in rows if isinstance(row.shift, NamedShift)}
    if working:
        rows = [row for row in rows if isinstance(row.shift, NamedShift) or key(row) not in working]
    free = {key(row) for row in rows if row.shift is NoShift.FREE} if context.batch.has_report else set()
    return [row for row in rows if row.shift or key(row) not in free]


def _adopt_usual_shifts(context: ImportContext, entries: list[rota.RotaRow]) -> None:
    """Someone new who works one shift throughout an export keeps it once the export's days have run out."""
    worked: defaultdict[int, set[Shift]] = defaultdict(set)
    for employee, _day, shift in entries:
        if isinstance(shift, Shift):
            worked[employee].add(shift)
    steady: list[Employee] = [person for person in context.new_people if len(worked[person.pk]) == 1]
    first_day = min((day for _employee, day, _shift in entries), default=None)
    rows = [(person, worked[person.pk].pop(), first_day) for person in steady]
    rota.set_usual_shifts(context.actor, rows, tell=False)


def store_punches(context: ImportContext) -> None:
    rows = context.known(context.batch.punches)
    keys = {who: person.pk for who, person in context.found.items() if isinstance(person, Employee)}
    for first in range(0, len(rows), _PUNCHES_AT_ONCE):
        # In the order of the index, which then costs no more as it grows.
        part = sorted(rows[first : first + _PUNCHES_AT_ONCE], key=lambda row: keys[row.who])
        pairs = [(keys[row.who], row.moment) for row in part]
        if context.batch.enrolled:
            pairs = storing.with_known_seconds(pairs)
        outcomes = storing.store_punches(context.actor, pairs, context.batch.source)
        context.report.record("punches", (row.place for row in part), outcomes)
        context.batch.progress("storing", (first + len(part)) / len(rows))


def store_requests(context: ImportContext) -> None:
    rows = with_known_types(context, _by_day(context, context.known(context.batch.requests)))
    if rows:
        outcomes = importing.record_requests(context.actor, [(draft_of(context, row), row.status) for row in rows])
        context.report.record("requests", (row.place for row in rows), outcomes)


def with_known_types(context: ImportContext, rows: list[RequestRow]) -> list[RequestRow]:
    """An export's leave types are added, unless HR has renamed them."""
    for row in {row.type: row for row in rows if row.unit}.values():
        if is_known_type(row.type):
            continue
        if renamed := context.former.leave_type(row.type):
            rows = [each._replace(type=renamed.code) if each.type == row.type else each for each in rows]
            continue
        with context.report.skipping(row.place):
            ensure_leave_type(context.actor, row.type, unit=row.unit)
    return rows


def draft_of(context: ImportContext, row: RequestRow) -> Draft:
    return Draft(
        context.employee(row.who),
        row.type,
        row.start,
        row.end,
        start_half=row.start_half,
        end_half=row.end_half,
        reason=row.reason,
        compensation=row.compensation,
    )


def claim_key(context: ImportContext, row: RequestRow) -> str:
    """Who asks for what, alike in the monthly report and in the export of approvals."""
    edges = (format_moment(edge) if isinstance(edge, datetime) else edge for edge in (row.start, row.end))
    return "|".join(map(str, (context.employee(row.who).pk, row.type[:100], *edges, row.start_half, row.end_half)))


def _by_day(context: ImportContext, rows: list[RequestRow]) -> list[RequestRow]:
    """The monthly report lists an approval from its start to its end, though it may be stored by its days."""
    if not any(row.type == OVERTIME for row in rows):
        return rows
    days: defaultdict[str, set[Stretch]] = defaultdict(set)
    for claim, start, end in ExportedApproval.objects.exclude(start=None).values_list("claim", "start", "end"):
        if start and end:
            days[claim].add((start, end))
    return [
        each
        for row in rows
        for each in [row._replace(start=start, end=end) for start, end in sorted(days.get(claim_key(context, row), ()))]
        or [row]
    ]


def store_balances(context: ImportContext) -> None:
    find_type = cache(find_leave_type)
    places, balances = [], []
    for row in context.known(context.batch.balances):
        with context.report.skipping(row.place):
            balances.append((context.employee(row.who), find_type(row.type), row.year, row.remaining))
            places.append(row.place)
    if balances:
        context.report.record("balances", places, statements.set_remaining(context.actor, balances))
