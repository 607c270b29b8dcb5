from django.contrib.auth.views import LogoutView
from django.urls import include, path

from officeportal.accounts import unsent
from officeportal.accounts.views import passwords

urlpatterns = [
    path("login/", passwords.SignInPage.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("company/", include("officeportal.accounts.oidc.urls")),
    path("profile/", include("officeportal.accounts.identities.urls")),
    path("unsent/", unsent.tell, name="unsent"),
    path("first-admin/<token>/", passwords.make_first_admin, name="first_admin"),
    path("password/", passwords.ChangePassword.as_view(), name="change_password"),
    path("password/forgotten/", passwords.ForgottenPassword.as_view(), name="forgotten_password"),
    path("password/set/<uidb64>/<token>/", passwords.SetPassword.as_view(), name="set_password"),
]
