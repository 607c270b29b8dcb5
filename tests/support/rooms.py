"""Invented rooms, made through the services."""

from meetingrooms import rooms
from meetingrooms.models import Room
from officeportal.company import access


def add_room(code, capacity=10, equipment="", **fields):
    room = Room(code=code, capacity=capacity, equipment=equipment, **fields)
    rooms.save_room(access.operator(), room)
    return room


def make_rooms():
    return {
        room.code: room
        for room in (
            add_room("A101", 8, "whiteboard"),
            add_room("A301", 12, "projector"),
            add_room("B201", 20, "projector, video", name="长江"),
        )
    }
