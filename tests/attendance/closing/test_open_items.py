"""What is still open shows on the month-end page, and wherever a month is closed."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from attendance.closing.guards import closed_months
from attendance.models import ClosedMonth, Request
from tests.attendance.helpers import MONTH, admin_url, ask, close, month, refused
from tests.pages.reading import Page, Reader
from tests.support.attendance import group, join, punch, record, set_policy
from tests.support.people import call, hire

pytestmark = pytest.mark.usefixtures("november")

LAST_DAY, PAGE, CLOSE = "2026-11-30", "/attendance/month-end/", f"/attendance/close/?month={MONTH}"
RUNS_ON = "Closing rejects only its days in 2026-11, and the rest stays pending."


@pytest.fixture
def november(people):
    """Its one day that counts has one of everything."""
    set_policy(attendance_start=date(2026, 11, 30))
    punch(people.hr, f"{LAST_DAY} 09:00", f"{LAST_DAY} 18:00")
    punch(people.zhang, f"{LAST_DAY} 09:00")
    ask(people.zhang, "correction", f"{LAST_DAY} 18:00")
    ask(people.li, "sick", LAST_DAY, "2026-12-04")
    record(people.wang, "annual", LAST_DAY)
    punch(people.wang, f"{LAST_DAY} 09:00", f"{LAST_DAY} 18:00")
    join(people.manager, group("排班"))
    call(people.hr, "sendReminders", about="confirmation", department="研发部")
    call(people.manager, "confirmMonth", month=MONTH, agree=True)
    call(people.li, "confirmMonth", month=MONTH, agree=False, comment="<b>病了</b>")


def number(kind, status="pending"):
    return Request.objects.get(kind=kind, status=status).pk


def test_it_lists_what_is_open_in_the_tools_refusal_and_result():
    correction = f"#{number('correction')} 张三 (E10086) · Punch correction · 2026-11-30 18:00"
    leave = f"#{number('leave')} 李四 (E10087) · Sick leave · 2026-11-30 to 2026-12-04 · {RUNS_ON}"
    with refused("2 pending requests") as refusal:
        close()
    assert refusal.value.message.splitlines()[1:] == [
        f"Pending request: {correction}",
        f"Pending request: {leave}",
        "Days with a missing punch (1): 张三 (E10086) × 1",
        "Days with absence (1): 李四 (E10087) × 1",
        "Days worked on leave (1): 王芳 (E20001) × 1",
        "Unscheduled days (1): 陈明 (E10002) × 1",
        "People who dispute (1): 李四 (E10087) “<b>病了</b>”",
        "People yet to confirm (1): 张三 (E10086)",
        "People not asked to confirm (2): 刘敏 (E10001), 王芳 (E20001)",
    ]
    still_open = close(force=True)["stillOpen"]
    assert (still_open, still_open[0]["named"]) == (refusal.value.details["stillOpen"], [correction, leave])
    assert close()["stillOpen"] == still_open[1:]


def test_it_lists_them_in_the_dialog_and_the_admin_with_no_word_of_force(people, hr):
    reader, task = Reader(people.hr), admin_url(ClosedMonth, "task")
    pages = [reader.get("/attendance/close/", month=MONTH), reader.post(CLOSE), Page(hr.get(task).text)]
    for page in [*pages, Page(hr.post(task, {"month": MONTH}).text)]:
        text = " ".join(page.wording)
        assert [each for each in ("Sick leave", RUNS_ON, "<b>病了</b>", "worked on leave") if each not in text] == []
        assert "force" not in text
    assert not closed_months()


def test_it_rejects_no_request_that_the_dialog_did_not_list(people):
    reader = Reader(people.hr)
    listed = reader.get("/attendance/close/", month=MONTH).select_one("[name=newest]")["value"]
    ask(people.hr, "offsite", "2026-11-27")
    page = reader.post(CLOSE, force="on", newest=listed)
    assert ("More requests" in page.problems[-1], "Off-site work" in page.text) == (True, True)
    assert (closed_months(), Request.objects.filter(status="pending").count()) == (set(), 3)
    page = reader.post(CLOSE, force="on", newest=page.select_one("[name=newest]")["value"])
    assert page.texts(".notice.success") == ["November 2026 is closed"]


def test_it_leads_each_line_of_the_page_to_its_fix(people):
    reader = Reader(people.hr)
    assert reader.get(PAGE).texts(".topics b") == ["1", "1", "1", "1", "2", "1", "1", "2", "1"]
    assert reader.get(PAGE, department="销售部").texts(".topics b") == ["0", "0", "1", "0", "0", "0", "0", "1", "0"]
    for view, (words, link) in {
        "missingPunch": ("18:00 Pending", f"/requests/?request={number('correction')}"),
        "absent": ("Sick leave", f"/attendance/day/?employee=E10087&date={LAST_DAY}"),
        "workedOnLeave": ("王芳", f"/requests/?request={number('leave', 'approved')}"),
        "unscheduled": ("Days: 1.", "/rota/?month=2026-11&department=%E7%A0%94%E5%8F%91%E9%83%A8"),
        "pending": ("Waits for 陈明", f"/requests/?request={number('correction')}"),
        "disputed": ("<b>病了</b>", "/attendance/?employee=E10087&month=2026-11"),
    }.items():
        line = reader.get(PAGE, month=MONTH, view=view).select_one("#lines li")
        assert words in " ".join(line.text.split()), view
        assert link in [each["href"] for each in line.select("a")], view


def test_it_shows_a_closed_month_with_nothing_to_press_but_the_download(people):
    close(force=True)
    page = Reader(people.hr).get(PAGE, month=MONTH)
    assert (page.texts(".month-end .button"), len(page.select("#lines li"))) == (["Download Excel"], 1)


def test_it_opens_the_page_and_its_reminders_to_hr_only(people):
    manager = Reader(people.manager)
    assert manager.get(PAGE, month=MONTH).status == 403
    assert manager.post(f"{PAGE}remind/?month={MONTH}&about=exceptions").status == 403
    assert not manager.get("/attendance/report/").select("[href*=month-end]")


def test_it_pages_the_lines_in_a_fixed_number_of_queries(people):
    reader = Reader(people.hr)

    def queries():
        with CaptureQueriesContext(connection) as made:
            for view in ("absent", "pending", "notAsked"):
                reader.get(PAGE, month=MONTH, view=view)
        return len(made)

    queries()
    few = queries()
    set_policy(attendance_start=date(2026, 11, 1))
    for code in range(3):
        ask(hire(f"N{code}", "新人", "研发部", people.manager), "sick", "2026-11-02")
    assert queries() == few
    page = reader.get(PAGE, month=MONTH, view="absent", page=3)
    assert (len(page.select("#lines li")), page.texts("#lines nav .muted")) == (44, ["101–144 of 144"])


def test_it_shows_a_pending_request_in_the_attention_list_in_place_of_the_buttons(people):
    set_policy(attendance_start=date(2026, 11, 26))
    punch(people.zhang, "2026-11-26 09:20", "2026-11-26 18:00")
    attention = month(people.zhang)["attention"]
    assert [([each["type"] for each in day["pendingRequests"]], day["awaitsDecision"]) for day in attention] == [
        *[([], False)] * 2,
        (["correction"], True),
    ]
    rows = Reader(people.zhang).get("/attendance/", month=MONTH).select(".month .entry")
    assert [[link.text for link in row.select("a")] for row in rows] == [
        *[["Correct", "File leave"]] * 2,
        ["Punch correction"],
    ]
    late = Reader(people.zhang).get("/attendance/day/", date="2026-11-26")
    assert late.texts(".day-detail .button") == ["Correct", "File leave or off-site work"]


@pytest.mark.parametrize("path", [PAGE, f"{PAGE}remind/", "/attendance/confirm/"])
def test_it_answers_any_query_or_form_with_a_page(people, path):
    client = Reader(people.hr).client
    for name in ("month", "department", "view", "page", "about", "seen", "dispute", "comment"):
        for value in ("nonsense", "a\0b", "9" * 5000, "1950-01", "2199-12"):
            query = {"month": MONTH, "about": "exceptions", name: value}
            assert client.get(path, query).status_code == 200, query
            assert client.post(path, query, query_params=query).status_code in (200, 302), query
