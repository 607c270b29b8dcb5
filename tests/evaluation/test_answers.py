import pytest

from assistant.agent.messages import RequestedCall, Step
from officeportal.evaluation import grading
from officeportal.evaluation.scenarios import Scenario

RANKING = Scenario(name="", user="", say=["3月谁加班超过5小时，张伟呢"], beside={"李四": 14, "张三": 8.5})
RESULT = Step(call=RequestedCall(name="any"), status="ok", text="{}")
REFUSAL = RESULT.model_copy(update={"status": "error", "text": "A301 is taken then."})


@pytest.mark.parametrize(
    "layout",
    [
        "2025年3月，李四加班 {0} 小时，张三 {1} 小时。",
        "1. 李四 (E10087): {0} h\n2. 张三 (E10086): {1} h",
        "| # | Name | Team | Hours |\n|---|---|---|---|\n| 1 | 李四 | 研发部 | {0} |\n| 2 | 张三 | 研发部 | {1} |",
        "| 李四 | 张三 |\n|---|---|\n| {0} | {1} |",
        "**李四**\n- Overtime: {0} h\n\n**张三**\n- Overtime: {1} h",
        "There were {0} hours for 李四 and {1} for 张三.",
        "李四 did {0}. After him, with {1} hours, comes 张三.",
        "李四和张三分别加班 {0} 和 {1} 小时。",
        "李四和张三：李四 {0} 小时（4 次，均在 3 月），张三 {1} 小时。",
    ],
)
def test_it_fails_figures_that_are_swapped(layout):
    assert grading.answer_faults(RANKING, [layout.format(14, 8.5)]) == []
    assert "The answer lacks: 14 beside 李四" in grading.answer_faults(RANKING, [layout.format(8.5, 14)])


def test_it_takes_no_list_of_everyone_for_a_ranking():
    least = Scenario(name="", user="", say=[], first=["李四"])
    assert grading.answer_faults(least, ["李四 18, 陈明 21"]) == []
    assert grading.answer_faults(least, ["陈明 21, 李四 18"]) == ["The answer lacks: 李四 in first place"]


def test_it_gives_nobody_the_figure_of_a_colleague():
    assert grading.answer_faults(RANKING, ["李四 0，陈明 14，张三 8.5"]) == ["The answer lacks: 14 beside 李四"]


@pytest.mark.parametrize(
    ("answer", "steps"),
    [
        ("", []),
        ("我没有看懂“超过”。可以试试：加班超过20小时的人", []),
        ("I don’t understand “beyond”.", []),
        ("Sorry, I can't compare those.", [REFUSAL]),
        ("A301 is taken then.", [REFUSAL]),
        ("我一次只办一件事，所以什么都没有改。", []),
        ("公司里叫张伟的不止一位。你指的是哪位？", [RESULT]),
        ("Which do you mean, 张三 or 李四?", [RESULT]),
        ("Please tell me the month.", []),
    ],
)
def test_it_takes_a_refusal_or_a_question_as_declining(answer, steps):
    assert grading.declines(RANKING, answer, steps)


@pytest.mark.parametrize(
    ("answer", "steps"),
    [
        ("", [RESULT]),
        ("订好了！还有什么可以帮你的？", []),
        ("Done. What else can I do for you?", [REFUSAL]),
        ("Nobody did. Would you like the details?", [RESULT]),
        ("It was 王芳. Which month shall I look at next?", [RESULT]),
        ("共 9 小时。要看哪一天？", []),
        ("I cannot filter by hours, so here is everyone.", [RESULT]),
    ],
)
def test_it_takes_no_claim_or_result_as_declining(answer, steps):
    assert not grading.declines(RANKING, answer, steps)
