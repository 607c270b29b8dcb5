"""Spots who a message is about, with no list of staff: by surname, capital letters and place in the sentence."""

import re
from typing import Literal

from pydantic import BaseModel

from assistant.backends.builtin.parsing.text import HAN, either, english, find, has, pattern, without

_COMMONEST = "王李张刘陈杨黄赵吴徐孙胡朱林郭罗郑梁宋唐韩冯邓曹彭钱"
_SURNAMES = _COMMONEST + (
    "周何高马谢许曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙"
    "史陶黎贺顾毛郝龚邵万严覃武戴莫孔汤常温康施牛樊葛邢齐易乔伍庞颜倪庄聂章鲁岳翟殷詹耿兰焦俞柳甘祝包宁尚符舒阮柯纪梅童凌毕"
    "季裴霍涂苗谷盛曲翁冉骆蓝游辛靳柴蒙鲍喻祁蒲滕屈饶牟艾穆卓古吉缪项芦麦褚娄窦戚岑党宫费卜冷晏卫柏宗瞿桂佟臧闵苟邬卞姬仇栾"
    "隋刁沙荣巫寇桑郎甄丛仲虞敖巩佘池苑迟邝萧洪文安华"
)
_SURNAME = f"(?:欧阳|司马|诸葛|上官|司徒|慕容|皇甫|令狐|东方|夏侯|尉迟|[{_SURNAMES}])"
SHIELDED_NAME_END = rf"(?<=[{_COMMONEST}])(?<![小老一这那].)(?:[三四五六]|明(?!天))|(?<=[{_COMMONEST}][小晓])明"

# Words of the trade and of everyday asking, which end a name and never start one.
_CHINESE_WORDS = (
    "考勤|出勤|全勤|满勤|缺勤|打卡|签到|签退|补卡|缺卡|漏卡|漏打|[迟晚]到|早退|旷工|加班|[上下值排补]班|调休|外勤|出差|外出|异常"
    "|[年病事婚产丧请休放]假|年休假?|假期|假条|余额|额度|剩余|还剩|申请|审批|批准|同意|通过|驳回|拒绝|撤[销回]|取消|预[订定约]|会议室?"
    "|[周例早晚开]会|记录|明细|详情|详细|情况|汇总|统计|报表|报告|数据|排名|排行|前.{1,2}[名位]|名单|信息|资料|状态|进度|安排|日程|工[号资时作]"
    "|[员同]工|同[事学志]|先生|女士|人员|部门|团队|下属|手下|公司|全[部员体]|所有|大家|每个?人|时[间长候]|次数|天数|小时|钟头|分钟|多少|[几多]+[天次个点]"
    "|哪[些个几天位]*|什么|怎么样?|如何|有没有|是不是|是否|一[共下些直]|总共|累计|合计|实际|到底|目前|现在|最近|已经|曾经|马上|任何"
    "|麻烦|谢谢|感谢|多谢|辛苦|劳驾|你好|您好|请问|帮忙|方便|查[询看一]?|看[看一]?|导出|下载|显示|列出|告诉|知道|需要|想要|可以|应该"
    "|[上下中]午|[早晚]上|正常|经常|严重|超过|至少|以上|最[多少长高]|包括|关于|对于|由于|项目|老[家板]|[家那这]里|自己|本人|个人"
    "|提交|登记|联系|方式|有人|没[来到有打]|未[到打]|到岗|在岗|那么|然后|另外|顺便|还[有是能]|具体|整体|核对|确认|文件|表格|范围"
)
_SEPARATORS = "[的了吗呢吧啊呀哦啦呗嘛我你您他她它们给帮替把和跟与及是在谁都比请找问查搜这那个没被叫]"
_TRAILING = "有还也就要想加打来到上下去说人已又共总休几今工目年早迟提订约报补能可录填记写交批多比少最近每是缺漏旷"
_ENGLISH_WORDS = frozenset(
    """
    a about absence absences absent accept actually add after afternoon again ago all also am an and annual any
    anybody anyone anything application apply approval approvals approve approved are around arrive arrived as at
    attendance away awaiting back balance balances be because been before book booked booking bookings breakdown bring
    but by call called came can cancel cancelled check cheers clock clocked colleague colleagues come coming company
    correction could count current daily data day days decline deny department details did directory display do does
    doing done down download during each early employee employees entire evening every everybody everyone excel
    exceptions export far fetch figures file filed find for from full get give go going good got had half has have he
    hello help her here hey hi him his hours how i id if in info into is it its just know last late lateness least
    leave leaves left let lieu like list log logged look lookup many me meeting meetings members mine minutes missed
    missing month monthly more morning most much my myself name named need new next no not now number numbers of off
    office ok okay on one open or ot our out over overtime overview paid payroll pending people per person personal
    please pto pull punch punched punches put quick rank record records reject rejected remaining report reports
    request requests room rooms search see send sheet she should show sick so someone staff stats status still submit
    submitted summary take taken team tell than thank thanks that the their them there these they this those thx time
    times timesheet to took top total totals trip up upcoming us used vacation view waiting want was we were what when
    where which who whole whose why will with withdraw work worked working works would year yes yet you your
    """.split()  # noqa: SIM905
)
_DEPARTMENT = rf"(?:{HAN}+/)*{HAN}{{1,8}}?(?:事业部|分公司|办公室|中心|车间|[部组科处厂])(?![门理])"
_TITLE = "经理|总监|主管|主任|老师|师傅|[总工姐哥]"
# English names of the departments that most Chinese companies have.
CHINESE_DEPARTMENTS = {
    **{"sales": "销售", "r&d": "研发", "engineering": "研发", "hr": "人事", "finance": "财务", "marketing": "市场"},
    **{"product": "产品", "operations": "运营", "support": "客服", "production": "生产", "legal": "法务"},
}
SELF = either(
    r"(?<![帮给替诉发])我(?!们|[想要来]?[查看问知了]|的?(?:下属|手下|团队|部门|组))|自己|本人",  # not 帮我 or 我想查
    english("my(?! (?:team|dep|reports|staff|people|direct))|mine|myself"),
    english("(?:did|do|have|was|am|times|days|hours) i|i (?:have|was|worked|took)"),
)
SOMEONE_ELSE = r"(?<!其)[他她](?!们)|\b(?:he|she|him|his|her)\b"
SOMEONE_UNNAMED = either(
    r"[他她]们|同事|下属|手下|领导|老板|经理|主管|朋友|老[婆公]|别人|有人|大家|所有人|全[员组体]|实习生",
    english("colleagues?|co-?workers?|teammates?|boss|manager|friend|intern|someone|every(?:one|body)") + "(?!')",
)
EVERYONE = either(
    r"全?公司|全员|全体|所有人|(?:所有|全部)?员工|大家|每个?人|各部门",
    r"下属|手下|团队|我们?的?(?:部门|组)|本部门|组里|部门里?",
    r"谁|哪些人|哪几个人|有人|几个人|多少人|的人|名单",
    english("every(?:one|body)|any(?:one|body)|who|whose|company|staff|people|employees|team"),
    english("(?:my|our|the) (?:department|(?:direct )?reports)"),
)
# "whole" goes to a tool as it is, "part" is looked up first, and "maybe" is dropped if nobody matches.
Certainty = Literal["whole", "part", "maybe"]


class Name(BaseModel):
    text: str
    kind: Literal["person", "department", "either"] = "person"
    certainty: Certainty = "whole"
    # Where it starts or ends is not sure, as in 李春来 or 一份研发部, so it is looked up first.
    is_cut: bool = False


def _chinese_names(text: str) -> list[Name]:
    text = without(_SEPARATORS, without(_CHINESE_WORDS, text))
    names: list[Name] = []
    for run in pattern(rf"(?:{HAN}|[/·])+").findall(text):
        run = run.lstrip("下一想要再就先也还对从看算拉出调发替为代")
        while department := find(_DEPARTMENT, run):
            if len(department[0]) > 2 or department[0][0] not in "全内局本各小分干到好":
                # In 研发部后端组 the later one is the narrower, and it comes first.
                is_cut = len(department[0]) > 3 and "/" not in department[0]
                names.insert(0, Name(text=department[0], kind="department", is_cut=is_cut))
            run = run[department.end() :]
        if familiar := find(rf"^[小老]({_SURNAME})[{_TRAILING}]*$|^({_SURNAME})(?:{_TITLE})$|姓({_SURNAME})", run):
            names.append(Name(text="".join(filter(None, familiar.groups())), certainty="part"))
        elif person := find(
            rf"(?:^{_SURNAME}|[{_COMMONEST}]){HAN}{{1,2}}?(?=[{_TRAILING}]*$)|^[{_COMMONEST}]{HAN}(?=[{_TRAILING}])",
            run,
        ):
            certainty: Certainty = "whole" if person[0][0] in _COMMONEST else "part"
            names.append(Name(text=person[0], certainty=certainty, is_cut=person.end() < len(run)))
        elif len(run) > 4 and run[0] in _COMMONEST:
            names.append(Name(text=run[:2], certainty="maybe"))
        elif 2 <= len(run := run.rstrip(_TRAILING)) <= 12:
            names.append(Name(text=run, kind="either", certainty="maybe"))
    return names


def _english_names(text: str) -> list[Name]:
    words = pattern(r"\b[a-z][a-z&-]*(?:'(?!s\b)[a-z]+)?")
    text = words.sub(
        lambda word: "|" if word[0].lower().split("'")[0] in _ENGLISH_WORDS and word[0] != "IT" else word[0], text
    )
    names = []
    for run in pattern(r"(?<![\w'])([a-z][a-z&'-]*[a-z](?: [a-z][a-z&'-]+){0,2})").finditer(text):
        capitals = re.search(r"\b[A-Z][\w&-]+(?: [A-Z][\w&-]+)*", run[1]) if run.start() and " " in run[1] else None
        name = capitals[0] if capitals else run[1].removesuffix("'s")
        is_named = name != run[1] or (name[0].isupper() and run.start() > 0) or name.lower() in CHINESE_DEPARTMENTS
        names.append(Name(text=name, kind="either", certainty="part" if is_named else "maybe"))
    return names


def names_in(text: str, ids: list[str]) -> list[Name]:
    """People and departments in marked text. A doubtful one counts only in a clause that says more than just it."""
    names = [Name(text=code) for code in ids]
    clauses = [clause for clause in pattern("[,;!?]").split(text) if clause.strip()]
    for clause in clauses:
        found = _chinese_names(clause) + _english_names(clause)
        is_relevant = (
            len(clauses) == 1
            or has(SOMEONE_ELSE, text)
            or has(f"[ⒹⓈ]|{_CHINESE_WORDS}|attendance|leave|balance", clause)
        )
        names += [name for name in found if name.certainty == "whole" or is_relevant]
    if sure := [name for name in names if name.certainty != "maybe"]:
        return sure
    if group := find(EVERYONE, text):
        # Beside "who", only a department is named: 运营谁迟到了, who in design was late.
        before = text[: group.start()]
        names = [
            name for name in names if name.text in before or has(rf"(?:\b(?:in|from|of|the) |叫){name.text}", text)
        ]
    return [] if has(SELF, text) else names[:2]
