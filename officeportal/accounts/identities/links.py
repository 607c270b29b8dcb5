"""Links users to who they are elsewhere. Company sign-in and the bots both ask here."""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.accounts import revocation
from officeportal.accounts.models import LinkCode, OutsideIdentity
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain
from officeportal.core.text import storable

_Proof = OutsideIdentity.Proof


class OutsideAccount(NamedTuple):
    provider: str
    realm: str
    subject: str


def standing() -> QuerySet[OutsideIdentity]:
    return OutsideIdentity.objects.filter(unlinked_at=None).select_related("user__employee")


def find(account: OutsideAccount) -> OutsideIdentity | None:
    """Its link, which `require_usable` may still refuse."""
    return standing().filter(**account._asdict()).first()


def _needs_owner(provider: str, user: User) -> bool:
    """Whoever edits a provider's directory can enter any number there, and must not gain these rights by it."""
    return user.is_superuser if provider == OutsideIdentity.Provider.OIDC else bool(access.roles_by_user(user))


def why_unusable(identity: OutsideIdentity) -> PortalError | None:
    """Asked at each use, since a person may leave, or gain a role, long after they were linked."""
    if not access.can_sign_in(identity.user):
        return PortalError(_("Your sign-in no longer works. Ask HR."), "forbidden")
    if identity.proof == _Proof.NUMBER and _needs_owner(identity.provider, identity.user):
        return PortalError(_("This account has special rights, so an employee ID alone cannot open it."), "forbidden")
    return None


def require_usable(identity: OutsideIdentity) -> None:
    if refusal := why_unusable(identity):
        raise refusal


def employee_numbered(number: str) -> Employee | None:
    """By the whole employee ID in any letter case, and never by name."""
    if not (code := plain(storable(number))):
        return None
    return Employee.objects.select_related("user").filter(code__iexact=code).first()


def link_by_number(account: OutsideAccount, number: str) -> OutsideIdentity:
    """For an account with no link yet, whose provider says that this is its employee ID."""
    if (employee := employee_numbered(number)) is None:
        raise PortalError(_("The portal has no employee with your employee ID. Ask HR."), "not_found")
    identity = OutsideIdentity(user=employee.user, proof=_Proof.NUMBER, **account._asdict())
    require_usable(identity)
    if OutsideIdentity.objects.filter(user=employee.user, **account._asdict()).exclude(unlinked_at=None).exists():
        raise PortalError(_("This account was unlinked, so your employee ID does not link it again."), "forbidden")
    try:
        with transaction.atomic():
            identity.save()
    except IntegrityError:
        if (twin := find(account)) and twin.user == employee.user:
            return twin
        raise PortalError(_("Your employee ID is already linked to another account there."), "conflict") from None
    return identity


def recheck_number(identity: OutsideIdentity, number: str) -> OutsideIdentity | None:
    """Drops a link whose provider now gives another number, as when its ID has passed to someone else."""
    employee, row = employee_numbered(number), standing().filter(pk=identity.pk)
    if employee and employee.user == identity.user:
        row.update(checked_at=timezone.now())
        return identity
    row.delete()
    return None


def link_as_owner(actor: User, account: OutsideAccount) -> OutsideIdentity:
    """The actor has shown that both are theirs. It replaces any earlier link of either."""
    with revocation.while_signed_in(actor):
        identity = OutsideIdentity(user=actor, proof=_Proof.OWNER, **account._asdict())
        require_usable(identity)
        same_realm = standing().filter(provider=account.provider, realm=account.realm)
        _end(same_realm.filter(user=actor) | same_realm.filter(subject=account.subject))
        identity.save()
    return identity


def unlink(actor: User, identity: OutsideIdentity) -> None:
    if identity.user != actor:
        access.require_account_control(actor, identity.user)
    _end(standing().filter(pk=identity.pk))


def _end(identities: QuerySet[OutsideIdentity]) -> None:
    identities.update(unlinked_at=timezone.now())


@receiver(revocation.credentials_revoked)
def end_owner_links(user: User, **kwargs: object) -> None:
    """Whoever knew the password could have made these."""
    _end(standing().filter(user=user, proof=_Proof.OWNER))
    LinkCode.objects.filter(user=user).delete()


@receiver(post_delete, sender=Employee)
def drop_links_of_deleted(instance: Employee, **kwargs: object) -> None:
    """The record was a mistake, and the person may be entered again."""
    OutsideIdentity.objects.filter(user=instance.user_id, proof=_Proof.NUMBER).delete()
