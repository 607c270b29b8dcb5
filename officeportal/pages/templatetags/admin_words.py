"""Translates what the admin and its history pages write as the code has it."""

import re
from collections.abc import Iterator
from typing import Any

from django import template
from django.utils.text import capfirst
from django.utils.translation import gettext as _

register = template.Library()


def _plain_words() -> dict[str, str]:
    return {"True": _("Yes"), "False": _("No"), "None": "-", "": "-", "[]": "-"}


@register.filter
def with_named_icons(html: str) -> str:
    """Users' text cannot match: its quotation marks are escaped."""
    words = _plain_words() | {"Search": _("Search")}
    return re.sub('alt="(True|False|None|Search)"', lambda icon: f'alt="{words[icon[1]]}"', html)


@register.filter
def worded_changes(record: Any) -> Iterator[tuple[str, str, str]]:
    """The label, old value and new value of each field that a historical record changed."""
    options = record.instance_type._meta
    fields = {capfirst(field.verbose_name): field for field in (*options.fields, *options.many_to_many)}
    for change in getattr(record, "history_delta_changes", ()):
        words = _plain_words() | {str(value): label for value, label in fields[change["field"]].flatchoices}
        yield change["field"], words.get(change["old"], change["old"]), words.get(change["new"], change["new"])
