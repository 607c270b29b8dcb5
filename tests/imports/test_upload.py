from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F

from officeportal.imports.models import ImportRun
from tests.imports.files import punches

ADMIN = "/admin/imports/importrun/"
FILE = "工号,打卡时间\nE10086,2025-03-03 09:00\n<b>X</b>,2025-03-03 09:00\n"
BACKEND = "officeportal.accounts.backends.EmployeeBackend"


@pytest.fixture
def hr(client, people):
    client.force_login(people.hr, BACKEND)
    return client


def upload(client, text=FILE, **fields):
    return client.post(f"{ADMIN}add/", {"file": SimpleUploadedFile("三月.csv", text.encode()), **fields})


def messages(response):
    return [str(message) for message in response.context["messages"]]


def test_it_previews_then_imports_once_and_forgets_the_file(hr, people):
    address = upload(hr).url
    preview = hr.get(address)

    assert (preview.context["counts"], punches()) == ([("Punches", 1, 0, 0)], [])
    assert "Employee “&lt;b&gt;X&lt;/b&gt;” was not found" in preview.text

    first, second = (hr.post(address, {"confirm": "1"}, follow=True) for _ in range(2))

    assert messages(first) + messages(second) == [
        "The file was imported.",
        "This upload has already been imported or discarded.",
    ]
    run = ImportRun.objects.get()
    assert (run.status, bytes(run.content), run.user) == ("done", b"", people.hr)
    assert punches() == [("E10086", "2025-03-03 09:00")]
    assert "三月.csv" in hr.get(ADMIN).text


def test_it_deletes_a_discarded_or_forgotten_upload(hr):
    hr.post(upload(hr).url, {"discard": "1"})
    assert not ImportRun.objects.exists()

    address = upload(hr).url
    ImportRun.objects.update(created_at=F("created_at") - timedelta(minutes=31))

    late = hr.post(address, {"confirm": "1"}, follow=True)
    assert messages(late) == ["That upload is no longer kept. Upload the file again."]
    assert (ImportRun.objects.exists(), punches()) == (False, [])


def test_it_shows_why_a_file_is_refused_and_keeps_none_of_it(hr):
    page = upload(hr, "工号,打卡时间\nE10086,2025-02-30 09:00")

    assert page.context["form"].errors["file"] == [
        "No row could be used. 三月.csv, row 2: “2025-02-30” does not exist in the calendar."
    ]
    assert not ImportRun.objects.exists()


def test_it_tells_progress_only_to_the_uploader(hr, people):
    ticket = uuid4()
    upload(hr, ticket=ticket)

    assert hr.get(f"{ADMIN}progress/{ticket}/").json() == {"stage": "Checking and storing…", "share": 1}
    hr.force_login(people.admin, BACKEND)
    assert hr.get(f"{ADMIN}progress/{ticket}/").json() == {}


def test_it_is_closed_to_staff_outside_hr(hr, people):
    address = upload(hr).url
    people.manager.is_staff = True
    people.manager.save()
    hr.force_login(people.manager, BACKEND)

    answers = [hr.get(ADMIN), hr.get(address), upload(hr), hr.post(address, {"confirm": "1"})]

    assert ([answer.status_code for answer in answers], punches()) == ([403] * 4, [])


def test_it_remembers_until_the_confirmation_that_hr_called_it_a_roster(hr, people):
    pay_sheet = "工号,姓名,实发工资\nE10086,张叁,1"
    assert "This is a roster" in upload(hr, pay_sheet).context["form"].errors["file"][0]

    hr.post(upload(hr, pay_sheet, is_roster="on").url, {"confirm": "1"})

    people.zhang.employee.refresh_from_db()
    assert people.zhang.employee.name == "张叁"
