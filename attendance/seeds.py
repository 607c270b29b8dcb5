"""What a new company starts with. HR may change all of it."""

from typing import Any

from django.db import connection

from attendance.models import LeaveType, Policy, Shift

DEFAULT_HOURS = "09:00-12:00,13:00-18:00"

_Unit, _Balance = LeaveType.Unit, LeaveType.Balance
_LEAVE_TYPES = (
    ("annual", "年假", "Annual leave", _Unit.DAYS, _Balance.STATUTORY),
    ("sick", "病假", "Sick leave", _Unit.HOURS, _Balance.NONE),
    ("personal", "事假", "Personal leave", _Unit.HOURS, _Balance.NONE),
    ("inLieu", "调休", "Time off in lieu", _Unit.HOURS, _Balance.OVERTIME),
    ("marriage", "婚假", "Marriage leave", _Unit.DAYS, _Balance.NONE),
    ("maternity", "产假", "Maternity leave", _Unit.CALENDAR_DAYS, _Balance.NONE),
    ("paternity", "陪产假", "Paternity leave", _Unit.CALENDAR_DAYS, _Balance.NONE),
    ("bereavement", "丧假", "Bereavement leave", _Unit.DAYS, _Balance.NONE),
    ("prenatal", "产检假", "Prenatal check-up leave", _Unit.HOURS, _Balance.NONE),
    ("nursing", "哺乳假", "Nursing leave", _Unit.HOURS, _Balance.NONE),
    ("parental", "育儿假", "Parental leave", _Unit.DAYS, _Balance.NONE),
    ("workInjury", "工伤假", "Work injury leave", _Unit.DAYS, _Balance.NONE),
)


def seed(**kwargs: Any) -> None:
    # Migrating just another app sends the signal too.
    if Policy._meta.db_table not in connection.introspection.table_names():
        return
    if not Policy.objects.exists():
        shift, _created = Shift.objects.get_or_create(name=DEFAULT_HOURS, defaults={"hours": DEFAULT_HOURS})
        Policy.objects.create(default_shift=shift)
    if not LeaveType.objects.exists():
        LeaveType.objects.bulk_create(
            LeaveType(
                code=code,
                name_zh=chinese,
                name_en=english,
                unit=unit,
                balance=balance,
                breaks_full_attendance=code in ("personal", "sick"),
            )
            for code, chinese, english, unit, balance in _LEAVE_TYPES
        )
