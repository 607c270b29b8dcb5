import pytest
from playwright.sync_api import expect

from attendance.models import AttendanceGroup
from tests.browser.test_import_upload import UPLOAD, choose

pytestmark = pytest.mark.any_database


def test_it_imports_a_template_that_was_just_downloaded(people, visit):
    page = visit(people.hr, UPLOAD)
    with page.expect_download() as download:
        page.get_by_role("link", name="Attendance groups, English").click()
    choose(page, download.value.suggested_filename, download.value.path().read_bytes())

    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("row", name="Attendance groups 4 0 0")).to_be_visible()
    page.get_by_role("button", name="Confirm import").click()

    expect(page.get_by_text("The file was imported.")).to_be_visible()
    assert AttendanceGroup.objects.count() == 4
