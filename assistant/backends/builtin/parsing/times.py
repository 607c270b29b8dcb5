"""Time phrases in Chinese and English. Each one read is replaced by a mark: Ⓓ day, Ⓢ span, Ⓣ time, Ⓛ length."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import Enum
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from assistant.backends.builtin.parsing.text import NUMBER as N
from assistant.backends.builtin.parsing.text import has, number, pattern
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR, last_of_month

Unit = Literal["day", "week", "month", "year", "vague", "other"]


class Lean(Enum):
    """Which Friday, 25th or March is meant when nothing says: bookings look ahead, and records back."""

    AHEAD = 1
    BACK = -1


class DateRange(NamedTuple):
    first: date
    last: date
    unit: Unit = "day"


class Clock(NamedTuple):
    minutes: int
    # False for "3点", which may be either half of the day.
    certain: bool


@dataclass
class When:
    marked: str = ""
    spans: list[DateRange] = field(default_factory=list)
    clocks: list[Clock] = field(default_factory=list)
    minutes: int | None = None
    days: float | None = None
    half: str | None = None
    impossible: str | None = None


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTH_NAME = (
    r"\b(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! (?:i|we|be|have|not|need)\b)|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_WEEKDAY_NAME = r"\b(?P<weekday>(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?)\b"
_NEAR_DAYS = {
    **{
        "大前天": -3,
        "前天": -2,
        "昨天": -1,
        "昨日": -1,
        "昨儿": -1,
        "昨": -1,
        "今天": 0,
        "今日": 0,
        "今儿": 0,
        "今": 0,
    },
    **{"明天": 1, "明日": 1, "明儿": 1, "明": 1, "大后天": 3, "后天": 2, "today": 0, "yesterday": -1, "tomorrow": 1},
    **{"day after tomorrow": 2, "day before yesterday": -2, "this": 0, "last": -1, "to": 0},
}
_STEPS = {"去": -1, "前": -2, "明": 1, "后": 2, "last": -1, "previous": -1, "next": 1}
# A festival moves, so it stands for the weeks in which its days off and make-up days can fall.
_FESTIVALS = {
    r"春节|过年|spring festival|(?:chinese|lunar) new year|\bcny\b": ((1, 15), (2, 28)),
    r"元旦|new year": ((1, 1), (1, 7)),
    r"清明|qingming|tomb.sweeping": ((3, 28), (4, 12)),
    r"五一(?!月)|劳动节|labou?r day": ((4, 22), (5, 12)),
    r"端午|dragon boat": ((5, 24), (6, 28)),
    r"中秋|mid.autumn": ((9, 5), (10, 12)),
    r"国庆(?=节|假|放|期|怎|[有是要休调前后])|十一(?=[长假放])|national day|golden week": ((9, 20), (10, 14)),
}

_TO = r" ?(?:到|至|-+|~|\b(?:to|till?|until|through|thru)\b) ?(?:the )?"
_YEAR = rf"(?:(?P<year>{N}) ?年度? ?|(?P<years>[今去前明后本])年)的?"
_ENGLISH_YEAR = r"(?:,? ?(?:of )?(?P<year>(?:19|20)\d\d)\b| (?:of )?(?P<years>last|this|next) year)?"
_STEP = r"(?P<step>上{1,2}|下{1,2}|这|本|当)一?个?"
_ENGLISH_STEP = r"\b(?P<step>last|previous|this coming|this past|this|current|next|coming)"
_WEEK = r"(?:周|星期|礼拜)"
_DAY = rf"(?P<day>{N})"
_NTH = r"(?<![\d:#])\b(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_NOT_A_TIME = r"(?!\d| ?(?:[:点时个人天次小分]|[ap]\.?m\b|people|h\b|hours?|hrs?|days?|min))"
_NOT_A_DAY = r"(?! ?(?:的?(?:预[订定约]|申请|单)|会议室))"
_PERIOD = (
    r"凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|(?<=Ⓓ)[早晚](?![退到])|\b(?:morning|afternoon|evening|night)\b"
)
_CLOCK = (
    rf"(?!(?<=[快大小多有好差这])一点|(?<=[^Ⓓ][早晚])一点)(?P<hour>{N}) ?(?:点"
    rf"|时(?![间候]))钟?(?:(?P<part>半|[一三]刻)|(?P<minute>{N})(?![个人位号月]|小时)分?)?整?"
    r"|(?<![\d:.])(?P<h>\d\d?)(?:(?::|\.(?=\d\d ?[ap]m))(?P<m>\d\d)(?::\d\d)?(?!\d)|(?= ?[ap]\.?m\b))"
    rf"(?: ?(?P<half>[ap])\.?m\b\.?)?|(?P<oclock>{N}) ?o'?clock|\b(?P<noon>noon|midday)\b"
)
_BARE_HOUR = rf"(?<![\w#:]){N}(?![\w:]| ?(?:[个人位号天次Ⓛ]|people|persons?|of us))"


def _step(word: str | None) -> int:
    word = (word or "").lower()
    return _STEPS.get(word, word.count("下") - word.count("上"))


def _day(day: date) -> DateRange:
    return DateRange(day, day)


def _week(day: date) -> DateRange:
    monday = day - timedelta(day.weekday())
    return DateRange(monday, monday + timedelta(6), "week")


@dataclass
class _DateReader:
    """Reads one kind of date phrase per method. `start` is the first end of a range whose last end is being read."""

    today: date
    lean: Lean
    start: date | None = None

    def _nearest(self, candidates: list[date], slack: int) -> date:
        """The first one in the direction of the lean, or one up to `slack` days against it."""
        if start := self.start:
            return min(candidates, key=lambda day: (day < start - timedelta(slack), day))
        away = {day: (day - self.today).days * self.lean.value for day in candidates}
        return min(candidates, key=lambda day: (away[day] < -slack, away[day]))

    def _year(self, parts: dict[str, str]) -> int | None:
        if text := parts.get("year"):
            year = number(text) + (2000 if number(text) < 100 else 0)
            if not FIRST_YEAR <= year <= LAST_YEAR:
                raise ValueError(text)
            return year
        return self.today.year + _step(parts["years"]) if parts.get("years") else None

    def dated(self, parts: dict[str, str]) -> DateRange:
        """A day or a month, whose year or month may be left out."""
        day, year, name = number(parts.get("day") or "1"), self._year(parts), parts.get("month", "")
        if name:
            month = _MONTHS.index(name[:3].lower()) + 1 if name[:3].lower() in _MONTHS else number(name)
            years = [year] if year else [self.today.year + offset for offset in (-1, 0, 1)]
            first = self._nearest([date(each, month, 1) for each in years], 62 if self.lean is Lean.AHEAD else 0)
        elif "step" in parts:
            first = self.today + relativedelta(months=_step(parts["step"]), day=1)
        else:
            months = [(self.start or self.today) + relativedelta(months=offset, day=day) for offset in (-1, 0, 1)]
            first = self._nearest(months, 0).replace(day=1)
        return _day(first.replace(day=day)) if "day" in parts else DateRange(first, last_of_month(first), "month")

    def near(self, parts: dict[str, str]) -> DateRange:
        return _day(self.today + timedelta(_NEAR_DAYS[parts["word"].lower()]))

    def pair(self, parts: dict[str, str]) -> DateRange:
        first = self.today + timedelta(_NEAR_DAYS[parts["word"]])
        return DateRange(first, first + timedelta(1), "other")

    def weekday(self, parts: dict[str, str]) -> DateRange:
        name, step = parts["weekday"].lower(), parts.get("step", "").lower()
        index = _WEEKDAYS.index(name[:3]) if name[:3] in _WEEKDAYS else 6 if name in "日天" else number(name) - 1
        day = _week(self.start or self.today).first + timedelta(index)
        if step in ("", "coming", "this coming", "this past") or (step == "this" and self.lean is Lean.AHEAD):
            return _day(self._nearest([day + timedelta(weeks=offset) for offset in (-1, 0, 1)], 0))
        return _day(_week(self.today).first + timedelta(index + 7 * _step(step)))

    def week(self, parts: dict[str, str]) -> DateRange:
        week = _week(self.today + timedelta(weeks=_step(parts.get("step"))))
        return DateRange(week.last - timedelta(1), week.last, "other") if "end" in parts else week

    def year(self, parts: dict[str, str]) -> DateRange:
        year = self._year(parts) or self.today.year
        return DateRange(date(year, 1, 1), date(year, 12, 31), "year")

    def counted(self, parts: dict[str, str]) -> DateRange:
        """Three days ago, in two weeks, the last seven days."""
        count = number(parts["count"]) if "count" in parts else 7
        days = count * (7 if has("周|星期|礼拜|week", parts.get("unit", "")) else 1)
        sign = -1 if has("前|近|过去|ago|last|past|recent|lately", parts["way"]) else 1
        if has("^(?:[以之]?[前后]|ago|in)$", parts["way"]):
            return _day(self.today + timedelta(sign * days))
        ends = sorted((self.today, self.today + timedelta(sign * (days - 1))))
        return DateRange(ends[0], ends[1], "other" if "count" in parts else "vague")

    def festival(self, parts: dict[str, str]) -> DateRange:
        first, last = next(days for name, days in _FESTIVALS.items() if has(name, parts["name"] + parts["rest"]))
        year = self._year(parts) or self.today.year + (date(self.today.year, *last) < self.today)
        return DateRange(date(year, *first), date(year, *last), "vague")


_Read = Callable[[_DateReader, dict[str, str]], DateRange]
# Where several start at one place, the first listed wins.
_PHRASES: list[tuple[str, _Read]] = [
    (r"(?<![\w#])(?P<year>(?:19|20)\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)[日号T]?", _DateReader.dated),
    (r"(?<![\w#])(?P<year>(?:19|20)\d\d)[-/.](?P<month>\d\d?)(?!\d)(?:月份?)?", _DateReader.dated),
    (
        rf"(?:{_YEAR})?(?P<month>{N}) ?月份? ?{_DAY}(?: ?[日号]|(?:(?<=\d)|(?=[到至上下,]|$)){_NOT_A_TIME})",
        _DateReader.dated,
    ),
    (rf"(?:{_YEAR})?(?P<month>{N}) ?月份?", _DateReader.dated),
    (rf"{_STEP}月的?{_DAY}[日号]", _DateReader.dated),
    (rf"{_STEP}月份?", _DateReader.dated),
    (rf"{_MONTH_NAME} ?(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?\b{_NOT_A_TIME}{_ENGLISH_YEAR}", _DateReader.dated),
    (rf"{_NTH} (?:of )?{_MONTH_NAME}(?! ?\d\d?(?:st|nd|rd|th)\b){_ENGLISH_YEAR}", _DateReader.dated),
    (rf"{_MONTH_NAME}{_ENGLISH_YEAR}", _DateReader.dated),
    (rf"(?:{_NTH} (?:of )?)?{_ENGLISH_STEP} month\b", _DateReader.dated),
    (r"(?<![\w#:./])(?P<month>\d\d?)/(?P<year>20\d\d)\b", _DateReader.dated),
    (r"(?<![\w#:./])(?P<month>\d\d?)/(?P<day>\d\d?)(?:/(?P<year>\d{4}))?(?![\d/])[日号]?", _DateReader.dated),
    (rf"(?<![\w#:.])(?P<month>\d\d?)\.(?P<day>\d\d?)(?![\d.]){_NOT_A_TIME}[日号]?", _DateReader.dated),
    (rf"(?<!预[订定约])(?<!申请)(?<![\w#]){_DAY}[日号]{_NOT_A_DAY}", _DateReader.dated),
    (
        rf"(?<![\w#]){_DAY}[日号](?=[上下中晚早的]|{_TO}| ?{N}[点:]|[请休加调])(?!的?(?:预[订定约]|申请))",
        _DateReader.dated,
    ),
    (r"\b(?P<day>\d\d?)(?:st|nd|rd|th)\b(?! (?:one|floor|booking|request))", _DateReader.dated),
    (r"(?P<word>今(?=明)|明(?=后)|昨(?=今))[今明后]两?天", _DateReader.pair),
    (r"(?P<word>大?[前后]天|[今明昨][天日儿]|[今明昨](?=早(?!退)|晚(?!到)))个?", _DateReader.near),
    (r"\b(?P<word>day (?:after tomorrow|before yesterday)|today|tomorrow|yesterday)\b", _DateReader.near),
    (r"\b(?P<word>this(?= (?:morning|afternoon|evening))|last(?= night)|to(?=night))", _DateReader.near),
    (
        rf"(?:{_STEP})?{_WEEK}(?:的?{_WEEK})?(?P<weekday>[一二三四五六日天]|[1-7](?![\d:点个]))(?![点次])",
        _DateReader.weekday,
    ),
    (rf"{_ENGLISH_STEP} week(?:'s| on|,)? {_WEEKDAY_NAME}", _DateReader.weekday),
    (rf"{_WEEKDAY_NAME} (?:of )?{_ENGLISH_STEP} week\b", _DateReader.weekday),
    (rf"(?:{_ENGLISH_STEP} )?{_WEEKDAY_NAME}", _DateReader.weekday),
    (rf"(?:{_STEP})?(?P<end>周末)", _DateReader.week),
    (rf"{_STEP}{_WEEK}", _DateReader.week),
    (rf"{_ENGLISH_STEP} week(?P<end>end)?\b", _DateReader.week),
    (rf"(?P<way>最近|近|过去|未来|接下来)的?(?:(?P<count>{N})|几)个?(?P<unit>天|{_WEEK})", _DateReader.counted),
    (rf"(?P<count>{N})个?(?P<unit>天|{_WEEK})(?P<way>[以之]?[前后])", _DateReader.counted),
    (rf"\b(?P<way>last|past|next|in) (?:(?P<count>{N})|few) (?P<unit>days?|weeks?)\b", _DateReader.counted),
    (rf"(?P<count>{N}) (?P<unit>days?|weeks?) (?P<way>ago)", _DateReader.counted),
    (
        rf"(?:{_YEAR})?(?P<name>{'|'.join(_FESTIVALS)})(?=(?P<rest>.?)){_ENGLISH_YEAR.replace('<', '<en_')}",
        _DateReader.festival,
    ),
    (
        r"(?P<year>(?<!\d)(?:19|20|)\d\d|二[零〇]..)年(?!假|休)度?|(?P<years>[今去前明本])年(?!假(?!期)|休)度?",
        _DateReader.year,
    ),
    (r"\b(?P<years>last|this|next) year\b|(?<![\w#])(?<!booking )(?<!request )(?P<year>20[2-4]\d)\b", _DateReader.year),
]
# Ranges whose one end is a bare number are spelt out first: 25到27号, Jan 25-27, 25-27 Jan, 周一到三.
_SHORT_RANGES = [
    (rf"(?<![\w#:/.-])({N})({_TO}{N}[日号])", r"\1号\2"),
    (rf"(?<![\w#:/.-])({N})({_TO}{N}月(?!份?{N}))", r"\1月\2"),
    (
        rf"({_MONTH_NAME} ?\d\d?(?:st|nd|rd|th)?(?:{_TO}| and | ?& ?)\d\d?)\b(?! [a-z]{{3}}\w* \d{{4}}){_NOT_A_TIME}",
        r"\1th",
    ),
    (rf"(?<![\w#:])(\d\d?)(?:st|nd|rd|th)?((?:{_TO}| and )\d\d?(?:st|nd|rd|th)? (?:of )?({_MONTH_NAME}))", r"\1 \3\2"),
    (rf"({_WEEK}[一二三四五六][到至&])([二三四五六日])(?![点十月号])", r"\1周\2"),
]


def _date_phrases(text: str) -> Iterator[tuple[re.Match[str], _Read]]:
    """From left to right. A pattern searches again only once its match is passed, so each reads the text once."""
    ahead = [(match, read) for source, read in _PHRASES if (match := pattern(source).search(text))]
    while ahead:
        first = min(ahead, key=lambda each: each[0].start())
        yield first
        end = first[0].end()
        ahead = [
            (match, read)
            for earlier, read in ahead
            if (match := earlier if earlier.start() >= end else earlier.re.search(text, end))
        ]


def _read_dates(text: str, calendar: _DateReader, when: When) -> str:
    marked, position, follows_weekday = "", 0, False
    for match, read in _date_phrases(text):
        parts = {name.removeprefix("en_"): value for name, value in match.groupdict().items() if value is not None}
        gap, position = text[position : match.start()], match.end()
        before = when.spans[-1] if when.spans and marked else None
        is_range = has(rf"^(?:{_PERIOD}|[\d:点半 ]|[ap]m)*(?:起|开始)?,?(?:请|休|一直)?{_TO}$", gap)
        is_list = has(r"^ ?(?:[和跟及与,&(]|and|) ?(?:the )?$", gap)
        calendar.start = before.first if before and (is_range or is_list) else None
        try:
            span = read(calendar, parts)
        except (ValueError, OverflowError):
            when.impossible, marked = match[0].strip(), f"{marked}{gap}Ⓓ"
            continue
        is_its_date = follows_weekday and read is _DateReader.dated and has(r"^[ ,(]*(?:the )?$", gap)
        follows_weekday = read is _DateReader.weekday and "step" not in parts
        if before and is_its_date and span.unit == "day" and span.first.weekday() == before.first.weekday():
            when.spans[-1] = span
        elif before and is_list and (joined := _joined(before, span)):
            when.spans[-1] = joined
        elif before and is_range and has(rf"^{_TO}$", gap):
            when.spans[-1] = DateRange(before.first, span.last, "other")
            when.impossible = when.impossible or (match[0] if span.last < before.first else None)
        else:
            when.spans.append(span)
            marked += gap + ("Ⓓ" if span.unit == "day" else "Ⓢ")
    return marked + text[position:]


def _joined(before: DateRange, after: DateRange) -> DateRange | None:
    """Two phrases side by side that make one: 1月15日周五, or 周四和周五."""
    if before.first <= after.first <= after.last <= before.last:
        return after
    if after.first - before.last == timedelta(1) and after.unit == "day":
        return DateRange(before.first, after.last, "other")
    return None


def _read_length(match: re.Match[str], when: When) -> str:
    count = match["count"] or ""
    amount = float(count) if "." in count else number(count) if pattern(N).fullmatch(count) else float(bool(count))
    amount = amount * (not has("half", count)) + 0.5 * has("半|half", match[0])
    if has("天|日|day", match["unit"]):
        when.days = amount
    elif has(f"{_WEEK}|week", match["unit"]):
        when.days = amount * 5
    else:
        when.minutes = (when.minutes or 0) + round(amount * (1 if has("分|min", match["unit"]) else 60))
    return "Ⓛ"


_LENGTH = (
    rf"(?:(?P<count>\d+\.\d+|{N}|\bhalf(?: an?|(?=-))|\ban?\b)(?: and a half)?[ -]?个?半?|半个?)"
    rf"(?P<unit>小时|钟头|分钟|天|工作日|{_WEEK}(?![会报例])|(?:hours?|hrs?|h|minutes?|mins?|days?|weeks?)\b)(?:半"
    r"| and a half)?"
)


def _clock(match: re.Match[str], period: str) -> Clock:
    digits = match["hour"] or match["h"] or match["oclock"] or "12"
    hour = number(digits)
    minute = {"半": 30, "一刻": 15, "三刻": 45}.get(match["part"]) or number(match["minute"] or match["m"] or "0")
    period = match["half"] or period
    if minute > 59 or hour * 60 + minute > 24 * 60 or (match["half"] and hour > 12 and period in "aA"):
        raise ValueError(match[0])
    if has("^p$|下午|晚|夜|afternoon|evening|night", period) or (period == "中午" and hour < 6):
        hour += 12 if hour < 12 or (hour == 12 and has("晚|夜|night", period)) else 0
    elif has("^a$|凌晨", period):
        hour %= 12
    return Clock(hour * 60 + minute, bool(period or match["noon"]) or hour > 12 or digits.startswith("0"))


def _read_clocks(text: str, when: When) -> str:
    text = pattern(rf"\bhalf past ({N})").sub(r"\1点半", text)
    text = pattern(rf"\b(?:a )?quarter past ({N})").sub(r"\1点一刻", text)
    text = pattern(rf"({_BARE_HOUR})(?=(?:{_TO}| and )(?:{N} ?(?:[点:]|[ap]\.?m\b|o'?clock)|noon))").sub(r"\1点", text)
    text = pattern(rf"((?:[ⒹⓈ]|{_PERIOD}|\bfrom|\bbetween),? ?{N})((?:{_TO}| and ){_BARE_HOUR})").sub(r"\1点\2点", text)
    text = pattern(
        rf"((?:点(?:半|一刻)?|:\d\d|\d ?[ap]m){_TO}|\b(?:at|until|till) )({_BARE_HOUR})(?! ?(?:[点时]|[ap]\.?m\b|o'?c))"
    ).sub(r"\1\2点", text)
    text = pattern(rf"({N})((?:{_TO}){_BARE_HOUR})(?= (?:on |in the )?(?:Ⓓ|{_PERIOD}))").sub(r"\1点\2点", text)
    periods = list(pattern(_PERIOD).finditer(text))
    marked, position = "", 0
    for match in pattern(_CLOCK).finditer(text):
        # A period counts for the next time after it or, in English, for the times before it.
        own = [each[0] for each in periods if position <= each.start() < match.start()]
        later = [each[0] for each in periods if each.start() >= match.end() and each[0].isascii()]
        with suppress(ValueError):
            when.clocks.append(_clock(match, "".join(own[-1:] or later[:1])))
            marked, position = marked + text[position : match.start()] + "Ⓣ", match.end()
        if position != match.end():
            when.impossible = match[0]
    halves = {
        "am" if has("[早晨]|上午|morning", each[0]) else "pm" if has("下午|after", each[0]) else "" for each in periods
    }
    when.half = halves.pop() or None if len(halves) == 1 else None
    return marked + text[position:]


def read_times(text: str, today: date, lean: Lean) -> When:
    when = When()
    for source, spelt_out in _SHORT_RANGES:
        text = pattern(source).sub(spelt_out, text)
    text = _read_dates(text, _DateReader(today, lean), when)
    text = pattern(_LENGTH).sub(lambda match: _read_length(match, when), text)
    when.marked = _read_clocks(text, when)
    return when
