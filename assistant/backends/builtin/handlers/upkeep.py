"""Changes to the rota, the roster, balances and excused days, and the steps of month end."""

from datetime import date, timedelta
from itertools import groupby

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Calling, Data, Exchange
from assistant.backends.builtin.handlers import figures, people
from assistant.backends.builtin.handlers.periods import ask_for_dates, clock_text, hours, month_of, one_day
from assistant.backends.builtin.parsing.quantities import DAY

_MOST_RUNS = 10
_DATED = {"department", "newDepartment", "group", "shift"}


def _people_or_department(exchange: Exchange) -> Data:
    slots, who, asker = exchange.slots, people.whom(exchange), exchange.asker
    if department := people.department_to_change(exchange):
        return {"department": department}
    if exchange.context.frame == "excuse" and not who.people and (who.is_group or slots.has("all")):
        return {"everyone": True}
    with_asker = slots.has("joint") or (slots.is_own and (not who.people or (slots.has("swap") and not who.people[1:])))
    return {"employeeIds": [asker.employee_id] * with_asker + who.people or people.ask_for_whom(exchange)}


def _rota_dates(exchange: Exchange) -> list[tuple[date, date]]:
    slots, days = exchange.slots, int(exchange.amount("days") or 7 * (exchange.amount("weeks") or 0))
    runs = [(each.first, slots.until.last if slots.until else each.last) for each in slots.dates]
    if len(runs) == 1 and runs[0][0] == runs[0][1] and days:
        return [(runs[0][0], runs[0][0] + timedelta(days - 1))]
    is_open = slots.has("since") and any(first == last for first, last in runs)
    is_at_odds = days and sum((last - first).days + 1 for first, last in runs) != days
    if not runs or is_open or is_at_odds or slots.each or {each.unit for each in slots.dates} & {"year", "festival"}:
        slots.amounts = []
        ask_for_dates(exchange)
    return runs


def set_rota(exchange: Exchange) -> str:
    slots, who, runs = exchange.slots, _people_or_department(exchange), _rota_dates(exchange)
    ids, is_change = who.get("employeeIds", ()), slots.has("into", "change")
    if slots.clocks[1:]:
        slots.note("shift", "-".join(f"{clock_text(each and each % DAY)}" for each in hours(exchange)))
    # In “把早班改成夜班” the last is the new one.
    if (shifts := slots.every("shift"))[1:] and not (is_change or slots.has("swap")):
        exchange.decline()
    if slots.has("swap") and not shifts and len(ids) != 2:
        exchange.ask("person", _("Which two people exchange their shifts?"))
    is_swap = len(ids) == 2 and slots.has("swap") and not slots.has("into")
    if not (is_swap or shifts):
        exchange.ask("shift", _("To which shift?"))
    change = {"swap": True} if is_swap else {"shift": shifts[-1]}
    # Changing “next week's shifts” leaves their rest days.
    if is_change and len(ids) == len(runs) == 1 and slots.dates[0].unit in ("week", "month"):
        days = exchange.call("listAttendanceDays", employeeId=ids[0], startDate=runs[0][0], endDate=runs[0][1])["items"]
        worked = [[day["date"] for day in run] for works, run in groupby(days, lambda day: bool(day["shift"])) if works]
        runs = [(run[0], run[-1]) for run in worked] or runs
    if runs[_MOST_RUNS:]:
        exchange.decline()
    dates = [{"startDate": first, "endDate": last if last > first else None} for first, last in runs]
    raise Calling(*(exchange.prepared("setRota", **who, **each, **change) for each in dates))


def save_employee(exchange: Exchange) -> str:
    slots, fields = exchange.slots, dict[str, object](exchange.slots.fields)
    ids = [each for each in people.whom(exchange).people if each != fields.get("managerId")]
    is_new = slots.has("hire") and not any(each[0].name and each[0].id in ids for each in slots.people)
    if is_new and not ids:
        exchange.ask("id", _("What is the new employee's ID?"))
    if len(ids) != 1:
        people.ask_for_whom(exchange)
    if is_new:
        # “入职” with no date only says that they are new.
        hired = one_day(exchange) if len(slots.dates) == 1 and "probationEnd" not in fields else None
        fields["hireDate"] = fields.get("hireDate") or hired
        # In “焊工马建军” nothing tells where the name begins.
        is_unclear = not slots.has("called") and (slots.text[3:] if not slots.text.isascii() else "," in slots.text)
        fields["name"] = fields.get("name") or slots.text
        if is_unclear or not fields["name"]:
            exchange.ask("text", _("What is the new employee's name?"))
    if slots.has("relocate") and slots.text.endswith(("部", "部门", "中心")) and not slots.has("department"):
        fields |= {"department": slots.text, "newDepartment": True}
    elif is_new or slots.has("transfer", "into", "change", "assign", "since"):
        fields |= {kind: slots.every(kind)[-1] for kind in ("department", "group") if slots.has(kind)}
    if slots.has("cancel") and len(fields) == 1 and not (slots.dates or slots.has("department", "group")):
        exchange.propose("saveEmployee", employeeId=ids[0], clear=list(fields))
    effective = None if fields.keys() & {"hireDate", "endDate", "probationEnd"} else one_day(exchange)
    has_stray_text = slots.text and not (is_new or "newDepartment" in fields)
    is_unread = has_stray_text or slots.has("cancel") or slots.has("shift") != ("shift" in fields)
    cannot_wait = effective and effective > exchange.today and fields.keys() - _DATED
    if not fields or "" in fields.values() or is_unread or cannot_wait:
        text = _("I could not tell what to change, or to what. Name the person, the field and its new value.")
        exchange.decline(text)
    # With no date, a new department would be a correction of every open month.
    if not effective and not is_new and "department" in fields and slots.has("transfer"):
        effective = exchange.today
    fields |= {"exempt": True} if "exempt" in fields else {}
    fields |= {"priorYears": exchange.amount("years") or exchange.amount("")} if "priorYears" in fields else {}
    effective = effective if fields.keys() & _DATED else None
    exchange.propose("saveEmployee", employeeId=ids[0], **fields, effectiveDate=effective)


def adjust_balance(exchange: Exchange) -> str:
    slots, kind = exchange.slots, exchange.one("type")
    own = exchange.asker.employee_id if slots.has("my", "me") else None
    person = people.one_person(exchange) or own or people.ask_for_whom(exchange)
    if len(slots.amounts) != 1 or slots.dates[1:] or (slots.has("add") and slots.has("subtract")):
        exchange.decline()
    in_hours = kind == "inLieu" or (slots.amounts[0].unit == "minutes" and kind != "annual")
    amount = figures.in_unit(slots.amounts[0], slots, "hours" if in_hours else "days") * (1 if slots.has("add") else -1)
    year = slots.dates[0].first.year if slots.dates else None
    exchange.propose("adjustLeaveBalance", employeeId=person, type=kind, amount=amount, year=year, note=slots.reason)


def excuse(exchange: Exchange) -> str:
    slots, undo = exchange.slots, exchange.slots.has("cancel")
    if not set(slots.every("figure")) <= set(figures.LISTS["excusable"]):
        exchange.decline()
    day, who = one_day(exchange) or exchange.ask("date", _("For which day?")), _people_or_department(exchange)
    reason = slots.reason or (_("Taken back") if undo else exchange.ask("text", _("For what reason?")))
    if slots.has("figure") and not (undo or "excused" in slots.every("figure")):
        exchange.preface = _("I can only excuse the whole day, which covers absence and missing punches too.")
    exchange.propose("excuseAttendance", date=day, **who, reason=reason, undo=undo or None)


def close(exchange: Exchange) -> str:
    month = month_of(exchange) or exchange.ask("date", _("Which month shall I close?"))
    exchange.propose("closeMonth", month=month, force=exchange.slots.has("force") or None)


def confirm(exchange: Exchange) -> str:
    slots, month = exchange.slots, month_of(exchange) or f"{exchange.today.replace(day=1) - timedelta(1):%Y-%m}"
    comment = (slots.reason or exchange.ask("text", _("What is wrong with it?"))) if slots.has("dispute") else None
    # They confirm the figures that they are shown.
    key = exchange.call("checkAttendance", month=month)["figuresKey"]
    exchange.propose("confirmMonth", month=month, agree=not slots.has("dispute"), comment=comment, figuresKey=key)


def remind(exchange: Exchange) -> str:
    about, month = exchange.one("about"), month_of(exchange)
    exchange.propose("sendReminders", about=about, month=month, department=people.one_department(exchange))
