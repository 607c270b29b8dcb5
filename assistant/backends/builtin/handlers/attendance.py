"""Chooses the tool that answers a question about attendance: a month, the report, a list of days or an analysis."""

from datetime import timedelta

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers import analysis, calendar, figures
from assistant.backends.builtin.handlers.people import one_department, one_person, scope_arguments, scope_text, whom
from assistant.backends.builtin.handlers.periods import month_of, one_period, periods_to_read
from assistant.backends.builtin.markdown import paragraphs
from assistant.backends.builtin.parsing.times import DateRange, range_arguments


def with_figures(row: Data, names: list[str]) -> Data:
    """By default the days, and what else is not 0."""
    usual = [name for name in figures.LISTS["usual"] if row[name] or name in ("workDays", "actualDays")]
    return row | {"figures": [[name, row[name]] for name in names or usual]}


def _month(exchange: Exchange, names: list[str]) -> str:
    result = exchange.call("checkAttendance", employeeId=one_person(exchange), month=month_of(exchange))
    # Minutes late and times late explain each other.
    names = [each for name in names for each in (("lateTimes", "lateMinutes") if name[:4] == "late" else [name])]
    is_on_card = exchange.prompt.shows_cards and not names
    shown = result if is_on_card else with_figures(result, names or figures.LISTS["usual"])
    attention = [] if names or exchange.prompt.shows_cards else result["attention"]
    return exchange.say("checkAttendance", shown, attention=attention, longest=5)


def _report(exchange: Exchange, names: list[str], at_least: float | None = None) -> str:
    exchange.slots.note("everyone")
    scope = {"month": month_of(exchange), "department": one_department(exchange)}
    result = exchange.call("attendanceReport", **scope, sortBy=next(iter(names), None), atLeast=at_least)
    shown = {"items": [with_figures(each, names) for each in result["items"]], "download": result["total"]}
    totals, floor = with_figures(result["totals"], names)["figures"], [[name, at_least] for name in names]
    return exchange.say("attendanceReport", result | shown, figures=totals, floor=floor, scope=scope_text(exchange))


def _days(exchange: Exchange, span: DateRange | None, topic: str | None, shift: str | None = None) -> Data:
    """With no date, someone on a night shift is in yesterday's."""
    wanted = {"status": figures.STATUSES.get(topic), "shift": shift}
    result = exchange.call("listAttendanceDays", **scope_arguments(exchange), **range_arguments(span), **wanted)
    asked = {"scope": scope_text(exchange), "period": span and span.text, "wanted": wanted["status"], "by_shift": shift}
    return result | asked


def _status_asked(exchange: Exchange, topic: str, span: DateRange | None) -> str | None:
    first, last = span[:2] if span else (exchange.today, exchange.today)
    # "Was I late today?" is best answered by the day itself, whatever it holds.
    if first == last and not whom(exchange).is_group:
        return None
    if topic == "notIn" and first != exchange.today:
        return "absent" if last < exchange.today else "exception"
    # Until the day is over, nobody is absent or has missed a punch.
    return "notIn" if topic in ("absent", "missingPunch") and first == last == exchange.today else topic


def _list_days(exchange: Exchange, topics: list[str], shift: str | None) -> str:
    slots, span = exchange.slots, one_period(exchange)
    if span is None and (slots.has("detail", "why") or topics == ["exception"]) and not slots.has("now"):
        span = DateRange(exchange.today.replace(day=1), exchange.today)
    # HR's “上周的缺卡记录” is not of their own days.
    if topics and slots.has("detail", "look") and not slots.is_own and exchange.asker.has_team:
        slots.note("everyone")
    topics = topics or ["worked"] * (slots.has("who", "those") and slots.has("punches"))
    statuses = dict.fromkeys(_status_asked(exchange, each, span) for each in topics) or [None]
    return paragraphs(*(exchange.say("listAttendanceDays", _days(exchange, span, each, shift)) for each in statuses))


def _asks_for_days(exchange: Exchange, topics: list[str], periods: list[DateRange], shift: str | None) -> bool:
    slots, length = exchange.slots, (periods[0].last - periods[0].first).days if len(periods) == 1 else None
    if not set(topics) <= figures.STATUSES.keys() or figures.leave_types(slots):
        return False
    # A month's sheet names one's own days that need attention.
    if topics == ["exception"] and not whom(exchange).is_group and not slots.has("detail"):
        return length is not None and length < 14
    if shift or slots.has("detail", "why", "when", "punches") or not set(topics) <= figures.FIGURES.keys():
        return True
    if topics and slots.has("unit", "howmany", "total") and length != 0:
        return False
    is_present = slots.has("now") or (slots.has("who") and topics in (["leave"], ["offsite"]))
    return is_present if not periods else length is not None and length < 14


def show(exchange: Exchange) -> str:
    slots, topics, periods = exchange.slots, figures.topics(exchange.slots), periods_to_read(exchange)
    # Only departments can be left out.
    if slots.has("except", "excepted") and (slots.people or not slots.has("excluded")):
        exchange.decline(_("I can leave out whole departments, but nothing else."))
    # Beside another figure, 夜班 is a shift, by which only days can be narrowed.
    shift = exchange.one("shift") if topics != ["night"] and not slots.has("rest") else None
    topics = [each for each in topics if each not in ("night", "scheduled") or not shift]
    is_of_many = slots.has("report", "export", "payroll", "staff") or (slots.has("by") and not topics)
    if (is_of_many and not slots.is_own) or not exchange.asker.employee_id:
        slots.note("everyone")
    who = whom(exchange)
    if slots.has("fine") and who.is_group:
        exchange.decline()
    is_single = not who.is_group and len(who.people) < 2
    # To one person's “我没迟到吧”, their figure is the answer.
    if is_single and (who.people or slots.is_own) and not slots.has("detail", "by"):
        slots.words.pop("lacking", None)
    # 每天 is the days themselves, and 各部门 of a report is its own column.
    by = set(slots.every("by")) - ({"day"} if not slots.has("rank", "unit", "total") else set())
    is_plain = not (by and topics) and not slots.has("rank", "trend", "average", "excluded", "group", "lacking")
    compares = "with" in slots.every("compare") or (slots.has("compare") and who.is_group)
    is_plain = is_plain and not (compares or who.departments[1:] or who.people[1:])
    if is_plain and not slots.amounts and _asks_for_days(exchange, topics, periods, shift):
        return _list_days(exchange, topics, shift)
    if shift:
        exchange.decline()
    named = [figures.figure_of(slots, each) for each in topics if each in figures.FIGURES]
    names, bounds = [name for name, _unit in named], [each.bounds for each in slots.amounts]
    is_in_sheet = not (set(names) & set(figures.LISTS["analysis_only"]) or figures.leave_types(slots))
    if is_plain and is_in_sheet and [each.unit for each in periods] in ([], ["month"]):
        if not bounds and (is_single or not topics):
            return _month(exchange, names) if is_single else _report(exchange, [])
        # The report's workbook takes this one limit too.
        if bounds == [("atLeast",)] and len(names) == 1 and not who.people and topics != ["full"]:
            return _report(exchange, names, figures.in_unit(slots.amounts[0], slots, named[0][1]))
    return analysis.analyze(exchange)


def duty(exchange: Exchange) -> str:
    """Who works when. The company's calendar answers only for someone whose days follow it."""
    slots, span, today = exchange.slots, one_period(exchange), exchange.today
    is_by_shift = slots.has("who", "those") or not (slots.has("rest") or slots.is_own or slots.people)
    shift = exchange.one("shift") if is_by_shift else None
    if shift and not slots.is_own:
        slots.note("everyone")
    if span is None and not slots.has("now", "who"):
        span = DateRange(today, today + timedelta(6))
    is_own = not (slots.people or whom(exchange).is_group or shift)
    if is_own and not exchange.asker.employee_id:
        return calendar.show(exchange)
    is_roll_call = slots.has("who", "those") and not (shift or slots.has("rota")) and (not span or span.last <= today)
    result = _days(exchange, span, "worked" if is_roll_call else None, shift)
    days, count = result["items"], sum(bool(day["shift"]) for day in result["items"])
    asks_whether = is_own and slots.has("duty", "rest") and not slots.has("when")
    if asks_whether and not any(day["group"] for day in days) and count == calendar.read(exchange, span)["workDays"]:
        return calendar.show(exchange, span)
    result["shift_days"] = count if is_own and 1 < len(days) == result["total"] else None
    return exchange.say("listAttendanceDays", result, is_whole=is_roll_call, is_rota=not is_roll_call)
