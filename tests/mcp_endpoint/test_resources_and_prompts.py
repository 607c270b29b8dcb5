import json

from django.utils import timezone

from attendance.models import Shift
from tests.support.clients.mcp import Caller
from tests.support.people import hire
from tests.support.rooms import add_room, make_rooms

REVIEW = {"type": "ref/prompt", "name": "monthEndReview"}


def read(caller, uri):
    return caller.result("resources/read", {"uri": uri})["contents"][0]["text"]


def prompt(caller, name, **arguments):
    return caller.result("prompts/get", {"name": name, "arguments": arguments})["messages"][0]["content"]["text"]


def complete(caller, reference, name, value=""):
    params = {"ref": reference, "argument": {"name": name, "value": value}}
    return caller.result("completion/complete", params)["completion"]["values"]


def test_it_lists_the_rooms_in_use(portal, people):
    make_rooms()
    add_room("Z9", is_active=False)
    rooms = json.loads(read(Caller(portal, people.li), "office://rooms"))["items"]
    assert [(room["roomId"], room["capacity"]) for room in rooms] == [("A101", 8), ("A301", 12), ("B201", 20)]


def test_it_writes_the_rules_from_the_companys_own_settings(portal, people):
    Shift.objects.create(name="Night & day", hours="19:30-07:30", grace_minutes=7)
    rules = read(Caller(portal, people.li), "office://attendance/rules")
    assert "- Night & day 19:30-07:30\n  - grace (minutes): 7\n" in rules
    in_chinese = read(Caller(portal, people.li, headers={"Accept-Language": "zh-CN"}), "office://attendance/rules")
    assert "- 年假 (`annual`)" in in_chinese


def test_it_gives_a_months_report_whole_and_not_one_page(portal, people):
    for number in range(50):
        hire(f"X{number}", "某人")
    report = json.loads(read(Caller(portal, people.hr), "office://attendance/reports/2025-3"))
    assert (report["month"], report["total"], len(report["items"])) == ("2025-03", 55, 55)


def test_it_names_the_cause_for_a_wrong_resource_or_prompt(portal, people):
    caller = Caller(portal, people.li)
    for method, params, cause in (
        ("resources/read", {"uri": "office://nothing"}, "no such resource"),
        ("resources/read", {"uri": "office://attendance/reports/2025-13"}, "2025-13"),
        ("resources/read", {"uri": "office://attendance/reports/%00%ff"}, "YYYY-MM"),
        ("prompts/get", {"name": "nothing"}, "no such prompt"),
        ("prompts/get", {"name": "findRoom", "arguments": {"room": "A101"}}, "The arguments are: date"),
        ("prompts/get", {"name": "findRoom", "arguments": {"date": "2025-02-30"}}, "2025-02-30"),
        ("prompts/get", {"name": "monthEndReview", "arguments": {"department": "销售部"}}, "permission"),
    ):
        error = caller.post(method, params).json()["error"]
        assert (error["code"], cause in error["message"]) == (-32602, True), error


def test_it_suggests_closing_the_month_to_hr_alone(portal, people):
    texts = [
        prompt(Caller(portal, user), "monthEndReview", month="2025年3月", department="研发部")
        for user in (people.hr, people.manager)
    ]
    assert ["month=2025-03, department=研发部" in text for text in texts] == [True, True]
    assert ["closeMonth" in text for text in texts] == [True, False]


def test_it_passes_what_was_typed_to_the_room_search_in_plain_form(portal, people):
    text = prompt(Caller(portal, people.li), "findRoom", date="2025/3/4", startTime="9:00", endTime="", attendees="６")
    assert "(date=2025-03-04, startTime=09:00, attendees=6)" in text


def test_it_completes_only_departments_in_which_the_caller_may_see_someone(portal, people):
    assert set(complete(Caller(portal, people.hr), REVIEW, "department")) == {"人事部", "研发部", "销售部"}
    assert complete(Caller(portal, people.hr), REVIEW, "department", "销") == ["销售部"]
    assert complete(Caller(portal, people.manager), REVIEW, "department") == ["研发部"]


def test_it_completes_months_times_and_equipment(portal, people):
    make_rooms()
    caller, year = Caller(portal, people.li), timezone.localdate().year - 1
    report = {"type": "ref/resource", "uri": "office://attendance/reports/{month}"}
    finder = {"type": "ref/prompt", "name": "findRoom"}
    assert complete(caller, report, "month", f"{year}-1") == [f"{year}-12", f"{year}-11", f"{year}-10"]
    assert complete(caller, finder, "startTime", "9:") == ["09:00", "09:30", "19:00", "19:30"]
    assert [each.lower() for each in complete(caller, finder, "equipment", "PRO")] == ["projector"]
    assert complete(caller, finder, "department") == []
