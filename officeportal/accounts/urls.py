from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from officeportal.accounts import views

urlpatterns = [
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("first-admin/<token>/", views.make_first_admin, name="first_admin"),
    path("password/", views.ChangePassword.as_view(), name="change_password"),
    path("password/forgotten/", views.ForgottenPassword.as_view(), name="forgotten_password"),
    path("password/set/<uidb64>/<token>/", views.SetPassword.as_view(), name="set_password"),
]
