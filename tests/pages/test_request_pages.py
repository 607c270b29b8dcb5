"""Filing a request and acting on its card, without a browser."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from attendance.models import ApprovalFlow, LeaveType, Request
from tests.pages import tour
from tests.pages.reading import Reader
from tests.support.attendance import group, join, punch, record, work
from tests.support.people import call

WEEK = {"type": "annual", "length": "days", "start_date": "2026-03-23", "end_date": "2026-03-27"}
NIGHT = {"type": "overtime", "start_date": "2026-03-23", "start_time": "22:00", "end_time": "02:00"}


def periods(user):
    return sorted(each["period"] for each in call(user, "listRequests")["items"])


def facts(page):
    return dict(zip(page.texts("dt"), page.texts("dd"), strict=True))


def values(form):
    """What a browser would send."""
    sent = form.select("input[name][value]:not([type=checkbox]), [type=checkbox][checked]")
    return {each["name"]: each.get("value", "on") for each in sent}


@pytest.fixture
def three_steps(people):
    ApprovalFlow.objects.create(steps=["manager", people.wang.employee.pk, "hr"])
    return call(people.zhang, "submitRequest", type="sick", start="2026-03-23", end="2026-03-27")["requestId"]


def test_it_previews_the_route_the_length_and_the_limits(people):
    ApprovalFlow.objects.create(steps=["manager", "hr"], over_days=3)
    LeaveType.objects.filter(code="annual").update(note="<b>提前一周</b>", longest_days=10)
    page = Reader(people.zhang).post("/requests/preview/", **WEEK)
    assert page.texts("[data-preview=whom]") == [f"For {people.zhang.employee}"]
    assert facts(page) == {
        "When": "2026-03-23 to 2026-03-27",
        "In all": "5 days · 40 h",
        "Who decides": "陈明 → HR",
        "Limits": "One request may be at most 10 days. 2026: 5 days left, 0 days used, 0 days pending.",
        "HR's note": "<b>提前一周</b>",
    }
    assert not Request.objects.exists()


def test_it_previews_nothing_of_someone_outside_the_team(people):
    for employee in ("E20001", "E10086, E20001"):
        page = Reader(people.manager).post("/requests/preview/", **WEEK, employee=employee)
        assert ("permission" in page.problems[0], "left" in page.text) == (True, False)


def test_it_warns_of_a_far_date_before_and_after(people):
    for path in ("/requests/preview/", "/requests/new/"):
        [warning] = Reader(people.zhang).post(path, type="sick", start_date="2062-03-23").problems
        assert warning.endswith("2062-03-23 is more than a year from now. Check the year.")


@pytest.mark.parametrize(
    ("typed", "period"),
    [
        (NIGHT, "2026-03-23 22:00 to 2026-03-24 02:00"),
        (NIGHT | {"daily": "on"}, "2026-03-23 22:00 to 2026-03-24 02:00"),
        (NIGHT | {"daily": "on", "end_date": "2026-03-27"}, "2026-03-23 to 2026-03-27, each day 22:00–02:00"),
    ],
)
def test_it_ends_a_night_on_the_next_day(people, typed, period):
    reader = Reader(people.zhang)
    assert facts(reader.post("/requests/preview/", **typed))["When"] == f"{period} It ends the next day, at 02:00."
    reader.post("/requests/new/", **typed)
    assert periods(people.zhang) == [period]


def test_it_files_half_of_each_day(people):
    Reader(people.zhang).post("/requests/new/", **WEEK | {"length": "pm", "daily": "on"})
    assert call(people.zhang, "listRequests")["items"][0]["days"] == 2.5


def test_it_files_for_the_colleague_whose_list_it_is(people):
    reader = Reader(people.manager)
    [link] = {each["href"] for each in reader.get("/requests/", view="team", employee="李四").select("[data-dialog]")}
    form = reader.get(link)
    assert form.texts("[data-preview=whom]") == [f"For {people.li.employee}"]
    [message] = reader.post(link, **values(form) | WEEK).texts("[role=status]")
    assert message == "Request filed for 李四: Annual leave, 2026-03-23 to 2026-03-27. Approver: 陈明."


def test_it_files_for_a_team_all_or_none(people):
    reader = Reader(people.manager)
    for user in (people.zhang, people.li):
        record(user, "sick", "2026-03-24")
    page = reader.post("/requests/new/", **WEEK, employee="E10002", department="研发部")
    lines = page.select_one("[role=alert]").text.splitlines()
    assert [line.split(":")[0] for line in lines] == [
        "Nothing was filed.",
        str(people.zhang.employee),
        str(people.li.employee),
    ]
    assert Request.objects.count() == 2
    [message] = reader.post("/requests/new/", **NIGHT, employee="张三，E10087").texts("[role=status]")
    assert message.startswith("Filed for 2 people (张三, 李四): Overtime")


def test_it_offers_only_types_that_can_be_requested(people):
    LeaveType.objects.filter(code="personal").update(is_active=False)
    reader = Reader(people.zhang)
    assert not reader.get("/requests/new/").select("[value=personal]")
    assert reader.get("/requests/").select("[value=personal]")


def test_it_asks_for_the_files_again_where_a_refusal_loses_them(people):
    typed = WEEK | {"end_date": "2026-03-01", "attachments": SimpleUploadedFile("a.pdf", b"%PDF-1.7")}
    assert (
        "The files were not kept. Choose them again." in Reader(people.zhang).post("/requests/new/", **typed).problems
    )


@pytest.mark.parametrize(
    ("hours", "every_span", "punches", "corrected"),
    [
        ("19:30-07:30", False, [], ["16 19:30", "17 07:30"]),
        ("08:00-12:00 14:00-18:00", True, [], ["16 08:00", "16 12:00", "16 14:00", "16 18:00"]),
        ("08:00-12:00 14:00-18:00", True, ["07:55", "12:01", "14:20", "18:00"], ["16 14:00"]),
        ("09:00-18:00", False, ["08:50", "17:00"], ["16 18:00"]),
        ("09:00-18:00", False, ["09:30", "17:00"], ["16 09:00", "16 18:00"]),
        ("09:00-18:00", False, ["09:30"], ["16 18:00"]),
    ],
)
def test_it_corrects_the_punches_at_fault(people, hours, every_span, punches, corrected):
    work(people.li, hours, **({"every_span": True} if every_span else {}))
    punch(people.li, *(f"2026-03-16 {each}" for each in punches))
    reader, address = Reader(people.li), "/requests/new/?type=correction&date=2026-03-16"
    form = reader.get(address)
    assert "The shift of Mon 16 Mar" in form.text
    reader.post(address, **values(form), type="correction")
    assert periods(people.li) == [f"2026-03-{each}" for each in corrected]


def test_it_shows_the_corrections_that_are_used(people):
    join(people.li, group("办公室", "09:00-18:00", corrections_per_month=3))
    record(people.li, "correction", "2026-03-02 09:00")
    form = Reader(people.li).get("/requests/new/", type="correction", date="2026-03-16")
    assert facts(form)["Limits"] == "Punch corrections in 2026-03: 1 of 3 used, and this adds 2."


def test_it_keeps_every_decision_on_the_card(people, three_steps):
    Reader(people.manager).post(f"/requests/{three_steps}/approve/", comment=["好", "All fine", "好"])
    Reader(people.hr).post(f"/requests/{three_steps}/approve/")
    zhang = Reader(people.zhang)
    assert zhang.post(f"/requests/{three_steps}/shorten/", from_date="2026-03-23").problems
    zhang.post(f"/requests/{three_steps}/shorten/", from_date="2026-03-26", comment="好转")
    assert zhang.post(f"/requests/{three_steps}/withdraw/", comment="不去了").texts(".approval li") == [
        "陈明 Approved 2026-03-18 10:00 好 / All fine",
        "刘敏, in place of 王芳 Approved 2026-03-18 10:00",
        "HR (刘敏) Approved 2026-03-18 10:00",
        "张三 Back early: cancelled from 2026-03-26 on 2026-03-18 10:00 好转",
        "张三 Withdrawn 2026-03-18 10:00 不去了",
    ]


def test_it_decides_no_other_step_than_was_shown(people, three_steps):
    hr = Reader(people.hr)
    chosen = {"request": three_steps, f"step-{three_steps}": 1, "verdict": "approve"}
    assert hr.post("/requests/", **chosen).texts("[role=status]") == [
        "1 request approved. 1 goes on to its next approver."
    ]
    assert "moved on" in hr.post("/requests/", **chosen).problems[0]
    assert "moved on" in hr.post(f"/requests/{three_steps}/approve/", step=1).problems[0]
    assert call(people.zhang, "listRequests")["items"][0]["step"] == 2


def test_it_refreshes_a_chat_card_once_its_step_has_moved(people, three_steps):
    address = tour.card("listRequests", call(people.zhang, "listRequests")).select_one("[hx-get]")["hx-get"]
    assert Reader(people.zhang).get(address).status == 204
    call(people.manager, "decideRequests", requestIds=[three_steps], approve=True)
    assert Reader(people.zhang).get(address).texts("[aria-current]") == ["王芳 To decide now"]


def test_it_draws_a_result_that_an_earlier_release_stored(people):
    result = call(people.manager, "submitRequest", type="sick", start="2026-03-23", employeeId="E10086")
    fields = list(result)
    card = tour.card("submitRequest", {name: result[name] for name in fields[: fields.index("daily")]})
    assert ("Approver: 陈明" in card.text, card.select_one("[name=step]")["value"]) == (True, "1")


def test_it_draws_a_teams_requests_and_warnings(people):
    card = tour.card(
        "submitRequest", call(people.hr, "submitRequest", type="sick", start="2062-03-23", department="研发部")
    )
    assert (len(card.select(".request")), len(card.problems)) == (3, 1)


def test_it_warns_before_withdrawing_overtime_that_is_spent(people):
    punch(people.zhang, "2026-03-07 10:00", "2026-03-07 12:00")
    record(people.zhang, "overtime", "2026-03-07 10:00", "2026-03-07 14:00", compensation="timeOff")
    overtime = Request.objects.get()
    record(people.zhang, "inLieu", "2026-03-10 09:00", "2026-03-10 11:00")
    manager, address = Reader(people.manager), f"/requests/{overtime.pk}/withdraw/"
    card = manager.post(address, comment="误报")
    assert "4 h asked 2 h credited" in card.texts(".dotted")[0]
    assert (card.texts(".badge"), "is -2 h" in card.texts("[open] .warning")[0]) == (["Approved"], True)
    card = manager.post(address, **values(card.select_one("[open]")))
    assert (card.texts(".badge"), card.problems) == (["Cancelled"], ["The balance of time in lieu is now -2 h."])
    assert overtime.withdrawals.get().comment == "误报"


def test_it_shows_a_named_approver_their_requests_and_no_others(people, three_steps):
    call(people.zhang, "submitRequest", **{"type": "overtime", "start": "2026-03-21 10:00", "end": "2026-03-21 12:00"})
    call(people.manager, "decideRequests", requestIds=[three_steps], approve=True)
    wang = Reader(people.wang)
    page = wang.get("/requests/")
    assert (page.texts(".tabs a"), page.texts(".request b")) == (
        ["Mine", "To decide", "Decided"],
        ["张三 · Sick leave"],
    )
    assert not page.select(".request [data-dialog]")
    wang.post(f"/requests/{three_steps}/approve/")
    listed = {view: len(wang.get("/requests/", view=view).select(".request")) for view in ("decide", "decided", "team")}
    assert listed == {"decide": 0, "decided": 1, "team": 0}


def test_it_shows_an_employee_next_years_balance(people):
    reader = Reader(people.zhang)
    page = reader.get(reader.get("/requests/").select_one("[href*='year=2027']")["href"])
    assert page.texts("h2") == ["Leave balances for 2027 张三"]


def test_it_asks_someone_with_no_record_whom_it_is_for(people):
    admin = Reader(people.admin)
    assert admin.get("/requests/new/").problems == []
    assert admin.post("/requests/new/", **WEEK).problems == ["This field is required."]
    assert admin.post("/requests/new/", **WEEK, department="销售部").problems == []
