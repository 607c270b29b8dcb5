"""A shift's hours as people write them, and a shift placed on a date."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from django.utils.translation import gettext as _

from attendance.rules.minutes import DAY, HOUR, minute_at
from officeportal.core.errors import PortalError
from officeportal.core.intervals import Span, length, within, without
from officeportal.core.notation import plain

_CLOCK = r"(?:次日)? ?(\d{1,2})[:.](\d\d)(?::00)?(?: ?\(?\+1\)?)?"
_SPAN = re.compile(rf"{_CLOCK} ?(?:[-~–—〜至到]+|to) ?{_CLOCK}", re.IGNORECASE)
_SEPARATORS = " ,;、/&"
_LEAST_NIGHT_WORK = 2 * HOUR


def looks_like_hours(text: str) -> bool:
    return _SPAN.match(plain(text)) is not None


def parse_hours(text: str) -> tuple[Span, ...]:
    """Up to three spans, in minutes from the midnight of the date on which the shift starts."""
    written = _SPAN.findall(plain(text))
    clocks = [(int(hour), int(minute)) for span in written for hour, minute in (span[:2], span[2:])]
    readable = len(written) in (1, 2, 3) and not _SPAN.sub("", plain(text)).strip(_SEPARATORS)
    if not readable or any(minute >= HOUR or hour * HOUR + minute > DAY for hour, minute in clocks):
        raise PortalError(
            _("“%(text)s” is not a shift's hours. Write up to three spans, as 09:00-18:00 or 09:00-12:00,13:00-18:00.")
            % {"text": text}
        )
    offsets = [(hour * HOUR + minute) % DAY for hour, minute in clocks]
    edges = offsets[:1]
    for position, (before, after) in enumerate(pairwise(offsets)):
        is_break = position % 2
        edges.append(edges[-1] + ((after - before) % DAY or (0 if is_break else DAY)))
    if edges[-1] - edges[0] > DAY:
        raise PortalError(_("The spans of “%(text)s” overlap, or last more than 24 hours.") % {"text": text})
    return tuple(zip(edges[::2], edges[1::2], strict=True))


def format_hours(spans: tuple[Span, ...]) -> str:
    return ",".join("-".join(f"{edge % DAY // HOUR:02}:{edge % HOUR:02}" for edge in span) for span in spans)


@dataclass(frozen=True, slots=True)
class DatedShift:
    rule: "ShiftRule"
    spans: tuple[Span, ...]
    start: int
    end: int
    # These follow from the spans. They are kept because every day of every person asks for them.
    minutes: int = 0
    breaks: Sequence[Span] = ()
    # The spans, with those that touch joined.
    blocks: Sequence[Span] = ()
    # The nights, 22:00 to 06:00, that it can reach into.
    nights: Sequence[Span] = ()
    is_night: bool = False

    @property
    def halves(self) -> tuple[Span, ...]:
        """They part at the break, or at that of two which shares the working time more evenly, else at the midpoint."""
        if not self.breaks:
            middle = (self.start + self.end) // 2
            return (self.start, middle), (middle, self.end)
        before, after = min(
            self.breaks, key=lambda each: abs(2 * length(within(self.spans, self.start, each[0])) - self.minutes)
        )
        return (self.start, before), (after, self.end)


def is_night_work(spans: Sequence[Span], nights: Sequence[Span]) -> bool:
    return sum(length(within(spans, *night)) for night in nights) >= _LEAST_NIGHT_WORK


@dataclass(frozen=True, slots=True)
class ShiftRule:
    name: str
    hours: str
    grace: int = 0
    flex: int = 0
    check_next_to_leave: bool = True
    every_span: bool = False
    _dated: dict[date, DatedShift] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def title(self) -> str:
        return self.name if self.hours in self.name else f"{self.name} {self.hours}"

    def on(self, day: date) -> DatedShift:
        if day not in self._dated:
            spans = tuple((minute_at(day, start), minute_at(day, end)) for start, end in parse_hours(self.hours))
            start, end = spans[0][0], spans[-1][1]
            breaks = tuple((before[1], after[0]) for before, after in pairwise(spans))
            blocks = without([(start, end)], [each for each in breaks if length([each])])
            nights = [(minute_at(day, at - 2 * HOUR), minute_at(day, at + 6 * HOUR)) for at in (0, DAY, 2 * DAY)]
            self._dated[day] = DatedShift(
                self, spans, start, end, length(spans), breaks, blocks, nights, is_night_work(spans, nights)
            )
        return self._dated[day]
