"""A model's Markdown as HTML that runs nothing and fetches nothing."""

import re
from dataclasses import dataclass
from unicodedata import east_asian_width

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
# An unfinished block is drawn again for each piece up to this length, and beyond it once it has grown by a share.
_SHORT_BLOCK = 1000
_GROWTH = 1.1


def _emphasis_beside_chinese(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**注意：**`, which Chinese never has."""
    start = state.pos
    if state.src[start] != "*" or not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    if {east_asian_width(before), east_asian_width(after)} & {"W", "F"}:
        for delimiter in state.delimiters[start - state.pos :]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _line_break(state: StateInline, silent: bool) -> bool:
    """The one tag that is not shown as text: models break a table's cell with it."""
    if not (tag := _LINE_BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = tag.end()
    return True


def _align_without_style(state: StateCore) -> None:
    for token in state.tokens:
        if style := token.attrs.pop("style", ""):
            token.attrs["align"] = str(style).removeprefix("text-align:")


_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
# A reference may be defined after its use, which a stream cannot wait for.
_parser.disable("reference")
_parser.inline.ruler.before("emphasis", "emphasis_beside_chinese", _emphasis_beside_chinese)
_parser.inline.ruler.push("line_break", _line_break)
_parser.core.ruler.push("align_without_style", _align_without_style)
_parser.add_render_rule("image", lambda self, tokens, at, *rest: self.renderInline(tokens[at].children or [], *rest))
_parser.add_render_rule("table_open", lambda *_: '<div class="table-scroll" tabindex="0"><table>')
_parser.add_render_rule("table_close", lambda *_: "</table></div>")

_cleaner = nh3.Cleaner(
    tags={"p", "br", "hr", "a", "strong", "em", "s", "code", "pre", "blockquote", "ul", "ol", "li"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "div", "table", "thead", "tbody", "tr", "th", "td"},
    attributes={"a": {"href"}, "ol": {"start"}, "th": {"align"}, "td": {"align"}, "div": {"class", "tabindex"}},
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https", "mailto"},
)


def _html(tokens: list[Token]) -> SafeString:
    return mark_safe(_cleaner.clean(_parser.renderer.render(tokens, _parser.options, {})))


def parse(text: str) -> list[Token]:
    return _parser.parse(text)


def render(text: str) -> SafeString:
    return _html(parse(text))


@dataclass
class Increment:
    # Blocks that will not change again, to follow those before them.
    settled: str
    # The blocks after those, to replace the last tail.
    tail: str


class Stream:
    """Draws a growing text at a total cost that is linear in its length."""

    def __init__(self) -> None:
        self._source = ""
        self._drawn = 0

    def add(self, piece: str) -> Increment | None:
        self._source += piece
        if self._drawn > _SHORT_BLOCK and len(self._source) < self._drawn * _GROWTH:
            return None
        return self.draw()

    def draw(self) -> Increment:
        tokens = _parser.parse(self._source)
        starts = [(at, token.map[0]) for at, token in enumerate(tokens) if token.level == 0 and token.map]
        # The last block may yet join the one before it, as "2" does a list once its full stop arrives.
        at, line = starts[-2] if len(starts) > 2 else (0, 0)
        if line:
            self._source = re.split(r"\r\n?|\n", self._source, maxsplit=line)[-1]
        self._drawn = len(self._source)
        return Increment(_html(tokens[:at]), _html(tokens[at:]))
