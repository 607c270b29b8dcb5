"""Rankings, thresholds, trends and comparisons."""

from datetime import timedelta
from itertools import pairwise, product

from dateutil.relativedelta import relativedelta
from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers import figures
from assistant.backends.builtin.handlers.people import whom
from assistant.backends.builtin.handlers.periods import periods_to_read
from assistant.backends.builtin.markdown import paragraphs, render, series
from assistant.backends.builtin.parsing.times import DateRange
from officeportal.core.notation import last_of_month

_MOST_CALLS, _MOST_NAMED, _LONGEST_BY_DAY = 6, 5, 62


def _periods(exchange: Exchange) -> list[DateRange]:
    """A trend is by default of six months. Months in a row become one period, by month."""
    slots, today, periods = exchange.slots, exchange.today, sorted(periods_to_read(exchange))
    if not periods:
        months_back = 5 * (slots.has("trend") or "month" in slots.every("by"))
        first = today + relativedelta(months=-months_back, day=1)
        return [DateRange(first, last_of_month(today), "other")]
    if not periods[1:] or any(after.first - before.last != timedelta(1) for before, after in pairwise(periods)):
        return periods
    is_of_one = not (slots.has("trend", "who", "rank", "total", "by") or whom(exchange).departments[1:])
    if is_of_one and {each.unit for each in periods} == {"month"}:
        slots.note("by", "month")
    is_one_line = slots.has("trend", "combined") or "month" in slots.every("by") or "with" not in slots.every("compare")
    return [DateRange(periods[0].first, periods[-1].last, "other")] if is_one_line else periods


def _grouping(exchange: Exchange, period: DateRange) -> str:
    slots = exchange.slots
    named = [each for each in slots.every("by") if not (each == "employee" and slots.has("average"))]
    if len(named) > 1 or (slots.has("trend") and set(named) - {"month", "day"}):
        exchange.decline()
    if named or slots.has("trend"):
        return next(iter(named), "day" if (period.last - period.first).days < _LONGEST_BY_DAY else "month")
    picks_people = slots.has("who", "those", "top", "lacking") or slots.amounts
    compares_departments = len(whom(exchange).departments) > 1 and not picks_people
    return "group" if slots.has("group") else "department" if compares_departments else "employee"


def _thresholds(exchange: Exchange, topic: str, unit: str, period: DateRange) -> Data:
    slots, last = exchange.slots, min(period.last, exchange.today)
    limits = {bound: figures.in_unit(each, slots, unit) for each in slots.amounts for bound in each.bounds}
    is_exact = any(each.bounds[1:] for each in slots.amounts) and not slots.has("who", "those", "staff", "by")
    if is_exact or len(limits) < sum(len(each.bounds) for each in slots.amounts):
        exchange.decline()
    is_of_nobody = not slots.has("who", "those", "staff", "by", "look")
    if slots.has("lacking") and (limits or is_of_nobody or slots.has("rank") or unit in ("percent", "heads")):
        exchange.decline()
    lists_people = slots.has("who", "those", "staff") and not slots.has("rank", "by", "trend", "average", "compare")
    if limits or not (lists_people or slots.has("lacking")) or unit in ("percent", "heads"):
        return limits
    if topic == "full" and (months := 12 * (last.year - period.first.year) + last.month - period.first.month + 1) > 1:
        return {"lessThan" if slots.has("lacking") else "atLeast": months}
    return {"atMost" if slots.has("lacking") else "moreThan": 0}


def _extreme(exchange: Exchange, topic: str) -> str | None:
    worst, best = ("least", "most") if topic in figures.LISTS["desirable"] else ("most", "least")
    # “谁加班少” asks for the least too.
    words = exchange.slots.every("rank") or exchange.slots.every("compare")[-1:] * exchange.slots.has("who", "by")
    ranks = {{"worst": worst, "best": best}.get(each, each) for each in words} - {"order", "with"}
    return exchange.decline() if len(ranks) > 1 else next(iter(ranks), None)


def in_words(result: Data, value: float | None) -> str:
    if value is None:
        return ""
    return f"{round(value * 100, 2):g}%" if result["unit"] == "rate" else f"{round(value, 2):.12g} {result['unitName']}"


def _text(exchange: Exchange, result: Data, extreme: str | None, *, is_filtered: bool) -> str:
    slots, items = exchange.slots, result["items"]
    if slots.has("group"):
        items = [item for item in items if item["id"] in slots.every("group")]
    best = (min if extreme == "least" else max)((item["value"] for item in items), default=0)
    leaders = [item["label"] for item in items if item["value"] == best and (best or extreme == "least")]
    is_average = slots.has("average") and result["unit"] != "rate" and result["people"]
    shown = {
        "items": [item | {"value": in_words(result, item["value"])} for item in items],
        "total": len(items) if slots.has("top", "group") else result["total"],
        "overall": "" if slots.has("group", "top") else in_words(result, result["overall"]),
        "average": is_average and in_words(result, result["overall"] / result["people"]),
        "extreme": None if slots.has("top") or slots.people[1:] else extreme,
        "leaders": series(leaders[:_MOST_NAMED]),
        "more_leaders": len(leaders) > _MOST_NAMED,
        "longest": 31 if result["groupBy"] in ("month", "day") else int(exchange.one("top") or 10),
    }
    more = {"best": in_words(result, best), "is_filtered": is_filtered, "download": bool(items)}
    return exchange.say("analyzeAttendance", result | shown | more, is_whole=not slots.has("group"))


def _difference(exchange: Exchange, results: list[Data]) -> str:
    """Of two people, departments or periods."""
    sides = [(item["label"], item["value"]) for item in results[0]["items"]]
    if results[1:]:
        labels = [each[0].name for each in exchange.slots.people] or whom(exchange).departments
        periods = [f"{each['startDate']} – {each['endDate']}" for each in results]
        names = periods if len(set(periods)) > 1 else [exchange.asker.name, *labels][-2:]
        sides = list(zip(names, (each["overall"] for each in results), strict=False))
    is_one_figure = len({each["figureName"] for each in results}) == 1
    if len(sides) != 2 or None in dict(sides).values() or not is_one_figure or results[2:]:
        return ""
    (low, less), (high, more) = sorted(sides, key=lambda side: side[1])
    values = {name: in_words(results[0], each) for name, each in (("less", less), ("more", more), ("gap", more - less))}
    return render("comparison", values | {"low": low, "high": high, "is_level": less == more})


def _subjects(exchange: Exchange, topics: list[str]) -> list[Data]:
    """Whom each call is about. With nothing that speaks of many, it is the asker's own figure."""
    slots, who, own = exchange.slots, whom(exchange), exchange.asker.employee_id
    if who.people:
        return [{"employeeId": each} for each in [*[own] * (slots.is_own and slots.has("compare")), *who.people]]
    # Two departments' trends are two lines, not their sum.
    if who.departments and (slots.has("trend") or set(slots.every("by")) & {"month", "day"}) and not slots.has("total"):
        return [{"departments": [each]} for each in who.departments]
    # The department with the most is one with all that is under it.
    roots = slots.every("roots") * (exchange.asker.is_hr and slots.has("rank") and not slots.has("excluded"))
    if who.is_group or roots or not own:
        return [{"departments": who.departments or roots or None}]
    speaks_of_many = slots.has("rank", "group", "average", "staff", "trend", "by", "lacking")
    speaks_of_many = speaks_of_many or bool(slots.amounts) or "with" in slots.every("compare")
    is_ranked = (slots.has("rank", "by") and not set(slots.every("by")) & {"month", "day"}) or "headcount" in topics
    return [{} if is_ranked or (speaks_of_many and not slots.is_own) else {"employeeId": own}]


def analyze(exchange: Exchange) -> str:
    slots, topics = exchange.slots, figures.topics(exchange.slots)
    if not topics or not set(topics) <= figures.FIGURES.keys():
        choices = [_("Times late"), _("Overtime hours"), _("Days of leave"), _("Attendance rate")]
        exchange.ask("figure", _("Which figure do you mean?"), choices)
    periods, subjects, compares = _periods(exchange), _subjects(exchange, topics), "with" in slots.every("compare")
    calls = list(product(topics, figures.leave_types(slots) or [""], subjects, periods))
    if len(calls) > _MOST_CALLS or (len(topics) > 1 and (slots.amounts or slots.has("lacking", "top"))):
        exchange.decline()
    # “比上个月多吗” lacks the other side, and “比10月多的人” would compare each person with themselves.
    has_sides = calls[1:] or whom(exchange).departments[1:] or slots.every("group")[1:] or slots.has("by", "trend")
    picks_people = slots.has("who", "those", "staff") and slots.dates[1:] and not slots.has("rank")
    if compares and (picks_people or not has_sides):
        exchange.decline(_("I can compare two people, departments or periods, if you name both."))
    results, texts = [], []
    for topic, leave_type, subject, period in calls:
        (name, unit), extreme = figures.figure_of(slots, topic), _extreme(exchange, topic)
        grouping, limits = _grouping(exchange, period), _thresholds(exchange, topic, unit, period)
        # A group is picked from all groups, and an average is worked out from all people.
        needed = "group" if slots.has("group") else "employee" if slots.has("average") and unit != "percent" else None
        ranks_one_group = slots.has("rank") and len(slots.every("group")) < 2
        if needed and (grouping != needed or limits or "employeeId" in subject or ranks_one_group):
            exchange.decline()
        # Months yet to come would read as months with nothing.
        is_running = period.first <= exchange.today and topic != "leave"
        result = exchange.call(
            "analyzeAttendance",
            figure=name,
            startDate=period.first,
            endDate=min(period.last, last_of_month(exchange.today)) if is_running else period.last,
            groupBy=None if grouping == "employee" else grouping,
            excludeDepartments=slots.every("excluded") or None,
            leaveType=(topic == "leave" and leave_type) or None,
            lowestFirst=(extreme == "least" and grouping not in ("month", "day")) or None,
            limit=None if grouping in ("month", "day") else int(exchange.one("top") or 0) or None,
            **subject | limits,
        )
        results.append(result)
        texts.append(_text(exchange, result, extreme, is_filtered=bool(limits)))
    difference = _difference(exchange, results) if slots.has("compare") or slots.people[1:] else ""
    if not exchange.prompt.shows_cards:
        return paragraphs(*texts, difference)
    # The scope is on the card, and the finding alone would read as true of the whole company.
    is_partial = not exchange.asker.is_hr and any("employeeId" not in each for each in subjects)
    caveat = _("This counts only the records that you may see.") if is_partial else ""
    return paragraphs(difference or paragraphs(*texts), caveat)
