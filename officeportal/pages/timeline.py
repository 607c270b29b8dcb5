"""Places rooms' days on one scale of whole hours, in percent of its width."""

from dataclasses import dataclass
from typing import Any

from meetingrooms.spans import DAY, ClockSpan, clock_text, now

_CELL, _USUAL_MEETING, _SHORTEST_LABELLED = 30, 60, 45

Data = dict[str, Any]


def _span(start: str, end: str) -> ClockSpan:
    return ClockSpan(*(int(clock[:2]) * 60 + int(clock[3:]) for clock in (start, end)))


def span_of(slot: Data) -> ClockSpan:
    return _span(slot["startTime"], slot["endTime"])


def offer(slot: ClockSpan, start: int) -> Data:
    """What a click at `start` in a free slot proposes to book."""
    return {"startTime": clock_text(start), "endTime": clock_text(min(start + _USUAL_MEETING, slot.end) % DAY)}


@dataclass(frozen=True)
class Scale:
    whole: ClockSpan

    @staticmethod
    def over(rooms: list[Data]) -> "Scale":
        """Wide enough for opening hours, and for bookings made before those were shortened."""
        spans = [_span(room["opensAt"], room["closesAt"]) for room in rooms]
        spans += [span_of(booking) for room in rooms for booking in room.get("bookings", ())]
        return Scale(
            ClockSpan(min(span.start for span in spans) // 60 * 60, -(-max(span.end for span in spans) // 60) * 60)
        )

    def _share(self, minutes: int) -> str:
        return f"{100 * minutes / self.whole.minutes:.3f}%"

    def _place(self, span: ClockSpan) -> Data:
        start, end = max(span.start, self.whole.start), min(span.end, self.whole.end)
        width = max(end - start, 0)
        return {
            "x": self._share(start - self.whole.start),
            "width": self._share(width),
            "is_labelled": width >= _SHORTEST_LABELLED,
        }

    @property
    def hours(self) -> list[Data]:
        starts = range(self.whole.start, self.whole.end, 60)
        return [{"label": start // 60, **self._place(ClockSpan(start, start + 60))} for start in starts]

    def track(self, room: Data, day: str) -> Data:
        today, minute = now()
        is_now = day == str(today) and self.whole.start <= minute < self.whole.end
        return {
            "room": room,
            "date": day,
            "bookings": [each | self._place(span_of(each)) for each in room.get("bookings", ())],
            "closures": [each | self._place(span_of(each)) for each in room.get("closures", ())],
            "free": [self._free(span_of(slot)) for slot in room["freeSlots"]],
            "now": self._share(minute - self.whole.start) if is_now else None,
        }

    def _free(self, slot: ClockSpan) -> Data:
        starts = [slot.start, *range((slot.start // _CELL + 1) * _CELL, slot.end, _CELL)]
        cells = map(ClockSpan, starts, [*starts[1:], slot.end])
        return self._place(slot) | {"cells": [offer(slot, cell.start) | self._place(cell) for cell in cells]}
