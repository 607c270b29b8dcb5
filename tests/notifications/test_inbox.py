from datetime import timedelta

import pytest
import time_machine
from django.utils.translation import gettext

from officeportal.notifications.models import Notification
from officeportal.notifications.sending import notify
from officeportal.ops.nightly import prune
from tests.pages.reading import Reader
from tests.support.attendance import OPERATOR, amend
from tests.support.jobs import run_jobs
from tests.support.people import call


def tell(user, kind="requestDecided", details="Line two"):
    notify(OPERATOR, [user, user], kind, lambda: f"{gettext('Meeting rooms')}\n{details}", "/rooms/")
    return Notification.objects.first()


def listed(user, **arguments):
    return call(user, "listNotifications", **arguments)["items"]


def bell(reader, path="/rooms/"):
    return set(reader.get(path).texts(".bell .count:not([hidden])"))


@pytest.fixture
def mailed(people, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    amend(people.li, email="li@example.com")
    people.li.refresh_from_db()

    def mailed():
        mailoutbox.clear()
        run_jobs()
        return list(mailoutbox)

    return mailed


def test_it_lists_ones_own_with_the_newest_first(people):
    with time_machine.travel("2026-03-18 02:00 +0000"):
        first, second = tell(people.li), tell(people.li, "requestCancelled")

    assert [item["notificationId"] for item in listed(people.li)] == [str(second.pk), str(first.pk)]
    assert listed(people.li)[1] == {
        "notificationId": str(first.pk),
        "kind": "requestDecided",
        "text": "Meeting rooms\nLine two",
        "url": f"http://127.0.0.1:7090/rooms/?notification={first.pk}",
        "createdAt": "2026-03-18 10:00",
        "read": False,
    }
    assert listed(people.hr) == listed(people.admin) == listed(people.manager) == []


def test_it_counts_the_unread_on_every_page(people):
    tell(people.hr), tell(people.hr), tell(people.li)
    reader = Reader(people.hr)
    paths = ["/", "/attendance/", "/notifications/", "/tokens/", "/accounts/password/", "/admin/", "/admin/jobs/job/"]
    assert {path: bell(reader, path) for path in paths} == {path: {"2"} for path in paths}
    assert Reader(None).get("/accounts/login/").select(".bell") == []


def test_it_marks_one_as_read_when_its_owner_opens_its_link(people):
    first, _second = tell(people.li), tell(people.li)
    for stranger in (people.hr, None):
        Reader(stranger).client.get(first.link)
    assert len(listed(people.li, unread=True)) == 2

    assert Reader(people.li).get("/rooms/", notification=first.pk).texts(".sidebar .bell .count") == ["1"]
    assert [item["read"] for item in listed(people.li)] == [False, True]
    assert len(listed(people.li, unread=True)) == 1


@pytest.mark.parametrize("number", ["", "x", "-1", "²", "9" * 5000, "a\0b"], ids=lambda text: ascii(text[:3]))
def test_it_ignores_a_link_that_names_no_notification(people, number):
    assert Reader(people.li).get("/rooms/", notification=number).status == 200


def test_it_marks_all_as_read_but_one_that_came_meanwhile(people):
    tell(people.li), tell(people.zhang), tell(people.li)
    reader = Reader(people.li)
    address = reader.get("/notifications/").select_one("#notifications form")["action"]
    late = tell(people.li)

    reader.post(address)

    assert [item["notificationId"] for item in listed(people.li, unread=True)] == [str(late.pk)]
    assert len(reader.get("/notifications/", view="unread").select(".notification")) == 1
    assert len(listed(people.zhang, unread=True)) == 1


def test_it_shows_peoples_words_as_text(people):
    tell(people.li, details="<u>one</u>\n<u>two</u>")
    page = Reader(people.li).get("/notifications/")
    assert (page.select("u"), page.select_one(".details").text) == ([], "<u>one</u>\n<u>two</u>")


def test_it_speaks_the_language_that_the_person_last_chose(people, mailed):
    def languages():
        tell(people.li)
        return mailed()[0].subject, listed(people.li)[0]["text"].split("\n")[0]

    assert languages() == ("Meeting rooms", "Meeting rooms")
    desk, phone = Reader(people.li, "en"), Reader(people.li, "zh-hans")
    assert desk.get("/notifications/").texts(".notification .title") == ["Unread Meeting rooms"]
    assert phone.get("/notifications/").texts(".notification .title") == ["未读 会议室"]
    desk.get("/rooms/")
    assert languages() == ("会议室", "会议室")
    phone.post("/i18n/setlang/", language="en", next="/rooms/")
    assert languages() == ("Meeting rooms", "Meeting rooms")


def test_it_mails_only_the_kinds_that_a_person_chose(people, mailed):
    reader = Reader(people.li)
    assert len(reader.get("/notifications/").select("[name=kind][checked]")) == 17

    page = reader.post("/notifications/mail/", kind=["requestCancelled", "nonsense"])
    tell(people.li, "requestDecided")
    cancelled = tell(people.li, "requestCancelled")

    assert [box["value"] for box in page.select("[name=kind][checked]")] == ["requestCancelled"]
    assert [mail.body for mail in mailed()] == [f"Line two\n\nhttp://127.0.0.1:7090{cancelled.link}"]
    assert len(listed(people.li)) == 2


def test_it_mails_nobody_who_was_switched_off_while_the_mail_waited(people, mailed):
    tell(people.li)
    people.li.is_active = False
    people.li.save()
    assert mailed() == []


def test_it_deletes_them_after_half_a_year(people):
    tell(people.li)
    for days, left in ((179, 1), (181, 0)):
        with time_machine.travel(timedelta(days=days)):
            prune()
        assert Notification.objects.count() == left
