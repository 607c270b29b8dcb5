"""From the dates and times in a request to the ones that a tool takes."""

from datetime import date

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.parsing.details import ParsedMessage, without_details
from assistant.backends.builtin.parsing.text import NUMBER, either, has, without
from assistant.backends.builtin.parsing.times import Clock, DateRange

NOON, DAY = 12 * 60, 24 * 60
# Nobody means 3 am by "三点": up to this hour, an office time is in the afternoon.
_OFFICE_OPENS = 8 * 60
VAGUE = r"或者?|还是|左右的样子|随便|[哪某]天|找一?[天个]时间|\b(?:or|sometime|some time|whenever|either)\b"
_JOINED = r" ?(?:[到至和或跟及~/&-]|to|through|thru|until|till|and|or) ?(?:the )?"
# Words that make a date or time another than the one read: "下个月第一个周一", "the day after Friday", "ten to 3".
_QUALIFIED = either(
    r"(?:第.|最后一?)个Ⓓ|Ⓓ的?(?:前一|后一|次日|第二天)|Ⓓ的?[前后]Ⓛ|Ⓓ[之以][前后]|除了?Ⓓ|Ⓓ除外|[节年][前后]|农历|阴历",
    r"差.{0,3}Ⓣ|Ⓣ差|(?:第.|隔.?|后一?个)Ⓓ(?<!隔Ⓓ)",
    r"\b(?:after|before|except|excluding|but not|following|first|second|third) (?:on |the )?[ⒹⓈ]|Ⓓ after\b",
    r"(?:Ⓛ|quarter|five|ten|twenty) (?:from Ⓓ|(?:past|before|after) Ⓣ)|quarter to",
    r"Ⓣ ?(?:[ep][sd]t|utc|gmt|cet)\b",
    # Several weekdays in one series
    r"(?:每个?|every )(?:Ⓢ|Ⓓ[一二三四五六]|Ⓓ ?(?:[和跟与及&]|and) ?Ⓓ)",
    # A number that is joined to one, and was not read with it
    rf"[ⒹⓉ]{_JOINED}{NUMBER}(?![起下])|{NUMBER}{_JOINED}[ⒹⓉ]",
)


def require_plain_times(exchange: Exchange, request: ParsedMessage) -> None:
    if has(_QUALIFIED, without_details(request.words)):
        request.spans, request.clocks, request.words = (
            [],
            [],
            without("[ⒹⓈⓉⓁ]|[节年][前后]|[农阴]历|quarter", request.words),
        )
        exchange.ask("date", _("I am not sure when you mean. Please give the date, and any times, in plain figures."))


def clock_text(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def minutes_of(text: str) -> int:
    return int(text[:2]) * 60 + int(text[3:5])


def office_time(clock: Clock, half: str | None = None) -> int:
    if clock.certain or clock.minutes >= NOON or half == "am":
        return clock.minutes
    return clock.minutes + NOON * (half == "pm" or clock.minutes < _OFFICE_OPENS)


def hours(request: ParsedMessage, half: str | None = None) -> tuple[int | None, int | None]:
    """The start and the end in minutes. An end that could be either half of the day is the next one after the start."""
    if not request.clocks:
        return None, None
    first, last = request.clocks[0], request.clocks[-1]
    start = office_time(first, half)
    if len(request.clocks) == 1:
        return start, start + request.minutes if request.minutes else None
    if last.certain and not first.certain:
        # In "9-11pm" the end says which half both are in.
        start = (
            first.minutes + NOON
            if first.minutes + NOON < last.minutes <= first.minutes + NOON + 6 * 60
            else first.minutes
        )
    return start, last.minutes + NOON * (not last.certain and last.minutes <= start and last.minutes <= NOON)


def overall(request: ParsedMessage) -> DateRange | None:
    """From the first date named to the last."""
    if len(request.spans) < 2:
        return next(iter(request.spans), None)
    return DateRange(min(span.first for span in request.spans), max(span.last for span in request.spans), "other")


def month_of(exchange: Exchange) -> str | None:
    span = overall(exchange.request)
    if span and (span.first.year, span.first.month) != (span.last.year, span.last.month):
        exchange.ask("date", _("I can show one month at a time. Which month?"))
    return f"{span.first:%Y-%m}" if span else None


def one_day(exchange: Exchange, request: ParsedMessage) -> date | None:
    """The day named, if any. A week, or a choice of days, gets a question."""
    if request.spans and (len(request.spans) > 1 or request.spans[0].first != request.spans[0].last):
        request.spans = []
        exchange.ask("date", _("On which day exactly?"))
    return request.spans[0].first if request.spans else None


def require_one_time(exchange: Exchange, request: ParsedMessage) -> None:
    start, end = hours(request, request.half)
    # "2点到3点，两小时": one of the two is a slip.
    is_at_odds = request.minutes and start and end and request.intent == "book" and end - start != request.minutes
    if (
        is_at_odds
        or len(request.clocks) > 2
        or (len(request.clocks) == 2 and has(rf"Ⓣ[^Ⓣ;]*(?:{VAGUE}|不行|不是)[^Ⓣ;]*Ⓣ[^Ⓣ]*$", request.words))
    ):
        request.clocks, request.minutes = [], None
        exchange.ask("time", _("From what time to what time?"))
