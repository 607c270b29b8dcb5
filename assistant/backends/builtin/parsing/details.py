"""What a message fixes, and the tables of words that fix it."""

import re
from typing import Any

from pydantic import BaseModel

from assistant.backends.builtin.parsing.marks import Marked
from assistant.backends.builtin.parsing.names import EVERYONE, SELF, Name, names_in
from assistant.backends.builtin.parsing.text import HAN, NUMBER, either, find, has, number, pattern, without
from assistant.backends.builtin.parsing.times import Clock, DateRange

# In each table the first match wins.
_KINDS = {
    "correction": r"补(?![班休偿]).{0,12}[卡签]|卡.*补(?![班休偿])|\b(?:correction|punch|clock)",
    "overtime": r"加.{0,2}班(?![的换].{0,3}休.*[请用])|\b(?:overtime|ot)\b",
    "offsite": r"外勤|出差|外出|公出|\b(?:off-?site|business trip|field work|(?:client|customer|site) visit)",
    "annual": r"年休?假|年休|\b(?:annual|vacation|pto|holiday|paid leave)",
    "sick": r"病假|\b(?:sick|medical leave)",
    "personal": r"事假|\b(?:personal|unpaid)",
    "inLieu": r"[调倒补]休|\b(?:lieu|toil|comp(?:ensatory)? (?:time|day|leave))",
    "marriage": r"婚假|\b(?:marriage|wedding) leave",
    "paternity": r"陪产假|\bpaternity",
    "maternity": r"(?<!陪)产假|\bmaternity",
    "bereavement": r"丧假|\b(?:bereavement|compassionate|funeral) leave",
}
NOT_LEAVE = ("overtime", "correction", "offsite")
_OTHER_LEAVE = (
    rf"(?:[请休ⓁⒹⓈ]|^)[的个]?((?![请休的个长放]){HAN}{{2,3}}(?<![请休的个下午])假)"
    r"|\b(?!(?:take|for|my|of|some|on|request|book|a|need|want|file|submit|the|much|many|s|to|in|pending|approved?"
    r"|rejected)\b)([a-z]+al leave|study leave|childcare leave)"
)
_DAY_STATUSES = {
    "anyException": r"异常|问题|\b(?:exception|anomal|irregular|issue|problem)",
    "missingPunch": r"[缺漏]了?.{0,3}卡|[漏忘]了?打|没打[上下]班卡|\b(?:miss\w*|forg[oe]t\w*) .{0,12}(?:punch|clock)",
    "late": r"[迟晚]到|来晚|\b(?:late|tard)",
    "earlyLeave": r"早退|早走|提前[走下]|\bearly\b",
    "absent": r"旷.{0,3}工|缺勤|\b(?:absen|no.show)",
    "leave": r"[请休][了过]?.{0,5}假|\b(?:leave|off|vacation|sick)\b",
    "notIn": (
        r"[没未]有?(?:到|来|打卡|签到|上班)|到齐|(?:\bnot|n't|\byet to) (?:\w+ ){0,2}(?:in|here|arrived?|up)\b"
        r"|\bmissing\b"
    ),
}
_FIGURES = {
    "overtimeHours": r"加.{0,7}班|\b(?:overtime|ot)\b",
    "lateMinutes": r"迟到.{0,4}(?:分钟|时[长间]|最久)|\blate\w* minutes|minutes late",
    "lateTimes": _DAY_STATUSES["late"],
    "earlyLeaveTimes": _DAY_STATUSES["earlyLeave"],
    "missingPunches": _DAY_STATUSES["missingPunch"],
    "absentDays": _DAY_STATUSES["absent"],
    "leaveDays": _DAY_STATUSES["leave"],
}
_REQUEST_STATUSES = {
    "rejected": r"驳回|被拒|拒绝|打回|没通过的|\b(?:rejected|declined|denied|turned down)",
    "cancelled": r"取消|撤[销回]|\b(?:cancell?ed|withdrawn)",
    "pending": (
        r"待[审批处]|[没未][有被]?[批审]|审批中|在审|等.{0,2}[批审]"
        r"|\b(?:pending|outstanding|open|waiting|awaiting|unapproved)"
    ),
    "approved": (
        r"已经?(?:批|通过|同意)|(?:通过|批准|批[了过]|批下来)了?的|\bapproved (?:\w+ )?(?:requests?|leave|overtime)"
        r"|(?:which|what) .* approved"
    ),
}
_REPEATS = {
    "biweekly": r"隔周|双周|每隔?[两二2一]周(?<!每一周)|\b(?:bi-?weekly|fortnight\w*|every (?:other|two|2|second))",
    "weekly": (
        r"每个?(?:周|星期|礼拜)|\b(?:weekly"
        r"|(?:every|each) (?:week|mon|tue|wed|thu|fri|sat|sun)(?!th|day\b(?<=weekday))"
        r"|(?:mon|tues|wednes|thurs|fri)days)"
    ),
    "monthly": r"每个?月|\b(?:monthly|(?:every|each) month)",
    "daily": r"每[天日]|每个?工作日|天天|\b(?:daily|(?:every|each) (?:week|work|working )?day|weekdays)",
}
_WHOLE_SERIES = r"整个系列|\b(?:whole|entire) series"
_SCOPES = {
    "following": either(
        r"[以之往]后[的都所]|后[续面]|及[以之]后|起都",
        r"\b(?:following|future|onwards?|later ones|subsequent|the rest|after (?:it|that))",
    ),
    "this": r"[只仅].{0,4}[这本当]一?[次场]|\b(?:just|only) (?:this|that)",
    "series": either(
        r"系列|整个|全部场次|所有场次|每一?[次场]|周期|循环",
        r"\b(?:series|recurring|(?:all|every) (?:of )?(?:the |its )?(?:occurrence|repeat|instance))",
    ),
}
_COMPENSATIONS = {
    "pay": r"(?<!不)要钱|(?<!不要)加班[费工]|[算发折结换给].?(?:钱|工资|薪)|\b(?:paid|pay)\b",
    "timeOff": r"[调倒补换]休|\b(?:time off|lieu|toil|comp(?:ensatory)? (?:time|day|leave))",
}
EQUIPMENT = {
    "projector": r"投[影屏]仪?|\b(?:projector|beamer)s?",
    "whiteboard": r"白板|\bwhite ?boards?",
    "video": r"视[频讯](?:会议)?|远程会议|\b(?:video(?: ?conferenc\w+| calls?)?|vc)\b",
    "screen": r"电视|大屏幕?|显示[屏器]|\b(?:tv|screen|monitor)\b",
    "phone": r"电话|\b(?:speaker|tele)?phone\b",
    "microphone": r"麦克风|话筒|\b(?:microphone|mic)\b",
}
_ATTENDEES = (
    rf"({NUMBER}) ?(?:多|来)?[个位名]?(?:人|同事|客[人户]|座位?)|(?:容纳|坐得?下?|人数:?) ?({NUMBER})"
    rf"|({NUMBER})[ -]?(?:people|persons?|pax|attendees|guests|seats?|seater|of us|participants|folks)\b"
    rf"|\b(?:for|seats?|seating|fits?|holds?|of|capacity) (?:at least |about |up to )?({NUMBER})"
)
_PRIVATE = r"私密|保密|私人|隐藏|不要?公开|[别不]要?让[别其]他?人[看知]|\b(?:private(?:ly)?|confidential)\b"
_SKIP = r"冲突.{0,6}(?:跳过|略过|不订)|跳过|\bskip"
_THRESHOLD = (
    r"(?P<over>超过?了?|大于|多于|高于|\b(?:over|more than|above|exceed\w*) |>(?!=))?(?P<least>至少|不少于|不低于|满"
    r"|达到|\bat least |>=)?"
    rf" ?(?P<count>\d+\.\d+|{NUMBER})(?P<more>(?:个?小时|[次天回]|分钟)?(?:[及或]?以上)|\+| (?:\w+ )?or more)?"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_ORDINAL = rf"第({NUMBER})[个条间场项]|\b({'|'.join(_ORDINALS)})\b(?! of)|(最后|\blast one|latter)"


class ParsedMessage(BaseModel):
    """What has been said so far about one thing. It goes with each reply, so that the next message can add to it."""

    intent: str = ""
    # The message without what was read from it, to be searched for the names of rooms and meetings.
    words: str = ""
    names: list[Name] = []
    own: bool = False
    everyone: bool = False
    rooms: list[str] = []
    numbers: list[str] = []
    spans: list[DateRange] = []
    clocks: list[Clock] = []
    minutes: int | None = None
    days: float | None = None
    half: str | None = None
    impossible: str | None = None
    note: str | None = None
    kind: str | None = None
    day_status: str | None = None
    request_status: str | None = None
    figure: str | None = None
    at_least: float | None = None
    compensation: str | None = None
    attendees: int | None = None
    equipment: list[str] = []
    private: bool = False
    repeat: str | None = None
    until: DateRange | None = None
    skip_conflicts: bool = False
    scope: str | None = None
    # Counted from 1, or -1 for the last.
    ordinal: int | None = None
    approve: bool | None = None
    # The message names bookings or requests in a way that is not read, so the person picks from a list.
    must_choose: bool = False
    # For a move: what is to change, while the rest of the request says which booking.
    change: "ParsedMessage | None" = None
    # The detail that the reply asked for.
    asked: str | None = None
    # What the reply listed or made, which "the second one" and "it" point at.
    shown: list[dict[str, Any]] = []
    done: bool = False

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self if value != ParsedMessage.model_fields[name].default}


def _first(table: dict[str, str], text: str) -> str | None:
    return next((value for value, words in table.items() if has(words, text)), None)


def _captured(source: str, text: str) -> str | None:
    match = find(source, text)
    return match and next(filter(None, match.groups()), None)


def _at_least(text: str, figure: str | None) -> float | None:
    for match in pattern(_THRESHOLD).finditer(text):
        if match["over"] or match["least"] or match["more"]:
            count = float(match["count"]) if "." in match["count"] else number(match["count"])
            # "More than 3 times" starts at 4. Hours have no next value, so their limit itself is included.
            return count + (bool(match["over"]) and figure in ("lateTimes", "earlyLeaveTimes", "missingPunches"))
    return None


def _ordinal(text: str) -> int | None:
    if not (match := find(_ORDINAL, text)):
        return None
    return number(match[1]) if match[1] else _ORDINALS.index(match[2].lower()) + 1 if match[2] else -1


def _kind(text: str) -> str | None:
    # "上周加班了，请一天调休": the clause that asks names the kind, and the others give the reason.
    asking = [
        clause
        for clause in re.split(r"[,;]|\b(?:so|because)\b", text)
        if has(r"[请报提补]|[ⒹⓈ].{0,3}休|\b(?:apply|submit|file|put|request|take|log|book|need)", clause)
    ]
    # In "周六加班，请算调休" the time off has no date of its own: it is how the overtime is repaid.
    if has(_KINDS["overtime"], text) and not has("[ⒹⓈ]", ",".join(asking)) and has("Ⓣ", text):
        return "overtime"
    for part in (",".join(asking), text):
        kinds = [kind for kind, words in _KINDS.items() if has(words, part)]
        if len(kinds) > 1 and kinds[0] not in NOT_LEAVE:
            return None
        if kind := next(iter(kinds), None) or _captured(_OTHER_LEAVE, part):
            return kind
    return None


def _is_end_first(words: str) -> bool:
    """As in "加班到10点，从6点半开始"."""
    end, start = (
        r"(?:[到至]|until |till |left at )[上下午晚]*Ⓣ",
        r"(?:从|from |start\w* (?:at )?)[上下午晚]*Ⓣ|Ⓣ(?:开始|起)",
    )
    return words.count("Ⓣ") == 2 and has(f"{end}.*(?:{start})", words)


def read_details(text: str, marked: Marked) -> ParsedMessage:
    words, when = marked.text, marked.when
    attendees, figure = _captured(_ATTENDEES, words), _first(_FIGURES, words)
    wanted = without(r"不[要用需]+\w*[^,;]*|\b(?:no|without|don't need) (?:an? )?\w+", words)
    return ParsedMessage(
        words=words,
        names=names_in(words, marked.people),
        own=has(SELF, words),
        everyone=has(EVERYONE, words),
        rooms=list(dict.fromkeys(marked.rooms)),
        numbers=[each for group in marked.numbers for each in group],
        spans=when.spans,
        clocks=when.clocks[::-1] if _is_end_first(words) else when.clocks,
        minutes=when.minutes,
        days=when.days,
        half=when.half,
        impossible=when.impossible,
        note=next(filter(None, marked.texts), None),
        kind=_kind(words),
        day_status=_first(_DAY_STATUSES, words),
        request_status=_first(_REQUEST_STATUSES, words),
        figure=figure,
        at_least=_at_least(text, figure),
        compensation=_first(_COMPENSATIONS, words),
        attendees=number(attendees) if attendees else None,
        equipment=[name for name, source in EQUIPMENT.items() if has(source, wanted)],
        private=has(_PRIVATE, words) and not has(r"不[用必需要]+[保私]密|\bnot private", words),
        repeat=_first(_REPEATS, text),
        skip_conflicts=has(_SKIP, words),
        scope="series" if has(_WHOLE_SERIES, words) else _first(_SCOPES, words),
        ordinal=_ordinal(words),
    )


def without_details(words: str) -> str:
    """The words that no table reads."""
    for source in (_ATTENDEES, _PRIVATE, _ORDINAL, _SKIP, *EQUIPMENT.values(), *_REPEATS.values(), *_SCOPES.values()):
        words = without(source, words)
    return words
