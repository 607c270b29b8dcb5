"""Invitations through a real SMTP server, into a calendar that reads them with vobject."""

from contextlib import suppress
from zoneinfo import ZoneInfo

import pytest
import vobject
from django.contrib.auth.models import User
from django.db.models import F, Value
from django.db.models.functions import Concat
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from officeportal.core.database.rehearsal import rolled_back
from officeportal.core.errors import PortalError
from tests.meetingrooms.helpers import DAY, MONDAYS, at, book, book_mondays, ids, told, update
from tests.support.jobs import run_jobs
from tests.support.people import call
from tests.support.stand_ins.mail_server import MailServer


class Mailbox:
    """李四's. Like a calendar program, it keeps for each UID the copy with the highest sequence."""

    def __init__(self, server, settings):
        self.server, self.settings, self.events = server, settings, {}

    def fetch(self):
        run_jobs()
        mails = [each for each in self.server.received if each["To"] == "E10087@example.com"]
        self.server.received.clear()
        for mail in mails:
            part = list(mail.iter_parts())[-1]
            calendar = vobject.readOne(part.get_content(), validate=True)
            assert (mail.get_content_type(), part.get_content_type()) == ("multipart/alternative", "text/calendar")
            assert part.get_param("method") == calendar.method.value
            ((uid, sequence),) = {(each.uid.value, int(each.sequence.value)) for each in calendar.vevent_list}
            assert sequence > self.events.get(uid, (-1,))[0]
            self.events[uid] = sequence, calendar
        return mails

    def meetings(self):
        zone, found = ZoneInfo(self.settings.TIME_ZONE), []
        for _sequence, calendar in self.events.values():
            if calendar.method.value == "REQUEST":
                whole, *exceptions = calendar.vevent_list
                starts = whole.getrruleset(addRDate=True) or [whole.dtstart.value]
                instances = {start.timestamp(): (start, whole) for start in starts}
                for each in exceptions:
                    assert each.recurrence_id.value.timestamp() in instances
                    instances[each.recurrence_id.value.timestamp()] = each.dtstart.value, each
                for start, event in instances.values():
                    end = start + (event.dtend.value - event.dtstart.value)
                    times = f"{start.astimezone(zone):%Y-%m-%d %H:%M}-{end.astimezone(zone):%H:%M}"
                    found.append(f"{times} {event.location.value} {event.summary.value}")
        return sorted(found)


@pytest.fixture
def mailbox(rooms, people, settings):
    with MailServer() as server:
        settings.MAIL_ENABLED, settings.DEFAULT_FROM_EMAIL = True, "Portal <portal@example.com>"
        settings.EMAIL_BACKEND, settings.EMAIL_HOST = "django.core.mail.backends.smtp.EmailBackend", "127.0.0.1"
        settings.EMAIL_PORT = int(server.settings["EMAIL_URL"].rpartition(":")[2])
        User.objects.update(email=Concat(F("username"), Value("@example.com")))
        yield Mailbox(server, settings)


def listed(user):
    return sorted(
        "{date} {startTime}-{endTime} {roomId} {subject}".format(**each)
        for each in call(user, "listBookings", limit=500)["items"]
    )


def test_it_invites_updates_and_cancels_one_event(people, mailbox):
    subject = "评审; a,b\\New"
    booking_id = book(people.zhang, subject=subject, invitees=["李四", "王芳"])["bookingId"]
    (mail,) = mailbox.fetch()
    ((_sequence, calendar),) = mailbox.events.values()
    assert (calendar.vevent.organizer.value, [each.value for each in calendar.vevent.attendee_list]) == (
        "mailto:portal@example.com",
        ["mailto:E10087@example.com"],
    )
    assert f"/rooms/meetings/{booking_id}/" in mail.get_body().get_content()
    update(people.zhang, booking_id, roomId="A101", endTime="12:00")
    mailbox.fetch()
    assert mailbox.meetings() == [f"{DAY} 10:00-12:00 A101 {subject}"]
    call(people.zhang, "cancelBooking", bookingId=booking_id)
    mailbox.fetch()
    ((_sequence, calendar),) = mailbox.events.values()
    assert (calendar.method.value, calendar.vevent.status.value) == ("CANCEL", "CANCELLED")


def test_it_takes_a_declined_meeting_off_the_calendar_without_ringing_the_bell(people, mailbox):
    series = ids(book_mondays(people.zhang, subject="周会", invitees=["李四"]))
    mailbox.fetch(), told(people.li)
    call(people.li, "declineBooking", bookingId=series[1])
    assert (len(mailbox.fetch()), told(people.li)) == (1, [])
    assert [each[:10] for each in mailbox.meetings()] == [MONDAYS[0], *MONDAYS[2:]]


def test_it_keeps_a_new_private_subject_from_someone_who_was_taken_off(people, mailbox):
    booking_id = book(people.zhang, subject="Old", private=True, invitees=["李四"])["bookingId"]
    mailbox.fetch()
    update(people.zhang, booking_id, subject="Secret", invitees=[])
    (mail,) = mailbox.fetch()
    assert (mailbox.meetings(), [part for part in mail.iter_parts() if "Secret" in part.get_content()]) == ([], [])


def test_it_keeps_the_event_when_a_single_meeting_grows_into_a_series(people, mailbox):
    book(people.zhang, subject="周会", invitees=["李四"])
    mailbox.fetch()
    book_mondays(people.zhang, subject="周会")
    assert (len(mailbox.fetch()), len(mailbox.events), len(mailbox.meetings())) == (1, 1, 4)


def test_it_keeps_the_wall_clock_across_daylight_saving(people, mailbox, settings, time_machine):
    settings.TIME_ZONE, settings.HOLIDAY_COUNTRY = "America/New_York", "US"
    time_machine.move_to(at("2026-03-01 12:00"))
    book(people.zhang, date="2026-03-03", subject="x", repeat="weekly", repeatUntil="2026-03-17", invitees=["李四"])
    mailbox.fetch()
    assert mailbox.meetings() == [f"2026-03-{day} 10:00-11:00 A301 x" for day in ("03", "10", "17")]


PATTERNS = [
    *({"repeat": each} for each in ("weekly", "biweekly", "monthly", "monthlyByWeekday")),
    *({"repeat": each, "weekdays": ["tue", "thu"]} for each in ("weekly", "biweekly")),
    {"repeat": "daily", "repeatUntil": "2026-03-20"},
]
EDITS = [
    *({"date": f"2026-{day}"} for day in ("03-11", "03-13", "03-17", "03-31", "04-15")),
    *({"repeatUntil": f"2026-{day}"} for day in ("03-25", "04-30", "06-30")),
    *({"invitees": each} for each in ([], ["李四"], ["李四", "王芳"])),
    *({"startTime": "14:00", "endTime": "15:00"}, {"roomId": "A101"}, {"subject": "新主题"}),
]
ACTS = [
    *(("zhang", "updateBooking", edit) for edit in EDITS),
    *(("zhang", "cancelBooking", {}), ("li", "declineBooking", {}), ("li", "declineBooking", {"undo": True})),
]


def test_it_leaves_the_calendar_as_the_list_after_any_changes_with_one_mail_each(people, mailbox):
    acts = st.tuples(st.sampled_from(ACTS), st.integers(0, 5), st.sampled_from(["this", "following", "series"]))

    @examples(max_examples=25)
    @given(st.sampled_from(PATTERNS), st.lists(acts, min_size=3, max_size=6))
    def check(pattern, acts):
        mailbox.events.clear()
        with rolled_back():
            series = ids(
                book(people.zhang, subject="周会", invitees=["李四"], **{"repeatUntil": "2026-05-20"} | pattern)
            )
            assert (len(mailbox.fetch()), mailbox.meetings()) == (1, listed(people.li))
            for (who, tool, arguments), index, scope in acts:
                before = listed(people.li)
                with suppress(PortalError):
                    call(getattr(people, who), tool, bookingId=series[index % len(series)], scope=scope, **arguments)
                after = listed(people.li)
                assert (len(mailbox.fetch()), mailbox.meetings()) == (int(before != after), after)

    check()
