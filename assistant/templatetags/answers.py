"""For the built-in interpreter's answers."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token

register = template.Library()


class EachNode(template.Node):
    def __init__(self, items: FilterExpression, nodelist: NodeList) -> None:
        self.items, self.nodelist = items, nodelist

    def render(self, context: template.Context) -> str:
        items: Iterable[Mapping[str, Any]] = self.items.resolve(context) or ()
        lines = []
        for item in items:
            with context.push(item):
                lines.append(self.nodelist.render(context))
        return "\n".join(lines)


@register.tag
def each(parser: Parser, token: Token) -> EachNode:
    """A line for each item, with its fields as variables, which is all that blocktranslate can read."""
    nodelist = parser.parse(("endeach",))
    parser.delete_first_token()
    return EachNode(parser.compile_filter(token.split_contents()[1]), nodelist)


@register.filter
def one_line(text: str) -> str:
    """Joins lines that a template parts only to be readable."""
    return re.sub(r"\n *(?=\n)|\n(?:  )*", "", text)
