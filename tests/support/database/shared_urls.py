"""The portal's routes, and one by which the tests have a `SharedPortal` store its call log at once."""

from django.http import HttpResponse
from django.urls import path

from mcp_endpoint.calls import log
from officeportal import urls

handler500 = urls.handler500
urlpatterns = [
    *urls.urlpatterns,
    path("flush-call-log", lambda request: HttpResponse(status=204 if log.flush() else 500)),
]
