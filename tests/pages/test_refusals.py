"""A refusal names a field as its form does, and never by a tool's argument."""

import re

import pytest

from mcp_endpoint.registry import all_tools
from officeportal.core.errors import PortalError
from tests.pages.reading import Reader
from tests.pages.test_bad_input import LEAVE, QUERIES, SLOT
from tests.support.people import call

pytestmark = pytest.mark.any_database

BAD = ["", "0", "x" * 501, "2026-03-01", "00:00"]
SERIES = SLOT | {"repeat": "weekly", "until": "2026-04-01"}
TAKEN = {"room": "A101", "start": "14:00", "end": "15:00"}
FORMS = [
    ("/rooms/book/", SERIES | dict.fromkeys(["subject", "attendees", "organizer"], "")),
    ("/rooms/bookings/{zhangs_booking}/", SLOT | {"subject": "", "attendees": ""}),
    ("/rooms/bookings/0/cancel/", {"scope": ""}),
    ("/rooms/feeds/", {"room": ""}),
    ("/tokens/", {"name": "", "days": ""}),
    ("/requests/new/", LEAVE | {"reason": "", "compensation": ""}),
    ("/requests/", {"request": "0", "verdict": "reject", "comment": ""}),
    ("/requests/0/reject/", {"comment": ""}),
]


def naming_arguments(problems):
    """Those with a name that only programs use, or with any argument before a colon or in brackets."""
    names = {*all_tools(), *(name for tool in all_tools().values() for name in tool.input_schema["properties"])}
    any_name, odd_name = "|".join(names), "|".join(name for name in names if not name.islower())
    found = re.compile(rf"\b(?:{odd_name})\b|(?:^|[.。] ?)(?:{any_name})[.\d]*:|[(（](?:{any_name})[)）]", re.ASCII)
    assert problems
    return {problem for problem in problems if found.search(problem)}


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_no_form_names_an_argument(people, office, language):
    reader = Reader(people.hr, language)
    problems = [
        problem
        for address, usual in FORMS
        for name in usual
        for value in BAD
        for problem in reader.post(address.format(**vars(office)), **usual | {name: value}).problems
    ]
    assert naming_arguments(problems) == set()


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_no_filter_and_no_cell_of_the_rota_names_an_argument(people, office, language):
    reader, problems = Reader(people.hr, language), []
    for address, names in (QUERIES | {"/rota/": "month department group"}).items():
        path, _, usual = address.partition("?")
        for name in names.split():
            query = dict([usual.split("=")] if usual else []) | {name: "x"}
            problems += reader.get(path, **query).problems
    key = people.zhang.employee.pk
    for cells in (
        [[key, "x", "rest", ""]],
        [[key, "2026-03-19", "x", ""]],
        [[key + 999, "2026-03-19", "rest", ""]],
        [[key, "2026-03-19", "rest", ""], [key, "2036-03-19", "rest", ""]],
    ):
        problems.append(reader.client.post("/rota/save/", cells, "application/json").json()["message"])
    assert naming_arguments(problems) == set()


@pytest.mark.parametrize(
    ("language", "year", "until", "skip"),
    [
        ("en", "Year: The least allowed is 1950.", "Repeat until: The last date", "skip the dates that are taken"),
        ("zh-hans", "年份：", "重复截止日：", "跳过已被占用的日期"),
    ],
)
def test_it_names_the_field_by_its_label(people, office, language, year, until, skip):
    reader = Reader(people.hr, language)
    assert reader.get("/requests/", view="balances", year="26").problems[0].startswith(year)
    assert reader.post("/rooms/book/", **SERIES | {"until": "2026-03-01"}).problems[0].startswith(until)
    assert skip in reader.post("/rooms/book/", **SERIES | TAKEN).problems[0]


def test_it_still_gives_an_agent_the_arguments_name(people, office):
    slot = {"roomId": "B201", "date": "2026-03-19", "startTime": "09:00", "endTime": "10:00"}
    with pytest.raises(PortalError, match=r"^repeatUntil: "):
        call(people.li, "bookMeetingRoom", **slot, repeat="weekly")
    with pytest.raises(PortalError, match=r"^year: "):
        call(people.li, "getLeaveBalance", year=26)
