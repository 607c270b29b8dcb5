"""No list gives away, by what it finds or by its order, a field that it does not show."""

import re

import pytest
from django.contrib.admin.views.main import IGNORED_PARAMS
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from oauth2_provider.models import Application

from meetingrooms.models import Booking
from officeportal.adminsite import PortalAdminSite
from officeportal.core.errors import PortalError
from tests.adminsite.conftest import PRIVATE, lists
from tests.pages.reading import Reader
from tests.support.people import call

HIDDEN = {
    *("subject", "password", "digest", "secret", "client_secret", "token", "token_checksum"),
    *("message", "entries", "response", "error", "forms", "content", "title", "texts"),
}


def hidden_paths(model, depth=3):
    for field in model._meta.get_fields():
        if field.name in HIDDEN and not field.is_relation:
            yield field.name
        elif field.related_model and depth > 1:
            yield from (f"{field.name}__{rest}" for rest in hidden_paths(field.related_model, depth - 1))


def test_it_refuses_a_filter_on_any_hidden_field_of_any_list(people):
    request = RequestFactory().get("/")
    request.user = people.admin
    asked = [(each, f"{path}__startswith") for each in lists().values() for path in hidden_paths(each.model)]
    assert len(asked) > 100
    assert [(str(each), lookup) for each, lookup in asked if each.lookup_allowed(lookup, "a", request)] == []


def test_it_answers_a_right_guess_as_it_does_a_wrong_one(people, secrets):
    client = Reader(people.hr).client
    for path, lookup in [
        ("meetingrooms/booking", "subject__contains"),
        ("meetingrooms/booking", "subject"),
        ("meetingrooms/feed", "secret__gt"),
        ("accounts/token", "digest__regex"),
    ]:
        assert client.get(f"/admin/{path}/", {lookup: PRIVATE}).status_code == 400, lookup


def test_it_guards_a_list_that_another_app_registers(people):
    site, request = PortalAdminSite(), RequestFactory().get("/")
    request.user = people.admin
    site.register(Application, list_display=["name", "user"])
    lookups = ["name__icontains", "user__id__exact", "client_secret__startswith", "user__password"]
    allowed = [site.get_model_admin(Application).lookup_allowed(lookup, "1", request) for lookup in lookups]
    assert allowed == [True, True, False, False]


def test_it_finds_and_sorts_by_nothing_hidden(people, secrets):
    client = Reader(people.admin).client
    for path, model_admin in lists().items():
        columns = ".".join(map(str, range(len(model_admin.list_display) + 1)))
        with CaptureQueriesContext(connection) as made:
            page = client.get(path, {"o": columns, "_facets": "1"})
        orders = " ".join(query["sql"].partition("ORDER BY")[2] for query in made)
        assert set(re.findall(r'"(\w+)"', orders)) & HIDDEN == set(), path
        assert [secret for secret in secrets if secret in page.text] == [], path
        for secret in secrets if model_admin.search_fields else ():
            assert client.get(path, {"q": secret}).context["cl"].result_count == 0, (path, secret)


def test_it_completes_nothing_hidden(people, secrets):
    client = Reader(people.admin).client
    for model_admin in lists().values():
        for name in model_admin.autocomplete_fields:
            field = {"app_label": model_admin.opts.app_label, "model_name": model_admin.opts.model_name}
            for secret in secrets:
                found = client.get("/admin/autocomplete/", field | {"field_name": name, "term": secret})
                assert found.json()["results"] == []


def test_it_shows_nothing_hidden_on_a_records_pages(people, secrets):
    client = Reader(people.admin).client
    for path, model_admin in lists().items():
        key = model_admin.model.objects.values_list("pk", flat=True).last()
        for page in ("change", "history", "history/1", "delete") if key else ():
            text = client.get(f"{path}{key}/{page}/", follow=True).text
            assert [secret for secret in secrets if secret in text] == [], (path, page)


def test_it_allows_every_filter_that_a_list_links_to(people, secrets):
    request = RequestFactory().get("/")
    request.user = people.admin
    reader, linked = Reader(people.admin), set()
    for path, model_admin in lists().items():
        for link in reader.get(path).select("#changelist-filter a, .toplinks a"):
            linked |= {(model_admin, name) for name in re.findall(r"[?&](\w+)=", link["href"])}
    assert len(linked) > 30
    refused = [(each, name) for each, name in linked if not each.lookup_allowed(name, "1", request)]
    assert [(str(each), name) for each, name in refused if name not in IGNORED_PARAMS] == []


def test_it_confirms_no_guess_at_a_subject_that_is_sent_as_the_same_booking(people, secrets):
    booking = Booking.objects.get()
    slot = {"roomId": "A301", "date": str(booking.date), "startTime": "14:00", "endTime": "15:00"}
    with pytest.raises(PortalError, match="Conflict"):
        call(people.hr, "bookMeetingRoom", organizerId="E20001", subject=PRIVATE, **slot)
