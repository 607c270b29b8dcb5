"""Months that were closed earlier stored no hours. Personal and sick leave break full attendance."""

from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("attendance", model).objects.using(schema_editor.connection.alias)

    rows("ClosedSheet").update(has_hours=False)
    for model in ("LeaveType", "HistoricalLeaveType"):
        rows(model).filter(code__in=["personal", "sick"]).update(breaks_full_attendance=True)


class Migration(migrations.Migration):
    dependencies = [("attendance", "0004_groups_and_excuses")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
