"""Attendance, punches, the work calendar and closing a month."""

from datetime import date, timedelta
from statistics import mode

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant.backends.builtin.exchange import Answer, Data, Exchange
from assistant.backends.builtin.handlers.people import Whom, whom, whom_to_read
from assistant.backends.builtin.handlers.periods import month_of, overall
from assistant.backends.builtin.markdown import Markdown, fill, listing, paragraphs, sentences, series, warnings
from assistant.backends.builtin.parsing.text import NUMBER, either, english, find, has, number

_FIGURES = {
    "workDays": gettext_lazy("work days %(value)s"),
    "actualDays": gettext_lazy("days attended %(value)s"),
    "lateTimes": gettext_lazy("late arrivals %(value)s"),
    "lateMinutes": gettext_lazy("minutes late %(value)s"),
    "earlyLeaveTimes": gettext_lazy("early leaves %(value)s"),
    "missingPunches": gettext_lazy("missing punches %(value)s"),
    "absentDays": gettext_lazy("days absent %(value)s"),
    "leaveDays": gettext_lazy("days of leave %(value)s"),
    "overtimeHours": gettext_lazy("overtime hours %(value)s"),
}
_DAY_BY_DAY = either(
    r"哪[几一]?天|[几哪]号|哪几次|哪些|明细|详[情细]|每[天日]|逐日|按天",
    r"(?:打卡|考勤|迟到|缺卡)记录|打卡时间|几点|班次|排班|什么班",
    english("(?:which|what) (?:days?|dates?|time|shift)|when|daily|day.by.day|each day|details?|breakdown|list"),
    english("punches(?<!missing punches)|punch (?:records?|log|times)"),
)
# Asked of nobody in particular, these are about everyone.
_RANKING = either(
    r"前.{1,2}[名个位]|排个?[名行序]|最[多少长久]|导出|下载|报表|汇总|总表",
    english(r"rank\w*|most|top|highest|sort\w*|export|download|report|payroll|spreadsheet|excel"),
)
_TOTALS = either(_RANKING, r"统计|月报|考勤表|[几多]少?次|次数|时长", english("summary|totals?"))
_RIGHT_NOW = either(
    r"了[吗没么]|没有?\W*$|还没|现在|几点|到齐|在岗|打卡",
    english(r"yet|now|did i|have i|am i|is \S+ in|who's|who is"),
)


def _figures(figures: Data, names: list[str]) -> Markdown:
    return series(fill(str(_FIGURES[name]), value=figures[name]) for name in names)


def _notable(figures: Data) -> list[str]:
    return [
        name for name in _FIGURES if name != "lateMinutes" and (figures[name] or name in ("workDays", "actualDays"))
    ]


def _month(exchange: Exchange, who: Whom) -> str:
    result = exchange.call("checkAttendance", employeeId=who.person, month=month_of(exchange))
    figures = _figures(result, [name for name in _FIGURES if name != "lateMinutes" or result[name]])
    summary = fill(_("%(name)s (%(employeeId)s), %(month)s: %(figures)s."), result, figures=figures)
    attention = [fill("%(date)s %(reason)s", day) for day in result["attention"]]
    closed = _("This month is closed.") if result["closed"] else ""
    return paragraphs(listing(summary, attention[:5], len(attention)), closed, *warnings(result))


def _report(exchange: Exchange, who: Whom) -> str:
    request = exchange.request
    at_least = request.at_least if request.figure else None
    result = exchange.call(
        "attendanceReport", month=month_of(exchange), department=who.department, sortBy=request.figure, atLeast=at_least
    )
    if not result["items"]:
        return fill(_("Nobody matches in %(month)s."), result)
    top = find(rf"(?:前|\btop )({NUMBER})", request.words)
    people = result["items"][: number(top[1]) if top else None]
    lines = [
        fill(
            _("%(name)s (%(employeeId)s): %(figures)s"),
            each,
            figures=_figures(each, [request.figure] if request.figure else _notable(each)),
        )
        for each in people
    ]
    totals = _figures(result["totals"], _notable(result["totals"]))
    heading = fill(_("Attendance in %(month)s. People: %(total)s. In all: %(figures)s."), result, figures=totals)
    link = f"[{_('Download the spreadsheet')}](<{result['downloadUrl']}>)"
    return paragraphs(listing(heading, lines, result["total"]), link, *warnings(result))


def _day_line(day: Data) -> Markdown:
    times = series(each["time"][11:16] for each in day["punches"][:4])
    punches = fill(_("(punches: %(times)s)"), times=times) if times else _("(no punch)")
    return fill(_("%(date)s %(name)s: %(reason)s %(punches)s"), day, punches=punches)


def _days(exchange: Exchange, who: Whom) -> str:
    span, status = overall(exchange.request), exchange.request.day_status
    by_day = span is None and has(r"哪[几些]?天|明细|\b(?:which|what) days", exchange.request.words)
    if by_day:
        first, last = exchange.today.replace(day=1), exchange.today
    else:
        first, last = span[:2] if span else (exchange.today, exchange.today)
    if status == "notIn" and last < exchange.today:
        status = "missingPunch" if has("打卡|clock|punch", exchange.request.words) else "absent"
    elif status == "notIn" and first < exchange.today:
        status = "anyException"
    # "Was I late today?" is best answered by the day itself, whatever it holds.
    status = None if first == last and not who.is_group and status == "notIn" else status
    # With no date, someone on a night shift is in yesterday's.
    dates = {"startDate": first, "endDate": last} if span or by_day else {}
    result = exchange.call("listAttendanceDays", **who.arguments, **dates, status=status)
    period = (str(first) if first == last else f"{first} – {last}") if dates else _("Right now")
    if not result["items"]:
        return paragraphs(fill(_("%(period)s: no such records."), period=period), *warnings(result))
    heading = fill(_("%(period)s. Records: %(total)s."), result, period=period)
    return paragraphs(listing(heading, [_day_line(day) for day in result["items"]], result["total"]), *warnings(result))


def show(exchange: Exchange) -> str:
    request, who = exchange.request, whom_to_read(exchange)
    span = overall(request)
    is_short = (
        span.unit in ("day", "week") or (span.last - span.first).days < 27 if span else has(_RIGHT_NOW, request.words)
    )
    wants_totals = has(_TOTALS, request.words) or request.at_least is not None
    asker = exchange.prompt.asker
    compares = request.at_least is not None or not asker.employee_id or has(f"{_RANKING}|有哪些", request.words)
    if who.is_group or (compares and (asker.is_hr or asker.is_manager) and not (who.person or request.own)):
        who.everyone = True
        is_list = is_short or (not wants_totals and (request.day_status or has(_DAY_BY_DAY, request.words)))
        return _days(exchange, who) if is_list else _report(exchange, who)
    return _days(exchange, who) if is_short or has(_DAY_BY_DAY, request.words) else _month(exchange, who)


def punch(exchange: Exchange) -> str:
    if any(span[:2] != (exchange.today, exchange.today) for span in exchange.request.spans):
        raise Answer(_("A punch is always made at the present time. For one that you missed, ask for a correction."))
    for name in exchange.request.names:
        name.certainty = "part" if name.certainty == "maybe" else name.certainty
    result = exchange.call("clockIn", employeeId=whom(exchange).person)
    if result["repeated"]:
        return fill(_("%(name)s has already punched at %(time)s."), result)
    done = _("%(name)s clocked in at %(time)s.") if result["kind"] == "in" else _("%(name)s clocked out at %(time)s.")
    late = fill(_("Minutes late: %(lateMinutes)s."), result) if result["lateMinutes"] else ""
    return sentences(fill(done, result), late, fill("%(note)s", result) if result.get("note") else "")


def calendar(exchange: Exchange) -> str:
    span = overall(exchange.request)
    if not span and has(r"下一?[个次]|最近|什么时候|\b(?:next|upcoming|when)\b", exchange.request.words):
        result = exchange.call(
            "getWorkCalendar", startDate=exchange.today, endDate=exchange.today + timedelta(days=120)
        )
    else:
        result = exchange.call("getWorkCalendar", startDate=span and span.first, endDate=span and span.last)
    if result["startDate"] == result["endDate"]:
        heading = _("%(startDate)s is a working day.") if result["workDays"] else _("%(startDate)s is a day off.")
    else:
        heading = _("Working days from %(startDate)s to %(endDate)s: %(workDays)s.")
    lines = [
        fill(_("Days off for %(name)s: %(dates)s"), name=name, dates=series(day["date"][5:] for day in days))
        for name, days in _runs(result["holidays"])
    ]
    if result["makeUpDays"]:
        lines.append(
            fill(_("Make-up working days: %(dates)s"), dates=series(day["date"] for day in result["makeUpDays"]))
        )
    # The weeks searched for a festival are ours, and their count of working days answers nothing.
    is_searched = lines and span and span.unit == "vague"
    return paragraphs(listing("" if is_searched else fill(heading, result), lines), *warnings(result))


def _runs(holidays: list[Data]) -> list[tuple[str, list[Data]]]:
    """Days off that lie together, under the name of their statutory day."""
    runs: list[list[Data]] = []
    for day in holidays:
        if not runs or (date.fromisoformat(day["date"]) - date.fromisoformat(runs[-1][-1]["date"])).days > 3:
            runs.append([])
        runs[-1].append(day)
    return [(mode([day["name"] for day in run if day["statutory"]] or [run[0]["name"]]), run) for run in runs]


def close(exchange: Exchange) -> str:
    span = overall(exchange.request)
    if not span or span.unit != "month":
        exchange.ask("date", _("Which month shall I close?"))
    force = has(r"(?<![不别要用])强[制行]|(?<!not )(?<!n't )\b(?:force|anyway)", exchange.request.words)
    result = exchange.call("closeMonth", month=f"{span.first:%Y-%m}", force=force or None)
    if result["alreadyClosed"]:
        return fill(_("%(month)s was already closed."), result)
    done = _(
        "%(month)s is closed. People: %(employees)s, days absent: %(absentDays)s, missing punches: %(missingPunches)s."
    )
    rejected = fill(_("Pending requests rejected: %(numbers)s."), numbers=series(result["rejectedRequests"]))
    return paragraphs(fill(done, result), rejected if result["rejectedRequests"] else "")
