"""The table of intents, as patterns over marked text, and the choice among them."""

from dataclasses import dataclass

from assistant.builtin.doubts import POLITE, Doubt, Mention, doubt_about, doubt_about_punch
from assistant.builtin.text import HAN, has, pattern
from assistant.builtin.times import Lean

ROOM = r"Ⓡ|会议[室厅]|[洽会]?[谈客]室|培训室|房间|屋子?|场地|[^餐客大]厅|(?:board|\b)rooms?\b"
BOOKING = (
    r"预[订定约]|[订定约]的|会议|(?<![一等待过机不])会(?![儿不])|面试|评审|培训"
    r"|\b(?:bookings?|reservations?|meetings?|stand-?ups?|series|slot)\b"
)
LEAVE = (
    r"假|调休|倒休|补休|年休|\b(?:leave|vacation|pto|holiday|sick|lieu|toil|comp (?:time|day)|annual|personal day"
    r"|(?:days?|time|Ⓛ|Ⓓ|Ⓢ|morning|afternoon) off)\b|[ⒹⓁⓈ] off\b"
)
OTHER_KINDS = (
    r"加班|外勤|出差|外出|公出|补[卡签]|\b(?:overtime|ot|off-?site|business trip|field work"
    r"|(?:client|customer|site) visit|correction)\b"
)
REQUEST = rf"申请|审批|单子|{LEAVE}|{OTHER_KINDS}|\b(?:requests?|applications?)\b"
REJECT = (
    r"驳回|驳了|驳掉|拒绝|拒[了掉]|否决|打回|退回|不(?:予|能)?(?:同意|批准?|通过|准)(?![了过])"
    r"|\b(?:reject|decline|deny|refuse|turn (?:\S+ ){0,3}down)\b"
)
_APPROVE = (
    r"同意|批准|(?:审[批核])?通过|(?<![审待这那一分])[批准](?=[了掉吧一下个假ⓃⓅ\d]|\W*$)"
    r"|\b(?:approve|accept|grant|sign off|ok(?:ay)?(?= (?:request|\d|Ⓝ)))\b"
)
_FILL = r"[个一下半全整的到至和&~\- 上午早晚ⒹⓈⓁⓉ]*"
_PUNCH = r"(?:clock|punch)(?:[- ]?(?:in|out))?"
ATTENDANCE = (
    r"考勤|[出缺全满]勤|打.{0,3}卡|卡.?打|签[到退]|[缺漏]了?.{0,3}卡|漏打|忘打|[迟晚]到|来晚|早退|早走|旷.{0,3}工"
    r"|加.{0,7}班|[上下]了?.{0,4}班|工时|异常"
    r"|[没未][到来]|到[岗齐]|在岗|[到来]了[吗没]|几点[到来走]|[请休][了过]?.{0,5}假|休假|班次|排班|什么班"
    r"|\b(?:attendance|timesheet|late(?:ness)?|tard\w+|absen\w+|overtime|ot|punch\w*|clock\w*"
    r"|(?:le(?:ft|aves?|aving)) early|early (?:leave|departure)s?"
    r"|work(?:ed)?|on leave|off sick|(?:leave|sick) days|days? (?:off|of leave)"
    r"|(?:not|n't|is|'s|be) (?:\w+ )?(?:in|here|off|out)(?= yet| Ⓓ|\W*$)|in yet"
    r"|show(?:ed|n)? up|no.shows?|turn(?:ed)? up|arrived?|(?:come|came|get|got|checked) in|exceptions?|anomal\w+"
    r"|irregular\w+|shift|missing)\b"
)


@dataclass(frozen=True)
class Intent:
    name: str
    # For a write, its verb.
    words: str
    # What the message must also hold.
    needs: str = ""
    lean: Lean = Lean.AHEAD
    writes: bool = False


WRITES = (
    Intent(
        "close",
        r"[封关结锁扎][一下个了]*[账帐]|月结|封存|锁定|[封锁](?=[了掉上一]|Ⓢ)"
        r"|\b(?:close|lock|finali[sz]e|freeze|seal)\b",
        r"[账帐]|月结|考勤|^[^Ⓡ]*Ⓢ[^Ⓡ]*$|\b(?:month|attendance|payroll|books)\b",
        Lean.BACK,
        writes=True,
    ),
    Intent("decide", rf"(?<![待已])(?:{REJECT}|{_APPROVE})(?!的|[过了]的|情况|记录|率)", writes=True),
    Intent(
        "cancel",
        r"(?:取消|撤[销回消掉]|撤(?=[了一下])|退[订掉]|(?<!早)退(?=[了一下Ⓡ])|删[除掉]?|释放|作废|收回"
        r"|放掉)(?![过了]?的)"
        r"|不(?:要|用|需要|请|休|开|订)了(?<!^...)"
        r"|\b(?:cancel|withdraw|delete|drop|release|remove|scrap|retract|revoke|rescind|unbook|kill"
        r"|(?:call|take|pull) (?:off|back)|free up|give up)\b",
        writes=True,
    ),
    Intent(
        "move",
        r"[改换挪移调推延拖](?:整|动|一下|个)?[到成为至]|改期|改(?=[ⒹⓉⓇ个一下时])|换(?=[Ⓡ个间])|修改|更改|推[迟后]"
        r"|延[后迟长期]|顺延|往[前后][推挪延移提]|提前(?=[到至ⓁⓉ])|缩短"
        r"|\b(?:move|reschedule|change|switch|shift|push|extend|shorten|rename|retitle|postpone|delay|bring|update"
        r"|swap|relocate|make (?:it|that))\b",
        writes=True,
    ),
    Intent(
        "submit",
        rf"(?<!申)[请休](?![问帮查看把给你您告列显])了?{_FILL}{HAN}{{0,3}}?(?:假|调休|年休)(?![条单的记情申余天次]|期)"
        rf"|(?<![的请])[调倒补]休(?={_FILL}[ⒹⓁⓈ]|[吧一]|\W*$)(?<![ⒹⓁⓈ]的..)|[请休用](?={_FILL}[ⒹⓁ])"
        rf"|补(?![班休]){_FILL}(?:[上下]班|[打签录]|{_FILL})*[卡签](?![记申的次])"
        r"|(?:(?<![的条个些假班卡勤差休])申请(?![Ⓝ的记单列状进情])|提交|发起|登记|录入"
        r"|[提报填录记写补交走](?=[个一下ⒹⓁ]|加班|外勤|出差))"
        r"|\b(?:apply|request(?!Ⓝ| status)|submit|file|put (?:\w+ )?(?:in|down)|tak(?:e|ing)|book|log|record|register"
        r"|claim|add|enter|mark|use|need|want|like"
        rf"|call(?:ing)? in|fix|correct|raise|create)\b(?! to\b)",
        rf"{LEAVE}|{OTHER_KINDS}|补.*[卡签]|[请休]{_FILL}Ⓛ|\b(?:miss(?:ed|ing)|forg[oe]t\w*)\b.*{_PUNCH}"
        rf"|(?:add|fix|correct)\b.*{_PUNCH}",
        writes=True,
    ),
    Intent(
        "punch",
        r"打[了过]?[个一下上次班的]*卡|卡打[了上一下]+|签个?[到退]|刷[个一下]*卡"
        r"|\b(?:(?:clock|punch)(?:ing)?[- ]?(?:(?!in\b|out\b)\S+ ){0,2}(?:in|out|off)"
        r"|(?:check|sign|badge) me (?:in|out)|^check[- ]?in(?=\W*$)"
        r"|(?:record|log|register) (?:my|a) (?:punch|arrival|clock[- ]?(?:in|out)))\b",
        writes=True,
    ),
    Intent(
        "book",
        r"(?<![的确一决规固肯制待特指锁节大合])(?:预[订定约留]|(?<!预)[订定约占留抢]|锁定|(?<=[我忙])安排"
        r"|安排(?=[个一在Ⓡ])|[要想借]用|借|申请|[要来](?=[个间一]|Ⓡ)|^用)"
        r"(?![Ⓝ的情记信列状单表满着]|[了过]的|用情|用率)|留着|占着"
        r"|\b(?:book|reserve|grab|hold|block|secure|snag|set up|arrange|put (?:me|us) (?:in|down)"
        r"|schedule(?= (?:a|an|my|our|the)\b| ?Ⓡ)"
        r"|(?:get|give) (?:me|us)(?= Ⓡ)|(?:get|have|take|need|want|like|use)(?= Ⓡ)|take(?= the \w+ one)"
        r"|make a (?:booking|reservation))\b",
        rf"{ROOM}|{BOOKING}|[订ⓉⒹ]|book|reserve|第.|\bone\b",
        writes=True,
    ),
)
READS = (
    Intent(
        "usage",
        r"[使利占]用率|使用(?:统计|报[表告]|时长|数据|频)|\b(?:utili[sz]\w+|occupancy|usage)\b"
        rf"|^(?=.*(?:{ROOM})).*(?:统计|报表|最[忙多少热闲常抢]"
        r"|\b(?:busiest|most|least|stats|statistics|report|how (?:much|busy|often|heavily))\b)"
        r"|^(?!.*[ⓇⒹ]).*会议室.*(?:使用情况|用得)",
        lean=Lean.BACK,
    ),
    Intent(
        "balance",
        r"余额|额度|[剩余]|还[有能可]|没[休用]|[能可]以?[休请用]|用了|有[几多]|有Ⓛ|多少天?年假|几天年假(?<!了....)"
        r"|^\W*(?:查.?|我的)*年假[呢\W]*$|年假情况"
        r"|\b(?:balances?|left(?! early)|remain\w*|entitle\w*|allowance|quota|unused|accrued|used"
        r"|(?:do|does) \S+ (?:still )?(?:have|get)|can \S+ (?:still )?take|have i got)\b",
        rf"^(?!.*(?:放.{{0,3}}假|节假|假日|申请|审批|谁.*请假|人请假|requests?|public holiday)).*(?:{LEAVE}|余额"
        r"|balance)",
        Lean.BACK,
    ),
    Intent(
        "requests",
        r"申请|审[批核]|[待要没未][我]?[批审]|批[了没过下准]|通过[了没]|驳回|被拒|假[条单]|单子|[班卡差]单|待办"
        r"|待处理|[等要]我处理|请假记录"
        r"|\b(?:requests?|applications?|approv\w+|pending|rejected|declined|sign.?off"
        r"|(?:waiting|awaiting) (?:for |on )?(?:me|my))\b",
        lean=Lean.BACK,
    ),
    Intent(
        "calendar",
        r"放.{0,3}假|放几天|节假日|假日|假期|补班|调班|调休(?:安排|上班|日|吗)|怎么[调放休]|工作日|休息日|日历|法定"
        r"|[要用需得]上.{0,3}班|上不上班|休不休|Ⓢ休几天|[ⒹⓈ](?:上班|休息)[吗不么]"
        r"|\b(?:holidays?|(?:work(?:ing)?|business) ?days?|make-?up|calendar|office (?:open|closed)"
        r"|(?:we|i) (?:have to|need to) work|(?:do|are) we (?:work\w*|off|get|have)(?=.*[ⒹⓈ])|a day off"
        r"|days off (?:in|for|are))\b",
        rf"^(?!.*(?:{ROOM}|meeting|考勤|加.{{0,5}}班|overtime))",
    ),
    Intent(
        "bookings",
        r"(?:[订定约][了过的]|的.{0,2}(?:预[订定约]|会议?(?!室)|日程)|有.{0,3}(?:会议?(?!室)|预[订定约])"
        r"|预[订定约](?:记录|列表|Ⓝ)|我.*预[订定约]|[查看].{0,2}预[订定约]\W*$)"
        r"|\b(?:bookings|reservations|(?:my|s) (?:\w+ )?(?:booking|reservation|meetings?|schedule)"
        r"|(?:i|we|has \S+|did \S+) (?:have )?(?:book|reserve)e?d?|(?:what|any|which|upcoming) meetings)\b",
        r"^(?!.*Ⓡ)(?!.*(?:会议室|[厅室]).{0,4}(?:的预|有.{0,2}[会预人]|被))|我[^查看]{0,3}[订定约的]"
        r"|\b(?:my|i (?:have|book))",
    ),
    Intent("rooms", rf"^(?!.*(?:考勤|attendance)).*(?:{ROOM}|地方.*开会|开会.*地方|somewhere|space for)"),
    Intent("attendance", ATTENDANCE, r"^(?!.*(?:who|what department).* works? (?:in|for|at))", Lean.BACK),
    Intent(
        "rooms",
        r"空[着闲吗不的档]|有空|有人用|[被占]用|排期|档期|预[订定约]情况|安排"
        r"|\b(?:free|available|availability|schedule|booked|busy|taken|occupied|what's on)\b",
    ),
    Intent(
        "people",
        r"工号|编号|部门|是谁|哪位|[哪什][些么]人|有谁|[几少]个?人|名单|花名册|通讯录|员工|同事|成员|人员|姓|叫|找|搜"
        r"|Ⓟ|[查看].*[部组]\W*$"
        r"|\b(?:id|employees?|staff|colleagues?|who(?:'s| is| are| works?)|department|team|directory|members|people"
        r"|find|look ?up|search|named|called|everyone in)\b",
    ),
)
BY_NAME = {intent.name: intent for intent in (*READS, *WRITES)}
_AND_ALSO = r"再|然后|并且?|顺便|另外|同时|\b(?:and|then|also)\b"


@dataclass(frozen=True)
class Choice:
    intent: Intent | None = None
    mention: Mention | None = None
    # With a write, why it is not to be made.
    doubt: Doubt | None = None


def _mentions(text: str) -> list[Choice]:
    choices = []
    for intent in WRITES:
        for match in pattern(intent.words).finditer(text) if has(intent.needs, text) else ():
            mention = Mention.of(match)
            # In "取消加班申请" and "cancel booking 3" the later verb is a noun.
            if not any(
                each.mention and each.intent != intent and _overshadows(each.mention, mention) for each in choices
            ):
                doubt = doubt_about(mention) or (doubt_about_punch(mention) if intent.name == "punch" else None)
                choices.append(Choice(intent, mention, doubt))
    return choices


def _overshadows(first: Mention, second: Mention) -> bool:
    return first.earlier == second.earlier and not has(rf"(?:{_AND_ALSO})\W*(?:帮我)?$", second.before)


def _is_another_order(first: Choice, other: Choice) -> bool:
    assert first.mention
    assert other.mention
    if first.intent != other.intent:
        return any(has(rf"(?:{_AND_ALSO})\W*(?:帮我|把.*)?$", each.before) for each in (first.mention, other.mention))
    return first.intent == BY_NAME["decide"] and has(REJECT, first.mention.verb) != has(REJECT, other.mention.verb)


def choose(text: str) -> Choice:
    """The write that is ordered or, failing that, the read that is asked for or the write that is only spoken of."""
    mentions = _mentions(text)
    if orders := [each for each in mentions if not each.doubt]:
        first = next((each for each in orders if each.mention and has(f"{POLITE}|把", each.mention.before)), orders[0])
        several = any(_is_another_order(first, other) for other in orders)
        return Choice(first.intent, first.mention, "several" if several else None)
    spoken_of = mentions[0] if mentions else Choice()
    reads = READS
    if spoken_of.mention and spoken_of.doubt == "refused":
        text = spoken_of.mention.earlier + spoken_of.mention.later
        reads = READS if has(r"查|看|几|多少|吗|\b(?:show|list|check|tell|what|how)\b", text) else ()
    elif spoken_of.doubt in ("how", "supposed"):
        # "还能请几天年假" and "A301明天能订吗" have an answer in the records.
        reads = tuple(
            each
            for each in READS
            if each.name in ("balance", "calendar") or (each.name == "rooms" and has("[ⒹⓉ]", text))
        )
        reads = reads if spoken_of.doubt == "how" else ()
    read = next((each for each in reads if has(each.words, text) and has(each.needs, text)), None)
    return Choice(read) if read else spoken_of
