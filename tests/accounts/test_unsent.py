"""A POST that outlives its sign-in, without a script."""

import pytest
from django.test import Client

from attendance.models import Punch
from tests.pages.reading import Page
from tests.support.people import PASSWORD

pytestmark = pytest.mark.any_database
PAGE = "/attendance/?month=2026-01&employee=E10086"
FROM_PAGE = {"Referer": f"http://testserver{PAGE}"}


@pytest.fixture
def tab(people):
    tab = Client(enforce_csrf_checks=True, headers={"Accept-Language": "en"})
    tab.get("/accounts/login/")
    return tab


def token(tab):
    return {"csrfmiddlewaretoken": tab.cookies["csrftoken"].value}


def sign_in(tab, address="/accounts/login/"):
    return tab.post(address, token(tab) | {"username": "E10086", "password": PASSWORD}, follow=True)


def ending_of(answer):
    [notice] = Page(answer.text).texts(".unsent")
    assert notice.startswith("Nothing was sent")
    assert not Punch.objects.exists()
    return answer.status_code, answer.redirect_chain[-1][0]


@pytest.mark.parametrize(("headers", "page"), [(FROM_PAGE, PAGE), ({}, "/attendance/")])
def test_it_leads_through_the_sign_in_back_to_the_page(tab, headers, page):
    asked = tab.post("/attendance/clock/", token(tab), headers=headers, follow=True)
    assert "nothing was sent" in asked.text
    assert ending_of(sign_in(tab, asked.redirect_chain[-1][0])) == (200, page)


def test_it_goes_straight_back_with_a_token_from_before_the_sign_in(tab):
    old = token(tab)
    sign_in(tab)
    assert ending_of(tab.post("/attendance/clock/", old, headers=FROM_PAGE, follow=True)) == (200, PAGE)


def test_it_sends_a_fragments_reader_to_the_page_and_reports_nothing_unsent(tab):
    answer = tab.get("/attendance/day/", headers={"HX-Request": "true", "HX-Current-URL": FROM_PAGE["Referer"]})
    assert (answer["HX-Redirect"], answer.text) == (PAGE, "")


def test_it_still_refuses_another_sites_form_and_a_browser_without_cookies(tab):
    sign_in(tab)
    assert tab.post("/attendance/clock/", headers={"Referer": "http://elsewhere.example/"}).status_code == 403
    refused = Client(enforce_csrf_checks=True).post("/accounts/login/", headers=FROM_PAGE | {"Accept-Language": "en"})
    assert (refused.status_code, "allow cookies" in refused.text) == (403, True)


@pytest.mark.parametrize("address", ["//elsewhere.example/", "https://elsewhere.example/", "/\\elsewhere.example", ""])
def test_it_leads_to_no_other_site(tab, address):
    sign_in(tab)
    assert tab.get("/accounts/unsent/", {"next": address}).url == "/"
