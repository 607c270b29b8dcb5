"""From the dates and times in a request to the ones that a tool takes."""

from datetime import date, timedelta
from typing import NoReturn

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.parsing.quantities import NOON
from assistant.backends.builtin.parsing.slots import Slots
from assistant.backends.builtin.parsing.times import DateRange


def clock_text(minutes: int | None) -> str | None:
    return None if minutes is None else f"{minutes // 60:02}:{minutes % 60:02}"


def minutes_of(text: str) -> int:
    return int(text[:2]) * 60 + int(text[3:5])


def ask_for_dates(exchange: Exchange) -> NoReturn:
    exchange.ask("date", _("For which day, or from which day to which?"))


def hours(exchange: Exchange, slots: Slots | None = None) -> tuple[int | None, int | None]:
    """The start and the end in minutes. An end that could be either half of the day is the next one after the start."""
    slots, length = slots or exchange.slots, exchange.amount("minutes", slots)
    if not slots.clocks:
        return None, None
    first, last, start = slots.clocks[0], slots.clocks[-1], slots.clocks[0].in_office_hours()
    if len(slots.clocks) == 1:
        return start, start + round(length) if length else None
    if last.certain and not first.certain:
        # In "9-11pm" the end says which half both are in.
        start = first.minutes + NOON * (first.minutes + NOON < last.minutes <= first.minutes + NOON + 6 * 60)
    # "2点到3点，两小时": one of the two is a slip.
    if len(slots.clocks) > 2 or (length and exchange.context.frame == "book" and last.after(start) - start != length):
        exchange.ask("time", _("From what time to what time?"))
    return start, last.after(start)


def periods_to_read(exchange: Exchange) -> list[DateRange]:
    """“Since March” runs to today, though “requests from March” are March's. “Lately” is the last 30 days."""
    slots, today = exchange.slots, exchange.today
    is_vague = "festival" in {each.unit for each in slots.dates} and exchange.context.frame not in ("calendar", "duty")
    if slots.each or is_vague or (slots.until and not slots.dates and slots.until.last != today):
        ask_for_dates(exchange)
    runs_on = slots.has("since") and (slots.has("onwards") or "since" in slots.every("from"))
    if len(slots.dates) == 1 and (slots.until or (runs_on and slots.dates[0].last < today)):
        return [DateRange(slots.dates[0].first, slots.until.last if slots.until else today, "other")]
    return slots.dates or [DateRange(today - timedelta(29), today, "other")] * slots.has("recent")


def one_period(exchange: Exchange) -> DateRange | None:
    periods = periods_to_read(exchange)
    return ask_for_dates(exchange) if len(periods) > 1 else next(iter(periods), None)


def month_of(exchange: Exchange) -> str | None:
    if (span := one_period(exchange)) and span.unit != "month":
        exchange.ask("date", _("I can do that for one whole month at a time. Which month?"))
    return f"{span.first:%Y-%m}" if span else None


def one_day(exchange: Exchange, slots: Slots | None = None) -> date | None:
    """The day named, if any. A week, or a choice of days, gets a question."""
    slots = slots or exchange.slots
    dates = [*slots.dates, *filter(None, [slots.until])]
    if len(dates) > 1 or slots.each or any(each.first != each.last for each in dates):
        slots.forget("date")
        exchange.ask("date" if slots is exchange.slots else "change", _("On which day exactly?"))
    return dates[0].first if dates else None
