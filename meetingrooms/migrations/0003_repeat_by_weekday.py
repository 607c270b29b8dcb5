"""Makes room for `monthlyByWeekday`. SQLite rebuilds the table for that, which would lose its triggers."""

from importlib import import_module

from django.db import migrations, models

_no_overlap = import_module("meetingrooms.migrations.0002_keep_bookings_apart")


def _widen(model: str) -> migrations.AlterField:
    choices = [
        ("daily", "Every working day"),
        ("weekly", "Every week"),
        ("biweekly", "Every two weeks"),
        ("monthly", "Every month"),
        ("monthlyByWeekday", "Every month, on the same weekday"),
    ]
    field = models.CharField(blank=True, choices=choices, editable=False, max_length=20, verbose_name="repeats")
    return migrations.AlterField(model, "repeat", field)


class Migration(migrations.Migration):
    dependencies = [("meetingrooms", "0002_keep_bookings_apart")]
    operations = [
        migrations.RunPython(_no_overlap.remove, _no_overlap.add),
        _widen("booking"),
        _widen("historicalbooking"),
        migrations.RunPython(_no_overlap.add, _no_overlap.remove),
    ]
