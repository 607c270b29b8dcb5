from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from officeportal.accounts import tokens
from officeportal.accounts.identities import links
from officeportal.accounts.models import OutsideIdentity, Token
from officeportal.core.adminbase import ServiceAdmin, actor_of


@admin.register(Token)
class TokenAdmin(ServiceAdmin[Token]):
    """HR can revoke a lost token. Nobody can make one for someone else here."""

    delete_service = staticmethod(tokens.revoke_token)
    list_display = fields = ("name", "user", "read_only", "created", "expires")
    list_filter = ["read_only"]
    list_select_related = ["user"]
    search_fields = ["name", "user__username", "user__first_name"]


@admin.register(OutsideIdentity)
class OutsideIdentityAdmin(ServiceAdmin[OutsideIdentity]):
    """HR can end a wrong link. Nobody can make one for someone else here."""

    list_display = fields = ("user", "provider", "id_there", "proof", "linked_at")
    list_display_links = None
    list_filter = ["provider"]
    search_fields = ["user__username", "user__first_name"]
    actions = ["unlink"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[OutsideIdentity]:
        return links.standing()

    @admin.display(description=_("ID there"))
    def id_there(self, identity: OutsideIdentity) -> str:
        return identity.subject

    @admin.action(description=_("Unlink the selected accounts"), permissions=["view"])
    def unlink(self, request: HttpRequest, identities: QuerySet[OutsideIdentity]) -> None:
        for identity in identities:
            links.unlink(actor_of(request), identity)
        self.message_user(request, _("Accounts unlinked: %(count)d.") % {"count": len(identities)})
