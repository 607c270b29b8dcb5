"""Puts data into replies, as text that Markdown leaves alone."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

LONGEST_LIST = 10
_SPECIAL = re.compile(r"[\\`*_\[\]<>&~|]|^[#+=-]|(?<=^\d)[.)](?= )")


class Markdown(str):
    """Text that is escaped already."""


def escape(value: object) -> str:
    if isinstance(value, Markdown):
        return value
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return _SPECIAL.sub(r"\\\g<0>", " ".join(("" if value is None else str(value)).split()))


def fill(template: str, values: Mapping[str, Any] | None = None, /, **more: Any) -> Markdown:
    return Markdown(template % {name: escape(value) for name, value in {**(values or {}), **more}.items()})


def series(parts: Iterable[object]) -> Markdown:
    return Markdown(pgettext("between the items of a list", ", ").join(escape(part) for part in parts if part))


def listing(heading: str, lines: list[Markdown], total: int | None = None) -> str:
    shown = lines[:LONGEST_LIST]
    hidden = (len(lines) if total is None else total) - len(shown)
    more = _("… and %(count)d more.") % {"count": hidden} if hidden > 0 else ""
    return paragraphs(heading, "\n".join(f"- {line}" for line in shown), more)


def sentences(*texts: str) -> str:
    """A Chinese full stop holds its own space."""
    return " ".join(filter(None, texts)).replace("。 ", "。")


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def warnings(result: Mapping[str, Any]) -> list[str]:
    return [escape(warning) for warning in result["warnings"]]
