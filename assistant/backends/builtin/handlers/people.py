"""The directory, and working out whom a request is about."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Answer, Data, Exchange
from assistant.backends.builtin.markdown import LONGEST_LIST, Markdown, fill, listing
from assistant.backends.builtin.parsing.names import CHINESE_DEPARTMENTS, Name
from assistant.backends.builtin.parsing.text import find, has, pattern


@dataclass
class Whom:
    person: str | None = None
    department: str | None = None
    everyone: bool = False

    @property
    def is_group(self) -> bool:
        return not self.person and bool(self.department or self.everyone)

    @property
    def arguments(self) -> Data:
        if self.person:
            return {"employeeId": self.person}
        return {"department": self.department, "everyone": (self.everyone and not self.department) or None}


def _line(person: Data) -> Markdown:
    return fill(_("%(name)s (%(employeeId)s) %(department)s"), person)


def _matches(exchange: Exchange, text: str) -> tuple[str, list[Data]]:
    found = exchange.call("findEmployees", query=text)["items"]
    if not found and (chinese := CHINESE_DEPARTMENTS.get(text.lower())):
        return _matches(exchange, chinese)
    return text.lower(), found


def _department_at_the_end(exchange: Exchange, text: str) -> Name:
    found = exchange.call("findEmployees", query=text[-3:])["items"]
    parts = [part for each in found for part in each["department"].split("/") if text.endswith(part)]
    return Name(text=max(parts, key=len, default=text), kind="department")


def _looked_up(exchange: Exchange, name: Name) -> Name | None:
    if not name.text:
        exchange.ask("person", _("For whom? Give a name or an employee ID."))
    if name.certainty == "whole" and not name.is_cut:
        return name
    if name.kind == "department":
        return _department_at_the_end(exchange, name.text)
    text, found = _matches(exchange, name.text)
    people = [each for each in found if each["name"].lower() == text or each["employeeId"].lower() == text]
    departments = {part for each in found for part in each["department"].split("/") if text in part.lower()}
    if departments and not people and name.kind != "person":
        return Name(text=min(departments, key=len), kind="department")
    part = rf"\b{text}\b" if text.isascii() else f"^{text}|{text}$"
    people = people or [each for each in found if pattern(part).search(each["name"])]
    if len(people) > 1:
        exchange.show(people, "employeeId", "name", "department")
        exchange.ask(
            "person", listing(_("Which person do you mean? Give the employee ID."), [_line(each) for each in people])
        )
    if not people and name.certainty != "maybe":
        exchange.ask(
            "person",
            fill(
                _("I found no person or department called “%(name)s”. Give a full name or an employee ID."),
                name=name.text,
            ),
        )
    return Name(text=people[0]["employeeId"]) if people else None


def _chosen(exchange: Exchange) -> list[Name]:
    """One of the people just listed, picked by place or by department."""
    listed = [each for each in exchange.request.shown if "department" in each]
    if len(listed) > 1 and exchange.request.ordinal and (person := exchange.pointed_at("department")):
        return [Name(text=person["employeeId"])]
    matching = [
        each
        for each in listed
        for name in exchange.request.names
        if name.kind != "person" and name.text in each["department"]
    ]
    return [Name(text=matching[0]["employeeId"])] if len(listed) > 1 and len(matching) == 1 else []


def whom(exchange: Exchange) -> Whom:
    request = exchange.request
    # A person's ID beside their name says the same twice.
    if any(has(r"\d", name.text) for name in request.names) and not has(r"[和跟与及比&]|\band\b", request.words):
        request.names = [name for name in request.names if has(r"\d", name.text) or name.kind == "department"]
    request.names = _chosen(exchange) or [found for name in request.names if (found := _looked_up(exchange, name))]
    people = list(dict.fromkeys(name.text for name in request.names if name.kind != "department"))
    if len(people) > 1:
        exchange.ask("person", _("I take one person at a time. Who first?"))
    department = next((name.text for name in request.names if name.kind == "department"), None)
    return Whom(people[0] if people else None, department, request.everyone and not request.own)


def whom_to_read(exchange: Exchange) -> Whom:
    """In a read about people, a short code or a number that nothing else explains is an employee ID."""
    request = exchange.request
    number = find(r"(?<![\w.前第])(?<!top )(\d+)(?![\w.]| ?[个人次天名条回位+]| (?:times|people|or))", request.words)
    codes = request.rooms or ([number[1]] if number and request.at_least is None and not request.everyone else [])
    if codes and all(name.certainty == "maybe" for name in request.names):
        request.names, request.rooms = [Name(text=code) for code in codes], []
    return whom(exchange)


def search(exchange: Exchange) -> str:
    request, asker = exchange.request, exchange.prompt.asker
    department = next((name.text for name in request.names if name.kind == "department"), None)
    query = next((name.text for name in request.names if name.kind != "department"), None) or next(
        iter(request.rooms), None
    )
    query = query or next(iter(pattern(r"\d+").findall(request.words)), None)
    if not (query or department):
        is_colleagues = has(r"我们|同事|\b(?:my|our) (?:team|department|colleagues)", request.words)
        query, department = (
            (asker.employee_id if request.own and not is_colleagues else None),
            asker.department if is_colleagues else None,
        )
    result = exchange.call("findEmployees", query=query, department=department or None)
    if not result["items"] and query and (chinese := CHINESE_DEPARTMENTS.get(query.lower())):
        result = exchange.call("findEmployees", query=chinese)
    if not result["items"]:
        raise Answer(fill(_("I found nobody who matches “%(query)s”."), query=query or department))
    people = result["items"][:LONGEST_LIST]
    exchange.show(people, "employeeId", "name", "department")
    if len(people) == 1:
        request.names = [Name(text=people[0]["employeeId"])]
        return _line(people[0])
    return listing(fill(_("People found: %(total)s."), result), [_line(each) for each in people], result["total"])
