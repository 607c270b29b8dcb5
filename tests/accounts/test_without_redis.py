"""With Redis down people still sign in and look after their accounts."""

from officeportal.accounts import password_links
from officeportal.core.jobs.models import Job
from tests.support.clients.oauth import App, answer, browser_for, hidden_fields
from tests.support.people import PASSWORD, hire
from tests.support.processes import Portal, free_port


def send(browser, path, **form):
    page = browser.get(path, follow_redirects=True)
    return browser.post(page.url, data=hidden_fields(page) | form)


def test_it_serves_every_account_page(transactional_db, people, redis_server):
    user = hire("E3", "New", email="new@example.com")
    new = dict.fromkeys(["new_password1", "new_password2"], "a quite different 77")
    link = password_links.issue(people.hr, [people.li.employee])[0][0].url
    with Portal(REDIS_URL=redis_server.url, EMAIL_URL=f"smtp://127.0.0.1:{free_port()}") as portal:
        app, browser = App(portal, people.zhang), browser_for(portal)
        redis_server.stop()

        statuses = [
            send(browser, "/accounts/password/forgotten/", account="E3"),
            send(browser, "/accounts/password/forgotten/", account="E3"),
            send(browser, "/accounts/login/", username="E3", password="wrong"),
            send(browser, "/accounts/login/", username="E3", password=PASSWORD),
            send(browser, "/tokens/", name="Laptop"),
            send(browser, "/accounts/password/", old_password=PASSWORD, revoke="on", **new),
            send(browser, link[link.index("/accounts/") :], **new),
        ]
        redeemed = app.redeem(answer(app.browser, app.ask())["code"])

    assert [each.status_code for each in statuses] == [302, 302, 200, 302, 200, 302, 302]
    assert [job.arguments["user_id"] for job in Job.objects.filter(name="mail-password-link")] == [user.pk]
    assert (redeemed.status_code, redeemed.json()["token_type"]) == (200, "Bearer")
