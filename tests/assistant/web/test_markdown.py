import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.web import markdown


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**注意：**张三", "<strong>注意：</strong>张三"),
        ("**工号：**E10086", "<strong>工号：</strong>E10086"),
        ("是**“迟到”**的", "是<strong>“迟到”</strong>的"),
        ("共**8.5%**，**（含加班）**计", "共<strong>8.5%</strong>，<strong>（含加班）</strong>计"),
        ("*备注：*无", "<em>备注：</em>无"),
        ("甲 ** 乙 ** 丙", "甲 ** 乙 ** 丙"),
        ("`**注意：**张三`", "<code>**注意：**张三</code>"),
        (r"\*\*注意：\*\*张三", "**注意：**张三"),
    ],
)
def test_it_emphasises_beside_chinese_punctuation(text, html):
    assert markdown.render(text) == f"<p>{html}</p>\n"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"),
        ("![a chart](/static/favicon.svg)", "a chart"),
        ("[x](javascript:alert(1))", "[x](javascript:alert(1))"),
        ("[x](data:image/png;base64,AA)", '<a target="_blank" rel="noopener noreferrer">x</a>'),
        ("[x](/rooms/)", '<a href="/rooms/" target="_blank" rel="noopener noreferrer">x</a>'),
        ("a<br>b<br onclick=x>", "a<br>\nb&lt;br onclick=x&gt;"),
    ],
)
def test_it_keeps_only_harmless_markup(text, html):
    assert markdown.render(text) == f"<p>{html}</p>\n"


def test_it_aligns_a_column_without_an_inline_style():
    assert markdown.render("|n|\n|-:|\n|1|").replace("\n", "") == (
        '<div class="table-scroll" tabindex="0"><table><thead><tr><th align="right">n</th></tr></thead>'
        '<tbody><tr><td align="right">1</td></tr></tbody></table></div>'
    )


BLOCKS = [
    "**注意：**张三",
    "# Title",
    "1. a",
    "2. b",
    "- x\n  - y",
    "|a|b|\n|-|-|\n|1|2|",
    "```\nx\n\ny\n```",
    "> q",
    "---",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(BLOCKS), max_size=8), st.sampled_from(["\n", "\n\n", "\r\n\r\n"]), st.integers(1, 9))
def test_it_streams_to_the_same_html_as_the_whole_text(blocks, gap, size):
    text, stream = gap.join(blocks), markdown.Stream()
    increments = [stream.add(text[at : at + size]) for at in range(0, len(text), size)] + [stream.draw()]
    assert "".join(each.settled for each in increments) + increments[-1].tail == markdown.render(text)


@pytest.mark.parametrize(
    ("head", "piece"), [("", "A paragraph.\n\n"), ("|a|b|\n|-|-|\n", "|张三|8.5|\n"), ("", "word ")]
)
def test_it_sends_a_long_answer_in_linear_size(head, piece):
    def sent(count):
        stream = markdown.Stream()
        increments = filter(None, map(stream.add, [head, *[piece] * count]))
        return sum(len(each.settled + each.tail) for each in increments)

    assert sent(1600) < 6 * sent(400)
