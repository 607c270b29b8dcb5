"""Silence, wrong time, and asking for days again."""

from datetime import date, datetime, timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from attendance.clocks import commands, contact
from attendance.clocks.watch import watch_clocks
from attendance.models import Clock, ClockRecord, Punch
from officeportal.core.jobs import schedules
from officeportal.core.jobs.models import JobSchedule
from officeportal.core.notation import parse_moment
from officeportal.notifications.models import Notification
from tests.attendance.clocks.conftest import punches
from tests.attendance.helpers import refused
from tests.pages.reading import Reader
from tests.support.clients.terminal import line
from tests.support.jobs import run_jobs

TEN = datetime(2026, 12, 15, 10)


def told(**conditions):
    return [(each.recipient.username, each.texts["en"]) for each in Notification.objects.filter(**conditions)]


def state(people):
    return Reader(people.hr).get("/admin/attendance/clock/").texts(".field-state")[0]


def live_through(now, first, last, terminal=None):
    """Minutes after ten, in which the portal runs and the terminal polls."""
    # Never due, or a portal that another test has left running would run the job too.
    JobSchedule.objects.get_or_create(name=watch_clocks.name, defaults={"due_at": parse_moment("2199-01-01 00:00")})
    for minute in range(first, last + 1, 2 if terminal else 15):
        now(str(TEN + timedelta(minutes=minute)))
        if terminal:
            terminal.poll()
        watch_clocks.function()
        JobSchedule.objects.update(succeeded_at=timezone.now())


def test_it_watches_the_clocks_on_a_schedule(people, now, settings):
    settings.BACKUP_DAYS = 0
    Clock.objects.create(serial="A1", is_approved=True, heard_at=parse_moment("2026-12-15 09:10"))
    schedules.add_missing()
    for minute in (0, 15):
        now(f"2026-12-15 10:{minute:02}")
        schedules.enqueue_due()
        run_jobs()
    assert len(told(kind="clockSilent")) == 1


def test_it_tells_hr_once_of_each_silence(terminal, people, now):
    assert state(people) == "Not heard yet"
    live_through(now, 0, 0, terminal)
    live_through(now, 0, 60)
    assert (told(), state(people)) == ([], "Working")
    live_through(now, 75, 180)
    [(recipient, text)] = told(kind="clockSilent", is_read=False)
    assert (recipient, state(people)) == ("hr", "Silent")
    assert "大门 (CQZ7232260001) has been silent since 2026-12-15 10:00" in text

    live_through(now, 190, 200, terminal)
    assert (told(is_read=False), state(people)) == ([], "Working")
    live_through(now, 215, 290)
    assert len(told(is_read=False)) == 1


def test_it_does_not_blame_a_clock_for_the_portals_own_downtime(terminal, now):
    live_through(now, 0, 0, terminal)
    live_through(now, 600, 600)
    live_through(now, 601, 620, terminal)
    assert told() == []


def test_it_lets_hr_turn_the_alarm_off(terminal, now):
    Clock.objects.update(silence_minutes=None)
    live_through(now, 0, 0, terminal)
    live_through(now, 0, 120)
    assert told() == []


def test_it_notes_a_poll_only_once_a_minute(terminal, now):
    terminal.poll()
    clock, soon = Clock.objects.get(), parse_moment("2026-12-15 10:00:50")
    assert contact.news_of_call(clock, "127.0.0.1", soon, is_handshake=False) == {}
    with CaptureQueriesContext(connection) as queries:
        assert not commands.has_commands(clock)
    assert [each["sql"].split()[0] for each in queries] == ["SELECT"]


def test_it_tells_hr_of_a_clock_that_is_ahead(terminal, people):
    terminal.punch(7, "2026-12-15 18:00:00")
    terminal.punch(7, "2026-12-15 18:00:09")
    [(_recipient, text)] = told(kind="clockTimeOff")
    assert "is ahead by about 8 hours" in " ".join(text.split())
    assert state(people) == "Its time is ahead"
    terminal.punch(7, "2026-12-15 10:00:02")
    assert state(people) == "Working"


def test_it_tells_hr_of_a_clock_that_is_behind(terminal, people, now):
    terminal.shake_hands()
    live_through(now, 0, 10, terminal)
    terminal.punch(7, "2026-12-15 09:50:00")
    [(_recipient, text)] = told(kind="clockTimeOff")
    assert "behind by about 20 minutes" in " ".join(text.split())
    assert state(people) == "Its time seems behind"


def test_it_does_not_take_catching_up_for_a_wrong_time(terminal, people, now):
    live_through(now, 0, 10, terminal)
    for minute in range(30, 40, 2):
        live_through(now, minute, minute, terminal)
        terminal.punch(7, f"2026-12-15 10:12:{minute}")
    live_through(now, 40, 50, terminal)
    terminal.upload(*(line(7, f"2026-12-0{day} 08:55:00") for day in range(1, 8)))
    terminal.punch(7, "2026-12-08 08:55:00")
    assert (told(), len(punches())) == ([], 13)


def test_it_gives_a_clock_the_new_zone_when_summer_time_begins(terminal, now, settings):
    settings.TIME_ZONE = "Europe/Berlin"
    now("2027-03-28 01:50")
    terminal.shake_hands()
    assert (terminal.time, terminal.poll()) == (datetime(2027, 3, 28, 1, 50), [])
    now("2027-03-28 03:10")
    assert [terminal.poll(), terminal.poll()] == [["CHECK"], []]
    assert terminal.time == datetime(2027, 3, 28, 3, 10)


def test_it_gets_back_the_days_that_hr_asks_for(terminal, people):
    for day in (9, 10, 11, 14):
        terminal.punch(7, f"2026-12-{day:02} 23:59:59")
    # As after the restore of an earlier backup.
    for rows in (ClockRecord.objects, Punch.objects, Punch.history):
        rows.all().delete()
    hr, clock = Reader(people.hr), Clock.objects.get()
    for _ in range(2):
        hr.post("/admin/attendance/clock/task/", clocks=clock.pk, first="2026-12-10", last="2026-12-11")
    page = f"/admin/attendance/clock/{clock.pk}/change/"
    assert hr.get(page).texts(".field-ranges .readonly") == ["2026-12-10 – 2026-12-11 · waits for the clock to call"]

    assert [len(terminal.poll()), len(terminal.poll())] == [1, 0]
    assert punches() == ["E10086 12-10 23:59:59", "E10086 12-11 23:59:59"]
    assert hr.get(page).texts(".field-ranges .readonly") == ["2026-12-10 – 2026-12-11 · answered"]


def test_it_says_when_a_clock_refuses_or_ignores_a_range(terminal, people, now):
    clock, day = Clock.objects.get(), date(2026, 12, 10)
    commands.ask_again(people.hr, [clock], day, day)
    terminal.poll(result=-1002)
    commands.ask_again(people.hr, [clock], day, day)
    sendings = []
    for minute in (0, 5, 11, 22, 33):
        now(f"2026-12-15 10:{minute:02}")
        sendings.append(len(terminal.poll(result=None)))
    assert sendings == [1, 0, 1, 1, 0]
    shown = Reader(people.hr).get(f"/admin/attendance/clock/{clock.pk}/change/").texts(".field-ranges .readonly div")
    assert [each.split(" · ")[1] for each in shown] == ["never answered", "refused, with code -1002"]
    with refused("before|早于"):
        commands.ask_again(people.hr, [clock], day, day - timedelta(1))
    with refused("HR"):
        commands.ask_again(people.manager, [clock], day, day)
