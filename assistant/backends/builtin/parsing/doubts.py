"""Tells an order from talk about an action. Only an order may lead to a write."""

import re
from dataclasses import dataclass
from typing import Literal

from assistant.backends.builtin.parsing.names import SOMEONE_ELSE, SOMEONE_UNNAMED, names_in
from assistant.backends.builtin.parsing.text import HAN, either, english, find, has, without

# "asked" and "told" are about facts, which a read can show. "how" is about the action itself.
Doubt = Literal["refused", "how", "supposed", "asked", "told", "several", "unchangeable"]

_BREAK = (
    r"[,;!?:]|\.(?!\d)| - |\b(?:so|but|and then|because|since|as(?= (?:i|we|it|the|he|she|my)\b))\b|但是|不过|所以|因为"
)
_MARKS = "ⒹⓈⓉⓁⓇⓅⓃ"
POLITE = either(
    r"(?:能不能|可不可以|能否|可否|可以|能|方便)(?:麻烦你?|请你?)?[帮给替]|帮[我忙]|麻烦|给我|替我",
    english("(?:can|could|would|will) you|please|kindly|(?:can|could|may) (?:i|we) (?:get|have|grab)"),
)
# A question mark that only softens an order.
_TAG = r"(?:好|行|可以|成|ok)[吗么不嘛]\??|好不好|行不行|\b(?:ok(?:ay)?|will you|would you|can you|could you)\?"
# One that ends the message, or has only thanks after it. Any earlier one may be a second thought.
_CLOSING_MARK = r"(?<!\?)\?++(?:\W*(?:thanks|thank you|thx|谢谢你?|谢了|多谢)\W*)?$"
# These negate the verb from anywhere in its clause.
_STRONG_NO = either(
    r"(?<![特分区个级类告识差性])别(?![的人])|(?<!要)不要(?!了)|(?<!用)不用(?!了)",
    r"不必|不需要|无需|无须|甭|勿|禁止|不许|暂不|先不|暂缓|不急",
    english("not|never|no need|no(?= [a-z]+ing)|hold off|stop|avoid|without|nobody|no one"),
    r"n't\b",
)
# These do so only from before it: 不想请假, 还没到封账的时候.
_WEAK_NO = r"[不没未]|懒得|拒绝|放弃|忘[了记]*$"
# Unless they are part of a question, or of the reason that is given.
_NOT_A_NO = either(
    r"(.)[不没]\1|可不可以|没问题|不好意思|未来",
    r"不舒服|不适|不在|[来去到]不了|[没未](?:有|能)?(?:来上班|打.{0,2}卡|空|电|带)",
)
# These negate a detail, or nothing.
_HARMLESS_NO = either(
    r"不要?公开|[别不][要]?让[别其]他?人(?:看到?见?|知道)|不[要用需]+(?:投影仪?|白板|视频|加班费|钱|调休)|别忘[了记]",
    r"don't forget to|(?:don't|no longer) need(?= (?:it|the|that|booking|Ⓡ))|if you don't mind",
)
_TAKEN_BACK = either(
    r"算了|等[等下一会]|再说|先[放缓别不]|不用了|开玩笑|逗你|才怪|不对|(?<!是)不是|还没[定想]|不确定|待定",
    english("never ?mind|wait|not (?:yet|now|sure)|scratch that|kidding|forget it|hold on|actually,? no"),
    r"^\W*(?:no|[哦啊额]?不)\W*$",
)
_SUPPOSED = either(
    r"如果|要是|假如|假设|假使|万一|若是?|的话|比如|例如",
    r"可能|也许|或许|说不定|考虑|犹豫|纠结|[好真]想|希望能|本来|原本|差点|要不要|该不该|还是(?!.*吧)",
    english("if|suppos(?:e|ing)|assuming|imagine|hypothetically|in case|unless|whether|for example"),
    english("maybe|might|perhaps|probably|thinking|considering|wonder(?:ing)?"),
)
# Conditions that the tool checks anyway, or that are only manners.
_HARMLESS_IF = either(
    r"(?:如果|要是|若)?(?:可以|方便|有?空着?|没人用?|[有遇]?冲突)(?:的话|就)",
    r"(?:如果|要是|如|若)(?:可以|方便|有?空|没人|[有遇]?冲突)|还是(?=[老原照]|一样|不变)",
    r"\bif (?:possible|you (?:can|could)|so|there (?:is|are) (?:a |any )?(?:conflict|clash))",
    r"\bif (?:(?:it's|it is|that's|Ⓡ is) )?(?:free|available|ok)",
)
_REPORTED = either(
    r"(?<![再虽])说(?![明一下])|告诉|听[讲闻]|提到|[让叫催问]我|建议|通知|写着",
    english("said|says?|told|tells|asked|asks|mentioned|heard|suggest(?:s|ed)|wrote|claims?"),
)
# The action is only what a text, or a word to someone, should say.
_WRITING = either(
    r"(?:写|拟|起草|编|发)[^,;]{0,8}(?:邮件|消息|信息|短信|微信|通知|公告|文案|话术|封信)|翻译成|润色",
    r"[跟和给向][^,;]{1,8}(?:说|讲|打个?招呼)一?[声下]|转[告达]",
    english(r"(?:write|draft|compose|send) (?:\w+ ){0,4}(?:e-?mail|message|note|letter|text|announcement)|translate"),
)
_HOW = either(
    r"怎么(?!样)|怎样|咋(?!样)|如何|在哪|哪[里儿]|找谁|为什么|为啥",
    r"流程|步骤|规[则定]|政策|制度|条件|意思|影响|后果|会怎|会不会|模板",
    r"能不能|可不可以|能否|可否|需不需要|用不用|(?:能|可以|需要|必须|要|得|该|用|会(?!议)).*[吗么嘛?]",
    english("how(?! many| much)|why|where|policy|rules?|what (?:happens|does|would|will)|possible|allowed|would"),
    english("(?:can|could|may|should|shall|must) (?:i|we)|(?<!what )do (?:i|we) (?:need|have to)"),
)
_ASKED = either(
    r"[吗么呢]|[了过]没|没有?\W*$|有没有|是不是|是否|(.)[不没]\1|谁|哪|啥|几[点天次个号]|多少|多久|何时|来着|\?",
    r"^\W*" + english("who|what|when|which|how|did|does|is|are|was|were|has|am|(?:have|do) (?:i|we|you)"),
)
_LOOKING = r"(?<![检审调抽])查|(?<![给来去])看(?![病房望医牙])|瞅|瞧|(?<!请)问[一下问]|了解|列[出一]|显示|统计|导出|搜"
_LATER = either(
    r"提醒|记得|待会|等会|一会|过会|稍后|回头|晚点|改天|到时候?再|[以之]后再|再说|^等",
    english("remind|later|once|when|after that"),
)
# 再 after a time or an event puts the verb off: 明天再批, 问完再订.
_NOT_UNTIL = r"[^后我请烦想要你能以就那 ]再[去来给帮他她把]*$"
# After the verb, these make it the subject of a remark: 明天请假不合适, 订A301之前.
_REMARK = r"的(?:人|是|同事|员工|有)|不[合太行好划]|[太很挺真](?:难|麻烦|方便|好|[早晚]了)|是[不个]|[^ⒹⓉ][之以]前"
_ENGLISH_REMARK = r"^(?!.*\b(?:that|which|who|if|id|number|it)\b).*" + english("was|were|is|failed|seems|has been")
_DONE = r"已经?|刚(?![刚才]?[到来进那这的订提])|曾经|被|早就|经常|总是|老是|一般|通常|平时"
_DONE_ONCE = r"(?:上[次回]|那[次回天]|当时)我?$"
_A_THIRD_PERSON = either(SOMEONE_ELSE, SOMEONE_UNNAMED, "Ⓟ|[小老][王李张刘陈杨黄赵吴周]")
# An English order has nothing before its verb but these.
_LEAD_IN_WORDS = english(
    "hi|hey|hello|morning|afternoon|ok(?:ay)?|yes|yeah|sure|great|thanks|now|just|also|then|and|go|ahead|do|quickly",
    "actually|i|we|d|m|(?:ll|will) be|would|like|love|wants?|need|have|got|gotta|wish|to|let|s|us|me|help|time|am",
    "(?:can|could|may) (?:i|we)|here|for|on|from|at|every|each|starting|in|the|booking|request|room|next|this",
    "leaving|arrived|heading|home|out|done",
)
_LEAD_IN = rf"^(?:\W|[{_MARKS}]|{_LEAD_IN_WORDS})*$"


@dataclass(frozen=True)
class Mention:
    """A verb in marked text, with the clause around it."""

    earlier: str
    before: str
    verb: str
    after: str
    later: str

    @classmethod
    def of(cls, match: re.Match[str]) -> "Mention":
        head, tail = match.string[: match.start()], match.string[match.end() :]
        start = max((each.end() for each in re.finditer(_BREAK, head, re.IGNORECASE | re.ASCII)), default=0)
        stop = find(_BREAK, tail)
        end = (stop.end() if stop[0] == "?" else stop.start()) if stop else len(tail)
        return cls(head[:start], head[start:], match[0], tail[:end], tail[end:])

    @property
    def clause(self) -> str:
        return self.before + self.verb + self.after

    @property
    def whole(self) -> str:
        return self.earlier + self.clause + self.later


def is_refusal(text: str) -> bool:
    return has(f"{_STRONG_NO}|{_TAKEN_BACK}", without(_HARMLESS_NO, text))


def is_supposed(text: str) -> bool:
    return has(_SUPPOSED, without(_HARMLESS_IF, text))


def is_question(text: str) -> bool:
    return has(f"{_HOW}|{_ASKED}", without(_TAG, text))


def _is_refused(mention: Mention) -> bool:
    before, later = without(_HARMLESS_NO, mention.before), without(_HARMLESS_NO, mention.later)
    return (
        has(_STRONG_NO, before + without(_HARMLESS_NO, mention.after))
        or has(_WEAK_NO, without(_NOT_A_NO, before))
        or has(rf"(?:{_STRONG_NO})\W*$", without(r"not \w+", mention.earlier))
        or any(has(_TAKEN_BACK, clause) for clause in [mention.after, *re.split("[,;.]", later)])
    )


def _question(mention: Mention) -> Doubt | None:
    clause, later = without(_TAG, mention.clause), without(_TAG, mention.later)
    if has(POLITE, mention.before + mention.verb) or has(r"\bplease\b", mention.after):
        # The question of "能帮我订一下吗" or "could you book it?" is only manners.
        clause = without(
            rf"{POLITE}|(?<![了过])[吗么嘛]\W*$|\?|\b(?:can|could|may) (?:i|we)\b",
            without(r"(?<=[^了过][吗么嘛])\?", clause),
        )
        later = without(_CLOSING_MARK, later) if "?" not in mention.after else later
    clause = without(r"\b(?:i|we) would (?:like|love)", clause)
    if has(r"(?<![没只所])有(?!什么[影后要规]).*[吗没么]\W*$", clause):
        return "asked"
    if (
        has(_HOW, clause)
        or has(_HOW, later)
        or has(r"(?:怎么|如何|请问|how)\W*$", mention.earlier) > has(POLITE, mention.clause)
    ):
        return "how"
    return "asked" if has(_ASKED, clause) or has(_ASKED, without(r"^\W+", later)) else None


def _is_statement(mention: Mention) -> bool:
    if has("^[a-z]", mention.verb):
        lead_in = re.split(rf"{POLITE}|\band\b", mention.before, flags=re.IGNORECASE | re.ASCII)[-1]
        # "I'm approving it" acts, but "approving it took a while" only talks.
        if has(r"^(?:approv|reject)ing", mention.verb) and not has(r"\bi(?:'m| am) $", mention.before):
            return True
        is_order = has(_LEAD_IN, lead_in) or has(HAN, lead_in[-1:])
        return not is_order or has(_ENGLISH_REMARK, mention.after)
    is_urged = has("吧|呗", mention.after) or (
        has(r"[把帮给替将都全]|麻烦|直接|可以", mention.before)
        and not has(r"^Ⓓ?[我他她]Ⓓ?[把将都全给]", mention.before)
    )
    is_past = has("^[好完]?[了过]|^错|^成功|^失败|^不[了上到着成掉]", mention.after) or has(
        "[^不].?[了过].", mention.verb
    )
    subject = "" if is_urged or has("的|Ⓝ|申请|假", mention.before) else mention.before
    is_of_another = has(_A_THIRD_PERSON, subject) or any(
        name.certainty == "whole" and name.kind == "person" for name in names_in(subject, [])
    )
    is_done = has(f"{_DONE}|{_DONE_ONCE}", mention.before)
    return (is_past and not is_urged) or is_done or has(_REMARK, mention.after) or is_of_another


def doubt_about(mention: Mention) -> Doubt | None:
    """Why this is not an order, if it is not."""
    question = _question(mention)
    if not question and _is_refused(mention):
        return "refused"
    if is_supposed(mention.whole) or has(_REPORTED, mention.before) or has(rf"(?:{_REPORTED})\W*$", mention.earlier):
        return "supposed"
    if has(_WRITING, mention.earlier + mention.clause):
        return "supposed"
    if question or has(_LOOKING, mention.before):
        return question or "asked"
    if has(_LATER, mention.clause) or has(_NOT_UNTIL, mention.before):
        return "supposed"
    return "told" if _is_statement(mention) else None


_PUNCH_FILLER = (
    r"(?:[请我要想来先就快再你好早Ⓓ的 ]|帮忙|麻烦|现在|马上|赶紧|立刻|直接|顺便|需要|[上下]班|早上"
    r"|到岗|能不能|可以|能){0,12}"
)
_PUNCH_LEAD_IN = rf"(?:^|[了啦咯喽 ]){_PUNCH_FILLER}(?:[帮给替为代][^,;]{{1,8}}{_PUNCH_FILLER}){{0,2}}$"
_PUNCH_TAIL = (
    r"^(?:\W|[ⒹⓅ]|[吧啦呀啊哈呗哦咯喽吗]|一下|打卡|[上下]班了?|走人|回家|谢谢你?|谢了|多谢|好吗"
    r"|\b(?:please|now|right|thanks|thx|thank you|the|day|work|me|this|morning)\b|\bfor\b.*)*$"
)


def doubt_about_punch(mention: Mention) -> Doubt | None:
    """A punch is made at once, with no confirmation, so every word around it must be a known one."""
    if is_refusal(
        without(r"\b(?:isn't|not) working|(?:can't|couldn't|didn't|without) [^,;.]*", mention.earlier + mention.later)
    ):
        return "refused"
    if has(
        rf"{_LATER}|{_REPORTED}|[以之]后|时候|[ⓈⓉⓁ]|每|自动|\b(?:every|after|before|until|soon|on (?:my|the) way)\b"
        r"|路上|还没到",
        mention.whole,
    ):
        return "supposed"
    is_plain = has("^[a-z]", mention.verb) or has(_PUNCH_LEAD_IN, mention.before)
    return None if is_plain and has(_PUNCH_TAIL, mention.after) and not has("了再", mention.before) else "told"
