"""Holds a day's punches against its shift: in and out, lateness, early leave, missing punches and absence."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from attendance.rules.groups import GroupRule
from attendance.rules.minutes import halfway
from attendance.rules.results import Day, SpanResult
from attendance.rules.shifts import DatedShift, ShiftRule
from officeportal.core.intervals import Span, length, within

# What has an in and an out of its own.
Judged = Day | SpanResult
# The shifts of the day before and the day after.
Neighbours = tuple[DatedShift | None, DatedShift | None]

_DOUBLE_TAP = 5


def judge_shift(
    day: Day,
    shift: DatedShift,
    uncovered: Sequence[Span],
    punches: Sequence[int],
    neighbours: Neighbours,
    group: GroupRule | None,
    now: int,
) -> Sequence[Span]:
    """`uncovered` is the working time that leave and off-site work have left. Gives it as flexible hours move it."""
    if not uncovered:
        pair_without_due_times(day, punches)
        day.is_over = now >= shift.end
        day.attended = day.is_over or bool(punches)
        return uncovered
    rule = shift.rule
    if rule.every_span and len(shift.blocks) > 1:
        return _judge_spans(day, shift, uncovered, punches, neighbours, group, now)
    if punches:
        _pair(day, punches, uncovered[0][0], uncovered[-1][1], neighbours, now)
    if not day.exempt:
        _set_due_times(day, rule, shift.start, shift.end, uncovered, neighbours)
    if rule.flex and day.due_in is not None and day.punch_in is not None:
        uncovered = _flex(day, shift, uncovered, day.punch_in)
    if _judge_presence(day, uncovered, punches, now):
        _find_faults(day, rule, uncovered, group, now)
    return uncovered


def _judge_presence(day: Day, uncovered: Sequence[Span], punches: Sequence[int], now: int) -> bool:
    """Says whether the day can have other faults."""
    day.is_over = now >= uncovered[-1][1]
    day.absent = day.is_over and not (punches or day.offsite or day.exempt or day.excused)
    day.attended = not day.absent and (day.is_over or bool(punches))
    return not (day.absent or day.excused)


def _find_faults(judged: Judged, rule: ShiftRule, uncovered: Sequence[Span], group: GroupRule | None, now: int) -> None:
    is_over = now >= uncovered[-1][1]
    if judged.due_in is not None:
        if judged.punch_in is None:
            judged.missing_in = is_over
            judged.not_in = not is_over and judged.punch_out is None and now > judged.due_in + rule.flex
        elif judged.punch_in > judged.due_in + rule.grace:
            _count_lateness(judged, length(within(uncovered, uncovered[0][0], judged.punch_in)), group)
    if judged.due_out is not None and is_over:
        if judged.punch_out is None:
            judged.missing_out = True
        elif judged.punch_out < judged.due_out:
            judged.early_minutes = length(within(uncovered, judged.punch_out, judged.due_out))


def _count_lateness(judged: Judged, minutes: int, group: GroupRule | None) -> None:
    if group and group.absent_late is not None and minutes > group.absent_late:
        judged.absent_late_minutes = minutes
    else:
        judged.late_minutes = minutes
        judged.seriously_late = bool(group and group.serious_late is not None and minutes > group.serious_late)


def _judge_spans(
    day: Day,
    shift: DatedShift,
    uncovered: Sequence[Span],
    punches: Sequence[int],
    neighbours: Neighbours,
    group: GroupRule | None,
    now: int,
) -> Sequence[Span]:
    blocks = [(block, pieces) for block in shift.blocks if (pieces := within(uncovered, *block))]
    breaks = [(earlier[-1][1], later[0][0]) for (_, earlier), (_, later) in pairwise(blocks)]
    cuts = [0, *(_cut(punches, *each) for each in breaks), len(punches)]
    day.spans = tuple(SpanResult(*block, length(pieces)) for block, pieces in blocks)
    for span, (block, pieces), (begin, end) in zip(day.spans, blocks, pairwise(cuts), strict=True):
        if own := punches[begin:end]:
            _pair(span, own, pieces[0][0], pieces[-1][1], neighbours, now)
        if not day.exempt:
            _set_due_times(span, shift.rule, *block, pieces, neighbours)
    first, last = day.spans[0], day.spans[-1]
    day.due_in, day.due_out = first.due_in, last.due_out
    if shift.rule.flex and first.due_in is not None and first.punch_in is not None:
        uncovered = _flex(day, shift, uncovered, first.punch_in)
        first.due_in, last.due_out = day.due_in, day.due_out
        last.end += day.end_moved_by
    if _judge_presence(day, uncovered, punches, now):
        # Until something shows that they came, it is one absence in the making, and not many missing punches.
        until = now if punches or day.offsite else min(now, blocks[0][1][-1][1] - 1)
        for span in day.spans:
            if pieces := within(uncovered, span.start, span.end):
                _find_faults(span, shift.rule, pieces, group, until)
    _sum_spans(day)
    return uncovered


def _cut(punches: Sequence[int], break_start: int, break_end: int) -> int:
    """The place of the first punch that belongs to the span after this break."""
    cut = bisect_left(punches, halfway(break_start, break_end))
    inside = punches[bisect_left(punches, break_start) : bisect_right(punches, break_end)]
    if inside and inside[-1] - inside[0] >= _DOUBLE_TAP:
        return min(max(cut, bisect_right(punches, inside[0])), bisect_left(punches, inside[-1]))
    return cut


def _sum_spans(day: Day) -> None:
    if punched := [span for span in day.spans if span.has_punch]:
        day.punch_in, day.punch_out = punched[0].punch_in, punched[-1].punch_out
    for span in day.spans:
        day.not_in |= span.not_in
        day.missing_in |= span.missing_in
        day.missing_out |= span.missing_out
        day.seriously_late |= span.seriously_late
        day.late_minutes += span.late_minutes
        day.absent_late_minutes += span.absent_late_minutes
        day.early_minutes += span.early_minutes


def judge_free_day(day: Day, punches: Sequence[int], now: int) -> None:
    pair_without_due_times(day, punches)
    day.is_over, day.attended = now >= day.closes, bool(punches)
    day.missing_out = day.is_over and day.attended and day.punch_out is None and not (day.exempt or day.excused)


def _pair(judged: Judged, punches: Sequence[int], due_in: int, due_out: int, neighbours: Neighbours, now: int) -> None:
    earliest, latest = punches[0], punches[-1]
    if latest - earliest >= _DOUBLE_TAP and latest > due_in and earliest < due_out:
        judged.punch_in, judged.punch_out = earliest, latest
    elif abs(earliest - due_in) <= abs(earliest - due_out):
        judged.punch_in = earliest
    elif latest <= now < due_out and not _runs_on(neighbours[0], due_in):
        # They may have just arrived, and their next punch would make this one the in.
        judged.punch_in, judged.in_for_now = earliest, True
    else:
        judged.punch_out = latest


def _runs_on(previous: DatedShift | None, start: int) -> bool:
    return previous is not None and previous.end == start


def pair_without_due_times(day: Day, punches: Sequence[int]) -> None:
    if punches:
        day.punch_in = punches[0]
        day.punch_out = punches[-1] if punches[-1] - punches[0] >= _DOUBLE_TAP else None


def _set_due_times(
    judged: Judged, rule: ShiftRule, start: int, end: int, uncovered: Sequence[Span], neighbours: Neighbours
) -> None:
    first, last = uncovered[0][0], uncovered[-1][1]
    previous, following = neighbours
    if (rule.check_next_to_leave or first == start) and not _runs_on(previous, first):
        judged.due_in = first
    if (rule.check_next_to_leave or last == end) and not (following and following.start == last):
        judged.due_out = last


def _flex(day: Day, shift: DatedShift, uncovered: Sequence[Span], punch_in: int) -> Sequence[Span]:
    """The working time of a flexible shift, moved by as much as the arrival and the shift allow."""
    first, last = uncovered[0][0], uncovered[-1][1]
    moved = max(-shift.rule.flex, min(punch_in - first, shift.rule.flex))
    day.due_in, day.start_moved_by = first + moved, moved
    if last == shift.end:
        day.end_moved_by = moved
        last += moved
        if day.due_out is not None:
            day.due_out = last
    stretched = [*uncovered[:-1], (uncovered[-1][0], last)]
    return within(stretched, first + moved, last) or [(last, last)]
