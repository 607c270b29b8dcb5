"""Words that the summaries share."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django_stubs_ext import StrOrPromise

from mcp_endpoint.summary import Fact

MOST_LISTED = 20


def person(name: str, employee_id: str | None) -> str:
    return f"{name} ({employee_id})" if employee_id else name


def day(when: date) -> str:
    return f"{when} {WEEKDAYS[when.weekday()]}"


def with_weekdays(text: str) -> str:
    """For a period that a service has worded."""

    def named(match: re.Match[str]) -> str:
        with suppress(ValueError):
            return day(date.fromisoformat(match[0]))
        return match[0]

    return re.sub(r"(?<![\w-])\d{4}-\d\d-\d\d(?![\d-])", named, text, flags=re.ASCII)


def date_range(first: date, last: date) -> str:
    return day(first) if first == last else _("%(start)s to %(end)s") % {"start": day(first), "end": day(last)}


def date_ranges(dates: Iterable[date]) -> str:
    """Neighbouring dates are joined."""
    runs = groupby(enumerate(sorted(set(dates))), lambda each: each[1].toordinal() - each[0])
    spans = ([when for _place, when in run] for _offset, run in runs)
    return listed([date_range(span[0], span[-1]) for span in spans])


def _more(count: int) -> str:
    return _("and %(count)s more") % {"count": count}


def listed(names: Sequence[str], total: int = 0) -> str:
    """`total` is how many there are, if `names` is not all of them."""
    shown = list(names[:MOST_LISTED])
    if rest := max(total, len(names)) - len(shown):
        shown.append(_more(rest))
    return pgettext("between the items of a list", ", ").join(shown)


def each_on_a_line(label: StrOrPromise, values: Sequence[str], total: int = 0) -> list[Fact]:
    facts: list[Fact] = [(label, value) for value in values[:MOST_LISTED]]
    rest = max(total, len(values)) - len(facts)
    return [*facts, (label, _more(rest))] if rest else facts


def changed(old: object, new: object) -> object:
    return new if old == new else f"{old or '—'} → {new or '—'}"


def warnings(texts: Sequence[str]) -> list[Fact]:
    return each_on_a_line(_("Warning"), texts)


def already_so(is_so: bool) -> Fact:
    return _("Note"), _("It is so already, and nothing changes.") if is_so else None
