import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.attendance import punch
from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow
from tests.support.people import hire
from tests.support.stand_ins.model_server import calls_all, says

pytestmark = pytest.mark.any_database


def test_it_draws_a_ranking_and_a_trend_in_the_chat_on_a_phone(people, chat, tmp_path):
    punch(hire("E30001", "unbroken" * 12), "2025-03-03 09:20")
    asked = {"figure": "lateMinutes", "startDate": "2024-01-01", "endDate": "2025-11-30"}
    both = calls_all(("analyzeAttendance", asked), ("analyzeAttendance", asked | {"groupBy": "day"}))
    chat = chat(both, says("There."), user=people.hr, width=PHONE)
    chat.ask("Who was late, and when?")
    page = chat.page
    expect(page.get_by_role("img", name="Bar chart: Minutes late. unbroken")).to_be_visible()
    expect(page.get_by_role("img", name="Highest: 20 (2025-03-03)")).to_be_visible()
    page.get_by_text("As a table").first.click()
    expect(page.get_by_role("row", name="E30001 20")).to_be_visible()
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download Excel").last.click()
    download.value.save_as(tmp_path / "days.xlsx")
    assert openpyxl.load_workbook(tmp_path / "days.xlsx").active.max_row == 1 + 700


def test_it_loads_the_overview_part_by_part(people, visit):
    page = visit(people.manager, "/attendance/")
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("img", name="Line chart: Attendance rate")).to_be_visible()
    expect(page.locator(".figures, .rankings")).to_have_count(2)
    for figure in ("Headcount", "Times late"):
        page.get_by_label("Figure", exact=True).select_option(label=figure)
        expect(page.get_by_role("img", name=f"Line chart: {figure}")).to_be_visible()
    assert accessibility_faults(page) == []


def test_it_takes_a_figure_that_is_chosen_the_moment_that_the_trend_appears(people, visit):
    page = visit(people.manager, "/attendance/")
    page.add_init_script(
        """new MutationObserver((_, observer) => {
          const select = document.getElementById("trend-figure");
          if (!select) return;
          observer.disconnect();
          select.value = "lateTimes";
          select.dispatchEvent(new Event("change", { bubbles: true }));
        }).observe(document, { childList: true, subtree: true })"""
    )
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("img", name="Line chart: Times late")).to_be_visible()
    assert page.url.endswith("/overview/")
