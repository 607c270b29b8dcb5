from typing import Any

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import get_language_from_request

from officeportal.core.notation import key_of
from officeportal.notifications import inbox, preferences
from officeportal.notifications.models import PARAMETER

_SAVED_LANGUAGE = "saved_language"


class NotificationMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> None:
        """A notification is read once its link is opened, be it from the list, a mail or an agent's answer."""
        if PARAMETER in request.GET and request.user.is_authenticated:
            inbox.mark_read(request.user, key_of(request.GET[PARAMETER]))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Saves the person's language once for each session and each switch, so two browsers do not fight over it."""
        session = request.session
        if response.status_code < 400 and session.accessed and SESSION_KEY in session:
            language = get_language_from_request(request)
            if session.get(_SAVED_LANGUAGE) != language and request.user.is_authenticated:
                preferences.save_language(request.user, language)
                session[_SAVED_LANGUAGE] = language
        return response
