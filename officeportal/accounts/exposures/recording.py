"""Notes each way into an account that someone other than its owner may hold."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import Max

from officeportal.accounts.models import Exposure
from officeportal.company import access


def record(way: Exposure.Way, holder: User | None, users: Collection[User]) -> None:
    """With no holder it may be anyone. Owners do not count, nor does a command, which holds the database anyway."""
    if holder and not holder.pk:
        return
    exposed = [user for user in users if user != holder and (user.email or way != Exposure.Way.ADDRESS)]
    roles = access.roles_by_user() if exposed else {}
    Exposure.objects.bulk_create(
        Exposure(
            user_id=user.pk,
            holder=holder,
            way=way,
            address=user.email if way == Exposure.Way.ADDRESS else "",
            roles=sorted(roles.get(user.pk, ())),
        )
        for user in exposed
    )


def record_link_use(user: User) -> None:
    """Whoever could have had the link may now know the password, whatever becomes of the address."""
    standing = Exposure.objects.filter(user=user, ended=None).exclude(way=Exposure.Way.PASSWORD)
    Exposure.objects.bulk_create(
        Exposure(user=user, holder_id=each.holder_id, way=Exposure.Way.PASSWORD, roles=each.roles)
        for each in standing
        if each.applies_to(user)
    )


def link_salts() -> dict[int, str]:
    """By user, what is signed into their password links. It changes when an exposure ends, which voids them all."""
    ended = Exposure.objects.exclude(ended=None).values_list("user").annotate(latest=Max("ended"))
    return {user: latest.isoformat() for user, latest in ended}
