"""The database itself refuses overlapping live bookings of a room. An end at 00:00 is the end of the day.

SQLite drops a table's triggers when a migration rebuilds the table: such a migration must add them again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# A range of one room ID compares in a GiST index without the btree_gist extension, which not every role may install.
_EXCLUSION = """
ALTER TABLE meetingrooms_booking ADD CONSTRAINT booking_no_overlap EXCLUDE USING gist (
    int8range(room_id, room_id, '[]') WITH &&,
    tsrange(date + start_time, date + (end_time = '00:00')::int + end_time) WITH &&
) WHERE (cancelled_at IS NULL)
"""
_TRIGGER = """
CREATE TRIGGER booking_no_overlap_{event} AFTER {event} ON meetingrooms_booking
WHEN NEW.cancelled_at IS NULL AND EXISTS (
    SELECT 1 FROM meetingrooms_booking
    WHERE room_id = NEW.room_id AND date = NEW.date AND id != NEW.id AND cancelled_at IS NULL
        AND (start_time < NEW.end_time OR NEW.end_time = '00:00:00')
        AND (NEW.start_time < end_time OR end_time = '00:00:00')
)
BEGIN SELECT RAISE(ABORT, 'booking_no_overlap'); END
"""
_EVENTS = ("insert", "update")


def add(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute(_EXCLUSION)
    else:
        for event in _EVENTS:
            editor.execute(_TRIGGER.format(event=event))


def remove(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE meetingrooms_booking DROP CONSTRAINT booking_no_overlap")
    else:
        for event in _EVENTS:
            editor.execute(f"DROP TRIGGER booking_no_overlap_{event}")


class Migration(migrations.Migration):
    dependencies = [("meetingrooms", "0001_initial")]
    operations = [migrations.RunPython(add, remove)]
