"""The asker's own notifications."""

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.markdown import Markdown, escape, fill, listing
from assistant.backends.builtin.parsing.text import has


def show(exchange: Exchange) -> str:
    unread = has(r"未读|(?<!最)新|\b(?:unread|new)\b", exchange.request.words)
    result = exchange.call("listNotifications", unread=unread or None)
    heading = _("Unread notifications: %(total)s.") if unread else _("Notifications: %(total)s.")
    titles = [Markdown(escape(item["text"].partition("\n")[0])) for item in result["items"]]
    return listing(fill(heading, result), titles, result["total"])
