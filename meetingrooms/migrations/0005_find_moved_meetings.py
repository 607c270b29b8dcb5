"""Finds in the history which meetings of a series were moved alone, and from which date."""

from datetime import timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# A series' move writes its meetings one after another. No person makes two moves so close together.
_ONE_ACT = timedelta(seconds=1)


def find_moved(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    alias = editor.connection.alias
    history = apps.get_model("meetingrooms", "HistoricalBooking").objects.using(alias).exclude(series=None)
    bookings = apps.get_model("meetingrooms", "Booking").objects.using(alias)
    for _series, versions in groupby(history.order_by("series", "history_id").iterator(), attrgetter("series")):
        dates: dict[int, Any] = {}
        moves = []
        for version in versions:
            if dates.setdefault(version.id, version.date) != version.date:
                moves.append((version.id, version.history_date, version.date - dates[version.id]))
                dates[version.id] = version.date
        alone: dict[int, timedelta] = {}
        for index, (key, moment, days) in enumerate(moves):
            neighbours = moves[max(index - 1, 0) : index + 2]
            if not any(other != key and abs(then - moment) < _ONE_ACT for other, then, _days in neighbours):
                alone[key] = alone.get(key, timedelta()) + days
        for key, days in alone.items():
            if days:
                bookings.filter(pk=key, date=dates[key]).update(moved_from=dates[key] - days)


class Migration(migrations.Migration):
    dependencies = [("meetingrooms", "0004_meetings")]
    operations = [migrations.RunPython(find_moved, migrations.RunPython.noop)]
