"""The directory, one's notifications, and working out whom a request is about."""

from typing import NamedTuple, NoReturn

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers.periods import month_of, one_day
from assistant.backends.builtin.markdown import fill, render, series
from assistant.backends.builtin.parsing.names import Candidate

_SEARCHES = {"hireDate": "hiredIn", "endDate": "leftIn", "probationEnd": "probationEndsIn"}


class Whom(NamedTuple):
    people: list[str]
    departments: list[str]
    is_group: bool


def ask_for_whom(exchange: Exchange) -> NoReturn:
    exchange.ask("person", _("For whom? Give a name or an employee ID."))


def _chosen(exchange: Exchange, namesakes: list[Candidate]) -> Candidate:
    slots = exchange.slots
    # In a transfer, the department is where they go.
    places = slots.every("pick_department") or slots.every("department") * (exchange.context.frame != "employee")
    fitting = [each for each in namesakes if any(f"/{place}/" in f"/{each.department}/" for place in places)]
    position = int(exchange.one("pick_ordinal") or 0)
    if len(picked := namesakes[position - (position > 0) :][:1] if position else fitting) != 1:
        question = render("namesakes", {"items": [each._asdict() for each in namesakes]})
        exchange.ask("namesake", question, [each.id for each in namesakes[:4]])
    # The reply picked for this name alone.
    slots.words = {kind: values for kind, values in slots.words.items() if not kind.startswith("pick_")}
    return picked[0]


def _settled(exchange: Exchange, named: list[list[Candidate]]) -> list[str]:
    """In place, so that each choice is kept while the next is asked for."""
    # A person's ID beside their name says the same twice.
    certain = {each[0].id for each in named if len(each) == 1}
    named[:] = [each for each in named if len(each) == 1 or not certain & {person.id for person in each}]
    for namesakes in (each for each in named if each[1:]):
        namesakes[:] = [_chosen(exchange, namesakes)]
    return list(dict.fromkeys(each[0].id for each in named))


def guests(exchange: Exchange) -> list[str]:
    if not exchange.slots.guests and exchange.slots.has("invite", "uninvite", "guestlist"):
        exchange.ask("guests", _("Which people do you mean? Give their names or employee IDs."))
    return _settled(exchange, exchange.slots.guests)


def whom(exchange: Exchange) -> Whom:
    slots, asker, ids = exchange.slots, exchange.asker, _settled(exchange, exchange.slots.people)
    if slots.has("pronoun") and not slots.people:
        ask_for_whom(exchange)
    if slots.has("team") and slots.people and not slots.is_own:
        exchange.decline(_("I cannot pick out someone else's team. Name a department instead."))
    # A manager's team is those below them, wherever they sit.
    is_own_department = slots.has("team") and asker.department and (asker.is_hr or not asker.is_manager)
    departments = slots.every("department") or [asker.department] * bool(is_own_department)
    is_group = not slots.people and (bool(departments) or slots.has("everyone", "team", "who", "those", "excluded"))
    return Whom(ids, departments, is_group)


def one_person(exchange: Exchange) -> str | None:
    if len(people := whom(exchange).people) > 1:
        exchange.ask("person", _("I take one person at a time. Who first?"))
    return next(iter(people), None)


def one_department(exchange: Exchange) -> str | None:
    who = whom(exchange)
    return exchange.decline() if len(who.departments) > 1 else next(iter(who.departments * who.is_group), None)


def department_to_change(exchange: Exchange) -> str | None:
    """A change for “our team” is for the asker's own department, even if they are a manager."""
    is_own_team = whom(exchange).is_group and exchange.slots.has("team")
    return one_department(exchange) or (exchange.asker.department if is_own_team else None)


def scope_arguments(exchange: Exchange) -> Data:
    """For the tools that read one person, a department or everyone."""
    everyone = (whom(exchange).is_group and not one_department(exchange)) or None
    return {"employeeId": one_person(exchange), "department": one_department(exchange), "everyone": everyone}


def scope_text(exchange: Exchange) -> str:
    who, asker = whom(exchange), exchange.asker
    if not who.is_group:
        return series(each[0].name or each[0].id for each in exchange.slots.people) or asker.name
    if not asker.has_team:
        return fill(_("%(name)s alone, as you may see no one else's records"), name=asker.name)
    where = series(who.departments) or _("Everyone")
    return where if asker.is_hr else fill(_("%(where)s, as far as you may see"), where=where)


def search(exchange: Exchange) -> str:
    slots, asker = exchange.slots, exchange.asker
    namesakes = next(iter(slots.people), [])
    field = None if slots.has("directory", "topic") else exchange.one("field")
    is_unsearchable = set(slots.every("topic")) - {"manager"} or (field and (field not in _SEARCHES or namesakes))
    if slots.people[1:] or is_unsearchable or len(slots.text) > 20:
        exchange.decline()
    is_scoped = slots.is_own or slots.has("department", "team", "everyone", "who", "roster")
    if not (namesakes or slots.text or field or is_scoped):
        ask_for_whom(exchange)
    is_own = slots.is_own and slots.has("directory") and not slots.has("who", "staff", "team", "department")
    query = _shared_name(namesakes) if namesakes else slots.text or asker.employee_id * is_own
    department = exchange.one("department") or asker.department * slots.has("team")
    when = (month_of(exchange) or f"{exchange.today:%Y-%m}") if field else one_day(exchange)
    # HR finds leavers too, who would swell a count.
    name = _SEARCHES.get(field or "", "employedOn")
    dated = {name: when or (exchange.today if asker.is_hr and not query else None)}
    result = exchange.call("findEmployees", query=query or None, department=department or None, **dated)
    if found := [each for each in result["items"] if each["employeeId"] in {person.id for person in namesakes}]:
        result = result | {"items": found, "total": len(found)}
    if result["total"] == 1:
        slots.people = [[Candidate(*(result["items"][0][key] for key in ("employeeId", "name", "department")))]]
    asked = {"scope": series([query, department]) or _("Everyone"), "search": name, "when": when and str(when)}
    return exchange.say("findEmployees", result | asked, asks_manager=slots.has("topic"))


def _shared_name(namesakes: list[Candidate]) -> str:
    """The whole name, or the part that 小李 or John stands for."""
    name = namesakes[0].name or namesakes[0].id
    shared = (part for part in (name, *name.split(), name[1:]) if all(part in each.name for each in namesakes[1:]))
    return next(shared, name[0])


def notifications(exchange: Exchange) -> str:
    unread, limit = exchange.slots.has("unread") or None, int(exchange.amount("") or exchange.amount("items") or 0)
    result = exchange.call("listNotifications", unread=unread, limit=limit or None)
    return exchange.say("listNotifications", result, unread=unread)
