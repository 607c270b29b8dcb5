import re
from datetime import date

from django.contrib.auth.models import User

from tests.pages.reading import Reader
from tests.support.attendance import amend, group, join, plan, set_policy
from tests.support.people import PASSWORD, call


def tiles(reader):
    page = reader.get("/admin/")
    return {tile["href"]: tile.strong.get_text(" ", strip=True) for tile in page.select("ul.tiles a")}


def test_it_opens_on_what_hr_must_deal_with(people, office):
    people.li.set_unusable_password()
    people.li.save()
    reader = Reader(people.hr)
    assert tiles(reader) == {
        "/requests/?view=decide": "3",
        "/attendance/today/?status=anyException": "4",
        "/attendance/month-end/?month=2026-02": "February 2026",
        "/admin/company/employee/?password=unset": "1",
    }
    assert len(reader.get("/requests/", view="decide").select(".request")) == 3
    assert len(reader.get("/attendance/today/", status="anyException").select(".days details")) == 4
    assert reader.get("/admin/company/employee/", password="unset").texts("#result_list .field-name") == ["李四"]


def test_it_says_whether_last_month_is_closed(people, office):
    reader = Reader(people.hr)
    assert "Last month is not closed" in reader.get("/admin/").wording
    call(people.hr, "closeMonth", month="2026-02")
    assert "Last month is closed" in reader.get("/admin/").wording


def test_it_leaves_out_a_month_before_attendance_started(people, office):
    set_policy(attendance_start=date(2026, 3, 1))
    assert "/attendance/month-end/?month=2026-02" not in tiles(Reader(people.hr))


def test_it_warns_of_unscheduled_days_in_this_month_and_an_open_last_one(people):
    def warnings():
        lines = Reader(people.hr).get("/admin/").texts("p.warning")
        return [re.findall(r"^\w+ 2026|(?<=: )\d+", line) for line in lines]

    by_rota = group("排班")
    join(people.zhang, group("兼职", "free"))
    assert warnings() == []
    join(people.li, by_rota, "2026-02-26")
    join(people.wang, by_rota, "2026-03-01")
    amend(people.wang, end_date=date(2026, 3, 20))
    plan(people.li, {"2026-03-02": "rest", "2026-03-03": "free"})
    assert warnings() == [["February 2026", "3", "1"], ["March 2026", "49", "2"]]
    assert call(people.hr, "attendanceReport")["totals"]["unscheduledDays"] == 49
    call(people.hr, "closeMonth", month="2026-02")
    assert warnings() == [["March 2026", "49", "2"]]


def test_it_guides_a_new_company_through_its_first_steps(admin_user):
    reader = Reader(admin_user)
    steps = reader.get("/admin/").select("ol.tiles a")
    assert [reader.get(step["href"]).status for step in steps] == [200] * 5


def test_it_lets_a_superuser_add_a_sign_in(people):
    Reader(people.admin).post("/admin/auth/user/add/", username="desk", password1=PASSWORD, password2=PASSWORD)
    assert User.objects.get(username="desk").check_password(PASSWORD)


def test_it_words_the_history_of_a_record(people, office):
    amend(people.li, exempt=True)
    call(people.manager, "decideRequests", requestIds=[office.lis_request], approve=True)
    reader = Reader(people.hr, "zh-hans")
    employee = reader.get(f"/admin/company/employee/{people.li.employee.pk}/history/")
    assert employee.texts(".history p")[0] == "免打卡 否 → 是"
    request = reader.get(f"/admin/attendance/request/{office.lis_request}/history/")
    assert "状态 待审批 → 已批准" in request.texts(".history p")
