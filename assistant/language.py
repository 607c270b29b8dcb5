"""Which language to answer in."""

import re

_QUOTED = re.compile(r'“[^“”]*”|"[^"]*"|「[^「」]*」|《[^《》]*》')
_HAN = re.compile("[\u4e00-\u9fff]")
_WORD = re.compile(r"(?<![a-z0-9])(?!(?:ok|am|pm|hr|id)(?![a-z]))[a-z]{2,}(?![a-z0-9])")
# Names and subjects cross between the languages, but the small words that hold a sentence together do not.
_CHINESE_GLUE = re.compile("[的了吗呢吧我你请帮查订把给到在是有个点号月]")
_ENGLISH_GLUE = frozenset(
    "the an of for in on at to from by with and is are was were has have did do does my me who what when how "  # noqa: SIM905
    "this last next please show list check find book cancel approve".split()
)


def supported(code: str | None) -> str:
    return "zh-hans" if (code or "").lower().startswith("zh") else "en"


def of_reply(message: str, earlier: str | None, requested: str) -> str:
    """The message's language where that is clear; else the conversation's so far; else the request's."""
    text = _QUOTED.sub(" ", message.lower())
    han, words = len(_HAN.findall(text)), _WORD.findall(text)
    chinese, english = len(_CHINESE_GLUE.findall(text)), sum(word in _ENGLISH_GLUE for word in words)
    if chinese != english:
        return "zh-hans" if chinese > english else "en"
    # A name or a single word, given in reply, says nothing.
    if han > (3 if earlier or words else 0):
        return "zh-hans"
    if len(words) > (2 if earlier else 0):
        return "en"
    return earlier or supported(requested)
