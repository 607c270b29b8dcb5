import base64
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from attendance.models import ApprovalFlow, Attachment, LeaveType, Request
from officeportal.notifications.models import Notification
from tests.support.attendance import plan, record
from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow
from tests.support.people import call

pytestmark = pytest.mark.any_database

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


@pytest.fixture
def days(people):
    """Five working days to come."""
    dates = [str(timezone.localdate() + timedelta(days=ahead)) for ahead in range(10, 15)]
    plan(people.zhang, dict.fromkeys(dates, "09:00-17:00"))
    return dates


def open_form(page):
    page.get_by_role("link", name="New request").first.click()
    return page.get_by_role("dialog")


def test_a_five_day_leave_with_a_photo_passes_three_approvers_on_phones(people, days, visit):
    ApprovalFlow.objects.create(over_days=3, steps=["manager", people.wang.employee.pk, "hr"])
    LeaveType.objects.filter(code="sick").update(attachment_over_days=2)
    page = visit(people.zhang, "/requests/", width=PHONE)
    form = open_form(page)
    form.get_by_label("Type").select_option("Sick leave")
    form.get_by_label("Date", exact=True).fill(days[0])
    form.get_by_label("End date").fill(days[-1])
    expect(form.locator(".preview .danger")).to_contain_text("needs an attachment")
    form.get_by_label("Attachments").set_input_files(file("病假条.png", PNG))
    expect(form.locator(".preview")).to_contain_text("陈明 → 王芳 → HR")
    assert accessibility_faults(page) == []
    form.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("status")).to_contain_text("Request filed for 张三")

    approvers = [people.manager, people.wang, people.hr]
    for number, approver in enumerate(approvers, 1):
        told = Notification.objects.filter(kind="requestAwaiting").order_by("pk")
        assert [each.recipient for each in told] == approvers[:number]
        phone = visit(approver, "/notifications/", width=PHONE)
        phone.get_by_role("link", name="To decide: Sick leave for 张三").click()
        with phone.expect_popup() as opened:
            phone.get_by_role("link", name="病假条.png").click()
        expect(opened.value.locator("img")).to_have_js_property("naturalWidth", 1)
        phone.get_by_label("Comment on this request").fill(f"同意 {number}")
        assert sideways_overflow(phone) == 0
        phone.get_by_role("button", name="Approve").click()
        expect(phone.locator(".approval .success")).to_have_count(number)

    page.goto("/notifications/")
    page.get_by_role("link", name="Your request for Sick leave").click()
    expect(page.locator(".request .badge")).to_have_text("Approved")
    expect(page.locator(".request")).to_contain_text("5 d")
    expect(page.locator(".approval li")).to_contain_text(["同意 1", "同意 2", "同意 3"])


def test_it_keeps_chosen_files_through_a_refusal_and_takes_more_later(people, days, visit):
    page = visit(people.zhang, "/requests/")
    form = open_form(page)
    form.get_by_label("Type").select_option("Sick leave")
    form.get_by_label("Date", exact=True).fill(days[1])
    form.get_by_label("End date").fill(days[0])
    chooser = form.get_by_label("Attachments")
    chooser.set_input_files(file("one.png", PNG))
    chooser.set_input_files([file("empty.png", b""), file("page.png", b"<html>")])
    expect(form.get_by_role("alert")).to_have_text("“empty.png” is empty. Choose it again.")
    form.get_by_role("button", name="Submit").click()
    expect(form.locator(".errorlist")).to_contain_text("“page.png” is not a picture")
    form.get_by_role("button", name="Remove").last.click()
    form.get_by_role("button", name="Submit").click()
    expect(form.get_by_role("alert")).to_contain_text("The end must be after the start")
    form.get_by_label("End date").fill("")
    form.get_by_role("button", name="Submit").click()

    page.get_by_role("link", name="Add or remove attachments").click()
    form.get_by_label("Add pictures or PDFs").set_input_files(file("note.pdf", b"%PDF-1.7\n"))
    form.get_by_role("button", name="Attach").click()
    expect(page.locator(".request .files a")).to_have_text(["one.png", "note.pdf"])
    page.once("dialog", lambda question: question.accept())
    form.get_by_role("button", name="Remove").first.click()
    expect(page.locator(".request .files a")).to_have_text(["note.pdf"])
    page.keyboard.press("Escape")
    with page.expect_download() as saved:
        page.locator(".request").get_by_role("link", name="note.pdf").click()
    assert saved.value.path().read_bytes() == bytes(Attachment.objects.get().content) == b"%PDF-1.7\n"


def test_it_brings_the_page_up_to_date_and_keeps_what_was_typed(people, visit):
    for day in ("2025-03-03", "2025-03-04", "2025-03-05"):
        call(people.zhang, "submitRequest", type="sick", start=day)
    page = visit(people.manager, "/requests/")
    first, second, third = (page.locator(".request", has_text=f"2025-03-0{day}") for day in "345")
    second.get_by_label("Comment on this request").fill("还没写完")
    page.get_by_label("Comment on the ticked requests").fill("早日康复")
    call(people.hr, "decideRequests", requestIds=[third.get_attribute("data-request")], approve=False)
    first.get_by_role("button", name="Approve").click()
    expect(third).to_have_count(0)
    expect(first.locator(".approval")).to_contain_text("早日康复")
    expect(second.get_by_label("Comment on this request")).to_have_value("还没写完")
    second.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("Nothing waits for your decision.")).to_be_visible()
    expect(page.locator(".request .badge")).to_have_text(["Approved", "Approved"])
    assert list(Request.objects.order_by("pk").values_list("comment", flat=True)) == ["早日康复", "还没写完", ""]


def test_it_updates_a_months_figures_after_an_approval(people, visit):
    call(people.zhang, "submitRequest", type="sick", start="2025-03-03")
    page = visit(people.manager, "/attendance/?employee=E10086&month=2025-03")
    page.get_by_role("button", name="Mon 3 Mar").click()
    expect(page.locator(".day-panel")).to_contain_text("Pending")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".figures > div", has_text="Days of leave").locator("b")).to_have_text("1")
    expect(page.locator(".day-panel")).to_contain_text("Sick leave: 1 day.")


def test_it_updates_the_balance_after_a_withdrawal_on_a_phone(people, days, visit):
    record(people.zhang, "annual", days[0])
    page = visit(people.zhang, f"/requests/?year={days[0][:4]}", width=PHONE)
    page.locator("summary", has_text="Withdraw").click()
    expect(page.locator(".menu[open] .ask")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Withdraw this request").click()
    expect(page.locator(".balances > div").first).to_contain_text("Used 0")


def test_a_double_click_decides_one_step(people, visit):
    ApprovalFlow.objects.create(steps=["manager", people.wang.employee.pk])
    number = call(people.zhang, "submitRequest", type="sick", start="2025-03-03")["requestId"]
    page = visit(people.hr, f"/requests/?request={number}")
    approve = page.get_by_role("button", name="Approve")
    approve.click()
    expect(page.locator(".approval .success")).to_have_count(1)
    approve.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.locator("summary", has_text="Reject").click()
    page.get_by_role("button", name="Reject this request").click()
    expect(page.locator(".request .badge")).to_have_text("Rejected")
