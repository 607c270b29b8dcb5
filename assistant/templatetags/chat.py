"""Filters for the chat page's templates."""

import json
import logging
import re
from datetime import datetime
from typing import Any

from django import template
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.agent.messages import Step
from assistant.web import markdown

logger = logging.getLogger(__name__)
register = template.Library()
register.filter("markdown", markdown.render)


@register.filter
def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


@register.filter
def card(step: Step) -> str:
    """Only the portal's own data is drawn: another server's tool of the same name could pose as it."""
    if not step.from_portal or step.is_error or step.data is None or step.call.is_lookup:
        return ""
    try:
        return get_template(f"assistant/cards/{step.call.name}.html").render({"result": step.data})
    except TemplateDoesNotExist:
        return ""
    except Exception:
        # A result is stored for good, so a card that cannot draw it must not take the conversation with it.
        logger.exception("The card of %s failed", step.call.name)
        return ""


@register.filter
def summarised_calls(summary: str) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each call's title, and its lines as labels and values."""
    calls = [block.split("\n") for block in summary.split("\n\n")]
    return [(title, [_fact(line) for line in lines]) for title, *lines in calls]


def _fact(line: str) -> tuple[str, str]:
    *label, value = re.split(": |：", line.removeprefix("- "), maxsplit=1)
    return "".join(label), value


@register.filter
def recency(moment: datetime) -> str:
    days = (timezone.localdate() - timezone.localdate(moment)).days
    if days < 2:
        return _("Yesterday") if days == 1 else _("Today")
    return _("Past week") if days <= 7 else _("Earlier")
