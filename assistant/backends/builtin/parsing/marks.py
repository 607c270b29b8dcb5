"""Replaces what has a fixed form by a mark: Ⓠ free text, Ⓡ room code, Ⓟ employee ID, Ⓝ booking or request numbers."""

import re
from dataclasses import dataclass, field
from datetime import date

from assistant.backends.builtin.parsing.names import SHIELDED_NAME_END
from assistant.backends.builtin.parsing.text import pattern
from assistant.backends.builtin.parsing.times import Lean, When, read_times

_QUOTED = r'“([^”]*)”|"([^"]*)"|「([^」]*)」|《([^》]*)》|(?<!\w)\'([^\']*)\'(?!\w)'
_LABELLED = (
    r"(?:(?:会议)?(?:主题|议题|标题|名称)|理由|原因|事由|备注|意见|附言)(?:改成|改为|换成|写成?|填|是|为"
    r"|叫)? ?:? ?(?![ 是改Ⓠ])([^,;]+)"
    r"|(?:(?<=, )(?:subject|title|topic|reason|comment)(?= (?!is |to ))"
    r"|\b(?:(?:subject|title|topic|reason|comment|note)(?: is|:| to)"
    r"|titled|call it|with the (?:comment|subject|title))) ?(?![ Ⓠ])([^,;]+)"
)
_LABELLED_ID = r"(?:工号|员工编号|员工号|\b(?:employee|staff|emp)(?: (?:id|no\.?|number))?) ?[是为:#]? ?([a-z]*-?\d+)\b"
_CODE = (
    r"\b(?!(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|top|no|id|at|to|for|q|h)\d)"
    r"(?:[a-z]{1,4}[-_]?\d+[a-z]?(?:-\d{1,3}(?![\d:点]))?|\d{1,2}[a-z]-?\d{1,3}(?![\d:-]))\b"
)
_ONE_NUMBER = (
    r"#?\d{1,9}(?!\d|[:/.]\d|-\d\d-|-\d+ ?[点号日ap]"
    r"| ?(?:[点月日天年个小分]|人(?!数)|号?会议室|[ap]m\b|hours?|days?|weeks?|people|[snrt][tdh]\b)"
    r"|号(?:[上下中晚早的到至请休加调Ⓡ]| ?\d+[点:]))号?"
)
_NUMBERS = (
    r"((?:预[订定约]|申请单?|请求|假单|订单|单子?|编)号?"
    r"|\b(?:booking|reservation|request|application|meeting)s?|(?<=, the )id|(?=#))"
    rf" ?(?:id|no\.?|number|编号)?(?:[是为:]| is)? ?({_ONE_NUMBER}(?: ?(?:[,&和跟与及]|,? ?and|还有) ?{_ONE_NUMBER})*)"
)
# "12号申请" is request 12, but in "12号申请加班" it is a date and a verb.
_NUMBER_FIRST = (
    r"(?<![\w月&,和到-])第?(\d+(?:号?[&和跟与及]\d+)*)号(预[订定约]|申请)"
    r"(?=\W|$|[都帮给不取撤退批同通驳拒改换挪的是准从])"
)
# Room codes are short (A301); employee IDs run longer (E10086).
_LONGEST_ROOM_NUMBER = 4


@dataclass
class Marked:
    when: When = field(default_factory=When)
    texts: list[str] = field(default_factory=list)
    rooms: list[str] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    numbers: list[list[str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.when.marked


def mark(text: str, today: date, lean: Lean = Lean.AHEAD) -> Marked:
    marked = Marked()

    def free_text(match: re.Match[str]) -> str:
        marked.texts.append("".join(filter(None, match.groups())).strip(" ."))
        return "Ⓠ"

    def labelled(match: re.Match[str]) -> str:
        changes = pattern(r"^(?:会议)?..[改换]|^\w+ to\b").match(match[0])
        return ("改成" if changes and not match[0].isascii() else "") + free_text(match)

    def code(match: re.Match[str]) -> str:
        is_room = not match.groups() and sum(map(str.isdigit, match[0])) <= _LONGEST_ROOM_NUMBER
        (marked.rooms if is_room else marked.people).append(match[match.lastindex or 0].upper())
        return "Ⓡ" if is_room else "Ⓟ"

    def numbers(match: re.Match[str]) -> str:
        marked.numbers.append(re.findall(r"\d+", match[2]))
        return f"{match[1]}Ⓝ"

    text = pattern(_LABELLED).sub(labelled, pattern(_QUOTED).sub(free_text, text))
    text = pattern(_NUMBER_FIRST).sub(r"\2\1", text)
    text = pattern(_NUMBERS).sub(numbers, pattern(_CODE).sub(code, pattern(_LABELLED_ID).sub(code, text)))
    # The 三 of 张三 is no numeral, and the 明 of 陈明 no tomorrow, so they are hidden while times are read.
    hidden = pattern(SHIELDED_NAME_END).findall(text)[::-1]
    marked.when = read_times(pattern(SHIELDED_NAME_END).sub("Ⓗ", text), today, lean)
    marked.when.marked = re.sub("Ⓗ", lambda _match: hidden.pop(), marked.when.marked)
    return marked
