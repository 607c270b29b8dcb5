from django.urls import path

from officeportal.accounts.oidc import views

urlpatterns = [
    path("login/", views.begin_sign_in, name="company_login"),
    path("link/", views.begin_link, name="company_link"),
    path("callback/", views.callback, name="company_callback"),
]
