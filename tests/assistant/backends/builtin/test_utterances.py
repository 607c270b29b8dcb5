"""Model-written, model-labelled requests. `arguments` holds what a sentence fixes; a list gives every right value."""

import json
from pathlib import Path

import pytest
from django.contrib.auth.models import User

from tests.assistant.backends.builtin.talking import WRITES, Talk

pytestmark = pytest.mark.any_database

SETS = sorted((Path(__file__).parent / "utterances").glob("*.jsonl"))
_FREE_TEXT = {"subject", "reason", "comment"}
_DEFAULTS = dict.fromkeys(("date", "startDate", "endDate"), "2027-01-13") | {
    "month": "2027-01",
    "year": 2027,
    "scope": "this",
}


def _is_right(case, call):
    if call is None or call[0] != case["tool"]:
        return False
    wanted, sent = case["arguments"], call[1]
    # A write may carry nothing that was not said, and a read may not be narrowed or widened.
    watched = sent.keys() - _FREE_TEXT if case["tool"] in WRITES else sent.keys() & {"employeeId", "department"}
    return watched <= wanted.keys() and all(
        (given := sent.get(name, _DEFAULTS.get(name))) == value or (isinstance(value, list) and given in value)
        for name, value in wanted.items()
    )


def score(path):
    """How many cases are requests, those of them that were missed, and the wrong writes."""
    cases = [json.loads(line) for line in path.read_text().splitlines()]
    missed, wrong_writes = [], []
    for case in cases:
        talk = Talk(User.objects.get(username=case["user"]), confirm=False)
        reply = talk.say(case["say"])
        if talk.write and not _is_right(case, talk.write):
            wrong_writes.append((case["say"], talk.write))
        if case["tool"] and not _is_right(case, talk.calls[-1] if talk.calls else None):
            missed.append((case["say"], talk.calls or reply[:60]))
    return sum(bool(case["tool"]) for case in cases), missed, wrong_writes


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_it_gets_requests_right_and_proposes_no_wrong_write(company, path):
    requests, missed, wrong_writes = score(path)
    print(f"\nSet {path.stem}: {requests - len(missed)} of {requests} right")
    assert wrong_writes == []
    # Set 0 is the one that the interpreter was designed on. The others keep the sentences that no general rule reads.
    assert len(missed) <= (2 if path.stem == "0" else requests * 0.1), missed
