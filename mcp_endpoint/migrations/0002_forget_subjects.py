"""Takes the subjects of bookings out of the call log, which kept them, private ones too."""

import json
from typing import Any

from django.db import migrations
from django.db.models import Q

_TOOLS = ("bookMeetingRoom", "updateBooking")
_KEPT = {
    *("bookingId", "roomId", "date", "startTime", "endTime", "attendees", "organizerId", "private"),
    *("repeat", "repeatUntil", "skipConflicts", "scope"),
}


def _without_subject(text: str) -> str:
    try:
        arguments = json.loads(text)
    except ValueError:
        # It was cut short.
        return '"***"'
    return json.dumps({key: value if key in _KEPT else "***" for key, value in arguments.items()}, ensure_ascii=False)


def forget_subjects(apps: Any, schema_editor: Any) -> None:
    calls = apps.get_model("mcp_endpoint", "ToolCall").objects.using(schema_editor.connection.alias)
    # A subject may also have been sent to a tool whose name was wrong.
    found = calls.filter(Q(tool__in=_TOOLS) | Q(outcome="refused", arguments__icontains='"subject":'))
    for key, stored in list(found.values_list("pk", "arguments")):
        if (arguments := _without_subject(stored)) != stored:
            calls.filter(pk=key).update(arguments=arguments)


class Migration(migrations.Migration):
    dependencies = [("mcp_endpoint", "0001_initial")]
    operations = [migrations.RunPython(forget_subjects, migrations.RunPython.noop)]
