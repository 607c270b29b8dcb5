"""Whatever is typed into an address or a form of the admin, the answer is a page."""

import pytest
from django import forms
from django.contrib.contenttypes.models import ContentType
from oauth2_provider.models import Application

from attendance.models import Punch, RotaEntry
from attendance.punches import storing
from attendance.scheduling import rota
from attendance.scheduling.shifts import ensure_shift
from meetingrooms.models import Room
from officeportal.company import staff
from officeportal.company.models import CalendarOverride, Employee
from officeportal.core.notation import parse_date, parse_moment
from tests.adminsite.conftest import lists
from tests.pages.reading import Reader
from tests.support.attendance import amend
from tests.support.people import hire

NO_KEYS = ["E10086", "9" * 30, "a%00b"]
ENDS = ["9999-12-31", "0001-01-01"]


@pytest.fixture
def client(people):
    client = Reader(people.admin).client
    client.raise_request_exception = False
    return client


def failed(responses):
    return [each.wsgi_request.get_full_path() for each in responses if each.status_code >= 500]


def add_forms(client):
    pages = {f"{path}add/": client.get(f"{path}add/").context for path in lists()}
    return {path: page["adminform"].form for path, page in pages.items() if page and "adminform" in page}


def test_it_answers_any_key_in_an_address(client):
    pages = ["{}/change/", "{}/delete/", "{}/history/", "{}/history/1/", "1/history/{}/"]
    assert failed(client.get(path + page.format(key)) for path in lists() for page in pages for key in NO_KEYS) == []


def test_it_answers_any_selection(client):
    asked = [(path, (each.actions or ["delete_selected"])[0]) for path, each in lists().items()]
    selections = [(path, {"action": action, "_selected_action": key}) for path, action in asked for key in NO_KEYS]
    assert failed(client.post(*selection) for selection in selections) == []


def test_it_answers_any_key_in_an_edited_list(client):
    form = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1, "_save": "1"}
    pages = [client.post("/admin/mcp_endpoint/toolswitch/", form | {"form-0-name": key}) for key in ("x", "", "a\0")]
    assert failed(pages) == []


def test_it_answers_a_completion_for_any_field(client):
    names = [field.name for field in Employee._meta.get_fields()]
    queries = [{"app_label": "company", "model_name": "employee", "field_name": name} for name in names]
    assert failed(client.get("/admin/autocomplete/", query) for query in queries) == []


@pytest.mark.parametrize("day", ["1950-01-01", "2199-12-31"])
def test_it_answers_a_whole_form_with_the_first_or_last_day_allowed(client, people, secrets, day):
    typed = {"employee": people.li.employee.pk, "room": Room.objects.first().pk, "kind": "offsite", "code": "E3"}
    typed |= {"name": "x", "prior_years": 0, "shift": ensure_shift(people.hr, "09:00-18:00").pk}
    typed |= dict.fromkeys(["date", "start_date", "end_date", "hire_date", "time_0", "start_0", "end_0"], day)
    typed |= dict.fromkeys(["start_time", "time_1", "start_1"], "09:00") | {"end_time": "10:00", "end_1": "10:00"}
    assert failed(client.post(path, typed) for path in add_forms(client)) == []


def test_it_answers_for_the_address_of_any_row(client):
    app, kind = Application.objects.create(name="x"), ContentType.objects.get_for_model(Application)
    assert [client.get(f"/admin/r/{key}/{app.pk}/").status_code for key in (kind.pk, "x")] == [404, 404]


@pytest.mark.filterwarnings("ignore:.*received a naive datetime")
def test_it_answers_any_filter(client, secrets):
    queries = []
    for path, model_admin in lists().items():
        if name := model_admin.date_hierarchy:
            for year, rest in (("9999", (12, 31)), ("1", (1, 1)), ("9" * 30, (1, 1))):
                parts = list(zip((f"{name}__year", f"{name}__month", f"{name}__day"), (year, *rest), strict=True))
                queries += [(path, dict(parts[:length])) for length in (1, 2, 3)]
        for spec in client.get(path).context["cl"].filter_specs:
            values = [*ENDS, "9999-12-31 23:59-12:00", "9" * 30, "x", "a\0"]
            queries += [(path, {spec.expected_parameters()[0]: value}) for value in values]
    assert failed(client.get(*query) for query in queries) == []


def test_it_says_that_a_filter_is_not_valid(people):
    page = Reader(people.hr).get("/admin/company/calendaroverride/", date__year=9999)
    assert page.texts(".messagelist li") == ["That filter is not valid, so the whole list is shown."]


@pytest.mark.parametrize("value", ["E10086", "9" * 30, *ENDS])
def test_it_answers_any_value_in_a_form_or_its_address(client, value):
    responses = []
    for path, form in add_forms(client).items():
        names = [name + part for name in form.fields for part in ("", "_0")]
        responses += [client.get(path, dict.fromkeys(names, value)), client.post(path, dict.fromkeys(names, value))]
    assert failed(responses) == []


def test_it_starts_a_form_with_the_values_that_make_sense(people):
    query = {"employee": people.li.employee.pk, "time": "2026-03-02 09:00"}
    page = Reader(people.hr).get("/admin/attendance/punch/add/", **query)
    assert page.texts("#id_employee [selected]") == ["李四 (E10087)"]
    assert page.select_one("#id_time_0")["value"] == "2026-03-02"


@pytest.mark.parametrize("day", ENDS)
def test_it_refuses_the_calendars_ends_in_every_date_field(client, day):
    checked = 0
    for path, form in add_forms(client).items():
        for name, field in form.fields.items():
            if isinstance(field, forms.DateField | forms.SplitDateTimeField):
                page = client.post(path, {name: day, f"{name}_0": day, f"{name}_1": "00:00"})
                assert page.context["adminform"].form.errors[name] == [f"“{day}” is outside the years 1950 to 2199."]
                checked += 1
    assert (checked >= 12, CalendarOverride.objects.count()) == (True, 0)


def test_it_answers_a_last_day_at_the_calendars_end_in_a_task(client):
    form = client.get("/admin/attendance/balanceadjustment/task/").context["form"]
    typed = {"leave_type": form.fields["leave_type"].queryset[0].pk, "year": 2025}
    pages = [client.post("/admin/attendance/balanceadjustment/task/", typed | {"expires_on": day}) for day in ENDS]
    assert [page.status_code for page in pages] == [200, 200]


@pytest.mark.parametrize("value", ["E10086", "9" * 30, "a\0", *ENDS])
def test_it_answers_any_value_in_a_task_or_a_preview(client, value):
    responses = []
    for path in (f"{path}task/" for path, model_admin in lists().items() if hasattr(model_admin, "task_form")):
        typed = dict.fromkeys([*client.get(path).context["form"].fields, "employee"], value)
        responses += [client.get(path, typed), client.post(path, typed)]
    for name in ("name", "starting_point", "day_shift", "pattern", "pattern_start", "preview_month"):
        responses.append(client.post("/admin/attendance/attendancegroup/preview/", {name: value}))
    assert failed(responses) == []


def test_it_lets_a_record_keep_a_date_that_it_has(people):
    key = people.li.employee.pk
    Employee.objects.filter(pk=key).update(end_date=ENDS[0])
    form = {"code": "E10087", "name": "李小四", "prior_years": 0, "end_date": ENDS[0], "hire_date": "2020-01-01"}
    Reader(people.hr).post(f"/admin/company/employee/{key}/change/", **form)
    assert Employee.objects.get(pk=key).name == "李小四"


def test_it_shows_the_history_of_rows_whose_person_is_gone(people):
    mistake = hire("E3", "Nobody").employee
    gone, entry = mistake.pk, RotaEntry(employee=mistake, date=parse_date("2026-03-02"))
    rota.save_rota_entry(people.hr, entry)
    key = entry.pk
    rota.delete_rota_entry(people.hr, entry)
    amend(people.wang, manager=mistake)
    amend(people.wang, manager=None)
    staff.delete_employee(people.hr, mistake)
    reader = Reader(people.hr)

    for version in ("", f"{RotaEntry.history.first().pk}/"):
        page = reader.get(f"/admin/attendance/rotaentry/{key}/history/{version}")
        assert page.texts("#content h1") == [f"View history: rota entry #{key}"]
    assert reader.get(f"/admin/company/employee/{people.wang.employee.pk}/history/").texts(".history p")[:2] == [
        f"Manager employee #{gone} → -",
        f"Manager - → employee #{gone}",
    ]


def test_it_shows_history_on_the_companys_clock(people):
    punch = Punch(employee=people.li.employee, time=parse_moment("2026-03-02 07:00"))
    storing.save_punch(people.hr, punch)
    punch.time = parse_moment("2026-03-02 09:10")
    storing.save_punch(people.hr, punch)
    page = Reader(people.hr).get(f"/admin/attendance/punch/{punch.pk}/history/")
    assert page.texts(".history p")[0] == "Time 2026-03-02 07:00 → 2026-03-02 09:10"


def test_it_stores_no_old_version_again(people):
    department = staff.ensure_department(people.hr, "临时部")
    path = f"/admin/company/department/{department.pk}/history/{department.history.get().pk}/"
    Reader(people.hr).post(path, name="改名部")
    department.refresh_from_db()
    assert department.name == "临时部"
