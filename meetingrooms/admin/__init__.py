from meetingrooms.admin import bookings, rooms

__all__ = ["bookings", "rooms"]
