"""The demo company's rooms and invented meetings."""

from datetime import date, time
from random import Random

from django.contrib.auth.models import User

from meetingrooms import rooms, signs
from meetingrooms.bookings import creating
from meetingrooms.models import Booking, Room, Sign
from officeportal.company import directory

_ROOMS = [("A101", 8, "whiteboard"), ("A301", 12, "projector"), ("B201", 20, "projector, video")]
_SLOTS = [(time(9, 30), time(10)), (time(10, 30), time(12)), (time(13), time(14)), (time(16, 30), time(17, 30))]
_SUBJECTS = ["项目周会", "需求评审", "客户电话会", "技术分享", "预算讨论", "新人培训", "销售复盘"]


def add_meetings(actor: User, organizers: list[User], days: list[date]) -> None:
    for code, capacity, equipment in _ROOMS:
        room = Room(code=code, capacity=capacity, equipment=equipment)
        rooms.save_room(actor, room)
        for day in days:
            luck = Random(f"{code} {day}")
            for start, end in luck.sample(_SLOTS, luck.randint(1, 2)):
                private = luck.random() < 0.1
                meeting = Booking(
                    room=room,
                    date=day,
                    start_time=start,
                    end_time=end,
                    subject="绩效面谈" if private else luck.choice(_SUBJECTS),
                    attendees=2 if private else luck.randint(3, capacity),
                    private=private,
                    organizer=luck.choice(organizers),
                )
                creating.record_booking(actor, meeting)


def add_team_meeting(actor: User, days: list[date]) -> None:
    """A series with invitees, in a room that has a door sign."""
    room = rooms.find_room("B201")
    signs.save_sign(actor, Sign(room=room))
    if days:
        manager, *team = directory.find_employees(["E10002", "E10086", "E10087"])
        meeting = Booking(room=room, date=days[0], start_time=time(17, 30), end_time=time(18), subject="研发站会")
        creating.book(manager.user, meeting, repeat="daily", until=days[-1], invitees=team)
