"""Words an answer from a template in templates/assistant/answers, with data as text that Markdown leaves alone.

Each line of a template is a paragraph. What the result's card says too starts with "- " (a list) or "+ ".
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django.template import Context, Engine
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

LONGEST_LIST = 10
_SPECIAL = re.compile(r"[\\`*_\[\]<>&~|]|^[#+=-]|(?<=^\d)[.)](?= )")


class Markdown(str):
    """Text that is escaped already."""


def escape(value: object) -> str:
    text = "" if value is None else str(value)
    return value if isinstance(value, Markdown) else _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def _escaped(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _escaped(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 2)
    return escape(value) if isinstance(value, str) else value


def fill(template: str, **values: object) -> Markdown:
    return Markdown(template % {name: escape(value) for name, value in values.items()})


def series(parts: Iterable[object]) -> Markdown:
    return Markdown(pgettext("between the items of a list", ", ").join(escape(part) for part in parts if part))


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def render(name: str, values: Mapping[str, Any], *, beside_card: bool = False) -> str:
    """A list is cut at `longest` of `total`. With one item, that is the answer, and stays beside a card."""
    context = Context({**_escaped(values), "comma": series("ab")[1:-1], "cards": beside_card}, autoescape=False)
    rendered = Engine.get_default().get_template(f"assistant/answers/{name}.txt").render(context)
    # Chinese punctuation holds its own space.
    lines = [re.sub("(?<=[。：]) ", "", " ".join(line.split())) for line in rendered.splitlines()]
    items = [line for line in lines if line.startswith("- ")]
    shown = items[: values.get("longest", LONGEST_LIST)]
    hidden = max(values.get("total", 0), len(items)) - len(shown) if items else 0
    listed = paragraphs("\n".join(shown), _("… and %(count)d more.") % {"count": hidden} if hidden else "")
    listed = shown[0][2:] if len(shown) == 1 and not hidden else "" if beside_card else listed
    details = [line[2:] for line in lines if line.startswith("+ ")] + _escaped(values.get("warnings", []))
    if values.get("download"):
        details.append(fill("[%(label)s]", label=_("Download the spreadsheet")) + f"(<{values['downloadUrl']}>)")
    return paragraphs(*(line for line in lines if line[:2] not in ("- ", "+ ")), listed, *details * (not beside_card))
