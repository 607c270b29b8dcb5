"""A request's mails, from a served portal to a real mail server."""

import re

import pytest
from django.contrib.auth.models import User

from officeportal.notifications.models import Notification
from tests.support.attendance import amend
from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import browser_for, hidden_fields, signed_in
from tests.support.people import PASSWORD
from tests.support.processes import Portal, wait_until
from tests.support.stand_ins.mail_server import MailServer

pytestmark = pytest.mark.any_database

NAME = '张"三" <Ö>, =?utf-8?q?x?= ' + "长" * 25
REASON = "看牙 😷\r\nBcc: other@example.com\r\n.\r\n" + "很长" * 200
HEADERS = {"Subject", "From", "To", "Date", "Message-ID", "Auto-Submitted"}
HEADERS |= {"Content-Type", "MIME-Version", "Content-Transfer-Encoding"}


def follow_link(portal, user, message):
    """The page that the mail leads to, for someone who is not signed in yet."""
    browser, link = browser_for(portal), re.search(r"http://\S+", message.get_content())[0]
    form = browser.get(link, follow_redirects=True)
    typed = hidden_fields(form) | {"username": user.username, "password": PASSWORD}
    return browser.post(form.url, data=typed, follow_redirects=True).text


def test_it_mails_the_approver_and_then_the_requester_each_in_their_language(transactional_db, people):
    amend(people.zhang, name=NAME)
    for user in (people.zhang, people.manager):
        User.objects.filter(pk=user.pk).update(email=f"{user}@example.com")
    with MailServer() as mail, Portal(**mail.settings, EMAIL_FROM="考勤 <portal@example.com>") as portal:
        for user, language in ((people.manager, "en"), (people.zhang, "zh-CN")):
            signed_in(portal, user).get("/requests/", headers={"Accept-Language": language})
        filed = Caller(portal, people.zhang).call("submitRequest", type="personal", start="2027-03-02", reason=REASON)
        number = filed["structuredContent"]["requestId"]
        [asking] = wait_until(lambda: mail.received)
        assert f"/requests/{number}/approve/" in follow_link(portal, people.manager, asking)

        manager = Caller(portal, people.manager, headers={"Accept-Language": "en"})
        manager.call("decideRequests", requestIds=[number], approve=False, comment=REASON)
        [answer] = wait_until(lambda: mail.received[1:])
        assert f"#{number}" in follow_link(portal, people.zhang, answer)

    assert [each["To"] for each in mail.received] == ["E10002@example.com", "E10086@example.com"]
    # A long subject is folded right after its colon, and Python's parser keeps that space.
    assert asking["Subject"].lstrip() == f"To decide: Personal leave for {NAME}"
    assert "驳回" in answer["Subject"]
    for message in mail.received:
        assert (set(message), message.defects, message["From"]) == (HEADERS, [], "考勤 <portal@example.com>")
        assert " ".join(REASON.split()) in message.get_content()
    assert not Notification.objects.filter(is_read=False).exists()
