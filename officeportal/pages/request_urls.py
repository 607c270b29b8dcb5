from django.urls import path

from officeportal.pages.views import request_actions, request_filing, requests, versions

urlpatterns = [
    path("cards/changed/", versions.changed, name="changed"),
    path("requests/", requests.index, name="requests"),
    path("requests/new/", request_filing.new, name="new-request"),
    path("requests/preview/", request_filing.preview, name="preview-request"),
    path("requests/<int:number>/", request_actions.refresh, name="request"),
    path("requests/<int:number>/attachments/", request_actions.files, name="request-attachments"),
    *(
        path(f"requests/<int:number>/{action}/", request_actions.settle, {"action": action}, name=action)
        for action in ("approve", "reject", "withdraw", "shorten")
    ),
]
