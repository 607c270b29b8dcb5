"""Whatever its arguments, a tool gives a result that fits its schema, or a refusal. It never crashes."""

from contextlib import suppress

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from mcp_endpoint.registry import all_tools
from officeportal.core.errors import PortalError
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR, parse_moment
from tests.support.attendance import punch
from tests.support.clients.mcp import Caller
from tests.support.people import call
from tests.support.rooms import book_under_way, make_rooms

ODD_TEXTS = [
    *("", " ", "\0", "%", "_", "\\", "'", "/", "#", "%s", "%(name)s", "{0}", "²", "①", "٣", "ß", "İ", "㍿" * 500),
    *("0", "-1", "9" * 19, "9" * 500, "1e400", "nan", "a " * 250, "\n", "😀"),
]
ODD_NUMBERS = [0, -1, 2**31, 2**63, -(2**63) - 1, 10**400, 0.5, 1e308, -1e308]
DATES = ["2026-03-02", "2026-03-09", "2026-03-08", "2026-03-31", "2026-02-03", "2026-10-01", "2026/3/10"]
ODD_DATES = [
    *(f"{FIRST_YEAR}-01-01", f"{LAST_YEAR}-12-31", "0001-01-01", "9999-12-31", "2024-02-29", "2026-02-30"),
    *("2019-12-31", "2027-03-03", "1986-05-04", "9999-12-31T23:59:59-12:00", "0001-01-01T00:00+14:00"),
]
TIMES = ["09:00", "10:30", "19:00", "21:00"]
ODD_TIMES = ["00:00", "23:59", "24:00", "25:00", "10:00:30", "10:00+08:00"]
# By an argument's format or name: values as people mean them, and values at or past the edge.
KNOWN = {
    "YYYY-MM-DD": (DATES, ODD_DATES),
    "YYYY-MM": (["2026-02", "2026-03", "2026年4月"], [day[:7] for day in ODD_DATES]),
    "HH:MM": (TIMES, ODD_TIMES),
    "YYYY-MM-DD or YYYY-MM-DD HH:MM": (
        [*DATES, *(f"{day} {time}" for day in DATES[1:3] for time in TIMES)],
        [*ODD_DATES, *(f"{day} {time}" for day in (*ODD_DATES[:2], DATES[1]) for time in ODD_TIMES)],
    ),
    "employeeId": (["E10086", "张三", "e10087"], []),
    "employeeIds": ([["E10086"], ["E10086", "李四"]], [[text] * 500 for text in ODD_TEXTS]),
    "clear": ([["group"], ["endDate", "managerId"]], [["hireDate"] * 20, ["department", "clockId", "email"]]),
    "managerId": (["E10002"], []),
    "shift": (["rest", "free", "clear", "20:00-08:00"], ["00:00-24:00"]),
    "organizerId": (["E10086"], []),
    "department": (["研发部"], []),
    "departments": ([["研发部"], ["研发部", "销售部"]], [[text] * 50 for text in ODD_TEXTS]),
    "excludeDepartments": ([["销售部"]], [[text] for text in ODD_TEXTS]),
    "leaveType": (["annual", "病假"], ["overtime"]),
    "invitees": ([["李四"], ["E10086", "E10002"], []], [[text] * 200 for text in ODD_TEXTS]),
    "weekdays": ([["mon"], ["Tue", "thu"]], [["sun"] * 7, ["mon"] * 8, []]),
    "roomId": (["A301", "长江"], []),
    "equipment": ([["projector"], ["白板", "video"]], [[text] * 20 for text in ODD_TEXTS]),
    "type": (["annual", "sick", "inLieu", "maternity", "offsite", "overtime", "correction"], []),
    "year": ([2026], []),
}
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)


@pytest.fixture
def known(people, time_machine):
    time_machine.move_to(parse_moment("2026-03-02 09:30").timestamp(), tick=False)
    make_rooms()
    punch(people.zhang, "2026-02-03 09:20", "2026-02-03 17:00")
    request = call(people.zhang, "submitRequest", type="annual", start="2026-03-11")["requestId"]
    call(people.hr, "sendReminders", about="confirmation")
    slot = {"roomId": "A301", "date": "2026-03-09", "startTime": "10:00", "endTime": "11:00"}
    series = call(
        people.zhang, "bookMeetingRoom", **slot, repeat="weekly", repeatUntil="2026-03-23", invitees=["E10002"]
    )
    return KNOWN | {
        "bookingId": ([book_under_way(people.zhang), *(each["bookingId"] for each in series["occurrences"])], []),
        "requestId": ([request], []),
        "requestIds": ([[request]], [[request] * 500, *([request, text] for text in ODD_TEXTS)]),
    }


def values_of(name, schema, known):
    """An argument's ordinary values, and its odd ones."""
    usual, odd = known.get(schema.get("description")) or known.get(name) or ([], [])
    by_type = {"boolean": [True, False], "integer": [1, 5], "number": [0.5], "string": ["周会"]}
    bounds = [schema[bound] for bound in ("minimum", "maximum") if bound in schema]
    by_kind = ODD_NUMBERS if schema["type"] in ("integer", "number") else ODD_TEXTS
    return usual or schema.get("enum") or by_type[schema["type"]], [*odd, *bounds, *by_kind]


@st.composite
def arguments_of(draw, tool, known):
    """Mostly ordinary, or the first odd argument would keep every call from reaching a service."""
    values = {name: values_of(name, schema, known) for name, schema in tool.input_schema["properties"].items()}
    required = tool.input_schema.get("required", [])
    arguments = {
        name: draw(st.sampled_from(usual))
        for name, (usual, _odd) in values.items()
        if name in required or draw(st.integers(0, 2)) == 2
    }
    for name in draw(st.lists(st.sampled_from(sorted(values)), max_size=2)):
        arguments[name] = draw(st.sampled_from(values[name][1]) | ANY_JSON)
    return arguments


@pytest.mark.parametrize("name", all_tools())
def test_it_answers_or_refuses_any_arguments(people, known, name):
    tool, answers = all_tools()[name], []
    validator = Draft202012Validator(tool.output_schema)

    @settings(max_examples=80)
    @given(st.sampled_from(["hr", "E10086", "E10002", "admin"]), arguments_of(tool, known))
    def check(username, arguments):
        with suppress(PortalError), transaction.atomic():
            answers.append(tool.run(User.objects.get(username=username), arguments))
            validator.validate(answers[-1])
            transaction.set_rollback(True)

    check()
    assert answers


def test_it_answers_any_parameters_of_any_method_without_an_internal_error(portal, people):
    texts = st.sampled_from(ODD_TEXTS) | st.text()
    names = st.sampled_from(["monthEndReview", "findRoom", "findEmployees"]) | texts
    keys = st.sampled_from(["month", "department", "date", "startTime", "equipment", "query"])
    shapes = {
        "name": names,
        "arguments": st.dictionaries(keys, texts, max_size=2),
        "uri": texts.map("office://attendance/reports/{}".format),
        "ref": st.fixed_dictionaries({"type": st.just("ref/prompt"), "name": names}),
        "argument": st.fixed_dictionaries({"name": keys, "value": texts}),
    }
    extras = dict.fromkeys(("cursor", "requestState", "inputResponses"), ANY_JSON)
    extras["_meta"] = st.dictionaries(
        st.sampled_from(["progressToken", "traceparent", "officeportal/language"]), ANY_JSON
    )
    methods = ["tools/call", "tools/list", "resources/read", "prompts/get", "completion/complete", "initialize"]
    caller = Caller(portal, people.hr)

    @settings(max_examples=200)
    @given(
        st.sampled_from(methods),
        st.fixed_dictionaries(shapes),
        st.just({}) | st.fixed_dictionaries({}, optional=extras),
    )
    def check(method, params, extra):
        response = caller.post(method, params | extra)
        assert response.status_code < 500
        assert [sign for sign in ('"code":-32603', '"code":0', '"kind":"failed"') if sign in response.text] == []

    check()
