"""A flow's type, steps and cc as people write them. What is written here can be read again, in either language."""

import re
from collections.abc import Callable, Iterable

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.flows.routing import manager_level, people_named_in
from attendance.leave.types import RequestType, RequestTypes
from attendance.models import ApprovalFlow, Request
from officeportal.company import directory
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain

# A role, or an employee's key.
FlowStep = str | int
Finder = Callable[[str], Employee]

_NUMERALS = "一二三四五六七八九十"
MANAGERS = (ApprovalFlow.MANAGER, *(f"{ApprovalFlow.MANAGER}{level}" for level in range(2, len(_NUMERALS) + 1)))
ROLES = (*MANAGERS, ApprovalFlow.HR)

_BOSS = "(?:主管|上级|领导)"
_ROLE_WORDS = {
    ApprovalFlow.HR: "hr|humanresources|人事部?|人力资源部?",
    MANAGERS[0]: f"(?:line|direct)?manager|(?:直属|直接)?{_BOSS}",
    MANAGERS[1]: f"manager['’]?smanager|上上级|(?:直属|直接)?{_BOSS}的{_BOSS}",
}
_LEVEL = re.compile(rf"manager(\d+)|level(\d+)manager|第?(\d+|[{_NUMERALS}])级{_BOSS}")
_THEN = re.compile(r"[-=—]*>|[→⇒⟶➔➜➝➞➡》›»]\ufe0f?")
# A spreadsheet may show the ID 1001 as 1,001.
_AND = re.compile(r"[|、;]|(?<!\d),|,(?!\d{3}\b)")
_ALL_LEAVE = re.compile("(all|any)?leave|(所有|全部)?(请假|休假|假期)")


def _word(text: str) -> str:
    return re.sub(r"[\s_-]", "", plain(text).casefold())


def read_type(text: str, types: RequestTypes) -> RequestType:
    if _ALL_LEAVE.fullmatch(_word(text)):
        return Request.Kind.LEAVE, None
    try:
        return types.find(text)
    except PortalError as refusal:
        raise PortalError(_("%(cause)s For all leave, write leave.") % {"cause": refusal.message}) from None


def type_name(flow: ApprovalFlow) -> str:
    return _("All leave") if flow.kind == Request.Kind.LEAVE and not flow.leave_type else flow.type_name


def role_of(text: str) -> str | None:
    word = _word(text)
    if match := _LEVEL.fullmatch(word):
        written = "".join(match.groups(""))
        level = int(written[:9]) if written.isdecimal() else _NUMERALS.index(written) + 1
        return MANAGERS[level - 1] if 1 <= level <= len(MANAGERS) else None
    return next((role for role, words in _ROLE_WORDS.items() if re.fullmatch(words, word)), None)


def role_name(role: str) -> str:
    if role == ApprovalFlow.HR:
        return pgettext("step", "HR")
    if (level := manager_level(role)) > 2:
        return pgettext("step", "Level %(level)d manager") % {"level": level}
    return pgettext("step", "Manager") if level == 1 else pgettext("step", "Manager's manager")


def _parts(text: str, separator: re.Pattern[str]) -> list[str]:
    parts = (part.strip() for line in text.splitlines() for part in separator.split(plain(line)))
    return list(filter(None, parts))


def _person(text: str, find: Finder) -> Employee:
    """By ID, by name, or as the portal shows people: 刘敏 (E10001)."""
    try:
        return find(text)
    except PortalError as refusal:
        both = re.fullmatch(r"(.+?) ?\(([^()]+)\)", text)
        if refusal.kind != "not_found" or not both:
            raise
    person = find(both[2])
    if _word(person.name) != _word(both[1]):
        raise PortalError(_("“%(text)s” has the ID of %(person)s.") % {"text": text, "person": person})
    return person


def read_steps(text: str, find: Finder = directory.find_employee) -> list[FlowStep]:
    """A role's word is the role, even if it is also someone's ID. They are written with their name: 刘敏 (hr)."""
    return [role_of(part) or _named_step(part, find) for part in _parts(text, _THEN)]


def _named_step(text: str, find: Finder) -> int:
    try:
        return _person(text, find).pk
    except PortalError as refusal:
        if refusal.kind != "not_found":
            raise
        message = _(
            "“%(text)s” is not a step. A step is one of manager, manager2, hr, or an employee's ID or name, and steps "
            "are parted by >."
        )
        raise PortalError(message % {"text": text}, "not_found") from None


def read_cc(text: str, find: Finder = directory.find_employee) -> list[int]:
    keys = []
    for part in _parts(text, _AND):
        try:
            keys.append(_person(part, find).pk)
        except PortalError:
            if not role_of(part):
                raise
            message = _("Only named people can be told of the result. Give employee IDs in the place of “%(text)s”.")
            raise PortalError(message % {"text": part}) from None
    return keys


class FlowNames:
    """Writes steps and cc, with the people whom these flows name read in one query."""

    def __init__(self, flows: Iterable[ApprovalFlow]) -> None:
        self.people = people_named_in(flows)

    def step(self, step: FlowStep) -> str:
        if isinstance(step, str):
            return role_name(step)
        if not (person := self.people.get(step)):
            return _("someone who was deleted")
        return person.code if _THEN.search(plain(person.name)) or _AND.search(plain(person.name)) else str(person)

    def steps(self, steps: Iterable[FlowStep]) -> str:
        return " → ".join(map(self.step, steps))

    def cc(self, keys: Iterable[int]) -> str:
        return " | ".join(map(self.step, keys))
