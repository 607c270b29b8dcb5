"""The company's attendance rules as a page of text, from its own settings."""

from django.template.loader import render_to_string

from attendance.models import AttendanceGroup, LeaveType, Policy, Shift


def as_markdown() -> str:
    context = {
        "policy": Policy.current(),
        "shifts": Shift.objects.all(),
        "groups": AttendanceGroup.objects.all(),
        "leave_types": LeaveType.objects.filter(is_active=True),
    }
    return render_to_string("mcp_endpoint/rules.txt", context).strip()
