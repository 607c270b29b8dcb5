"""A request's mails, from a served portal to a real mail server."""

import re

from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import browser_for, hidden_fields, signed_in
from tests.support.people import PASSWORD
from tests.support.processes import wait_until
from tests.support.stand_ins.mail_server import MailServer

NAME = '张"三" <Ö>, =?utf-8?q?x?= ' + "长" * 25
REASON = "看牙 😷\r\nBcc: other@example.com\r\n.\r\n" + "很长" * 200
HEADERS = {"Subject", "From", "To", "Date", "Message-ID", "Auto-Submitted"}
HEADERS |= {"Content-Type", "MIME-Version", "Content-Transfer-Encoding"}


def follow_link(portal, username, message):
    """The page that the mail leads to, for someone who is not signed in yet."""
    browser, link = browser_for(portal), re.search(r"http://\S+", message.get_content())[0]
    form = browser.get(link, follow_redirects=True)
    typed = hidden_fields(form) | {"username": username, "password": PASSWORD}
    return browser.post(form.url, data=typed, follow_redirects=True).text


def test_it_mails_the_approver_and_then_the_requester_each_in_their_language(on_sqlite):
    # On the tests' own database, a shared portal that has no mail server could take the jobs.
    company = on_sqlite
    company.execute("UPDATE auth_user SET email = username || '@example.com'")
    company.execute(f"UPDATE company_employee SET name = '{NAME}' WHERE code = 'E10086'")
    zhang, manager = company.bearer("E10086"), company.bearer("E10002") | {"Accept-Language": "en"}
    with MailServer() as mail, company.serve(**mail.settings, EMAIL_FROM="考勤 <portal@example.com>") as portal:
        for username, language in (("E10002", "en"), ("E10086", "zh-CN")):
            signed_in(portal, username).get("/requests/", headers={"Accept-Language": language})
        filed = Caller(portal, headers=zhang).call("submitRequest", type="personal", start="2025-05-13", reason=REASON)
        number = filed["structuredContent"]["requestId"]
        [asking] = wait_until(lambda: mail.received)
        assert f"/requests/{number}/approve/" in follow_link(portal, "E10002", asking)

        Caller(portal, headers=manager).call("decideRequests", requestIds=[number], approve=False, comment=REASON)
        [answer] = wait_until(lambda: mail.received[1:])
        assert f"#{number}" in follow_link(portal, "E10086", answer)

    assert [each["To"] for each in mail.received] == ["E10002@example.com", "E10086@example.com"]
    # A long subject is folded right after its colon, and Python's parser keeps that space.
    assert asking["Subject"].lstrip() == f"To decide: Personal leave for {NAME}"
    assert "驳回" in answer["Subject"]
    for message in mail.received:
        assert (set(message), message.defects, message["From"]) == (HEADERS, [], "考勤 <portal@example.com>")
        assert " ".join(REASON.split()) in message.get_content()
