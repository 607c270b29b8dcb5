from django.urls import path

from officeportal.accounts.identities import views

urlpatterns = [
    path("", views.profile, name="profile"),
    path("links/<int:key>/unlink/", views.unlink, name="unlink_identity"),
]
