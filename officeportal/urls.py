from django.contrib import admin
from django.urls import include, path

from officeportal.ops.health import healthz, server_error
from officeportal.pages.views import installing

handler500 = server_error
urlpatterns = [
    path("", include("assistant.web.urls")),
    path("", include("assistant.api.urls")),
    path("", include("attendance.urls")),
    path("", include("meetingrooms.urls")),
    path("", include("mcp_endpoint.urls")),
    path("", include("officeportal.accounts.oauth.urls")),
    path("", include("officeportal.pages.urls")),
    path("accounts/", include("officeportal.accounts.urls")),
    path("admin/", admin.site.urls),
    path("healthz", healthz),
    path("i18n/", include("django.conf.urls.i18n")),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service-worker"),
]
