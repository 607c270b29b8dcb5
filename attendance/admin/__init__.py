from attendance.admin import closing, leave, punches, requests, schedule

__all__ = ["closing", "leave", "punches", "requests", "schedule"]
