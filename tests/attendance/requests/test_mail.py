import pytest

from attendance.requests import notices
from tests.attendance.helpers import MONDAY, ask, cancel, decide, refused
from tests.support.attendance import amend, record


@pytest.fixture
def sent(people, settings, mailoutbox, django_capture_on_commit_callbacks):
    """Runs a step, and gives the mail that it sent."""
    settings.MAIL_ENABLED = True
    for user in (people.hr, people.manager, people.zhang):
        amend(user, email=f"{user.username}@example.com")

    def sent(step):
        mailoutbox.clear()
        with django_capture_on_commit_callbacks(execute=True):
            step()
        notices.outbox.submit(int).result()
        return [(*message.to, message.subject, message.body) for message in mailoutbox]

    return sent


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
    assert "was not sent" in caplog.text
    assert ask(people.zhang, "sick", MONDAY)["repeated"]
