"""Who is told of a request, behind the bell and by mail."""

from datetime import date

import pytest

from officeportal.core.jobs.models import Job
from officeportal.notifications.models import Notification
from tests.attendance.helpers import MONDAY, ask, cancel, close, decide, refused
from tests.imports.files import load
from tests.pages.reading import Reader
from tests.support.attendance import amend, record
from tests.support.jobs import run_jobs
from tests.support.people import call, hire


@pytest.fixture
def sent(people, settings, mailoutbox):
    """Runs a step, and gives the mail that it sent."""
    settings.MAIL_ENABLED = True
    for user in (people.hr, people.manager, people.zhang):
        amend(user, email=f"{user.username}@example.com")

    def sent(step):
        run_jobs()
        mailoutbox.clear()
        step()
        run_jobs()
        return [(*message.to, message.subject, message.body) for message in mailoutbox]

    return sent


def told(**filters):
    return list(Notification.objects.filter(**filters).order_by("pk").values_list("recipient__username", "kind"))


def test_it_tells_the_approver_and_then_the_requester(people, sent):
    def submit():
        return ask(people.zhang, "sick", MONDAY, reason="Fever")

    [(to, subject, body)] = sent(submit)
    assert (to, subject) == ("E10002@example.com", "To decide: Sick leave for 张三")
    assert all(text in body for text in (MONDAY, "Fever", "/requests/"))
    assert sent(submit) == []
    [(to, subject, body)] = sent(lambda: decide(people.manager, submit(), approve=False, comment="Bring a note"))
    assert (to, subject) == ("E10086@example.com", "Your request for Sick leave: Rejected")
    assert "Bring a note" in body


def test_it_tells_hr_where_there_is_no_manager(people, sent):
    assert [to for to, *_text in sent(lambda: ask(people.wang, "sick", MONDAY))] == ["hr@example.com"]


def test_it_sends_nothing_for_history_ones_own_act_or_a_refused_decision(people, sent, settings):
    asked = ask(people.zhang, "sick", "2026-12-21")
    own = ask(people.manager, "sick", MONDAY)

    def decide_in_vain():
        with refused("own request"):
            decide(people.manager, asked, own)

    assert sent(decide_in_vain) == sent(lambda: cancel(people.zhang, asked)) == []
    assert sent(lambda: record(people.zhang, "sick", MONDAY, status="pending")) == []
    settings.MAIL_ENABLED = False
    assert sent(lambda: ask(people.zhang, "annual", "2026-12-22")) == []


def test_it_keeps_the_request_when_the_mail_cannot_be_sent(people, sent, settings, caplog, tmp_path):
    (not_a_folder := tmp_path / "file").touch()
    settings.EMAIL_BACKEND, settings.EMAIL_FILE_PATH = "django.core.mail.backends.filebased.EmailBackend", not_a_folder
    assert sent(lambda: ask(people.zhang, "sick", MONDAY)) == []
    assert "failed in attempt 1" in caplog.text
    assert Job.objects.get().status == "retrying"
    assert ask(people.zhang, "sick", MONDAY)["repeated"]


def test_it_tells_only_those_concerned_once_with_no_mail_set_up(people):
    asked = ask(people.zhang, "sick", MONDAY)
    ask(people.zhang, "sick", MONDAY)
    decide(people.hr, asked, comment="Get well")
    cancel(people.manager, asked)
    cancel(people.manager, asked)

    assert told() == [("E10002", "requestAwaiting"), ("E10086", "requestDecided"), ("E10086", "requestCancelled")]
    assert [item["text"] for item in call(people.zhang, "listNotifications")["items"]] == [
        f"Your request for Sick leave: Cancelled\n#{asked['requestId']} · {MONDAY} · Handled by 陈明",
        f"Your request for Sick leave: Approved\n#{asked['requestId']} · {MONDAY} · Handled by 刘敏\nGet well",
    ]
    assert not Job.objects.exists()


def test_it_tells_no_approver_who_filed_it_or_whose_own_it_is(people):
    ask(people.manager, "sick", MONDAY, employeeId="E10086")
    ask(people.hr, "sick", MONDAY)
    assert told() == [("admin", "requestAwaiting")]


def test_it_passes_over_approvers_who_cannot_sign_in(people):
    people.manager.is_active = False
    people.manager.save()
    ask(people.zhang, "sick", MONDAY)
    assert told() == [("hr", "requestAwaiting")]
    amend(people.hr, end_date=date(2026, 1, 31))
    ask(people.wang, "sick", MONDAY)
    assert told() == [("admin", "requestAwaiting")] * 2


def test_it_names_the_approver_whom_it_tells_and_tells_them_once(people):
    switched_off = hire("E3", "Off", manager=people.manager)
    switched_off.is_active = False
    switched_off.save()
    report = hire("E4", "Report", manager=switched_off)

    asked = ask(report, "sick", MONDAY)
    assert (asked["approverId"], told()) == ("E10002", [("E10002", "requestAwaiting")])

    Notification.objects.update(is_read=True)
    amend(report, manager=people.manager.employee)
    assert told(is_read=False) == []


@pytest.mark.parametrize(
    ("settle", "kinds"),
    [
        (lambda people, asked: decide(people.hr, asked), ["requestDecided"]),
        (lambda people, asked: cancel(people.zhang, asked), []),
        (lambda people, asked: close(force=True), ["requestDecided"]),
        (lambda people, asked: record(people.zhang, "sick", MONDAY), []),
    ],
    ids=["decided by HR", "withdrawn", "rejected by closing", "approved in a file"],
)
def test_it_stops_ringing_for_a_request_that_no_longer_waits(people, settle, kinds):
    settle(people, ask(people.zhang, "sick", MONDAY))
    assert told(is_read=False) == [("E10086", kind) for kind in kinds]


def test_it_tells_nobody_of_imported_history(people):
    rows = [f"E10086,sick,2026-11-1{day},{status}" for day, status in enumerate(["pending", "approved", "rejected"])]
    load("\n".join(["employeeId,type,start,status", *rows]))
    amend(people.zhang, manager=people.wang.employee)
    assert (call(people.zhang, "listRequests")["total"], told()) == (3, [])


def test_it_puts_a_waiting_request_before_a_new_manager_and_hides_it_from_the_old(people):
    ask(people.zhang, "sick", MONDAY, reason="Fever")
    link = Notification.objects.get().link
    amend(people.zhang, name="张珊")
    amend(people.zhang, manager=hire("E3", "New").employee)

    assert told() == [("E3", "requestAwaiting")]
    page = Reader(people.manager).client.get(link).text
    assert ("you may no longer see it" in page, "Fever" in page) == (True, False)


def test_it_links_to_that_request_alone(people):
    ask(people.zhang, "sick", "2026-11-02", reason="Earlier")
    ask(people.zhang, "sick", MONDAY, reason="Fever")
    page = Reader(people.manager).client.get(Notification.objects.first().link).text
    assert ("Fever" in page, "Earlier" in page, "/approve/" in page) == (True, False, True)
