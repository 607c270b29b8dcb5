"""Limits, overlaps and doubtful dates, and filing for a team."""

from datetime import date
from decimal import Decimal

from attendance.models import Attachment, LeaveType, Request
from attendance.requests import filing
from officeportal.notifications.models import Notification
from tests.attendance.helpers import MONDAY, SATURDAY, TUESDAY, adjust, ask, cancel, decide, part, refused
from tests.attendance.requests.flows import approvers, flow
from tests.support.attendance import OPERATOR, amend, draft, group, join, record, work
from tests.support.people import hire

WEEK = "09:00-18:00|" * 5 + "休|休"
EVENING = f"{MONDAY} 18:00", f"{MONDAY} 20:00"


def limit(code, **limits):
    LeaveType.objects.filter(code=code).update(**limits)


def test_it_counts_live_corrections_by_the_month_of_the_punch(people):
    join(people.zhang, group("办公室", WEEK, corrections_per_month=2))
    first = ask(people.zhang, "correction", f"{MONDAY} 09:00")
    second = ask(people.zhang, "correction", f"{MONDAY} 18:00")
    decide(people.manager, first)
    for filer in (people.zhang, people.manager):
        with refused("is 2 a month, and 张三 has used 2 in 2026-11"):
            ask(filer, "correction", f"{TUESDAY} 09:00", employeeId="E10086")
    assert ask(people.zhang, "correction", f"{MONDAY} 18:00")["repeated"]
    assert ask(people.zhang, "correction", "2026-12-01 09:00")["warnings"] == []
    decide(people.manager, second, approve=False)
    ask(people.zhang, "correction", f"{TUESDAY} 09:00")
    [warning] = ask(people.hr, "correction", f"{TUESDAY} 18:00", employeeId="E10086")["warnings"]
    assert "has used 2" in warning


def test_it_takes_the_limits_of_the_group_on_the_day_of_the_punch(people):
    join(people.hr, group("办公室", WEEK, correction_days=3), "2026-12-01")
    ask(people.hr, "correction", "2026-12-12 09:00")
    ask(people.hr, "correction", "2026-11-30 09:00")
    with refused("up to 3 days later, and this one was 4 days ago"):
        ask(people.hr, "correction", "2026-12-11 18:00")


def test_it_files_an_in_and_an_out_together_or_not_at_all(worker):
    join(worker, group("办公室", WEEK, corrections_per_month=1))
    with refused(f"Nothing was filed.\n{MONDAY} 18:00: The limit"):
        filing.submit_all(worker, [draft(worker, "correction", f"{MONDAY} {time}") for time in ("09:00", "18:00")])
    assert not Request.objects.exists()


def test_it_limits_the_length_of_leave_and_asks_for_an_attachment(people):
    limit("sick", longest_days=3, attachment_over_days=Decimal("0.5"))
    ask(people.zhang, "sick", "2026-11-02 09:00", "2026-11-02 14:00")
    with refused("more than 0.5 days needs an attachment, and this one is 1 day"):
        ask(people.zhang, "sick", MONDAY)
    note = Attachment(name="note.pdf", content_type="application/pdf", size=5, content=b"%PDF-")
    with refused("at most 3 days, and this one is 4 days.$"):
        filing.submit(people.zhang, draft(people.zhang, "sick", MONDAY, "2026-11-12", attachments=[note]))
    request, _new = filing.submit(people.zhang, draft(people.zhang, "sick", MONDAY, "2026-11-11", attachments=[note]))
    assert request.attachments.get().name == "note.pdf"
    assert len(ask(people.hr, "sick", MONDAY, "2026-11-12", employeeId="E10087")["warnings"]) == 2
    assert record(people.wang, "sick", MONDAY, "2026-11-12") == "created"


def test_it_refuses_leave_and_offsite_work_for_the_same_time(worker):
    ask(worker, "annual", f"{MONDAY} 09:00", f"{MONDAY} 10:30")
    with refused("overlaps another request: #.* Annual leave"):
        ask(worker, "offsite", f"{MONDAY} 11:00", f"{MONDAY} 15:00")
    ask(worker, "offsite", f"{MONDAY} 13:00", TUESDAY)
    with refused("overlaps another request: #.* Off-site work"):
        ask(worker, "sick", TUESDAY, half="pm")


def test_it_refuses_overlapping_overtime_but_imports_it_and_lets_hr_mend_it(worker):
    first = ask(worker, "overtime", *EVENING)
    with refused("overlaps another request"):
        ask(worker, "overtime", f"{MONDAY} 19:59", f"{MONDAY} 22:00")
    assert record(worker, "overtime", f"{MONDAY} 19:00", f"{MONDAY} 21:00") == "created"
    imported = Request.objects.latest("pk")
    imported.reason = "Stocktaking"
    filing.save_request(OPERATOR, imported)
    cancel(worker, first)
    assert ask(worker, "overtime", f"{MONDAY} 21:00", f"{MONDAY} 22:00")["status"] == "pending"


def test_it_ends_a_night_on_the_next_day(worker):
    asked = ask(worker, "overtime", f"{MONDAY} 22:00", f"{MONDAY} 02:00")
    assert (asked["end"], asked["hours"]) == (f"{TUESDAY} 02:00", 4)
    with refused("next day"):
        ask(worker, "sick", f"{TUESDAY} 17:00", f"{TUESDAY} 02:00")
    work(worker, "20:00-08:00", "2026-11-16")
    assert ask(worker, "sick", "2026-11-16 22:00", "2026-11-16 02:00")["hours"] == 4


def test_it_warns_of_a_date_that_is_over_a_year_away(worker):
    assert ask(worker, "sick", "2062-11-09")["warnings"] == ["2062-11-09 is more than a year from now. Check the year."]
    assert "a year ago" in ask(worker, "sick", "2025-11-10")["warnings"][0]
    assert ask(worker, "maternity", "2027-10-01", "2028-03-01")["warnings"] == []


def test_it_previews_without_storing_or_telling(line):
    flow("leave", "manager", "hr")
    previewed = filing.preview(line.zhang, draft(line.zhang, "annual", MONDAY, TUESDAY), has_attachment=False)
    assert (previewed.route.approvers, previewed.length.days) == ([line.manager.employee, None], 2)
    assert Request.objects.count() == Notification.objects.count() == 0


def test_it_files_one_request_each_for_the_part_of_a_department_that_a_manager_has(line):
    hire("E10099", "外人", "研发部")
    amend(hire("E10098", "旧人", "研发部", line.manager), end_date=date(2026, 10, 1))
    flow("overtime", "manager", "hr")
    saturday = f"{SATURDAY} 09:00", f"{SATURDAY} 12:00"
    filed = ask(line.manager, "overtime", *saturday, department="研发部")
    assert [(each["name"], approvers(each)) for each in filed["items"]] == [
        ("陈明", ["吴总", "HR"]),
        ("张三", ["陈明", "HR"]),
        ("李四", ["陈明", "HR"]),
    ]
    again = ask(line.manager, "overtime", *saturday, employeeIds=["张三", "E10087", "E10086"])
    assert part(again, ["repeated", "requestIds"]) == {"repeated": True, "requestIds": filed["requestIds"][1:]}


def test_it_files_for_none_of_a_team_if_any_is_refused_and_names_each(people):
    adjust(people.li, -5)
    with refused("Nothing was filed") as refusal:
        ask(people.manager, "annual", MONDAY, employeeIds=["E10086", "E10087", "E20001"])
    lines = refusal.value.message.splitlines()
    assert [line[:40] for line in lines[1:]] == [
        "李四 (E10087): The balance is not enough: t"[:40],
        "王芳 (E20001): You do not have permission t"[:40],
    ]
    assert [each["employeeId"] for each in refusal.value.details["refusals"]] == ["E10087", "E20001"]
    assert Request.objects.count() == Notification.objects.count() == 0


def test_it_leaves_filing_for_others_to_managers_and_hr(people):
    for user, whom, cause in (
        (people.zhang, {"department": "研发部"}, "Only a manager or HR"),
        (people.zhang, {"employeeIds": ["E10087"]}, "permission"),
        (people.manager, {"employeeIds": []}, "names nobody"),
        (people.manager, {"employeeIds": ["X1", "E10086", "X2"]}, "“X1” was not found.*\n.*“X2” was not found"),
        (people.manager, {"department": "销售部"}, "permission"),
        (people.hr, {"department": "销售部", "employeeId": "E10086"}, "not both"),
    ):
        with refused(cause):
            ask(user, "overtime", *EVENING, **whom)
