"""The company's work calendar."""

from datetime import date, timedelta
from statistics import mode

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers.periods import one_period
from assistant.backends.builtin.markdown import series
from assistant.backends.builtin.parsing.times import DateRange, range_arguments

# Longer than any gap between public holidays.
_AHEAD = timedelta(days=120)


def read(exchange: Exchange, span: DateRange | None) -> Data:
    return exchange.call("getWorkCalendar", **range_arguments(span))


def last_working_day(exchange: Exchange, first: date, count: int) -> date:
    window = [first + timedelta(offset) for offset in range(count * 2 + 14)]
    calendar = read(exchange, DateRange(first, window[-1]))
    off, extra = ({day["date"] for day in calendar[name]} for name in ("holidays", "makeUpDays"))
    working = [day for day in window if str(day) in extra or (day.weekday() < 5 and str(day) not in off)]
    return working[:count][-1] if working else first


def special_days(result: Data) -> Data:
    """Days off that lie together, under the name of their statutory day, and the make-up days."""
    runs: list[list[Data]] = []
    for day in result["holidays"]:
        if not runs or (date.fromisoformat(day["date"]) - date.fromisoformat(runs[-1][-1]["date"])).days > 3:
            runs.append([])
        runs[-1].append(day)
    names = [mode([day["name"] for day in run if day["statutory"]] or [run[0]["name"]]) for run in runs]
    dates = [series(day["date"][5:] for day in run) for run in runs]
    named = [{"name": name, "dates": each} for name, each in zip(names, dates, strict=True)]
    return {"runs": named, "dates": series(day["date"] for day in result["makeUpDays"])}


def show(exchange: Exchange, span: DateRange | None = None) -> str:
    slots = exchange.slots
    span = span or (slots.dates[0] if slots.dates else None) if slots.has("next") else span or one_period(exchange)
    if span is None and slots.has("next", "when") and not slots.has("workdays"):
        span = DateRange(exchange.today, exchange.today + _AHEAD, "festival")
    result = read(exchange, span)
    # The weeks searched for a festival are ours, and their count of working days answers nothing.
    return exchange.say("getWorkCalendar", result | special_days(result), is_search=span and span.unit == "festival")
