"""One figure over any period, by person, department, group, month or day."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.leave.types import find_leave_type
from attendance.reports.analysis import scope
from attendance.reports.analysis.measures import Exact, amount_reader
from attendance.reports.analysis.question import AnalysisQuestion
from attendance.reports.analysis.reading import KnownPerson, Portion, PortionReader
from attendance.reports.warnings import unscheduled_warning
from attendance.rules.figures import rounded
from officeportal.company.directory import with_parents
from officeportal.company.workcalendar import calendar_warnings
from officeportal.core.notation import dates_between
from officeportal.core.text import name_some

# A person's key, the name of a department or a group, or a month or a day.
ItemKey = int | str | date


class AnalysisRow(NamedTuple):
    id: str
    label: str
    value: float


@dataclass(frozen=True)
class Analysis:
    question: AnalysisQuestion
    first: date
    last: date
    figure_name: str
    rows: list[AnalysisRow]
    # Over those rows together. None for a rate with no work day.
    overall: float | None
    # Before any threshold.
    people: int
    scope: str
    warnings: list[str]


def analyze(actor: User, question: AnalysisQuestion) -> Analysis:
    [analysis] = analyze_together(actor, [question])
    return analysis


def analyze_together(actor: User, questions: Sequence[AnalysisQuestion]) -> list[Analysis]:
    """Those about the same people and dates work the days out once."""
    by_source: defaultdict[AnalysisQuestion, list[_Sums]] = defaultdict(list)
    for question in questions:
        question.check()
        by_source[question.source].append(_Sums(question))
    answers: dict[AnalysisQuestion, Analysis] = {}
    for source, all_sums in by_source.items():
        reader = PortionReader(actor, source)
        reader.read([sums.add for sums in all_sums])
        answers |= {sums.question: _answer(actor, reader, sums) for sums in all_sums}
    return [answers[question] for question in questions]


def person_days(actor: User, question: AnalysisQuestion) -> int:
    """How much work the answer would be."""
    return PortionReader(actor, question.source).person_days


def _answer(actor: User, reader: PortionReader, sums: "_Sums") -> Analysis:
    question = sums.question
    rows, figure_name = _rows(question, reader, sums), scope.figure_name(question, sums.leave_type)
    return Analysis(
        question,
        reader.first,
        reader.last,
        figure_name,
        list(rows.values()),
        _shown(question, sums.value(each for keys, each in sums.cells.items() if any(key in rows for key in keys))),
        len(sums.people),
        scope.sentence(actor, question, reader, figure_name),
        list(_warnings(reader, sums)),
    )


@dataclass(slots=True)
class _Sum:
    amount: Exact = 0
    work_days: int = 0
    heads: set[int] = field(default_factory=set)


class _Sums:
    def __init__(self, question: AnalysisQuestion) -> None:
        self.question = question
        self.leave_type = find_leave_type(question.leave_type) if question.leave_type else None
        self._amount_of = amount_reader(question.figure, self.leave_type.pk if self.leave_type else None)
        # By all the items that a portion counts for. Departments asked for may lie within each other.
        self.cells: defaultdict[tuple[ItemKey, ...], _Sum] = defaultdict(_Sum)
        # Each as their latest month knows them.
        self.people: dict[int, KnownPerson] = {}
        self.dates: set[date] = set()
        self.unscheduled: Counter[int] = Counter()

    def add(self, portion: Portion) -> None:
        person, when, figures = portion
        self.people[person.key] = person
        self.dates.add(when)
        cell = self.cells[self._keys(portion)]
        cell.work_days += figures.work_days
        if amount := self._amount_of(figures):
            cell.amount += amount
        if self.question.figure == "headcount":
            cell.heads.add(person.key)
        if figures.unscheduled_days:
            self.unscheduled[person.key] += figures.unscheduled_days

    def _keys(self, portion: Portion) -> tuple[ItemKey, ...]:
        match self.question.group_by:
            case "employee":
                return (portion.person.key,)
            case "department":
                return portion.person.named or (portion.person.department_path,)
            case "group":
                return (portion.figures.group,)
            case _:
                return (portion.when,)

    def value(self, cells: Iterable[_Sum]) -> Exact | None:
        if self.question.figure == "headcount":
            return len({head for each in cells for head in each.heads})
        amount: Exact = 0
        work_days = 0
        for each in cells:
            amount, work_days = amount + each.amount, work_days + each.work_days
        if self.question.unit != "rate":
            return amount
        return Fraction(amount, work_days) if work_days else None


def _shown(question: AnalysisQuestion, value: Exact | None) -> float | None:
    """As the report rounds. A rate keeps the two decimals of its percentage."""
    if value is None:
        return None
    return round(rounded(100 * value) / 100, 4) if question.unit == "rate" else rounded(value)


def _rows(question: AnalysisQuestion, reader: PortionReader, sums: _Sums) -> dict[ItemKey, AnalysisRow]:
    """Those within the thresholds, in order."""
    cells: dict[ItemKey, list[_Sum]] = {key: [] for key in _always_listed(question, reader)}
    for keys, cell in sums.cells.items():
        for key in keys:
            cells.setdefault(key, []).append(cell)
    rows, exact, today = {}, {}, timezone.localdate()
    for key, own in cells.items():
        value = sums.value(own)
        is_unknown = isinstance(key, date) and key > today and not (value or question.measure.known_ahead)
        if (shown := _shown(question, value)) is not None and not is_unknown and question.admits(shown):
            rows[key], exact[key] = AnalysisRow(*_named(question, key, sums), shown), float(value or 0)
    if question.group_by == "department" and not reader.departments:
        for key in rows.keys() & set(with_parents(str(each).rpartition("/")[0] for each in cells)):
            rows[key] = rows[key]._replace(label=_("%(department)s (itself)") % {"department": key})
    sign = 0 if question.is_trend else 1 if question.lowest_first else -1
    return {key: rows[key] for key in sorted(rows, key=lambda key: (sign * exact[key], rows[key].id))}


def _always_listed(question: AnalysisQuestion, reader: PortionReader) -> Iterable[ItemKey]:
    if question.group_by == "department":
        return [each.path for each in reader.departments]
    if question.group_by == "day":
        return dates_between(reader.first, reader.last)
    return reader.months if question.group_by == "month" else []


def _named(question: AnalysisQuestion, key: ItemKey, sums: _Sums) -> tuple[str, str]:
    """An item's ID and label."""
    if isinstance(key, int):
        return sums.people[key].code, sums.people[key].name
    if isinstance(key, date):
        written = key.isoformat() if question.group_by == "day" else f"{key:%Y-%m}"
        return written, written
    return key, key or (_("No group") if question.group_by == "group" else _("No department"))


def _warnings(reader: PortionReader, sums: _Sums) -> Iterator[str]:
    yield from calendar_warnings(reader.first, reader.last)
    counted = {each.replace(day=1) for each in sums.dates}
    if empty := [f"{each:%Y-%m}" for each in reader.months if each not in counted and each <= timezone.localdate()]:
        message = _(
            "None of these people has a day that counts in %(months)s: attendance or their employment "
            "does not reach that far."
        )
        yield message % {"months": name_some(empty, 6)}
    if sums.unscheduled:
        people = [f"{sums.people[key].name} ({sums.people[key].code})" for key in sums.unscheduled]
        yield unscheduled_warning(sums.unscheduled.total(), people)
