"""Leave types, and what people call the types of request."""

import re
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from attendance.bulk import keep_first_version
from attendance.leave import statements
from attendance.models import ClosedMonth, LeaveType, Request
from officeportal.company import access
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import plain

RequestType = tuple[str, LeaveType | None]

_OTHER_KINDS = {
    Request.Kind.OFFSITE: ("offsite", "off-site work", "business trip", "外勤", "外出", "出差", "公出"),
    Request.Kind.OVERTIME: ("overtime", "加班"),
    Request.Kind.CORRECTION: ("correction", "punch correction", "补卡", "补卡申请", "补签", "打卡补卡"),
}
_SYNONYMS = {"annual": ("年休假", "带薪年假"), "inLieu": ("补休", "time off", "comp time"), "paternity": ("护理假",)}


def _key(text: str) -> str:
    """So that “In lieu” is inLieu, “sick leave” is sick and 调休假 is 调休."""
    return re.sub(r"[\s_-]|(?<=.)leave$|(?<=..)假$", "", plain(text).casefold())


def _keys(leave_type: LeaveType) -> set[str]:
    return {_key(name) for name in (leave_type.code, leave_type.name_zh, leave_type.name_en)}


def leave_types_in(month: date | None) -> dict[int, LeaveType]:
    """Today's, unless the month is closed."""
    closed = ClosedMonth.objects.filter(month=month, is_closed=True).first() if month else None
    return closed.leave_types if closed else LeaveType.objects.in_bulk()


def leave_names(month: date | None = None) -> dict[int, str]:
    return {key: leave_type.name for key, leave_type in leave_types_in(month).items()}


class RequestTypes:
    """Every type of request by each of its names, read once."""

    def __init__(self) -> None:
        self.leave_types = list(LeaveType.objects.all())
        leave = Request.Kind.LEAVE
        self._by_key: dict[str, RequestType] = {
            **{_key(name): (leave, each) for each in self.leave_types for name in _SYNONYMS.get(each.code, ())},
            **{_key(name): (kind, None) for kind, names in _OTHER_KINDS.items() for name in names},
            **{key: (leave, each) for each in self.leave_types for key in _keys(each)},
        }

    def get(self, text: str) -> RequestType | None:
        return self._by_key.get(_key(text))

    def find(self, text: str) -> RequestType:
        if found := self.get(text):
            return found
        names = [f"{each.code} ({each.name})" for each in self.leave_types if each.is_active]
        names += [f"{kind.value} ({kind.label})" for kind in _OTHER_KINDS]
        raise PortalError(
            _("“%(text)s” is not a type of request. Use one of: %(names)s.") % {"text": text, "names": ", ".join(names)}
        )

    def with_balance(self, text: str) -> LeaveType:
        _kind, leave_type = self.get(text) or (None, None)
        if leave_type and leave_type.has_balance:
            return leave_type
        names = ", ".join(f"{each.code} ({each.name})" for each in self.leave_types if each.has_balance)
        message = _("“%(text)s” is not a type of leave that has a balance. Those that do: %(names)s.")
        raise PortalError(message % {"text": text, "names": names or "—"})


def is_known_type(text: str) -> bool:
    return RequestTypes().get(text) is not None


def find_leave_type(text: str) -> LeaveType:
    _kind, leave_type = RequestTypes().find(text)
    if leave_type is None:
        raise PortalError(_("“%(text)s” is not a type of leave.") % {"text": text})
    return leave_type


def ensure_leave_type(actor: User, name: str, *, unit: str = LeaveType.Unit.DAYS) -> tuple[LeaveType, bool]:
    """The leave type of this name, and whether it had to be added."""
    if is_known_type(name):
        return find_leave_type(name), False
    leave_type = LeaveType(code=slugify(name, allow_unicode=True), name_zh=plain(name), name_en=plain(name), unit=unit)
    save_leave_type(actor, leave_type)
    return leave_type, True


@transaction.atomic
def save_leave_type(actor: User, leave_type: LeaveType) -> None:
    access.require_hr(actor)
    validate(leave_type)
    others = list(LeaveType.objects.exclude(pk=leave_type.pk))
    if _keys(leave_type) & {Request.Kind.LEAVE, *_OTHER_KINDS}.union(*map(_keys, others)):
        raise PortalError(_("Another type of request already has this code or name."), "conflict")
    if leave_type.is_in_lieu and (not leave_type.in_hours or any(other.is_in_lieu for other in others)):
        raise PortalError(_("Only one type can be earned by overtime, and it must be counted in hours."))
    if leave_type.balance == LeaveType.Balance.STATUTORY and leave_type.in_hours:
        raise PortalError(_("Statutory annual leave is counted in days."))
    former = LeaveType.objects.filter(pk=leave_type.pk).first()
    if former and former.in_hours != leave_type.in_hours and former.adjustments.exists():
        raise PortalError(_("This type has balance adjustments, which a change between hours and days would misread."))
    keep_first_version([former] if former else [])
    leave_type.save()
    if former:
        statements.follow_leave_type(actor, former, leave_type)


def delete_leave_type(actor: User, leave_type: LeaveType) -> None:
    access.require_hr(actor)
    leave_type.delete()
