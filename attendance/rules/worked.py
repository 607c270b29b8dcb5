"""The time that someone was at work on a day with a shift, once its punches have been judged."""

from collections.abc import Iterator, Sequence

from attendance.rules.judging import Judged
from attendance.rules.results import Day
from attendance.rules.shifts import DatedShift
from officeportal.core.intervals import Span, within, without


def time_at_work(day: Day, shift: DatedShift, duty: Sequence[Span], uncovered: Sequence[Span], now: int) -> list[Span]:
    """From in to out, less breaks and leave. `duty` is the shift less leave, and `uncovered` less off-site work too."""
    if not (duty and day.attended):
        return []
    stays = _stays_by_span(day, shift, duty, uncovered) if day.spans else _stay(day, day, duty, uncovered)
    leave = without(shift.spans, duty) if day.leave else ()
    return without(within(stays, day.opens, now), [*shift.breaks, *leave])


def _stays_by_span(day: Day, shift: DatedShift, duty: Sequence[Span], uncovered: Sequence[Span]) -> Iterator[Span]:
    by_start = {span.start: span for span in day.spans}
    for start, end in shift.blocks:
        own_duty = within(duty, start, end)
        if (span := by_start.get(start)) is None:
            yield from own_duty
        else:
            stay = _stay(day, span, own_duty, within(uncovered, span.start, span.end) or own_duty)
            # No span reaches into another, or a minute could count twice.
            yield from within(
                stay, day.opens if start == shift.start else start, day.closes if end == shift.end else end
            )


def _stay(day: Day, judged: Judged, duty: Sequence[Span], uncovered: Sequence[Span]) -> list[Span]:
    """From in to out, or nothing if a punch that is due is not there."""
    first, last = (uncovered[0][0], uncovered[-1][1]) if uncovered else (duty[-1][1], duty[0][0])
    start = first if judged.due_in is None else judged.punch_in
    end = last if judged.due_out is None else judged.punch_out
    if day.excused and (day.has_punch or day.offsite):
        start, end = start or first, end or last
    if start is None or end is None:
        return []
    if any(begin <= duty[0][0] < until for begin, until in day.offsite_spans):
        start = min(start, judged.punch_in or start, duty[0][0])
    if any(begin < duty[-1][1] <= until for begin, until in day.offsite_spans):
        end = max(end, judged.punch_out or end, duty[-1][1])
    return [(start, end)]


def minutes_of_plain_day(day: Day, shift: DatedShift) -> int | None:
    """What `time_at_work` comes to, in a tenth of its time, with no leave or off-site work and every due punch."""
    minutes = 0
    for judged in day.spans or (day,):
        start, end = judged.punch_in, judged.punch_out
        if start is None or end is None or judged.due_in is None or judged.due_out is None:
            return None
        minutes += end - start
        for break_start, break_end in shift.breaks:
            if start < break_end and break_start < end:
                minutes -= (end if end < break_end else break_end) - (start if start > break_start else break_start)
    return minutes


def scheduled_time_attended(day: Day) -> int:
    """One missing punch takes nothing off, as it takes nothing off the actual days. A span with none at all does."""
    if not (day.attended and day.is_over):
        return 0
    minutes = day.scheduled_minutes - day.late_minutes - day.absent_late_minutes - day.early_minutes
    for taken in day.leave:
        minutes -= taken.minutes
    for span in day.spans:
        if span.missing_in and span.missing_out:
            minutes -= span.due_minutes
    return max(minutes, 0)
