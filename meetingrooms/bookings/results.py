"""What a write to bookings did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from meetingrooms.bookings.recurrence import LeftOut, SkipCause, Skipped
from meetingrooms.models import Booking
from officeportal.company.workcalendar import calendar_warnings


@dataclass(frozen=True, slots=True)
class BookingResult:
    # The first of a new series, or the booking that a change named.
    booking: Booking
    occurrences: list[Booking]
    skipped: list[Skipped] = field(default_factory=list)
    # False if all of it was there before, as when a request is sent again.
    changed: bool = True
    skip_causes: Mapping[date, SkipCause] = field(default_factory=dict)
    notes: Sequence[str] = ()

    @staticmethod
    def about(
        named: Booking | None,
        occurrences: list[Booking],
        omitted: Mapping[date, LeftOut] | None = None,
        *,
        changed: bool,
        notes: Sequence[str] = (),
    ) -> "BookingResult":
        """It leads with the meeting named or, if that is not among them, with the first."""
        occurrences = sorted(occurrences, key=lambda each: (each.date, each.start_time))
        lead = next((each for each in occurrences if each == named), occurrences[0])
        skipped = [Skipped(day, each.reason) for day, each in sorted((omitted or {}).items())]
        causes = {day: each.cause for day, each in (omitted or {}).items()}
        return BookingResult(lead, occurrences, skipped, changed, causes, notes)

    @property
    def warnings(self) -> list[str]:
        dates = [booking.date for booking in self.occurrences]
        return [*self.notes, *(calendar_warnings(min(dates), max(dates)) if len(dates) > 1 else [])]
