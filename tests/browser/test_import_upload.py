import pytest
from playwright.sync_api import expect

from attendance.models import Punch
from tests.imports.exports import dingtalk
from tests.imports.files import load, punch_file
from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow

pytestmark = pytest.mark.any_database

UPLOAD = "/admin/imports/importrun/add/"


def choose(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_it_previews_and_imports_an_export_in_chinese(people, visit):
    page = visit(people.hr, UPLOAD, language="zh-hans", width=PHONE)
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
    days = [("2025-03-03", "常日班 08:30-18:00", "用车申请")]
    choose(page, "三月.xlsx", dingtalk(days, [("2025-03-03", "2025-03-03 08:31", "迟到")]))

    page.get_by_role("button", name="预览").click()

    expect(page.get_by_role("row", name="打卡记录 1 0 0")).to_be_visible()
    expect(page.locator("#skipped")).to_contain_text("“用车申请”不是带日期的请假")
    assert (accessibility_faults(page), sideways_overflow(page), Punch.objects.count()) == ([], 0, 0)

    page.get_by_role("button", name="确认导入").click()

    expect(page.get_by_text("文件已导入。")).to_be_visible()
    assert Punch.objects.count() == 1


@pytest.mark.slow
def test_it_shows_progress_on_a_long_file(people, visit):
    page, shown = visit(people.hr, UPLOAD), []
    # A page that waits for its next one cannot be asked, so it tells.
    page.on("console", lambda message: shown.append(message.text))
    page.evaluate(
        """() => new MutationObserver(([{target}]) => console.log(target.checkVisibility() && target.value))
            .observe(document.querySelector("progress"), {attributes: true})"""
    )
    choose(page, "punches.csv", punch_file(100, 120_000).encode())
    page.get_by_label("Add missing people").check()

    page.get_by_role("button", name="Preview").click(timeout=300_000)

    expect(page.get_by_role("row", name="Punches 120000 0 0")).to_be_visible(timeout=300_000)
    assert any(0 < float(share) < 1 for share in shown)


def test_it_lists_where_an_export_differs_from_a_punch_corrected_in_the_admin(people, visit):
    export = dingtalk([("2025-03-03", "常日班 08:30-18:00", None)], [("2025-03-03", "2025-03-03 08:31", "迟到")])
    load(export)
    page = visit(people.hr, f"/admin/attendance/punch/{Punch.objects.get().pk}/change/", width=PHONE)
    page.locator("[name=time_1]").fill("08:29")
    page.locator("[name=_save]").click()
    expect(page.get_by_text("was changed successfully")).to_be_visible()

    page = visit(people.hr, UPLOAD, width=PHONE)
    choose(page, "三月.xlsx", export)
    page.get_by_role("button", name="Preview").click()

    expect(page.locator("#differences")).to_contain_text("08:31 was corrected in the portal, to 2025-03-03 08:29")
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
