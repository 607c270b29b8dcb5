"""Fills a frame's slots from the tokens that it accounts for."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import dropwhile, pairwise, takewhile

from assistant.backends.builtin.parsing.accounting import Clause, Reading, clauses, has_unknown, kinds_of
from assistant.backends.builtin.parsing.frames import FrameRule, kinds_named
from assistant.backends.builtin.parsing.names import Candidate
from assistant.backends.builtin.parsing.slots import Amount, Slots
from assistant.backends.builtin.parsing.text import with_commas
from assistant.backends.builtin.parsing.times import DateRange, DateReader, Lean
from assistant.backends.builtin.parsing.tokens import Lexeme

_MOST_NAMESAKES, _MOST_IDS = 20, 100


def _text_of(message: str, stretches: Sequence[Clause]) -> str:
    """As it was typed, without the small words at its ends."""
    texts = []
    for stretch in stretches:
        tokens = list(dropwhile(lambda token: token.has(*kinds_named("OPENERS")), stretch))
        if stretch[0].has("called"):
            tokens = list(takewhile(lambda token: token.text != "的", tokens))
        while tokens and (tokens[-1].has("stop") or (tokens[-1].has("filler") and tokens[-1].text.isascii())):
            del tokens[-1]
        texts += [tokens[0].senses.get("quote") or message[tokens[0].start : tokens[-1].end]] if tokens else []
    return with_commas(dict.fromkeys(texts))


def _joined(before: DateRange, after: DateRange, how: str) -> DateRange | None:
    """Two phrases that make one: 25号到27号, 1月15日周五, 周四和周五."""
    if how == "range" and after.last < before.first:
        raise ValueError(after)
    if how == "range" or (after.first - before.last == timedelta(1) and after.unit == "day"):
        return DateRange(before.first, after.last, "other")
    return after if before.first <= after.first <= after.last <= before.last else None


def _read_date(slots: Slots, token: Lexeme, reader: DateReader, earlier: Lexeme | None) -> None:
    phrase = token.senses.get("date") or token.senses["until"]
    how = token.senses.get("joined") if slots.dates and not token.has("each") else None
    # In “Friday the 22nd” the date says which Friday, and in “11月和10月” the order says nothing.
    follows_weekday = earlier and earlier.senses["date"].parts.keys() == {"weekday"}
    dates_weekday = how == "list" and follows_weekday and "day" in phrase.parts
    is_in_order = token.has("until") or how == "range" or (how and token.has("day") and not dates_weekday)
    reader = replace(reader, start=slots.dates[-1].first if slots.dates and is_in_order else None)
    span = phrase.read(replace(reader, anchor=slots.dates[-1]) if how and not token.has("day") else reader)
    if token.has("until"):
        slots.until = span
    elif token.has("through") and slots.each:
        slots.each[-1] = DateRange(slots.each[-1].first, phrase.read(replace(reader, start=slots.each[-1].first)).last)
    elif token.has("each"):
        # The 三五 of 每周一三五.
        more = [name for name in phrase.parts.get("more", "") if name not in "、,和及与/"]
        slots.each += [span, *(reader.weekday({"weekday": name}) for name in more)]
    elif dates_weekday and span.first.weekday() == slots.dates[-1].first.weekday():
        slots.dates[-1] = span
    elif how and not dates_weekday and (joined := _joined(slots.dates[-1], span, how)):
        slots.dates[-1] = joined
    elif span not in slots.dates:
        slots.dates.append(span)
    for kind in token.senses.keys() & {"since", "period"} | ({"nth"} if phrase.form == "nth_weekday" else set()):
        slots.note(kind, token.senses.get(kind, ""))


def _read_words(slots: Slots, frame: FrameRule, token: Lexeme) -> None:
    if token.has(*frame.takes & kinds_named("NAMING")) and not token.has(*frame.takes & {"room"}):
        namesakes = (token.senses.get("person") or [Candidate(token.senses["code"])])[:_MOST_NAMESAKES]
        named = slots.guests if token.has(*frame.takes & {"guest", "partner"}) else slots.people
        named += [namesakes] * (namesakes not in named)
    for kind in token.senses.keys() & (frame.takes | kinds_named("CUES")) - kinds_named("NOT_WORDS"):
        slots.note(kind, str(token.senses[kind]))


def _fill(frame: FrameRule, tokens: Sequence[Lexeme], reader: DateReader) -> Slots:
    slots, earlier = Slots(), None
    for token in sorted(tokens, key=lambda token: token.has("end")):
        # A number may be an employee's ID, or a room's.
        is_name = token.has(*frame.takes & {"person", "room", "guest", "partner"})
        is_number = token.has("number") and (token.has("threshold") or not is_name)
        is_id = token.has("id") or (is_number and token.text.isdigit() and not token.has("heads"))
        if frame.name == "employee" and token.has("id") and not token.has("person"):
            slots.people.append([Candidate(token.text)])
        elif "numbered" in frame.takes and is_id:
            ids = range(token.senses.get("after_id", token.integer - 1) + 1, token.integer + 1)
            slots.numbers += map(str, ids[:_MOST_IDS])
            slots.impossible = slots.impossible if 0 < len(ids) <= _MOST_IDS else token.text
        elif token.has("date", "until"):
            try:
                _read_date(slots, token, reader, earlier)
            except (ValueError, OverflowError):
                slots.impossible = token.text
            earlier = token if token.has("date") else earlier
        elif token.has("clock"):
            slots.clocks += filter(None, [token.senses["clock"]])
            slots.impossible = slots.impossible if token.senses["clock"] else token.text
            slots.note("end" if token.has("end") else "start")
        elif token.has("amount") or is_number:
            unit = token.senses.get("amount", "heads" if token.has(*frame.takes & {"heads"}) else "")
            bounds = [(token.senses["threshold"],)] if token.has("threshold") else []
            slots.amounts.append(Amount(float(token.senses[unit or "number"]), unit, *bounds))
        else:
            _read_words(slots, frame, token)
    return slots


def _as_plain(token: Lexeme) -> Lexeme:
    """After “move it to”, a date or a time ends nothing."""
    senses = {("date" if kind == "until" else kind): value for kind, value in token.senses.items() if kind != "end"}
    return replace(token, senses=senses)


def _moved(frame: FrameRule, tokens: Sequence[Lexeme], reader: DateReader) -> Slots:
    """“Move this to that” turns from what is to what shall be."""
    kinds = kinds_of(tokens)
    target = max((at for at, token in enumerate(tokens) if token.has("id", "booking", "meeting")), default=0)
    turns = [at for at, token in enumerate(tokens) if token.has("into") or (token.has("change") and at > target)]
    if "id" not in kinds or "from" in kinds or turns:
        turns += [at for at, token in enumerate(tokens) if at > target and token.text in ("to", "until")]
    turn = min(turns, default=target + 1)
    slots = _fill(frame, [*tokens[:turn], *(token for token in tokens[turn:] if token.has("id"))], reader)
    slots.new = _fill(frame, [_as_plain(token) for token in tokens[turn:] if not token.has("id")], reader)
    return slots


def _excluded(tokens: Sequence[Lexeme]) -> list[Lexeme]:
    """The departments of “除了研发部和销售部” and of “研发部以外”."""
    found: list[Lexeme] = []
    for opener, ordered in (("except", tokens), ("excepted", tokens[::-1])):
        is_open = False
        for token in ordered:
            found += [token] * (is_open and token.has("department"))
            goes_on = token.has("department", "and", "filler") and not token.has("stop")
            is_open = token.has(opener) or (is_open and goes_on)
    return found


def _recipients(tokens: Sequence[Lexeme]) -> list[Lexeme]:
    """The 财务 of “导出来给财务” gets the file, and is not what it is about."""
    after = list(dropwhile(lambda token: not token.has("export", "report"), tokens))
    return [token for before, token in pairwise(after) if before.has("handing") and token.has("department", "person")]


def _field_value(reading: Reading, field: Lexeme, clause: Clause, reader: DateReader) -> str:
    """From the field's own clause. It is empty if there is none."""
    name, after = field.senses["field"], [each for each in clause if each.start > field.start]
    if name.endswith(("Date", "End")):
        days = sorted((each for each in clause if each.has("day")), key=lambda each: abs(each.start - field.start))
        return "".join(str(each.first) for each in _fill(reading.frame, [*map(_as_plain, days[:1])], reader).dates)
    if name == "managerId":
        people = [each.senses["person"] for each in after if each.has("person")]
        # “Make A the manager of B” names them the other way round.
        return people[0][0].id if people and not people[0][1:] and after[0].text != "of" else ""
    values = [each.senses[kind] for each in after for kind in ("shift", "years", "code", "number") if each.has(kind)]
    return "true" if name == "exempt" else str(next(iter(values), ""))


def _roster_fields(message: str, reading: Reading, reader: DateReader) -> dict[str, str]:
    fields = {each[0].senses["field"]: _text_of(message, [each]) for each in reading.texts if each[0].has("valued")}
    fields |= {kind: token.text for token in reading.used for kind in token.senses.keys() & {"email"}}
    for clause in clauses(reading.used):
        for token in (each for each in clause if each.has("field") and not fields.get(each.senses["field"])):
            fields[token.senses["field"]] = _field_value(reading, token, clause, reader)
    return fields


def _lean(reading: Reading) -> Lean:
    """Most leave lies ahead and most records behind, but not “补请周一的病假” or “who is off on Friday”."""
    kinds = kinds_of(token for tokens in (reading.tokens, *reading.asides) for token in tokens)
    topics = {token.senses.get("figure") or token.senses.get("field") for token in reading.used} - {None}
    is_absence = topics in ({"leave"}, {"offsite"}) and "day" in kinds
    looks_ahead = reading.frame.name in ("attendance", "people") and (is_absence or topics == {"probationEnd"})
    if looks_ahead or reading.frame.name == "duty":
        return Lean.BACK if kinds & {"done", "tense"} else Lean.AHEAD
    return Lean.BACK if "tense" in kinds and reading.frame.name == "submit" else Lean[reading.frame.lean]


def slots_of(message: str, reading: Reading, today: date, anchor: DateRange | None = None) -> Slots:
    frame, reader, excluded = reading.frame, DateReader(today, _lean(reading), anchor), _excluded(reading.tokens)
    apart = {token.start for token in [*excluded, *_recipients(reading.tokens)]}
    tokens = [each for each in reading.tokens if each.start not in apart]
    tokens = list(map(_as_plain, tokens)) if frame.name in ("employee", "invite") else tokens
    slots = (_moved if frame.name == "move" else _fill)(frame, tokens, reader)
    labelled = [each for each in reading.texts if each[0].has("label", "quote")]
    slots.words |= {"excluded": list({each.senses["department"]: 0 for each in excluded})} if excluded else {}
    slots.words |= {"label": sorted({each[0].senses.get("label", "subject") for each in labelled})} if labelled else {}
    slots.fields = _roster_fields(message, reading, reader) if frame.name == "employee" else {}
    slots.text = _text_of(message, labelled or [each for each in reading.texts if not each[0].has("valued")])
    slots.aside = _text_of(message, [each for each in reading.asides if has_unknown(each) or "cause" in kinds_of(each)])
    return slots
