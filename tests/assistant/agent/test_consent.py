import pytest

from assistant.agent import consent
from assistant.agent.messages import Choices

# The confirm and decline buttons, in each language.
BUTTONS = {
    "book": [("Book it", "Don't book"), ("预订", "先不订")],
    "cancel": [("Cancel the booking", "Keep the booking"), ("取消预订", "保留预订")],
    "withdraw": [("Withdraw", "Keep the request"), ("撤销申请", "保留申请")],
    "submit": [("Submit", "Not now"), ("确认提交", "暂不提交")],
    "approve": [("Approve", "Not now"), ("同意", "暂不处理")],
    "reject": [("Reject", "Not now"), ("驳回", "暂不处理")],
}


def choices(kind, language=0):
    confirm, decline = BUTTONS[kind][language]
    return Choices(confirm=confirm, decline=decline, declined="It stays.")


def verdicts(messages, *kinds):
    """Of each message, at each kind of proposal in both languages."""
    proposals = [choices(kind, language) for kind in kinds for language in (0, 1)] or [None]
    return {message: {consent.read(message, [each]) for each in proposals} for message in messages.split("|")}


def all_are(verdict, messages):
    return {message: {verdict} for message in messages.split("|")}


@pytest.mark.parametrize("kinds", [(), BUTTONS], ids=["no choices", "any choices"])
@pytest.mark.parametrize(
    ("verdict", "messages"),
    [
        ("yes", "确认| 确认。|“确认”|好的，确认|对|对的|对对对|行|行吧|好啊|可以的|嗯|嗯嗯"),
        (
            "yes",
            "没错|没问题，谢谢|那就这样吧|👍",
        ),
        ("yes", "Yes|YES!|ｙｅｓ|ok|OK的|yep|yeah|do it|sounds good|Sure, go ahead|that’s right|no problem|yes please"),
        ("no", "不|不了|算了|先不|先不批|不要|不用了，谢谢|不对|不确认|不同意|好的，先不订|别取消|不要取消"),
        ("no", "no|No thanks|not now|never mind|nope|don't|don't book it|do not cancel it|ok, wait"),
        ("other", "确认吗|确认？|对吧|行不行|可以吗|订不订|嗯……|对了|谢谢"),
        (
            "other",
            "好的，改成8点|不对，改成8点|如果有空就订|确认一下我的考勤|都批了",
        ),
        ("other", "yes?|yesterday|okay then what|yes, but at three|yes if it is free"),
        (
            "other",
            "is that right|please|nobody|book A301",
        ),
    ],
)
def test_it_reads_these_alike_whatever_is_proposed(verdict, messages, kinds):
    assert verdicts(messages, *kinds) == all_are(verdict, messages)


@pytest.mark.parametrize(
    ("kind", "messages"),
    [
        ("book", "订吧|好，订吧|那就定了|确认预订|book it|yes, book it please"),
        ("cancel", "取消吧|确认取消|对，取消|取消掉|cancel it|yes, cancel"),
        ("withdraw", "撤回吧|撤销|withdraw it"),
        ("submit", "提交吧|submit it"),
        ("approve", "批吧|批了|通过|approve it"),
        ("reject", "驳回吧|拒绝|reject it"),
    ],
)
def test_it_takes_a_verb_as_a_yes_only_to_its_own_proposal(kind, messages):
    assert verdicts(messages, kind) == all_are("yes", messages)
    for elsewhere in (verdicts(messages, *BUTTONS.keys() - {kind}), verdicts(messages)):
        assert "yes" not in set().union(*elsewhere.values())


@pytest.mark.parametrize(
    ("verdict", "messages", "kinds"),
    [
        ("yes", "同意|I agree", ["book", "cancel", "approve"]),
        ("other", "同意|好的，同意|agreed|批了", ["reject"]),
        ("other", "不，驳回|no, reject it", ["approve"]),
        ("no", "取消|cancel|取消吧|cancel it|好的，取消|撤回", ["book", "submit", "approve"]),
        ("no", "取消预订", ["book"]),
        ("ambiguous", "取消|Cancel.|cancel that|算了，取消吧|no, cancel it", ["cancel", "withdraw"]),
    ],
)
def test_it_reads_these_by_what_is_proposed(verdict, messages, kinds):
    assert verdicts(messages, *kinds) == all_are(verdict, messages)


@pytest.mark.parametrize("language", [0, 1])
@pytest.mark.parametrize("kind", BUTTONS)
def test_it_takes_the_words_of_a_button_as_the_button(kind, language):
    assert [consent.read(label, [choices(kind, language)]) for label in BUTTONS[kind][language]] == ["yes", "no"]


def test_it_knows_a_yes_to_any_proposal():
    assert [consent.is_yes(each) for each in ("好的", "订吧", "no")] == [True, False, False]


def test_it_takes_no_verb_as_a_yes_to_calls_of_two_kinds():
    proposed = [choices("approve"), choices("reject")]
    assert [consent.read(each, proposed) for each in ("approve", "同意", "好")] == ["other", "other", "yes"]
