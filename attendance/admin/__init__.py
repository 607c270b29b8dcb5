from attendance.admin import (
    clock_records,
    clocks,
    closing,
    excuses,
    flows,
    groups,
    leave,
    members,
    punches,
    requests,
    schedule,
    sites,
)

__all__ = [
    "clock_records",
    "clocks",
    "closing",
    "excuses",
    "flows",
    "groups",
    "leave",
    "members",
    "punches",
    "requests",
    "schedule",
    "sites",
]
