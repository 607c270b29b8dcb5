"""Reads a message's details in the light of its intent."""

import re
from datetime import date

from assistant.backends.builtin.parsing.details import ParsedMessage, read_details
from assistant.backends.builtin.parsing.intents import Intent
from assistant.backends.builtin.parsing.marks import Marked, mark
from assistant.backends.builtin.parsing.text import english, has
from assistant.backends.builtin.parsing.times import Lean

# Most requests lie ahead and most records behind, but not "补请周一的病假" or "who is on leave on Friday".
_AFTER_THE_FACT = r"补(?!休)|忘|漏|" + english(r"forg[oe]t|missed|was|worked|correct\w*|retro\w*")
_COMING_LEAVE = r"谁[要会]?[请休]假(?![了最])|(?:\bis|'s|\bare|\bbe) (?:out )?(?:on leave|off)\b"


def details_of(text: str, today: date, intent: Intent) -> tuple[ParsedMessage, Marked]:
    lean = intent.lean
    if intent.name == "submit" and has(_AFTER_THE_FACT, text):
        lean = Lean.BACK
    elif intent.name == "attendance" and has(_COMING_LEAVE, text):
        lean = Lean.AHEAD
    marked = mark(text, today, lean)
    request = read_details(text, marked)
    request.intent = intent.name
    return request, marked


def read_lookup(text: str, today: date, intent: Intent) -> ParsedMessage:
    request, _marked = details_of(text, today, intent)
    if len(request.spans) > 1:
        # In "这月工资少了，看看上月的考勤" only the clause with the topic dates it.
        topical = [clause for clause in re.split("[,;]", text) if has(intent.words, clause)]
        request.spans = details_of(",".join(topical), today, intent)[0].spans or request.spans
    return request
