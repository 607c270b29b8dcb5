from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

_MOST_NAMED = 12


def some_of(things: Sequence[object]) -> str:
    """A list for a message, cut short if it is long."""
    named = pgettext("between the items of a list", ", ").join(map(str, things[:_MOST_NAMED]))
    if len(things) <= _MOST_NAMED:
        return named
    return _("%(named)s and %(count)d more") % {"named": named, "count": len(things) - _MOST_NAMED}
