"""Shuffled scraps of real requests reach corners that no one would write down."""

import json
import re
from random import Random

import pytest

from tests.assistant.backends.builtin.talking import Talk
from tests.assistant.backends.builtin.test_utterances import SETS

pytestmark = pytest.mark.any_database

SCRAPS = [
    re.findall(r"[A-Za-z]+ ?|\d+|.{1,2}", json.loads(line)["say"])
    for path in SETS
    for line in path.read_text().splitlines()
]


def spliced(luck):
    pieces = []
    for scraps in luck.sample(SCRAPS, luck.randint(1, 3)):
        start = luck.randrange(len(scraps))
        pieces += scraps[start * luck.randint(0, 1) : start + luck.randint(1, 12)]
    return "".join(pieces)


def test_it_answers_any_message(company):
    luck = Random(1)
    for _ in range(100):
        talk = Talk(company.hr, confirm=False)
        for _ in range(4):
            assert talk.say(spliced(luck)).strip() or talk.write
