from meetingrooms.admin import bookings, closures, rooms

__all__ = ["bookings", "closures", "rooms"]
