"""What a roster's rows say of one person. There may be a row for each employment, and for each change from a date."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.utils import timezone

from officeportal.company.models import Employee
from officeportal.imports.report import Place
from officeportal.imports.storing.context import contradiction

# These hold from a row's effective date.
DATED = ("department", "group", "shift")
# These may differ from date to date, but only one value is stored.
_CHANGING = ("manager", "position", "staff_type", "site")


@dataclass
class _Stage:
    place: Place
    effective: date | None
    values: dict[str, Any]

    @property
    def hired(self) -> date | None:
        return self.values.get("hire_date")


@dataclass
class Career:
    stored: Employee | None
    _stages: dict[tuple[date | None, date | None], _Stage] = field(default_factory=dict)

    def add(self, place: Place, effective: date | None, values: dict[str, Any]) -> None:
        stage = _Stage(place, effective, values)
        for other in self._stages.values():
            if self._clash(other, stage):
                raise contradiction(other.place)
        self._stages.setdefault((stage.hired, effective), stage).values |= values

    def _clash(self, one: _Stage, other: _Stage) -> bool:
        differing = {name for name in one.values.keys() & other.values if one.values[name] != other.values[name]}
        if one.hired and other.hired and one.hired != other.hired:
            first, second = sorted((one.hired, other.hired))
            left = (one if one.hired == first else other).values.get("end_date") or self._last_day(first)
            return "name" in differing or not (left and first <= left < second)
        return bool(differing if one.effective == other.effective else differing - {*DATED, *_CHANGING})

    def _last_day(self, hired: date) -> date | None:
        """Of the employment that started then."""
        ends = [stage.values.get("end_date") for stage in self._stages.values() if stage.hired == hired]
        stored = [left for first, left in self.stored.periods if first <= hired <= left] if self.stored else []
        return next(filter(None, [*ends, *stored]), None)

    def _is_outdated(self, stage: _Stage) -> bool:
        """It is about an employment that a stored rehire has followed."""
        day = stage.hired or stage.values.get("end_date")
        return bool(day and self.stored and self.stored.earlier_employment and day <= self.stored.periods[-2][1])

    @property
    def _current(self) -> list[_Stage]:
        return [stage for stage in self._stages.values() if not self._is_outdated(stage)]

    @property
    def outdated(self) -> dict[str, Any]:
        """What the rows say, if all are from before a rehire."""
        return {} if self._current else self._merged(list(self._stages.values()))

    @property
    def _hire_dates(self) -> list[date]:
        return sorted({stage.hired for stage in self._current if stage.hired})

    @property
    def values(self) -> dict[str, Any]:
        """Those that have no date, as they are now."""
        hired = self._hire_dates[-1:]
        values = self._merged(self._current)
        if not any("end_date" in stage.values for stage in self._current if stage.hired in (None, *hired)):
            values.pop("end_date", None)
        return {name: value for name, value in values.items() if name not in DATED}

    @staticmethod
    def _merged(stages: list[_Stage]) -> dict[str, Any]:
        today, latest = timezone.localdate(), max((stage.hired or date.min for stage in stages), default=date.min)

        def weight(stage: _Stage) -> tuple[date, bool, int]:
            """The last employment counts most and, within it, what holds today."""
            day = stage.effective or date.min
            return stage.hired or latest, day <= today, -abs((day - today).days)

        return {name: value for stage in sorted(stages, key=weight) for name, value in stage.values.items()}

    def add_earlier_employment(self, employee: Employee) -> None:
        """Where the rows give several. Of a single one, the service tells whether it is a rehire."""
        periods = [(hired, left) for hired in self._hire_dates[:-1] if (left := self._last_day(hired))]
        if not periods:
            return
        if self.stored and self.stored.periods[-1][1] < periods[0][0]:
            periods.insert(0, self.stored.periods[-1])
        employee.earlier_employment = [*employee.earlier_employment, *(list(map(str, each)) for each in periods)]
        if "end_date" not in self.values and employee.periods[-1][1] < self._hire_dates[-1]:
            employee.end_date = None

    def by_date(self, name: str, *, is_rehire: bool) -> dict[date | None, tuple[Place, Any]]:
        """One of `DATED` in order, first what has no date. In a rehire, a row holds from its hire date."""
        steps = {}
        for stage in self._stages.values():
            if name in stage.values and (stage.effective or not self._is_outdated(stage)):
                steps[stage.effective or (stage.hired if is_rehire else None)] = stage.place, stage.values[name]
        return dict(sorted(steps.items(), key=lambda step: step[0] or date.min))
