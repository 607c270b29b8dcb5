from attendance.admin import closing, excuses, flows, groups, leave, members, punches, requests, schedule

__all__ = ["closing", "excuses", "flows", "groups", "leave", "members", "punches", "requests", "schedule"]
