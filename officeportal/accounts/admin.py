from django.contrib import admin

from officeportal.accounts import tokens
from officeportal.accounts.models import Token
from officeportal.core.adminbase import ServiceAdmin


@admin.register(Token)
class TokenAdmin(ServiceAdmin[Token]):
    """HR can revoke a lost token. Nobody can make one for someone else here."""

    delete_service = staticmethod(tokens.revoke_token)
    list_display = fields = ("name", "user", "read_only", "created", "expires")
    list_filter = ["read_only"]
    list_select_related = ["user"]
    search_fields = ["name", "user__username", "user__first_name"]
