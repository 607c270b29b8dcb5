"""What someone is entitled to: the rules that apply to them, and their leave balances."""

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.handlers import figures, people
from assistant.backends.builtin.markdown import Markdown, series


def show(exchange: Exchange) -> str:
    slots, person = exchange.slots, people.one_person(exchange)
    # Anyone may know who a colleague's manager is, but not their rules.
    if person and slots.every("topic") == ["manager"] and not exchange.asker.is_hr:
        return people.search(exchange)
    rules, types = exchange.call("getAttendanceRules", employeeId=person), slots.every("type")
    asked = {*slots.every("topic"), *figures.topics(slots), *["corrections"] * slots.has("fix", "correction")}
    if asked & {"late", "seriousLate", "earlyLeave", "absent"} or slots.has("punch", "rota"):
        asked.add("hours")
    asked |= {"leave"} if "proof" in asked else set()
    asked &= {"approver"} if "approver" in asked else set(figures.LISTS["rules"])
    with_own_flow = {band["type"] for band in rules["approvers"]}
    flows = {each if each in with_own_flow else "leave" for each in types or ["leave"] * slots.has("leave")}
    narrowed = {
        "approvers": [band for band in rules["approvers"] if not flows or band["type"] in flows],
        "leaveTypes": [each for each in rules["leaveTypes"] if not types or each["type"] in types],
    }
    # All of the rules are the card over again.
    mark = Markdown("" if asked else "-")
    return exchange.say("getAttendanceRules", rules | narrowed, asked=list(asked), mark=mark, longest=30)


def _floor(exchange: Exchange, kind: str | None) -> float | None:
    """The least that is left. Balances have two decimals, so “more than 5” is “at least 5.01”."""
    slots = exchange.slots
    if not slots.amounts:
        return 0.01 if slots.has("who", "those") and slots.has("left") and not slots.has("rank") else None
    if slots.amounts[1:] or not kind or (bounds := slots.amounts[0].bounds) not in (("atLeast",), ("moreThan",)):
        exchange.decline(_("I can list those who have at least so much of one type of leave left, but no other limit."))
    least = figures.in_unit(slots.amounts[0], slots, "hours" if kind == "inLieu" else "days")
    return least + 0.01 * ("moreThan" in bounds)


def balance(exchange: Exchange) -> str:
    slots, types = exchange.slots, figures.leave_types(exchange.slots)
    if not slots.is_own and (slots.has("rank", "staff") or any(len(each.bounds) == 1 for each in slots.amounts)):
        slots.note("everyone")
    is_group, kind = people.whom(exchange).is_group, types[0] if len(types) == 1 else None
    wants_least = {*slots.every("rank"), *slots.every("left")} - {"most", "order", "some"}
    if len(slots.dates) > 1 or (is_group and (slots.has("not", "used") or wants_least)):
        exchange.decline()
    year = slots.dates[0].first.year if slots.dates else None
    # “Have I enough for three days?” is answered by the balance itself.
    ranking = {"atLeast": _floor(exchange, kind), "mostLeftFirst": slots.has("rank") or None} if is_group else {}
    limit, whose = int(exchange.one("top") or 0) or None, people.scope_arguments(exchange)
    result = exchange.call("getLeaveBalance", **whose, year=year, type=kind, **ranking, limit=limit)
    scope, download = series([people.scope_text(exchange), year or exchange.today.year]), is_group and result["total"]
    return exchange.say("getLeaveBalance", result, scope=scope, is_group=is_group, download=download)
