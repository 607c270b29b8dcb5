"""The demo's generated password, kept in the data folder so that each start can show it."""

import secrets
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.utils.translation import gettext as _


def _file() -> Path:
    return Path(settings.OFFICEPORTAL_HOME, "demo_password")


def demo_password() -> str:
    if not _file().exists():
        _file().touch(0o600)
        _file().write_text(secrets.token_hex(6))
    return _file().read_text()


def sign_ins() -> list[str]:
    """The lines to print, for the accounts that the password opens."""
    roles = {
        "admin": _("superuser"),
        "hr": _("HR"),
        "E10002": _("陈明, manager of 研发部"),
        "E10086": _("张三, in 研发部"),
        "E10087": _("李四, in 研发部"),
        "E20001": _("王芳, in 销售部"),
    }
    users = User.objects.filter(username__in=roles)
    # Demo accounts share one hash, and checking a hash takes a while.
    opened = {user.password: user for user in users}
    hashes = [hashed for hashed, user in opened.items() if user.check_password(demo_password())]
    names = {user.username for user in users if user.password in hashes}
    if not names:
        return [_("This database already has employees, so no demo was loaded.")]
    return [
        _("The demo company and its people are invented. Sign in as:"),
        *(f"  {name:8}{role}" for name, role in roles.items() if name in names),
        _("Password: %(password)s") % {"password": demo_password()},
    ]
