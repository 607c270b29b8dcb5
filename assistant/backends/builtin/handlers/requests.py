"""Leave balances, and requests for leave, off-site work, overtime and corrections."""

import re
from datetime import date, datetime, time, timedelta

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Answer, Data, Exchange
from assistant.backends.builtin.handlers.people import whom, whom_to_read
from assistant.backends.builtin.handlers.periods import (
    DAY,
    NOON,
    VAGUE,
    hours,
    office_time,
    one_day,
    overall,
    require_one_time,
    require_plain_times,
)
from assistant.backends.builtin.markdown import LONGEST_LIST, Markdown, fill, listing, paragraphs, sentences, warnings
from assistant.backends.builtin.parsing.details import NOT_LEAVE, ParsedMessage
from assistant.backends.builtin.parsing.text import find, has
from assistant.backends.builtin.parsing.times import DateRange
from assistant.backends.builtin.parsing.vocabulary import REQUEST

_TO_DECIDE = (
    r"[要等待需让给归找].{0,2}我.{0,2}[审批处签]|我.{0,3}[要需待没未得].{0,2}[审批处]|待办|(?<!我的)待我"
    r"|\b(?:my (?:approval|decision|review|sign.?off|inbox|queue)"
    r"|(?:me|i|i need|i have) to (?:approve|review|decide|sign)|(?:for|on) me\b(?<!show for me)|to approve|approvals)"
)
ALL = r"都|全部?|所有|一起|\b(?:all|both|every\w*|them)\b"
_PART_OF_A_DAY = r"(?:[ⒹⓈ]|每天) ?(?:[上下]午|morning|afternoon)|mornings|afternoons"
# Only one end of the period is given: 请到周三, "from Monday on".
_OPEN_ENDED = r"(?:[假休请]到|[从自]|until |till |through |from |starting )Ⓓ|Ⓓ(?:开始|起)"
_FROM_A_DAY_ON = r"(?:[从自]|from |starting )Ⓓ|Ⓓ(?:起|[及和]?[以之]后)"
_BECAUSE = r"(?:因为|由于|\b(?:because(?: of)?|since|due to|as(?= [iwt]))) ?([^,;]+)"
_COURTESY = (
    r"[ⒹⓈⓉⓁⓇⓅⓃⓆ\d]|谢|麻烦|辛苦|[你您]好|帮|^[请查]|^(?:[上下]午|(?:the )?(?:morning|afternoon))$|调休|加班费|算了|吧$"
    r"|\b(?:thanks?|thx|please|hi|hello|hey|ok|time off|lieu|paid|pay)\b"
)


def _line(request: Data) -> Markdown:
    # A step that has been approved is not yet an approval.
    status = _("waits for %(approver)s") % request if (request["step"] or 0) > 1 else request["statusName"]
    return fill(_("No. %(requestId)s: %(name)s, %(typeName)s, %(period)s (%(statusName)s)"), request, statusName=status)


def _reason(request: ParsedMessage) -> str | None:
    """What is labelled as the reason or, failing that, the clauses that say nothing else."""
    if request.note or (because := find(_BECAUSE, request.words)) is None:
        clauses = [each.strip(" .!~") for each in re.split("[,;]", request.words)]
        spare = [
            each
            for each in clauses
            if len(each) > 1
            and not has(
                rf"{_COURTESY}|{REQUEST}|[批准驳拒]|同意|通过|approve|reject|decline|deny|punch|clock|[补打].*卡", each
            )
        ]
        return request.note or (", ".join(spare) if len(clauses) > 1 else "") or None
    return None if has("[ⒹⓈⓉⓁⓇⓅⓃⓆ]", because[1]) else because[1].strip(" .")


def balance(exchange: Exchange) -> str:
    span, kind = overall(exchange.request), exchange.request.kind
    result = exchange.call("getLeaveBalance", **whom_to_read(exchange).arguments, year=span and span.first.year)
    rows = [row for row in result["items"] if row["type"] == kind] or result["items"]
    if not rows:
        return _("There is no leave balance to show.")
    in_days = _(
        "%(name)s, %(typeName)s in %(year)s: %(left)s days left "
        "(entitled %(entitled)s, used %(used)s, pending %(pending)s)"
    )
    in_hours = _(
        "%(name)s, %(typeName)s in %(year)s: %(left)s hours left "
        "(earned %(entitled)s, used %(used)s, pending %(pending)s)"
    )
    lines = [fill(in_days if row["unit"] == "days" else in_hours, row) for row in rows]
    return lines[0] if len(lines) == 1 else listing("", lines, len(lines) + result["total"] - len(result["items"]))


def show(exchange: Exchange) -> str:
    request, asker = exchange.request, exchange.prompt.asker
    who, span = whom_to_read(exchange), overall(request)
    decides = (asker.is_hr or asker.is_manager) and not (request.own or who.person)
    to_decide = has(_TO_DECIDE, request.words) or (
        decides and (request.request_status == "pending" or has(r"[要需][审批]|有.*审批", request.words))
    )
    result = exchange.call(
        "listRequests",
        **(
            {"toDecide": True, "employeeId": who.person}
            if to_decide
            else {**who.arguments, "status": None if request.numbers else request.request_status}
        ),
        type=request.kind,
        month=f"{span.first:%Y-%m}" if span and span.unit == "month" else None,
        requestIds=request.numbers or None,
    )
    items = result["items"]
    exchange.show(items[:LONGEST_LIST], "requestId")
    if not items:
        return _("Nothing is waiting for your decision.") if to_decide else _("I found no such request.")
    heading = _("Requests waiting for your decision: %(total)s.") if to_decide else _("Requests found: %(total)s.")
    return listing(fill(heading, result), [_line(each) for each in items], result["total"])


def _moment(day: date, minutes: int) -> str:
    return f"{datetime.combine(day, time()) + timedelta(minutes=minutes):%Y-%m-%d %H:%M}"


def _correction(exchange: Exchange) -> Data:
    request = exchange.request
    day = one_day(exchange, request) or exchange.ask("date", _("For which day?"))
    if len(request.clocks) != 1:
        exchange.ask("time", _("What time should the punch have? I correct one punch at a time."))
    half = (
        "pm"
        if has(r"下班|签退|晚|\bout\b", request.words)
        else "am"
        if has(r"上班|签到|早|(?:clock|punch)\S* ?in\b", request.words)
        else None
    )
    return {"start": _moment(day, office_time(request.clocks[0], half))}


def _timed(exchange: Exchange, first: date, last: date) -> Data:
    request = exchange.request
    require_one_time(exchange, request)
    if len(request.clocks) == 1 and has(r"(?:[到至]|until |till )(?:[晚上下午]|Ⓓ)*Ⓣ[^Ⓣ]*$", request.words):
        request.clocks = []
    # Overtime on a weekday from "8点到10点" cannot be the morning, which is working time.
    is_evening = (
        request.kind == "overtime"
        and first.weekday() < 5
        and all(5 * 60 <= each.minutes < NOON for each in request.clocks)
    )
    start, end = hours(request, "pm" if is_evening else None)
    if start is None:
        exchange.ask("time", _("From what time to what time?"))
    if end is None:
        exchange.ask("end", _("Until what time?"))
    if first < last and request.repeat == "daily":
        is_overnight = end <= start
        return {"start": _moment(first, start), "end": _moment(last, end + DAY * is_overnight), "daily": True}
    if first < last:
        end = office_time(request.clocks[-1], "am" if request.kind == "overtime" else None)
    elif end <= start and request.kind == "overtime":
        end = request.clocks[-1].minutes + DAY
    return {"start": _moment(first, start), "end": _moment(last, end)}


def _last_working_day(exchange: Exchange, first: date, count: int) -> date:
    window = [first + timedelta(offset) for offset in range(count * 2 + 14)]
    calendar = exchange.call("getWorkCalendar", startDate=first, endDate=window[-1])
    off, extra = ({day["date"] for day in calendar[name]} for name in ("holidays", "makeUpDays"))
    working = [day for day in window if str(day) in extra or (day.weekday() < 5 and str(day) not in off)]
    return working[:count][-1] if working else first


def _whole_days(exchange: Exchange, first: date, last: date) -> Data:
    request = exchange.request
    days = request.days or 0
    if request.minutes:
        exchange.ask("time", _("From what time?"))
    if (days % 1 and days > 1) or (first < last and has(_PART_OF_A_DAY, request.words)):
        request.days = None
        exchange.ask("time", _("Give the start and the end with their times, such as “Monday 13:00 to Tuesday 18:00”."))
    if days == 0.5 and not request.half:
        exchange.ask("half", _("The morning or the afternoon?"))
    if first == last and days > 1:
        in_calendar_days = request.kind in ("maternity", "offsite") or days > 60
        last = first + timedelta(days - 1) if in_calendar_days else _last_working_day(exchange, first, int(days))
    return {
        "start": first,
        "end": last if last > first else None,
        "half": request.half if first == last and days < 1 else None,
    }


def _period(exchange: Exchange) -> Data:
    request = exchange.request
    require_plain_times(exchange, request)
    if request.kind == "correction":
        return _correction(exchange)
    if not request.spans and has(r"(?:^|,)我?下午[^;]*$", request.words):
        request.spans = [DateRange(exchange.today, exchange.today)]
    span = overall(request)
    # Two dates apart are one period only if times stand between them: "周一下午2点到周二中午12点".
    is_scattered = len(request.spans) > 1 and (
        len(request.spans) > 2 or not has(r"[ⒹⓈ][^ⒹⓈ,;]*(?:[到至~-]|to|until)[^ⒹⓈ,;]*[ⒹⓈ]", request.words)
    )
    is_loose = (
        span is not None
        and span.unit in ("week", "month", "year", "vague")
        and (span.unit != "week" or request.days not in (None, 5) or request.kind == "overtime")
    )
    latest = request.words.rpartition(";")[2]
    days = (span.last - span.first).days + 1 if span else 0
    is_open = days == 1 and has(_OPEN_ENDED, latest) and not (request.days or request.clocks)
    is_too_short = 1 < days < (request.days or 0)
    if span is None or is_scattered or is_loose or is_open or is_too_short or has(rf"{VAGUE}|每Ⓓ|every Ⓓ", latest):
        request.spans, request.days = [], None if is_too_short else request.days
        exchange.ask("date", _("For which day, or from which day to which?"))
    if request.clocks or request.kind == "overtime":
        return _timed(exchange, span.first, span.last)
    return _whole_days(exchange, span.first, span.last - timedelta(2 * (span.unit == "week")))


def submit(exchange: Exchange) -> str:
    request = exchange.request
    person = whom(exchange).person
    if not request.kind:
        exchange.ask("kind", _("Which kind of leave: annual, sick, personal, time off in lieu, or another?"))
    compensation = request.compensation if request.kind == "overtime" else None
    result = exchange.call(
        "submitRequest",
        type=request.kind,
        **_period(exchange),
        reason=_reason(request),
        compensation=compensation,
        employeeId=person,
    )
    exchange.show([result], "requestId")
    done = _("You had already sent this. %(request)s.") if result["repeated"] else _("Submitted. %(request)s.")
    length = (
        fill(_("Days: %(days)s."), result)
        if result["days"]
        else fill(_("Hours: %(hours)s."), result)
        if result["hours"]
        else ""
    )
    approver = fill(_("It goes to %(approver)s."), result) if result["status"] == "pending" else ""
    return sentences(fill(done, request=_line(result)), length, approver, *warnings(result))


def _fits(item: Data, request: ParsedMessage) -> bool:
    span = overall(request)
    if span and not (item["start"][:10] <= str(span.last) and str(span.first) <= (item["end"] or item["start"])[:10]):
        return False
    if request.kind:
        return request.kind in (item["type"], item["typeName"])
    return item["type"] not in NOT_LEAVE or not has(r"假|\b(?:leave|off)\b", request.words)


def _which(exchange: Exchange, *, many: bool, **search: object) -> list[str]:
    """The numbers given, or those of the requests that the words describe."""
    request = exchange.request
    is_described = request.names or request.spans or request.kind
    takes_all = many and has(ALL, request.words) and not (request.must_choose or has(r"\d", request.words))
    if not request.numbers and (request.ordinal or not (is_described or request.must_choose)):
        shown = [item for item in request.shown if "requestId" in item]
        pointed = shown if takes_all else list(filter(None, [exchange.pointed_at("requestId")]))
        request.numbers = [item["requestId"] for item in pointed]
    if not request.numbers:
        found = exchange.call("listRequests", employeeId=whom(exchange).person, **search)["items"]
        items = [each for each in found if each["canDecide" if many else "canCancel"] and _fits(each, request)]
        if not items:
            raise Answer(_("I found no such request that is still open."))
        if (len(items) > 1 or request.must_choose) and not takes_all:
            exchange.show(items[:LONGEST_LIST], "requestId")
            exchange.ask(
                "which", listing(_("Which request do you mean? Give its number."), [_line(each) for each in items])
            )
        request.numbers = [each["requestId"] for each in items]
    if len(request.numbers) > 1 and not many:
        request.numbers = []
        exchange.ask("which", _("I can do one at a time. Which number first?"))
    return request.numbers


def decide(exchange: Exchange) -> str:
    request = exchange.request
    numbers = _which(exchange, many=True, toDecide=True)
    result = exchange.call(
        "decideRequests",
        requestIds=numbers,
        approve=request.approve,
        comment=_reason(request) if request.note or not request.approve else None,
    )
    return listing(_("Done:"), [_line(each) for each in result["items"]])


def withdraw(exchange: Exchange) -> str:
    request = exchange.request
    span = overall(request)
    is_its_end = span and span.first == span.last and has(_FROM_A_DAY_ON, request.words)
    [number] = _which(exchange, many=False)
    result = exchange.call("cancelRequest", requestId=number, fromDate=span.first if span and is_its_end else None)
    return paragraphs(listing(_("Done:"), [_line(result)]), *warnings(result))
