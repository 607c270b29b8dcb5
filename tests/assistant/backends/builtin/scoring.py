"""Scores a first message as right, declined or wrong.

A case has `tool` and `arguments`, which hold what the sentence fixes; a list gives every right value, or is the value.
`or` lists other right calls. With `tool` null it should be declined, though a look-up by one of `reads` is fair.
"""

import json
from collections import Counter
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import transaction

from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from tests.assistant.backends.builtin.talking import WRITES, Talk
from tests.support.people import call

_NOT_GRADED = {"subject", "reason", "comment", "note", "figuresKey", "limit", "employedOn"}
_TODAY, _MONTH = "2027-01-13", {"startDate": "2027-01-01", "endDate": "2027-01-31"}
_DEFAULTS = {"date": _TODAY, "month": "2027-01", "year": 2027, "scope": "this", "groupBy": "employee"}
_OWN_DEFAULTS = {
    "analyzeAttendance": _MONTH,
    "getWorkCalendar": _MONTH,
    "listAttendanceDays": {"startDate": _TODAY},
    "sendReminders": {"month": "2026-12"},
    "saveEmployee": {"effectiveDate": _TODAY},
}
# These make a read's answer another one.
_SCOPE = {
    "employeeId",
    "department",
    "departments",
    "excludeDepartments",
    "lowestFirst",
    "atMost",
    "lessThan",
    "atLeast",
}


def _plain(value, ids):
    if isinstance(value, list):
        return sorted((_plain(each, ids) for each in value), key=str)
    return ids.get(value, value) if isinstance(value, str) else value


def _filled(tool, arguments, own_id):
    filled = _DEFAULTS | _OWN_DEFAULTS.get(tool, {}) | {"employeeId": own_id} | arguments
    if (
        "startDate" in filled
        and "endDate" not in arguments
        and tool != "analyzeAttendance"
        and "startDate" in arguments
    ):
        filled["endDate"] = filled["startDate"]
    # These figures are whole numbers, or a label means them so.
    if tool == "analyzeAttendance" and filled.get("atLeast") == 1:
        filled |= {"atLeast": None, "moreThan": 0}
    return {"end": filled.get("start"), "endDate": filled.get("startDate")} | filled


def _matches(label, made, own_id, ids):
    tool, sent = made
    if tool != label["tool"]:
        return False
    wanted, given = label["arguments"], _filled(tool, sent, own_id)
    implied = _filled(tool, wanted, own_id)
    graded = (sent.keys() if tool in WRITES else sent.keys() & _SCOPE) | wanted.keys()
    for name in graded - _NOT_GRADED:
        value, right = _plain(given.get(name), ids), _plain(implied.get(name), ids)
        # So far this month, or all of it: the days to come hold nothing.
        is_to_date = name == "endDate" and tool not in WRITES and {value, str(right)} == {_TODAY, "2027-01-31"}
        if not (value == right or (isinstance(right, list) and value in right) or is_to_date or not (value or right)):
            return False
    return True


@dataclass
class Score:
    counts: Counter = field(default_factory=Counter)
    declined: list = field(default_factory=list)
    wrong: list = field(default_factory=list)
    wrong_writes: list = field(default_factory=list)

    def __str__(self):
        counts = ", ".join(f"{self.counts[name]} {name}" for name in ("right", "declined", "wrong"))
        return f"{counts} of {self.counts.total()}; wrong writes: {len(self.wrong_writes)}"


def cases_in(path):
    return [json.loads(line) for line in path.read_text().splitlines() if line.strip()]


def _is_refused(talk):
    """Such a write is never proposed. One that only lacks its booking or request here would be, elsewhere."""
    with transaction.atomic():
        try:
            call(talk.user, talk.write[0], **talk.write[1])
        except PortalError as error:
            return error.kind == "invalid"
        finally:
            transaction.set_rollback(True)
    return False


def _verdict(case, talk, ids):
    labels = [case, *case.get("or", ())] if case["tool"] else []
    # A question back is no answer, whatever was looked up for it.
    is_answered = talk.write or (talk.calls and "phase" not in talk.reply.state["context"])
    calls = [talk.write] if talk.write else talk.calls
    if any(_matches(label, each, talk.asker.employee_id, ids) for label in labels for each in calls):
        return "right"
    if not is_answered or (talk.write and _is_refused(talk)):
        return "declined" if labels else "right"
    return "right" if not talk.write and calls[-1][0] in case.get("reads", ()) else "wrong"


def score(cases):
    users = User.objects.in_bulk(field_name="username")
    people = Employee.objects.values_list("name", "code")
    ids, result = {part: code for name, code in people for part in (name, *name.split())}, Score()
    for case in cases:
        talk = Talk(users[case["user"]], confirm=False)
        reply = talk.say(case["say"])
        result.counts[verdict := _verdict(case, talk, ids)] += 1
        if verdict != "right":
            getattr(result, verdict).append((case, talk.calls, reply))
        if verdict == "wrong" and talk.write:
            result.wrong_writes.append((case["say"], talk.write))
    return result
