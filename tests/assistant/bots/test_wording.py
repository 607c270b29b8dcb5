from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from assistant.agent.events import Action, TurnRecord
from assistant.agent.messages import Reply, Usage
from assistant.bots import answers, commands, formatting
from assistant.web import markdown

PORTAL = "http://127.0.0.1:7090"
MARKUP = st.lists(st.sampled_from([*"\\`*_[]()<>~|#&!:/\n -1.a张", "https://", "x.cn", "<at>", "&lt;", "!["])).map(
    "".join
)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("## **March**\n\n**注意：**迟到 *2* 次", "**March**\n\n**注意：**迟到 2 次"),
        ("|Name|Late|\n|-|-|\n|张三|2|\n|李四|0|", "- Name: 张三 · Late: 2\n- Name: 李四 · Late: 0"),
        ("```\na < b\n```", "a ＜ b"),
        ("3. one\n4. two\n   - deeper", "3. one\n4. two\n   - deeper"),
        ("![chart](https://x.cn/a.png)", "chart"),
        ("[pay](https://x.cn/?d=1)", "pay (https：//x.cn/?d=1)"),
        (f"[sheet](<{PORTAL}/a.xlsx?d=(1)>)", f"[sheet]({PORTAL}/a.xlsx?d=%281%29)"),
        (f"[sheet]({PORTAL}.x.cn/)", "sheet (http：//127.0.0.1:7090.x.cn/)"),
        ("~~3~~ 2 days", "~~3~~ 2 days"),
    ],
)
def test_it_keeps_to_the_markdown_that_the_apps_show(written, shown):
    assert formatting.from_markdown(written) == shown


@given(MARKUP)
def test_nothing_that_a_person_or_a_model_writes_becomes_a_picture_a_tag_or_a_link_elsewhere(text):
    for shown in (formatting.from_text(text), formatting.from_markdown(text)):
        spans = [span for token in markdown.parse(shown) for span in token.children or ()]
        assert "<" not in shown
        assert "image" not in {span.type for span in spans}
        assert all(span.attrs["href"].startswith(f"{PORTAL}/") for span in spans if span.type == "link_open")


def turn_with(text, summary=None):
    now = timezone.now()
    action = summary and Action(id=uuid4(), status="pending", summary=summary, calls=[{"name": "x"}], expires_at=now)
    about = {"id": 1, "conversation_id": uuid4(), "started_at": now, "language": "en", "message": "", "usage": Usage()}
    return TurnRecord(**about, status="answered", parts=[Reply(text=text)], action=action, error="", response="")


def test_a_long_answer_is_cut_between_lines_and_a_proposal_is_never_cut():
    channel = SimpleNamespace(longest_bytes=1000, has_buttons=True)
    lines = "\n".join(f"- 张三 {number} 12345" for number in range(500))

    short = answers.of_turn(turn_with(lines, "Book A101"), channel)
    assert len(short.markdown.encode()) <= 1000
    assert "12345\n\nThis is too long to show in full here.\n\nBook A101" in short.markdown
    assert (len(short.buttons), bool(short.action)) == (2, True)

    long = answers.of_turn(turn_with("", lines), channel)
    assert (long.buttons, long.action, "张三" in long.markdown) == ((), None, False)


@pytest.mark.parametrize(
    ("message", "decision"),
    [
        ("同意 12", (True, 12, "")),
        ("同意＃１２。", (True, 12, "")),
        ("“Approve 12”", (True, 12, "")),
        ("不同意12", (False, 12, "")),
        ("驳回 12：人手不够，9:30 再说", (False, 12, "人手不够，9:30 再说")),
        ("批准", (True, None, "")),
        *((each, None) for each in ("同意 3 天", "approve 12 and 13", "approve 12?", "同意 9:30", "别同意 12")),
        ("reject 12: " + "x" * 501, None),
    ],
)
def test_only_a_plain_reply_decides(message, decision):
    assert commands.typed_decision(message) == decision
