"""HR with no model set, on a phone."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from attendance.models import Shift
from attendance.scheduling.shifts import save_shift
from officeportal.company.workcalendar import calendar_days
from tests.support.attendance import OPERATOR, punch, work
from tests.support.clients.browsing import PHONE, sideways_overflow
from tests.support.clients.chat_page import ChatPage
from tests.support.people import call

pytestmark = pytest.mark.any_database


@pytest.fixture
def chat(people, visit):
    return ChatPage(visit(people.hr, width=PHONE))


def test_it_gives_a_ranking_a_trend_and_a_comparison_that_equal_the_report(people, chat):
    punch(people.zhang, "2025-03-03 09:20", "2025-03-03 18:00", "2025-03-04 09:25", "2025-03-04 18:00")
    punch(people.wang, "2025-03-03 09:05", "2025-03-03 18:00", "2025-02-17 09:10", "2025-02-17 18:00")
    report = {
        each["name"]: each["lateMinutes"] for each in call(people.hr, "attendanceReport", month="2025-03")["items"]
    }
    assert (report["张三"], report["王芳"]) == (45, 5)
    card = chat.page.locator(".call .card").last

    chat.ask("2025年3月谁迟到的分钟数最多")
    expect(chat.answers.last).to_contain_text("最高：张三，45 分钟")
    expect(chat.answers.last).not_to_contain_text("王芳")
    expect(card).to_contain_text("王芳")

    chat.ask("2025年1月到3月全公司迟到分钟数的趋势")
    expect(card.get_by_role("img", name="Line chart")).to_be_visible()
    expect(card.locator("tr", has_text="2025-02")).to_contain_text("10")
    expect(card.locator("tr", has_text="2025-03")).to_contain_text("50")

    chat.ask("研发部和销售部2025年3月的迟到分钟数对比")
    expect(chat.answers.last).to_have_text("研发部 更高，为 45 分钟；销售部 为 5 分钟。相差 40 分钟。")
    assert not sideways_overflow(chat.page)


def test_it_changes_a_rota_and_takes_the_proposal_up_again_after_a_misunderstanding(people, chat):
    save_shift(OPERATOR, Shift(name="夜班", hours="22:00-06:00"))
    work(people.zhang, "09:00-18:00")
    day = timezone.localdate() + timedelta(days=20)

    def shift():
        return call(people.hr, "listAttendanceDays", employeeId="E10086", startDate=str(day))["items"][0]["shift"]

    chat.ask(f"把张三{day}的班改成夜班")
    expect(chat.page.locator(".action.pending")).to_contain_text("夜班")
    chat.ask("食堂的菜单")
    expect(chat.answers.last).to_contain_text("我没听懂“食堂”")
    assert shift() != "夜班"
    chat.page.locator("[data-renew]").click()
    expect(chat.confirm).to_be_visible()
    chat.finish()
    chat.ask("好啊")
    expect(chat.answers.last).to_contain_text("排班已更改 1 天")
    assert shift() == "夜班"


def test_it_forgets_a_proposal_that_was_declined(people, chat):
    chat.ask("给李四加两天年假")
    chat.ask("不用了")
    chat.ask("改成王芳")
    expect(chat.confirm).to_have_count(0)


def test_it_offers_the_nearest_question_as_a_button(people, chat):
    chat.ask("Which interns were late last month?")
    expect(chat.answers.last).to_contain_text("I did not understand “interns”")
    chat.button("Who was late most often this month?").last.click()
    expect(chat.page.locator(".call .card")).to_contain_text("Times late")


def test_it_draws_no_card_for_what_it_looked_up_to_prepare_a_change(people, chat):
    coming = calendar_days(timezone.localdate() + timedelta(days=7), timezone.localdate() + timedelta(days=21))
    day_off = next(day.date for day in coming.values() if not day.is_working)
    chat.ask(f"研发部{day_off}加班一天")
    expect(chat.page.locator(".action.pending")).to_contain_text("张三")
    expect(chat.page.locator(".call")).to_have_count(2)
    expect(chat.page.locator(".call .card")).to_have_count(0)
