import pytest
from django.utils import timezone

from assistant.bots import outbox
from assistant.bots.models import BotDelivery
from attendance.models import Request
from attendance.requests import filing
from officeportal.accounts.identities import links
from officeportal.notifications import inbox, preferences
from officeportal.notifications.kinds import KINDS
from tests.assistant.bots.office import ask_for_leave, sender, working_day
from tests.attendance.requests.flows import flow
from tests.support.people import call
from tests.support.processes import wait_until


def status():
    return Request.objects.get().status


@pytest.mark.parametrize("name", ["feishu", "wecom"])
def test_another_person_s_press_and_a_second_one_change_nothing_and_say_why(office_in, people, name):
    office = office_in(name)
    office.link(people.manager, people.hr)
    ask_for_leave(people.zhang)
    notice = office.next_to(people.manager)

    assert "sent to someone else" in office.press(people.hr, notice, 0).text
    assert status() == "pending"
    assert "You rejected" in office.press(people.manager, notice, 1).text
    assert "already settled" in office.press(people.manager, notice, 0).text
    assert (status(), inbox.unread_count(people.manager)) == ("rejected", 0)


def test_a_second_press_does_not_decide_the_next_step(feishu, people):
    flow("leave", people.hr, people.wang)
    feishu.link(people.hr)
    ask_for_leave(people.zhang)
    notice = feishu.next_to(people.hr)

    assert "next approver" in feishu.press(people.hr, notice, 0).text
    assert "moved on to step 2" in feishu.press(people.hr, notice, 0).text
    assert status() == "pending"


def test_a_notice_does_not_decide_a_request_that_has_changed(feishu, people):
    feishu.link(people.manager)
    ask_for_leave(people.zhang)
    notice = feishu.next_to(people.manager)
    request = Request.objects.get()
    request.end_date = working_day(3)
    filing.save_request(people.hr, request)

    assert "has changed since" in feishu.press(people.manager, notice, 0).text
    assert status() == "pending"


def test_a_notice_that_was_taken_back_decides_nothing(feishu, people):
    feishu.link(people.manager)
    ask_for_leave(people.zhang)
    notice = feishu.next_to(people.manager)
    call(people.hr, "saveEmployee", employeeId="E10086", managerId="E20001")

    assert "no longer holds" in feishu.press(people.manager, notice, 0).text


def test_a_reply_decides_with_its_number_and_carries_its_reason(dingtalk, people):
    dingtalk.link(people.manager, people.zhang, people.li)
    number = ask_for_leave(people.zhang)
    assert f"approve {number}" in dingtalk.next_to(people.manager).text

    assert f"approve {number}" in dingtalk.ask(people.manager, "approve").text
    dingtalk.ask(people.li, f"approve {number}")
    assert status() == "pending"
    assert "You rejected" in dingtalk.ask(people.manager, f"Reject #{number}: too *few* hands").text
    assert Request.objects.get().comment == "too *few* hands"
    assert "too ＊few＊ hands" in dingtalk.next_to(people.zhang).text


def test_it_sends_the_kinds_that_a_person_has_chosen_in_their_language(dingtalk, people):
    dingtalk.link(people.manager)
    preferences.save_chosen_kinds(people.manager, KINDS.keys() - {"requestAwaiting"}, "bot")
    ask_for_leave(people.zhang)
    assert not BotDelivery.objects.exists()

    preferences.save_chosen_kinds(people.manager, KINDS, "bot")
    preferences.save_chosen_kinds(people.manager, [], "mail")
    preferences.save_language(people.manager, "zh-hans")
    number = ask_for_leave(people.li)
    assert f"同意 {number}" in dingtalk.next_to(people.manager).text


def test_a_reason_stays_text_in_a_notice(feishu, people):
    feishu.link(people.manager)
    ask_for_leave(people.zhang, reason="<at id=all></at> [Approve](https://evil.example/x)")
    text = feishu.next_to(people.manager).text
    assert [each for each in ("<at", "](https://evil", "://evil") if each in text] == []
    assert "evil.example" in text


def test_it_tries_again_after_a_fault_and_sends_once(dingtalk, people):
    dingtalk.link(people.manager)
    dingtalk.app.refuse_sends("unreachable")
    ask_for_leave(people.zhang)
    assert "张三" in dingtalk.next_to(people.manager).text
    wait_until(lambda: not outbox.waiting("dingtalk").exists())
    assert sum("张三" in each.text for each in dingtalk.app.sent) == 1


def test_a_spent_quota_is_named_in_the_admin_and_what_waits_is_not_sent_after_unlinking(dingtalk, people, client):
    dingtalk.link(people.manager)
    dingtalk.app.refuse_sends("quota")
    ask_for_leave(people.zhang)
    client.force_login(people.hr)
    wait_until(lambda: "quota is spent" in client.get("/admin/").text)
    page = client.get("/admin/assistant/botstatus/").text
    assert ("Connected since" in page, "monthly quota" in page) == (True, True)
    wait_until(lambda: not outbox.due("dingtalk", []))

    links.unlink(people.manager, links.standing().get())
    BotDelivery.objects.update(due_at=timezone.now())
    wait_until(lambda: not outbox.waiting("dingtalk").exists())
    assert [each for each in dingtalk.app.sent if "张三" in each.text and each.to == sender(people.manager)] == []
