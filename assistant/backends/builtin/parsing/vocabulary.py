"""How people name each thing and each action, as patterns over marked text (see marks.py and times.py)."""

from assistant.backends.builtin.parsing.text import HAN, either, english

# Things

ROOM = either(r"Ⓡ|会议[室厅]|[洽会]?[谈客]室|培训室|房间|屋子?|场地|[^餐客大]厅", english("(?:board)?rooms?"))
MEETING_PLACE = either(
    ROOM, r"(?:地方|哪[里儿]).*开.{0,3}会|开.{0,3}会.*(?:地方|哪[里儿])|哪一?间", r"somewhere|space for|where.* meet"
)
BOOKING = either(
    r"预[订定约]|[订定约]的|会议|面试|评审|培训",
    r"(?<![一等待过机不])会(?![儿不])",  # a meeting, but not 一会儿 or 会不会
    english("bookings?|reservations?|meetings?|stand-?ups?|series|slot"),
)
LEAVE = either(
    r"假|调休|倒休|补休|年休",
    english("leave|vacation|pto|holiday|sick|lieu|toil|comp (?:time|day)|annual|personal day"),
    r"(?:days?|time|morning|afternoon|[ⒹⓁⓈ]) off\b",
)
OTHER_KINDS = either(
    r"加班|外勤|出差|外出|公出|补[卡签]",
    english("overtime|ot|off-?site|business trip|field work|(?:client|customer|site) visit|correction"),
)
REQUEST = either("申请|请求|审批|单子", LEAVE, OTHER_KINDS, english("requests?|applications?"))
_A_PUNCH = r"(?:clock|punch)(?:[- ]?(?:in|out))?"
_MISSED_PUNCH = either(
    r"补.*[卡签]|[忘漏没].{0,4}打.{0,2}卡|卡.{0,2}[忘漏没].?打|缺.{0,2}卡",
    english("miss(?:ed|ing)|forg[oe]t\\w*|add|fix|correct") + f".*{_A_PUNCH}",
)
OUR_THINGS = either(
    r"[年病事婚产请休]假单?|[周例晨月]会|单号|编号|[账帐]|考勤|[ⓃⓆ]",
    ROOM,
    BOOKING,
    REQUEST,
    "attendance|month|payroll|books",
)
# All that an order such as 把这个删了 or "cancel it" holds beside its verb, if it is about nothing else.
POINTING = either(
    r"[上下中]午|[早晚]上|刚[刚才]|最后|所有|系列|[之往以]?后[面续]?|时间|日期|月份?|以及|开始",
    r"麻烦|谢谢|没问题|批量|统统|通通|一[起并]|尽快|赶紧|马上|现在|予以|提交|直接|可以",
    r"[Ⓐ-Ⓩ\d两二三四五几第号个条些份张场次这那我你他她它们都全部整本只仅]",
    r"[把将给帮忙替请想要需就先也再还是为和跟与以及从起来去做提算好行吧了的呢啊呀哈呗掉一下]",
    english("it|them|this|that|these|those|the|one|ones|all|both|and|of|on|at|for|from|to|out|off|up|down|back|over"),
    english("please|thanks|thx|i|d|me|my|you|can|could|would|like|want|need|let|s|go|ahead|just|now|ok|okay|yes|too"),
    english("first|second|third|last|number|no|time|date|morning|afternoon|actually|then|everything|instead|by|anyway"),
)
# What may stand between a verb and its object: 请[明天下午半天]假.
_GAP_CHARACTER = r"[个一下半全整的到至和&~\- 上午早晚ⒹⓈⓁⓉ]"
_GAP = f"{_GAP_CHARACTER}*"

# Verbs that order a write

CLOSE = either(
    r"[封关结锁扎][一下个了]*[账帐]|月结|封存|锁定|关闭|[封锁](?=[了掉上一]|Ⓢ)",
    english("close|lock|finali[sz]e|freeze|seal"),
)
CLOSE_NEEDS = either(r"[账帐]|月结|考勤|^[^Ⓡ]*Ⓢ[^Ⓡ]*$", english("month|attendance|payroll|books"))
REJECT = either(
    r"驳回|驳了|驳掉|拒绝|拒[了掉]|否决|打回|退回",
    r"不(?:予|能)?(?:同意|批准?|通过|准)(?![了过])",
    english(r"reject(?:ing)?|decline|deny|refuse|turn (?:\S+ ){0,3}down"),
)
_APPROVE = either(
    r"同意|批准|(?:审[批核])?通过",
    r"(?<![审待这那一分])[批准](?=[了掉吧一下个假ⓃⓅ\d]|\W*$)",  # 批了吧, but not 这批 or 准时
    english(r"approv(?:e|ing)|accept|grant|sign off|ok(?:ay)?(?= (?:request|\d|Ⓝ))"),
)
DECIDE = rf"(?<![待已])(?:{REJECT}|{_APPROVE})(?!的|[过了]的|情况|记录|率)"
CANCEL = either(
    r"(?:取消|撤[销回消掉]|撤(?=[了一下])|退[订掉]|(?<![早签])退(?=[了一下Ⓡ])|删[除掉]?|释放|作废|收回|放掉)(?![过了]?的)",
    r"不(?:要|用|需要|请|休|开|订)了(?<!^...)",  # 预订12不要了, but not a bare 不要了
    english("cancel|withdraw|delete|drop|release|remove|scrap|scratch|retract|revoke|rescind|unbook|kill|ditch"),
    english(
        "(?:call|take|pull) (?:off|back)|free up|give up|get rid of|(?:don't|no longer) need(?= booking|reservation)"
    ),
)
MOVE = either(
    r"[改换挪移调推延拖](?:整|动|一下|个)?[到成为至去]|改(?=[ⒹⓉⓇ个一下时])|换(?=[Ⓡ个间])",
    r"改期|修改|更改|推[迟后]|延[后迟长期]|顺延|往[前后][推挪延移提]|提前(?=[到至ⓁⓉ])|缩短",
    english("move|reschedule|change|switch|shift|push|bump|postpone|delay|bring|update|swap|relocate"),
    english("extend|shorten|rename|retitle|make (?:it|that)"),
)
SUBMIT = either(
    # 请明天的年假, where 请 is not "please" and the leave is not a record to look at
    rf"(?<!申)[请休](?![问帮查看把给你您告列显])了?{_GAP}{HAN}{{0,3}}?(?:假|调休|年休)(?![条单的记情申余天次]|期)",
    rf"(?<![的请])[调倒补]休(?={_GAP}[ⒹⓁⓈ]|[吧一掉]|\W*$)(?<![ⒹⓁⓈ]的..)",  # 周五调休一天
    r"用(?=年假|调休)",
    rf"[请休用](?={_GAP}[ⒹⓁ])",  # 年假请两天
    rf"补(?![班休])(?:{_GAP_CHARACTER}|(?<=[上下])班|[打签录])*[卡签](?![记申的次])",  # 补个昨天的下班卡
    r"补(?=[到成为在][上下午早晚]*Ⓣ)",
    r"(?<![的条个些假班卡勤差休])申请(?![Ⓝ的记单列状进情])",  # the verb, not the noun
    r"提交|发起|登记|录入|报备|[提报填录记写补交走](?=[个一下ⒹⓁ]|加班|外勤|出差)",
    english(
        r"apply(?:ing)?|request(?:ing)?(?!Ⓝ| status)|submit|file|put (?:\w+ )?(?:in|down)|put me on",
        "tak(?:e|ing)|book|log|record",
        "register|claim|add|enter|mark|use|need|want|like|call(?:ing)? in|fix|correct|raise|create",
    )
    + r"(?! to\b)",
)
SUBMIT_NEEDS = either(LEAVE, OTHER_KINDS, _MISSED_PUNCH, rf"[请休]{_GAP}Ⓛ")
PUNCH = either(
    r"(?:打[了过]?[个一下上次班的Ⓓ]*卡|刷[个一下]*卡|签个?[到退])(?!情况|记录|时间|明细|次数|数据|机)",
    r"卡打[了上一下]+|(?<![登忘])记[个一下录]+(?:考勤|[上下]班)",
    english(
        r"(?:clock|punch)(?:ing)?[- ]?(?:(?!in\b|out\b)\S+ ){0,2}(?:in|out|off)",  # clock John Smith in
        r"(?:check|sign|badge|log) me (?:in|out)|^(?:check[- ]?in|punch)(?=\W*$)",
        r"(?:record|log|register) (?:my|a) (?:punch|arrival|clock[- ]?(?:in|out))",
    ),
)
_RESERVE = either(
    r"预[订定约留]|(?<!预)[订定约占留抢]|锁定?(?=.)|借|申请",
    r"(?<=[我忙])安排|安排(?=[个一在Ⓡ])|[要想借]用|^用|用(?=一?下Ⓡ)|[要来](?=[个间一]|Ⓡ)",
)
BOOK = either(
    # Neither in 确定 or 大约, nor the noun in 我的预订 or 预订情况
    rf"(?<![的确一决规固肯制待特指锁节大合])(?:{_RESERVE})(?![Ⓝ的情记信列状单表满着]|[了过]的|用情|用率)|留着|占着",
    english(
        "book|reserve|grab|(?:put a )?hold|block|secure|snag|set up|arrange|(?:put|pencil) (?:me|us) (?:in|down)",
        r"schedule(?= (?:a|an|my|our|the)\b| ?Ⓡ)|make a (?:booking|reservation)|take(?= the \w+ one)",
        "(?:get|give) (?:me|us)(?= Ⓡ)|(?:get|have|take|need|want|like|use)(?= (?:room )?Ⓡ)",
    ),
)
BOOK_NEEDS = either(ROOM, BOOKING, r"[订ⓉⒹ]|book|reserve|第.|\bone\b")

# Topics of a read

# Beside these a short code such as D102 is an employee ID, and not a room.
STAFF_MATTERS = either(
    r"[考出缺]勤|迟到|早退|旷工|加.{0,5}班|打卡|缺卡|假|调休|工号|部门|是谁\W*$",
    english(r"attend\w*|late|early|absen\w+|overtime|leave|punch\w*|clock\w*|employee|department"),
)
ATTENDANCE = either(
    r"考勤|[出缺全满]勤|工时|异常|班次|排班|什么班",
    r"打.{0,3}卡|卡.?打|签[到退]|[缺漏]了?.{0,3}卡|漏打|忘打",
    r"迟|晚到|来晚|早退|早走|旷.{0,3}工|加.{0,7}班|[上下]了?.{0,4}班|[请休][了过]?.{0,5}假|休假",
    r"Ⓟ.*Ⓢ|Ⓢ.*Ⓟ",  # a person and a month
    r"[没未][到来]|到[岗齐]|在岗|[到来]了[吗没]|几点[到来走]",
    english(
        r"attend(?:ance|ed)?|timesheets?|payroll|work(?:ed)?|overtime|ot|shift|punch\w*|clock\w*",
        r"late(?:ness)?|tard\w+|absen\w+|no.shows?|missing|miss(?:ed)?|exceptions?|anomal\w+|irregular\w+",
        r"le(?:ft|aves?|aving) (?:\w+ )?early|early (?:leave|departure)s?",
        r"on (?:\w+ )?(?:leave|vacation)|off sick|(?:leave|sick) days|days? (?:off|of leave)",
        r"(?:took|taken?|most) (?:\w+ ){0,2}leave",
        r"(?:not|n't|is|'s|be) (?:\w+ )?(?:in|here|off|out)(?= yet| Ⓓ|\W*$)|in (?:yet|the office)|in(?= Ⓓ\W*$)",
        r"show(?:ed|n)? up|turn(?:ed)? up|arrived?|(?:come|came|get|got|checked) in|time did \S+ leave",
    ),
)
USAGE = either(
    r"[使利占]用率|使用(?:统计|报[表告]|时长|数据|频)",
    english(r"utili[sz]\w+|occupancy|usage"),
    rf"^(?=.*(?:{ROOM})).*(?:统计|报表|最[忙多少热闲常抢])",
    rf"^(?=.*(?:{ROOM})).*"
    + english("busiest|most|(?<!at )least|stats|statistics|report|how (?:much|busy|often|heavily)"),
    r"^(?!.*[ⓇⒹ]).*会议室.*(?:使用情况|用得)",
)
BALANCE = either(
    r"余额|额度|[剩余攒]|还[有能可]|没[休用]|[能可]以?[休请用]|[用休][了完光]|够|有[几多]|有Ⓛ",
    r"多少天?年假|几天年假(?<!了....)|^\W*(?:查.?|我的){0,4}年假(?:呢|\W)*$|年假情况",
    english(
        r"balances?|left(?! early)|remain\w*|entitle\w*|allowance|quota|unused|accrued|used|enough|banked",
        r"(?:do|does) \S+ (?:still )?(?:have|get)|can \S+ (?:still )?take|have i got",
    ),
)
BALANCE_NEEDS = (
    rf"^(?!.*(?:放.{{0,3}}假|节假|假日|申请|审批|谁.*请假|人请假|request|public holiday)).*(?:{LEAVE}|余额|balance)"
)
REQUESTS = either(
    r"申请|假[条单]|单子|[班卡差]单|请假记录|[提交报]的.{0,2}[假卡班]",
    r"审[批核]|[待要没未等]我?[批审]|批[了没过下准]|通过[了没]|驳回|被拒|待办|待处理|[等要]我处理",
    english(r"requests?|applications?|approv\w+|pending|rejected|declined|sign.?off|a?waiting (?:for |on )?(?:me|my)"),
)
CALENDAR = either(
    r"放.{0,3}假|放几天|节假日|假日|假期|补班|调班|工作日|休息日|哪几?天休息|日历|法定",
    r"调休(?:安排|上班|日|吗)|怎么[调放休]|[要用需得]上.{0,3}班|上不上班|休不休|Ⓢ休几天|[ⒹⓈ](?:上班|休息)[吗不么]",
    english(
        r"holidays?|(?:work(?:ing)?|business) ?days?|make-?up|calendar|office (?:open|closed)",
        r"(?:we|i) (?:have|need) to (?:work|come in)|(?:do|are) we (?:work\w*|off|get|have)(?=.*[ⒹⓈ])",
        "a day off|(?<=Ⓢ )break|days (?:are )?off (?:in|for|are)",
    ),
)
BOOKINGS = either(
    r"[订定约][了过的]|的.{0,2}(?:预[订定约]|会(?!议?室)|日程)|有.{0,3}(?:会(?!议?室)|预[订定约])",
    r"预[订定约](?:记录|列表|Ⓝ)|我[ⒹⓈ上下午]*的会议室|我.*[订定约]|[查看].{0,2}预[订定约]\W*$",
    english(
        r"bookings|reservations|(?:my|s) (?:\w+ ){0,2}(?:booking|reservation|meetings?|schedule)",
        r"(?:i|we|has \S+|did \S+)(?:'ve)? (?:\w+ ){0,3}(?:book|reserve)e?d?|(?:what|any|which|upcoming) meetings",
        "under my name",
    ),
)
# One room's bookings are its schedule, unless they are "my" bookings.
BOOKINGS_NEEDS = either(
    r"^(?!.*Ⓡ)(?!.*(?:会议室|[厅室]).{0,4}(?:的预|有.{0,2}[会预人]|被))",
    r"我[^查看]{0,3}[订定约的]|\b(?:my|i (?:have|book))",
)
FREE_TIME = either(
    r"空[着闲吗不的档]|有空|有人用|[被占]用|排期|档期|能坐|容纳|预[订定约]情况|安排",
    english("free|available|availability|schedule|booked|busy|taken|occupied|what's on"),
    r"\bfor (?:\w+ ){0,2}\d+ people",
)
PEOPLE = either(
    r"工号|编号|部门|是谁|哪位|[哪什][些么]人|有谁|[几少]个?人|有几个|谁在|名单|花名册|通讯录|员工|同事|成员|人员|姓|叫|找|搜|Ⓟ",
    r"[查看].*[部组]\W*$",
    english(
        "id|employees?|staff|colleagues?|who(?:'s| is| are| works?)|department|team|directory|members|people",
        "find|look ?up|search|named|called|every(?:one|body) in",
    ),
)
# The whole message, since 通知 is also a verb and "notice" has other meanings.
NOTIFICATIONS = either(
    r"^(?:请|帮我|[查看]|一?下|列出|显示|我|有没有|有|什么|哪些|啥|多少|几条|未读|最?新|所有|全部|的)*(?:通知|消息)[吗么呢]?\W*$",
    r"^(?:(?:please|show|list|check|read|me|my|all|any|do i have|are there|what|are|how many|unread|new|latest) )*"
    r"(?:notifications?|notices)(?: do i have| for me)?(?:,? please)?\W*$",
)
