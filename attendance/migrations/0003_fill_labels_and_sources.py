"""Months that were closed earlier keep what they show now. Older balances and rota days get their date and source."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import Coalesce, TruncDate


def fill(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    person = rows("company.Employee").filter(pk=OuterRef("employee")).order_by()
    rows("attendance.ClosedSheet").update(
        code=Subquery(person.values("code")),
        name=Subquery(person.values("name")),
        department_path=Coalesce(Subquery(person.values("department__path")), Value("")),
        department_key=Subquery(person.values("department")),
    )
    leave_types = list(rows("attendance.LeaveType").values("id", "code", "name_zh", "name_en", "is_active"))
    rows("attendance.ClosedMonth").filter(is_closed=True).update(leave_types_json=leave_types)

    added = rows("attendance.HistoricalBalanceAdjustment").filter(id=OuterRef("pk")).order_by("history_id")
    rows("attendance.BalanceAdjustment").filter(origin="import").update(
        stated_on=Subquery(added.values(day=TruncDate("history_date"))[:1])
    )
    # Files left no history, and a later file replaced their days.
    by_hand = rows("attendance.HistoricalRotaEntry").values("id")
    rows("attendance.RotaEntry").exclude(pk__in=by_hand).update(is_exported=True)


class Migration(migrations.Migration):
    dependencies = [("attendance", "0002_keep_labels_and_sources")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
