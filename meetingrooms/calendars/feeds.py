"""Secret calendar addresses."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from meetingrooms.bookings.storing import sole_writer
from meetingrooms.models import Feed, Room
from officeportal.accounts.revocation import credentials_revoked
from officeportal.company import access
from officeportal.core.errors import PortalError


def feeds_of(actor: User) -> QuerySet[Feed]:
    return Feed.objects.filter(owner=actor).select_related("room")


@sole_writer()
def create_feed(actor: User, room: Room | None = None) -> Feed:
    """The actor's address for a room or, with none, for their own bookings. It stays the same until revoked."""
    return Feed.objects.get_or_create(owner=actor, room=room)[0]


def revoke_feed(actor: User, feed_id: int) -> None:
    """One's own, or anyone's for HR."""
    feeds = Feed.objects.all() if access.is_hr(actor) else feeds_of(actor)
    if not feeds.filter(pk=feed_id).delete()[0]:
        raise PortalError(_("This calendar address was not found. It may have been revoked already."), "not_found")


@receiver(credentials_revoked)
def revoke_all_feeds(user: User, **kwargs: Any) -> None:
    Feed.objects.filter(owner=user).delete()


def find_feed(secret: str) -> Feed | None:
    """A feed works for as long as its owner can sign in."""
    feed = Feed.objects.select_related("room", "owner__employee").filter(secret=secret).first()
    return feed if feed and access.can_sign_in(feed.owner) else None
