"""/notifications/: the visitor's own, and which kinds of them also come by mail or by bot."""

from functools import partial

from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from mcp_endpoint.tools.notifications import page_of_notifications
from officeportal.accounts.identities import links
from officeportal.notifications import inbox, preferences
from officeportal.notifications.kinds import KINDS
from officeportal.pages.context import PageContext, button_view, page_view


@page_view("pages/notifications.html")
def index(page: PageContext) -> None:
    only_unread = page.asked("view") == "unread"
    page.show(only_unread=only_unread, newest=inbox.notifications_of(page.actor).values_list("pk", flat=True).first())
    page.show(kinds=KINDS, mailed=preferences.chosen_kinds(page.actor, "mail"), has_mail=settings.MAIL_ENABLED)
    if settings.BOTS:
        is_linked = links.standing().filter(user=page.actor, provider__in=settings.BOTS).exists()
        page.show(has_bots=True, by_bot=preferences.chosen_kinds(page.actor, "bot"), is_linked=is_linked)
    page.show_list(partial(page_of_notifications, page.actor, get_language(), unread=only_unread))


@button_view("pages:notifications")
def mark_read(page: PageContext, number: int) -> str:
    inbox.mark_read_up_to(page.actor, number)
    return _("Marked as read.")


@button_view("pages:notifications")
def choose_kinds(page: PageContext, by: preferences.Delivery) -> str:
    preferences.save_chosen_kinds(page.actor, page.request.POST.getlist("kind"), by)
    return _("Your choice is saved.")
