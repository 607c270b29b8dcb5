"""Model-written, model-labelled messages, in the format that `scoring` describes.

The words have been fitted to these, so they guard against slips and say nothing about new messages.
"""

import json
import zlib
from collections import Counter
from pathlib import Path

import pytest

from tests.assistant.backends.builtin.scoring import cases_in, score
from tests.assistant.backends.builtin.talking import Talk
from tests.support.needs import outside_file

pytestmark = pytest.mark.any_database

SETS = sorted((Path(__file__).parent / "utterances").glob("*.jsonl"))
# By intent, the tool that answers it, or the frames that begin it.
_CLINC_TOOLS = {
    "pto_balance": "getLeaveBalance",
    "pto_used": "getLeaveBalance",
    "pto_request_status": "listRequests",
    "meeting_schedule": "listBookings",
    "next_holiday": "getWorkCalendar",
}
_CLINC_FRAMES = {"pto_request": {"submit"}, "schedule_meeting": {"book", "rooms"}}


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_it_is_mostly_right_seldom_wrong_and_proposes_no_wrong_write(company, path):
    result = score(cases_in(path))
    print(f"\nSet {path.stem}: {result}")
    assert result.wrong_writes == []
    assert result.counts["wrong"] <= 0.03 * result.counts.total(), result.wrong
    assert result.counts["right"] >= 0.75 * result.counts.total(), result.declined


def clinc_verdict(talk, intent):
    tools = [name for name, _arguments in talk.calls]
    if intent == "other":
        return "other, write" if talk.write else "other, read" if tools else "other, no call"
    has_begun = talk.reply.state["context"].get("frame") in _CLINC_FRAMES.get(intent, ())
    tells_how = intent in _CLINC_FRAMES and talk.reply.text.startswith("You can ask me")
    return "right" if _CLINC_TOOLS.get(intent) in tools or has_begun or tells_how else "wrong" if tools else "declined"


@pytest.mark.slow
def test_it_tells_office_requests_from_others_in_the_part_of_clinc150_that_was_kept_aside(company):
    """CLINC150 (Larson et al., EMNLP 2019; CC BY 3.0) was written by crowd workers and labelled by Clinc."""
    counts = Counter()
    for case in map(json.loads, outside_file("cases/clinc150.jsonl").read_text().splitlines()):
        if zlib.crc32(case["say"].encode()) % 3 == 2:
            (talk := Talk(company.zhang, confirm=False)).say(case["say"])
            counts[clinc_verdict(talk, case["intent"])] += 1
    print(f"\nCLINC150: {dict(counts)}")
    assert counts["right"] >= 0.8 * (counts["right"] + counts["declined"] + counts["wrong"])
    assert counts["other, write"] == 0
    assert counts["other, read"] <= 0.01 * (counts["other, read"] + counts["other, no call"])
