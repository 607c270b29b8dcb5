"""The Markdown that all three apps can show: paragraphs, bold, lists, and links to the portal."""

import re
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode

from assistant.web import markdown
from officeportal.core.addresses import absolute_url, is_own_path
from officeportal.core.text import dotted, labelled, one_line

LINE_BREAK = "  \n"
# The apps do not agree on escapes, so markup characters become their full-width twins. That ends @-mentions too.
_INERT = str.maketrans({mark: chr(ord(mark) + 0xFEE0) for mark in "\\`*_[]<>~|"})
# Also a heading, an entity and an address, which an app may fetch for a preview.
_MARKUP = re.compile(r"^#|&(?=#?\w+;)|:(?=//)")


def _inert(text: str) -> str:
    return _MARKUP.sub(lambda mark: chr(ord(mark[0]) + 0xFEE0), text.translate(_INERT))


def from_text(text: str) -> str:
    """Plain text in paragraphs and lines."""
    blocks = ([_inert(line) for line in map(one_line, block.splitlines()) if line] for block in text.split("\n\n"))
    return "\n\n".join(LINE_BREAK.join(lines) for lines in blocks if lines)


def bold(text: str) -> str:
    return f"**{from_text(one_line(text))}**"


def link(label: str, path: str) -> str:
    return f"[{from_text(label)}]({absolute_url(path)})"


def _link(node: SyntaxTreeNode) -> str:
    label, address = _inline(node), str(node.attrs["href"])
    path = address.removeprefix(absolute_url())
    if is_own_path(path):
        return f"[{label}]({absolute_url(path).replace('(', '%28').replace(')', '%29')})"
    return label if node.markup == "autolink" else f"{label} ({_inert(address)})"


def _inline(node: SyntaxTreeNode) -> str:
    return "".join(map(_span, node.children))


def _span(node: SyntaxTreeNode) -> str:
    match node.type:
        case "softbreak" | "hardbreak":
            return LINE_BREAK
        case "strong":
            return f"**{_inline(node)}**"
        # Left plain, it would read as if it still held.
        case "s":
            return f"~~{_inline(node)}~~"
        case "link":
            return _link(node)
    return _inline(node) if node.children else _inert(node.content)


def _rows(table: SyntaxTreeNode) -> Iterator[str]:
    heads, *rows = ([_inline(cell) for cell in row.children] for part in table.children for row in part.children)
    for row in rows:
        yield "- " + dotted(*(labelled(head, cell) if head else cell for head, cell in zip(heads, row, strict=True)))


def _items(items: SyntaxTreeNode) -> Iterator[str]:
    for number, item in enumerate(items.children, int(items.attrs.get("start", 1))):
        mark = f"{number}. " if items.type == "ordered_list" else "- "
        yield mark + "\n".join(map(_block, item.children)).replace("\n", "\n" + " " * len(mark))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "paragraph":
            return _inline(node)
        case "heading":
            return f"**{_inline(node).replace('**', '')}**"
        case "table":
            return "\n".join(_rows(node))
        case "bullet_list" | "ordered_list":
            return "\n".join(_items(node))
        case "root" | "blockquote":
            return "\n\n".join(filter(None, map(_block, node.children)))
    return from_text(node.content)


def from_markdown(text: str) -> str:
    """A table becomes a list, a picture its description, and a link to elsewhere text."""
    return _block(SyntaxTreeNode(markdown.parse(text)))


def cut(text: str, most_bytes: int) -> str:
    """At the end of a line, so that no figure loses a digit."""
    if len(encoded := text.encode()) <= most_bytes:
        return text
    return encoded[: max(most_bytes, 0)].decode(errors="ignore").rpartition("\n")[0].rstrip()
