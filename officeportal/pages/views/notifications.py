"""/notifications/: the visitor's own, and which kinds of them also come by mail."""

from functools import partial

from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from mcp_endpoint.tools.notifications import page_of_notifications
from officeportal.notifications import inbox, preferences
from officeportal.notifications.kinds import KINDS
from officeportal.pages.context import PageContext, button_view, page_view


@page_view("pages/notifications.html")
def index(page: PageContext) -> None:
    only_unread = page.asked("view") == "unread"
    page.show(only_unread=only_unread, newest=inbox.notifications_of(page.actor).values_list("pk", flat=True).first())
    page.show(kinds=KINDS, mailed=preferences.mailed_kinds(page.actor), has_mail=settings.MAIL_ENABLED)
    page.show_list(partial(page_of_notifications, page.actor, get_language(), unread=only_unread))


@button_view("pages:notifications")
def mark_read(page: PageContext, number: int) -> str:
    inbox.mark_read_up_to(page.actor, number)
    return _("Marked as read.")


@button_view("pages:notifications")
def choose_mail(page: PageContext) -> str:
    preferences.save_mailed_kinds(page.actor, page.request.POST.getlist("kind"))
    return _("Your choice is saved.")
