import re
from datetime import date, timedelta
from io import BytesIO

import openpyxl
import pytest
import time_machine
from django.test import Client
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application

from meetingrooms.calendars.feeds import create_feed
from meetingrooms.models import Feed
from officeportal.accounts import password_links
from officeportal.accounts.models import Token
from officeportal.accounts.tokens import issue_token
from officeportal.core.errors import PortalError
from tests.support.jobs import run_jobs
from tests.support.people import PASSWORD, hire

NEW_PASSWORD = "a quite different 77"
EMPLOYEES = "/admin/company/employee/"


def act(actor, action, *users):
    client = Client()
    client.force_login(actor)
    return client.post(
        EMPLOYEES, {"action": action, "_selected_action": [user.employee.pk for user in users]}, follow=True
    )


def exported(actor, *users):
    sheet = openpyxl.load_workbook(BytesIO(act(actor, "export_password_links", *users).getvalue())).active
    return {row[0].value: row for row in sheet.iter_rows(min_row=2)}


def set_password(url):
    client = Client()
    form_path = client.get(url, follow=True).request["PATH_INFO"]
    client.post(form_path, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})


def signs_in(username, password):
    return Client().post("/accounts/login/", {"username": username, "password": password}).status_code == 302


def link_for(people, user):
    return password_links.issue(people.hr, [user.employee])[0][0].url


def test_it_signs_in_with_an_id_in_any_letter_case(people):
    assert (signs_in("e10086", PASSWORD), signs_in("E10086", "wrong")) == (True, False)


def test_it_exports_a_link_that_works_once(people):
    url = exported(people.hr, people.zhang, people.li)["E10086"][3].value

    set_password(url)

    assert (signs_in("E10086", NEW_PASSWORD), signs_in("E10087", PASSWORD)) == (True, True)
    assert "has been used" in Client().get(url, follow=True).text


def test_it_lets_a_link_expire(people):
    url = link_for(people, people.zhang)
    with time_machine.travel(timedelta(days=password_links.valid_days(), minutes=1)):
        set_password(url)
    assert not signs_in("E10086", NEW_PASSWORD)


def test_it_keeps_an_exported_name_as_text(people):
    name = exported(people.hr, hire("E3", "=1+1"))["E3"][1]
    assert (name.value, name.data_type) == ("=1+1", "s")


def test_it_gives_hr_no_link_for_a_leaver_or_an_administrator(people):
    leaver = hire("E3", "Gone", end_date=date(2021, 1, 1))
    boss = hire("E4", "Boss", user=people.admin)

    assert list(exported(people.hr, leaver, boss, people.li)) == ["E10087"]
    assert list(exported(boss, boss)) == ["admin"]


def test_it_gives_a_manager_no_links(people):
    with pytest.raises(PortalError, match="Only HR"):
        password_links.issue(people.manager, [people.zhang.employee])


def test_it_mails_each_link_to_its_owner_and_names_who_got_none(people, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    newcomer = hire("E3", "New", email="new@example.com")

    page = act(people.hr, "mail_password_links", newcomer, people.li).text

    run_jobs()
    [mail] = mailoutbox
    assert mail.to == ["new@example.com"]
    assert mail.subject == "设置你的办公门户密码 / Set your Office Portal password"
    assert "Export their links: 李四 (E10087)" in page
    set_password(re.search(r"http\S+", mail.body)[0])
    assert signs_in("E3", NEW_PASSWORD)


def test_it_says_when_mail_is_not_set_up(people):
    assert "Mail is not set up" in act(people.hr, "mail_password_links", people.li).text


def test_it_mails_one_reset_and_does_not_tell_who_exists(people, settings, mailoutbox, client):
    settings.MAIL_ENABLED = True
    hire("E3", "New", email="new@example.com")

    answers = [
        client.post("/accounts/password/forgotten/", {"account": name}) for name in ("e3", "NEW@example.com", "nobody")
    ]

    assert {(answer.status_code, answer.url) for answer in answers} == {(302, "/accounts/login/")}
    run_jobs()
    assert [mail.to for mail in mailoutbox] == [["new@example.com"]]


def test_it_changes_a_password_given_the_old_one(people, client):
    client.force_login(people.zhang)
    new = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}

    assert client.post("/accounts/password/", {"old_password": "wrong", **new}).status_code == 200
    assert client.post("/accounts/password/", {"old_password": PASSWORD, **new}).status_code == 302
    assert signs_in("E10086", NEW_PASSWORD)


@pytest.mark.parametrize("by_link", [False, True])
@pytest.mark.parametrize(("tick", "left"), [({}, 2), ({"revoke": "on"}, 1)])
def test_it_offers_to_revoke_tokens_apps_and_feeds_with_a_new_password(people, client, by_link, tick, left):
    app = Application.objects.create(name="Editor")
    for user in (people.zhang, people.li):
        issue_token(user)
        create_feed(user)
        AccessToken.objects.create(user=user, application=app, token=user.username, expires=timezone.now())
    client.force_login(people.zhang, "officeportal.accounts.backends.EmployeeBackend")
    page = client.get(link_for(people, people.zhang) if by_link else "/accounts/password/", follow=True)
    assert "Also revoke my tokens" in page.text

    form = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    client.post(page.request["PATH_INFO"], form | tick)

    assert [model.objects.count() for model in (Token, AccessToken, Feed)] == [left] * 3
    assert (client.get("/tokens/").status_code, signs_in("E10086", NEW_PASSWORD)) == (200, True)


def test_it_has_one_page_for_changing_a_password(people, client):
    client.force_login(people.hr)
    assert client.get("/admin/password_change/").url == "/accounts/password/"


def test_it_mails_another_reset_after_five_minutes(people, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    hire("E3", "New", email="new@example.com")
    for minutes in (0, 4, 6):
        with time_machine.travel(timedelta(minutes=minutes)):
            password_links.send_reset("E3")
            run_jobs()
    assert len(mailoutbox) == 2


def test_it_shuts_a_leaver_out_after_their_last_day(people, client):
    leaver = hire("E3", "Leaving", end_date=timezone.localdate() + timedelta(days=1))
    url = link_for(people, leaver)
    client.force_login(leaver)
    assert client.get("/accounts/password/").status_code == 200

    with time_machine.travel(timedelta(days=2)):
        assert client.get("/accounts/password/").status_code == 302
        assert "has been used or has expired" in Client().get(url, follow=True).text
        assert not signs_in("E3", PASSWORD)


def test_it_lists_people_with_no_password(people, client):
    people.li.set_unusable_password()
    people.li.save()
    client.force_login(people.hr)

    listed = client.get(EMPLOYEES, {"password": "unset"}).context["cl"].result_list

    assert [employee.code for employee in listed] == ["E10087"]
