from attendance.admin import closing, excuses, groups, leave, members, punches, requests, schedule

__all__ = ["closing", "excuses", "groups", "leave", "members", "punches", "requests", "schedule"]
