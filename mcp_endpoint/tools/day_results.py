"""What the attendance tools answer about single days: their punches, their results and the work calendar."""

import datetime
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from attendance import wording
from attendance.models import PunchPlace
from attendance.reports.days import ExplainedDay, PunchSeen
from attendance.rules.figures import hours
from attendance.rules.groups import NoShift
from attendance.rules.minutes import moment_of
from attendance.rules.results import Day, SpanResult, Status
from mcp_endpoint.fields import MomentText, Page, Result
from mcp_endpoint.tools.attendance_results import DayRequest, HoursCycle, Number, Whose, whose


class WherePunched(Result):
    site: Annotated[str | None, Field(description="For a field punch, the nearest")]
    field_punch: bool
    distance_meters: int | None
    note: str

    @classmethod
    def of(cls, place: PunchPlace | None) -> Self | None:
        if place is None:
            return None
        return cls(site=place.site or None, field_punch=place.is_field, distance_meters=place.distance, note=place.note)


class ClockedIn(Result):
    employee_id: str
    name: str
    time: MomentText
    work_date: datetime.date
    kind: Literal["in", "out"]
    repeated: bool
    late_minutes: int
    note: str
    place: WherePunched | None = None


class DayPunch(Result):
    time: MomentText
    source: str
    source_name: str
    place: WherePunched | None = None

    @classmethod
    def of(cls, punch: PunchSeen) -> Self:
        place = WherePunched.of(punch.place)
        return cls(time=punch.time, source=punch.source, source_name=punch.source_name, place=place)


def _moment(minute: int | None) -> datetime.datetime | None:
    return None if minute is None else moment_of(minute)


class DaySpan(Result):
    due_in: MomentText | None
    due_out: MomentText | None
    in_time: MomentText | None
    out_time: MomentText | None
    missing: list[str]

    @classmethod
    def of(cls, span: SpanResult) -> Self:
        return cls(**_punch_fields(span))


def _punch_fields(judged: Day | SpanResult) -> dict[str, Any]:
    return {
        "due_in": _moment(judged.due_in),
        "due_out": _moment(judged.due_out),
        "in_time": _moment(judged.punch_in),
        "out_time": _moment(judged.punch_out),
        "missing": ["in"] * judged.missing_in + ["out"] * judged.missing_out,
    }


class AttendanceDay(Whose):
    date: datetime.date
    status: Status
    statuses: list[Status]
    reason: str
    shift: str | None
    shift_hours: str | None
    due_in: MomentText | None
    due_out: MomentText | None
    in_time: MomentText | None
    out_time: MomentText | None
    punches: list[DayPunch]
    requests: list[DayRequest]
    late_minutes: int
    early_leave_minutes: int
    missing_punches: int
    missing: list[str]
    leave_days: Number
    overtime_hours: Number
    closed: bool
    worked_minutes: int | None
    group: str | None
    spans: Annotated[list[DaySpan], Field(description="If each span of the shift has its own punches")]
    excused_by: str | None
    excuse_reason: str | None
    hours_cycle: Annotated[HoursCycle | None, Field(description="On the last day of a month or a cycle")]

    @classmethod
    def of(cls, explained: ExplainedDay, leave_names: Mapping[int, str]) -> Self:
        day = explained.day
        return cls(
            **whose(explained.employee),
            date=day.date,
            status=day.status,
            statuses=day.statuses,
            reason=wording.reason_for(day, leave_names),
            shift=NoShift.FREE.value if day.free else day.shift or None,
            shift_hours=day.hours or None,
            **_punch_fields(day),
            punches=list(map(DayPunch.of, explained.punches)),
            requests=list(map(DayRequest.of, explained.requests)),
            late_minutes=day.late_minutes,
            early_leave_minutes=day.early_minutes,
            missing_punches=day.missing_punches,
            leave_days=day.leave_days,
            overtime_hours=hours(day.overtime_minutes),
            closed=explained.closed,
            worked_minutes=day.worked_minutes,
            group=day.group or None,
            spans=list(map(DaySpan.of, day.spans)),
            excused_by=day.excused.by if day.excused else None,
            excuse_reason=day.excused.reason if day.excused else None,
            hours_cycle=HoursCycle.of(day.cycle_total) if day.cycle_total else None,
        )


class AttendanceDays(Page[AttendanceDay]):
    warnings: list[str]


class NamedDate(Result):
    date: datetime.date
    name: str


class Holiday(NamedDate):
    statutory: bool


class WorkCalendar(Result):
    start_date: datetime.date
    end_date: datetime.date
    work_days: int
    holidays: list[Holiday]
    make_up_days: list[NamedDate]
    warnings: list[str]
