"""Whatever lets one person into another's account ends when that account gains a role."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.auth.models import Group, Permission, User
from django.db import connection
from django.test import Client

from meetingrooms.calendars import feeds
from officeportal.accounts import password_links
from officeportal.accounts.credentials import personal_credential
from officeportal.accounts.tokens import issue_token
from officeportal.accounts.views.passwords import SetPassword
from officeportal.company import staff
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.imports.importing import import_file
from tests.accounts.test_passwords import NEW_PASSWORD, act, exported, link_for, set_password, signs_in
from tests.pages.reading import Reader
from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import App, answer
from tests.support.jobs import run_jobs
from tests.support.people import PASSWORD, hire

HRS = "hr@example.com"


@pytest.fixture(autouse=True)
def _mail(settings):
    settings.MAIL_ENABLED = True


def hr_group():
    return Group.objects.get(name="HR")


def stored(user):
    return User.objects.get(pk=user.pk)


def edit(actor, account, **fields):
    employee = Employee.objects.get(user=account)
    for name, value in fields.items():
        setattr(employee, name, value)
    staff.save_employee(actor, employee)


def save_user(actor, user, **fields):
    """Through the user's page in the admin. Gives the page that follows."""
    form = {"username": user.username, "email": stored(user).email, "is_active": "on"} | fields
    return Reader(stored(actor)).post(f"/admin/auth/user/{user.pk}/change/", **form)


def reset_links(username, mailoutbox):
    mailoutbox.clear()
    Client().post("/accounts/password/forgotten/", {"account": username})
    run_jobs()
    return {mail.to[0]: mail.body.split()[-1] for mail in mailoutbox}


def set_flag(user, name):
    setattr(user, name, True)
    user.save()


def in_new_group(user):
    group = Group.objects.create(name="Auditors")
    group.user_set.add(user)
    return group


def rename_to_hr(user):
    group = in_new_group(user)
    Group.objects.filter(name="HR").update(name="Former")
    group.name = "HR"
    group.save()


def right():
    return Permission.objects.get(codename="change_user")


GRANTS = {
    "superuser in the admin": lambda admin, user: save_user(admin, user, is_superuser="on"),
    "HR in the admin": lambda admin, user: save_user(admin, user, groups=hr_group().pk),
    "superuser in code": lambda admin, user: set_flag(user, "is_superuser"),
    "staff in code": lambda admin, user: set_flag(user, "is_staff"),
    "from the group's side": lambda admin, user: hr_group().user_set.add(user),
    "a permission": lambda admin, user: user.user_permissions.add(right()),
    "from the permission's side": lambda admin, user: right().user_set.add(user),
    "a permission of their group": lambda admin, user: in_new_group(user).permissions.add(right()),
    "their group, from the permission's side": lambda admin, user: right().group_set.add(in_new_group(user)),
    "their group renamed": lambda admin, user: rename_to_hr(user),
    "by a bare update": lambda admin, user: User.objects.filter(pk=user.pk).update(is_superuser=True),
}


@pytest.mark.parametrize("grant", GRANTS)
def test_it_ends_all_that_hr_got_through_an_address(people, mailoutbox, grant):
    edit(people.hr, people.li, email=HRS)
    set_password(reset_links("E10087", mailoutbox)[HRS])
    li = stored(people.li)
    session, token, feed = Reader(li).client, issue_token(li), feeds.create_feed(li)
    act(people.hr, "mail_password_links", li)  # It waits in the queue.

    GRANTS[grant](people.admin, stored(li))

    assert personal_credential(token) is None
    assert (session.get("/tokens/").status_code, feeds.find_feed(feed.secret)) == (302, None)
    assert (signs_in("E10087", NEW_PASSWORD), reset_links("E10087", mailoutbox)) == (False, {})


@pytest.mark.parametrize("door", ["password", "session", "link", "mail"])
def test_it_notices_a_bare_update_at_whichever_way_in_is_tried_first(people, mailoutbox, door):
    edit(people.hr, people.li, email=HRS)
    set_password(link_for(people, stored(people.li)))
    session, url = Reader(stored(people.li)).client, link_for(people, stored(people.li))
    User.objects.filter(pk=people.li.pk).update(is_superuser=True)

    opens = {
        "password": lambda: signs_in("E10087", NEW_PASSWORD),
        "session": lambda: session.get("/tokens/").status_code == 200,
        "link": lambda: Client().get(url).status_code == 302,
        "mail": lambda: bool(reset_links("E10087", mailoutbox)),
    }
    assert opens[door]() is False


def test_it_ends_connected_apps_and_unspent_codes(portal, people):
    app = App(portal, people.li)
    tokens, code = app.connect(), answer(app.browser, app.ask())["code"]
    set_password(link_for(people, stored(people.li)))

    hr_group().user_set.add(people.li)

    caller = Caller(portal, headers={"Authorization": f"Bearer {tokens['access_token']}"})
    assert [each.status_code for each in (caller.post("ping"), app.refresh(tokens), app.redeem(code))] == [
        401,
        400,
        400,
    ]


def test_it_tells_the_superuser_what_ended_and_lets_the_owner_back_in(people, mailoutbox):
    roster = f"工号,姓名,邮箱\nE10087,李四,{HRS}\n".encode()
    import_file(people.hr, "roster.csv", roster, record=lambda report: None)
    set_password(exported(people.hr, people.li)["E10087"][3].value)

    [told] = save_user(people.admin, people.li, is_superuser="on").texts(".messagelist .warning")

    assert f"The address {HRS} was removed" in told
    assert "Its password, sessions, tokens" in told
    assert "exports a link" in told
    save_user(people.admin, people.li, is_superuser="on", email="li@example.com")
    set_password(reset_links("E10087", mailoutbox)["li@example.com"])
    assert signs_in("E10087", NEW_PASSWORD)


def test_it_keeps_a_password_that_nobody_else_had(people):
    edit(people.hr, people.li, email=HRS)
    url, token = link_for(people, stored(people.li)), issue_token(people.li)

    save_user(people.admin, people.li, is_superuser="on")
    # The same address again must not bring the link back.
    save_user(people.admin, people.li, is_superuser="on", email=HRS)
    set_password(url)

    assert (signs_in("E10087", PASSWORD), personal_credential(token).user) == (True, people.li)


def test_it_voids_an_unused_link_of_an_account_with_no_address(people):
    url = link_for(people, people.li)
    hr_group().user_set.add(people.li)
    set_password(url)
    assert (signs_in("E10087", NEW_PASSWORD), signs_in("E10087", PASSWORD)) == (False, True)


def test_it_ends_a_password_though_the_address_has_been_put_right_since(people, mailoutbox):
    edit(people.hr, people.li, email=HRS)
    set_password(reset_links("E10087", mailoutbox)[HRS])

    save_user(people.admin, people.li, is_superuser="on", email="li@example.com")

    assert (signs_in("E10087", NEW_PASSWORD), stored(people.li).email) == (False, "li@example.com")


@pytest.mark.parametrize(("typist", "is_kept"), [("hr", False), ("admin", True)])
def test_it_ends_a_typed_password_unless_its_typist_gives_the_role(people, typist, is_kept):
    people.hr.user_permissions.add(right())
    typed = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    Reader(getattr(people, typist)).post(f"/admin/auth/user/{people.li.pk}/password/", **typed)
    assert signs_in("E10087", NEW_PASSWORD)

    save_user(people.admin, people.li, groups=hr_group().pk)

    assert signs_in("E10087", NEW_PASSWORD) == is_kept


def test_it_takes_a_lesser_role_for_no_gain_but_the_same_one_again_for_one(people):
    set_password(exported(people.admin, people.li)["E10087"][3].value)
    other = User.objects.create_superuser("other", password=PASSWORD)
    save_user(people.admin, people.li, is_superuser="on")

    save_user(other, people.li, groups=hr_group().pk)
    assert signs_in("E10087", NEW_PASSWORD)

    save_user(other, people.li, is_superuser="on")
    assert not signs_in("E10087", NEW_PASSWORD)


def test_it_refuses_a_link_that_the_role_overtakes_after_its_check(people, monkeypatch):
    url, check = link_for(people, people.li), SetPassword.form_valid

    def be_overtaken(view, form):
        hr_group().user_set.add(people.li)
        return check(view, form)

    monkeypatch.setattr(SetPassword, "form_valid", be_overtaken)
    set_password(url)
    assert not signs_in("E10087", NEW_PASSWORD)


@pytest.mark.parametrize("actor", ["hr", "admin"])
def test_it_does_not_copy_the_address_back(people, actor):
    edit(people.hr, people.li, email=HRS)
    save_user(people.admin, people.li, is_superuser="on", email="li@example.com")
    edit(getattr(people, actor), people.li, name="李小四")
    assert stored(people.li).email == "li@example.com"


def test_it_does_not_copy_hrs_address_to_an_administrator_who_is_given_the_record(people):
    edit(people.hr, people.li, email=HRS)
    edit(people.admin, people.li, user=people.admin)
    assert stored(people.admin).email == ""


@pytest.mark.parametrize("grant", ["superuser in code", "from the group's side", "a permission"])
def test_it_keeps_hr_from_the_sign_in_of_anyone_with_a_role(people, grant):
    GRANTS[grant](people.admin, people.li)

    edit(people.hr, people.li, code="E7")
    import_file(people.hr, "roster.csv", f"工号,姓名,邮箱\nE7,李四,{HRS}\n".encode(), record=lambda report: None)

    assert (stored(people.li).username, stored(people.li).email) == ("E10087", "")
    assert password_links.issue(people.hr, [people.li.employee])[0] == []
    employee = Employee.objects.get(user=people.li)
    for change in (lambda: edit(people.hr, people.li, email=HRS), lambda: staff.delete_employee(people.hr, employee)):
        with pytest.raises(PortalError, match="only a superuser"):
            change()


def test_it_trusts_nothing_that_hr_could_reach_before_the_upgrade(people, mailoutbox):
    boss = hire("E3", "Boss")
    edit(people.hr, boss, email=HRS)
    edit(people.admin, people.hr, email="liu@example.com")
    apart = User.objects.create_user("apart", "apart@example.com", PASSWORD)
    apps.get_model("accounts.Exposure").objects.all().delete()
    set_flag(stored(boss), "is_superuser")

    migration = import_module("officeportal.accounts.migrations.0003_earlier_exposures")
    migration.record_exposures(apps, SimpleNamespace(connection=connection))
    hr_group().user_set.add(people.li, apart)

    assert reset_links("E3", mailoutbox) == {}
    assert [signs_in(name, PASSWORD) for name in ("E10087", "apart", "hr", "E3")] == [False, True, True, True]
    assert (stored(people.hr).email, stored(apart).email) == ("liu@example.com", "apart@example.com")


def test_it_ends_nothing_for_an_address_that_was_replaced_before_any_use(people, mailoutbox):
    edit(people.hr, people.li, email=HRS)
    save_user(people.admin, people.li, email="li@example.com")
    url = reset_links("E10087", mailoutbox)["li@example.com"]

    assert save_user(people.admin, people.li, is_superuser="on").texts(".messagelist .warning") == []

    set_password(url)
    assert signs_in("E10087", NEW_PASSWORD)
