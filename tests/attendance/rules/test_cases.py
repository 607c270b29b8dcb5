"""Small inputs with their right values (model-labelled), after faults reported against other attendance systems."""

import json
from datetime import date
from pathlib import Path

import pytest

from tests.support.attendance import plan, punch, record, work
from tests.support.people import call, hire

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_it_counts_the_case(db, case):
    user = hire("E1", "甲", hire_date=date.fromisoformat(case.get("hireDate", "2020-01-01")))
    if "shift" in case:
        work(user, case["shift"])
    plan(user, case.get("rota", {}))
    punch(user, *case.get("punches", []))
    for request in case.get("requests", []):
        record(user, *request)
    for month, expected in case["expect"].items():
        result = call(user, "checkAttendance", month=month)
        assert {figure: result[figure] for figure in expected} == expected
