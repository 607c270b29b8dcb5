"""Bots as `serve` runs them."""

import signal

import pytest

from assistant.bots.models import BotReceipt, BotStatus
from assistant.models import Turn
from attendance.models import Request
from officeportal.accounts.identities import codes
from tests.assistant.bots.office import STAND_INS, Office, sender, wait_until_answered, working_day
from tests.support.processes import Portal, manage, wait_until


@pytest.mark.parametrize("name", STAND_INS)
def test_an_employee_asks_for_leave_their_manager_approves_from_the_notice_and_they_are_told(people, name):
    zhang, manager, day = people.zhang, people.manager, working_day()
    with STAND_INS[name]() as app, Portal(**app.settings, LANGUAGE_CODE="zh-hans", LOG_LEVEL="DEBUG") as portal:
        office = Office(app)
        office.enter(zhang, manager)
        if name == "wecom":
            for user in (zhang, manager):
                assert "已绑定" in office.ask(user, codes.issue(user)).text
        assert "0" in office.ask(manager, "我有哪些待审批的申请").text

        proposal = office.ask(zhang, f"{day} 请一天事假")
        assert ("事假" in proposal.text, Request.objects.exists()) == (True, False)
        submitted = office.press(zhang, proposal, 0) if proposal.buttons else office.ask(zhang, "确认")
        request = Request.objects.get(employee=zhang.employee, start_date=day, status="pending")
        assert "陈明" in submitted.text

        notice = office.next_to(manager)
        assert "张三" in notice.text
        assert f"{portal.url}/requests/?request={request.pk}" in notice.text
        assert list(notice.buttons) == ([] if name == "dingtalk" else ["同意", "驳回"])
        done = office.press(manager, notice, 0) if notice.buttons else office.ask(manager, f"同意 {request.pk}")

        assert f"你已批准申请 {request.pk}" in done.text
        assert Request.objects.get().status == "approved"
        assert "已批准" in office.next_to(zhang).text
        portal.process.send_signal(signal.SIGTERM)
        portal.process.wait()
        assert BotStatus.objects.get().worker == ""
        assert [secret for secret in app.secrets if secret in portal.output] == []
        assert "Traceback" not in portal.output


def test_one_process_holds_the_connection_and_another_takes_over_without_answering_twice(people):
    with STAND_INS["feishu"]() as app, Portal(**app.settings) as first:
        office = Office(app)
        office.enter(people.zhang)
        answered = app.say(sender(people.zhang), "my leave balance")
        office.next_to(people.zhang)
        cut_off = app.say(sender(people.zhang), "my requests")
        office.next_to(people.zhang)
        wait_until_answered()
        with Portal(**app.settings) as second:
            assert office.ask(people.zhang, "my bookings")
            wait_until_answered()
            assert app.opened == 1
            first.stop()
            # As if the process had died before it sent that answer.
            BotReceipt.objects.filter(turn__message="my requests").update(is_answered=False)
            wait_until(lambda: app.opened == 2)

            app.say(sender(people.zhang), "my leave balance", message_id=answered)
            app.say(sender(people.zhang), "my requests", message_id=cut_off)
            app.say(sender(people.zhang), "my notifications")
            # Feishu drops the second copy of that answer, by its key.
            wait_until(lambda: any("Notifications" in each.text for each in app.sent))
            wait_until_answered()

            assert BotStatus.objects.get().worker.endswith(f" {second.process.pid}")
    assert Turn.objects.count() == 4
    assert sum("days left" in each.text for each in app.sent) == 1


@pytest.mark.any_database
def test_half_of_a_pair_or_a_wrong_address_is_named_at_the_start(db):
    result = manage("check", FEISHU_APP_ID="cli_1", WECOM_BOT_ID="b", WECOM_BOT_SECRET="hush", WECOM_URL="example.com")
    assert result.returncode
    assert ("FEISHU_APP_SECRET" in result.stderr, "WECOM_URL" in result.stderr) == (True, True)
    assert "hush" not in result.stderr
