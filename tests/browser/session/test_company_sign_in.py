"""Company sign-in from the button to the page that was asked for, with a real provider in between."""

from datetime import date
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from officeportal.company.models import Employee
from tests.support.clients.browsing import Visitor, accessibility_faults, sideways_overflow
from tests.support.clients.mcp import Caller
from tests.support.clients.oauth import App
from tests.support.people import PASSWORD
from tests.support.processes import Portal, free_port
from tests.support.stand_ins.sign_in_provider import SignInProvider

pytestmark = pytest.mark.any_database
REFUSAL = "main [role=alert]"


@pytest.fixture(scope="module")
def provider():
    with SignInProvider() as provider:
        yield provider


@pytest.fixture(scope="module")
def company_portal(django_db_setup, provider):
    port = free_port()
    settings = provider.register(f"http://127.0.0.1:{port}")
    with Portal(port=port, LOG_LEVEL="DEBUG", DJANGO_ALLOW_ASYNC_UNSAFE="", **settings) as portal:
        yield portal


@pytest.fixture
def visit(transactional_db, people, browser, company_portal, provider):
    """As the folder's own, but a page may go to the provider."""
    provider.reset()
    visitors = []

    def visit(user, path="/", **options):
        visitors.append(visitor := Visitor(browser, company_portal.url, user, **options))
        return visitor.open(path)

    yield visit
    for visitor in visitors:
        visitor.context.close()
    faults = [fault for visitor in visitors for fault in visitor.faults]
    assert [fault for fault in faults if not fault.startswith(f"a request to {provider.url}/")] == []
    assert [secret for secret in provider.secrets if secret in company_portal.output] == []


def sign_in(page, subject, button="Use your company account"):
    page.get_by_role("button", name=button).click()
    page.get_by_placeholder("sub").fill(subject)
    page.get_by_role("button", name="Authorize").click()
    return page


def test_it_finds_the_employee_by_the_claim_once_and_by_sub_after_that(visit, provider, company_portal):
    provider.add("zhang", "E10086")
    expect(sign_in(visit(None, "/rooms/?view=day"), "zhang")).to_have_url(f"{company_portal.url}/rooms/?view=day")
    assert len(provider.verified_codes) == 1

    provider.add("zhang", "E10087")
    expect(sign_in(visit(None, "/accounts/profile/"), "zhang").get_by_role("main")).to_contain_text("E10086")

    provider.add("another", "E10086")
    expect(sign_in(visit(None), "another").locator(REFUSAL)).to_contain_text("already linked to another account")


def test_it_opens_the_admin_for_hr(visit, provider, company_portal):
    provider.add("liu", "E10001")
    page = sign_in(visit(None, "/admin/company/employee/"), "liu")
    expect(page).to_have_url(f"{company_portal.url}/admin/company/employee/")
    expect(page.locator("#result_list")).to_contain_text("王芳")


def test_it_opens_the_admin_for_a_superuser_who_has_linked_it(visit, provider, people, company_portal):
    provider.add("root", None)
    page = sign_in(visit(people.admin, "/accounts/profile/"), "root", "Link my company account")
    expect(page.get_by_text("Your company account is linked.")).to_be_visible()
    expect(sign_in(visit(None, "/admin/auth/user/"), "root")).to_have_url(f"{company_portal.url}/admin/auth/user/")


def test_it_leads_to_the_consent_page_of_mcp(visit, provider, people, company_portal):
    provider.add("wang", "E20001")
    app = App(company_portal, people.li, redirect_uris=[f"{company_portal.url}/healthz"])
    page = sign_in(visit(None, f"/oauth/authorize/?{urlencode(app.question())}"), "wang")
    page.locator("button[name=allow]").click()
    page.wait_for_url("**/healthz?*")
    token = app.redeem(page.evaluate("new URLSearchParams(location.search).get('code')")).json()["access_token"]
    assert "clockIn" in Caller(company_portal, headers={"Authorization": f"Bearer {token}"}).tool_names()
    assert people.wang.oauth2_provider_accesstoken.count() == 1


@pytest.mark.parametrize(
    ("language", "button", "reasons"),
    [
        ("en", "Use your company account", ["no employee with your", "has no employee ID", "no longer works"]),
        ("zh-hans", "使用公司账号", ["没有与你的工号对应的员工", "公司账号没有工号", "已停用"]),
    ],
)
def test_it_gives_the_reason_for_a_refusal(visit, provider, people, language, button, reasons):
    Employee.objects.filter(user=people.li).update(end_date=date(2021, 1, 1))
    page = visit(None, "/rooms/", language=language, width=390)
    for number, reason in zip(["E99999", None, "E10087"], reasons, strict=True):
        provider.add("refused", number)
        expect(sign_in(page, "refused", button).locator(REFUSAL)).to_contain_text(reason)
    assert page.url.endswith("/accounts/login/?next=/rooms/")
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)


def test_it_takes_a_password_after_a_no_and_in_an_outage(visit, provider, company_portal):
    page = visit(None, "/rooms/")
    page.get_by_role("button", name="Use your company account").click()
    page.get_by_role("button", name="Deny").click()
    expect(page.locator(REFUSAL)).to_contain_text("was cancelled")

    page.goto("/rooms/")
    provider.faults["/.well-known/openid-configuration"] = lambda: ("", 503)
    page.get_by_role("button", name="Use your company account").click()
    expect(page.locator(REFUSAL)).to_contain_text("does not answer")
    page.locator("[name=username]").fill("E10086")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{company_portal.url}/rooms/")
