from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from meetingrooms import rooms, signs
from meetingrooms.calendars import feeds
from meetingrooms.models import Feed, Room, Sign
from officeportal.core.adminbase import HistoryAdmin, ServiceAdmin


@admin.register(Room)
class RoomAdmin(HistoryAdmin[Room]):
    save_service = staticmethod(rooms.save_room)
    delete_service = staticmethod(rooms.delete_room)
    list_display = [
        "code",
        "name",
        "capacity",
        "equipped_with",
        "hours",
        "buffer_minutes",
        "check_in_minutes",
        "is_active",
    ]
    list_filter = ["is_active"]
    search_fields = ["code", "name", "equipment"]

    @admin.display(description=_("equipment"), ordering="equipment")
    def equipped_with(self, room: Room) -> str:
        return ", ".join(room.equipment_labels)

    @admin.display(description=_("opening hours"), ordering="opens_at")
    def hours(self, room: Room) -> str:
        return str(room.hours)


@admin.register(Feed)
class FeedAdmin(ServiceAdmin[Feed]):
    """HR sees who has a feed and can revoke it, but never sees its address."""

    list_display = ["owner", "room", "created_at"]
    fields = ["owner", "room", "created_at"]
    list_filter = ["room"]
    list_select_related = ["owner", "room"]
    search_fields = ["owner__username", "owner__first_name"]

    @staticmethod
    def delete_service(actor: User, feed: Feed) -> None:
        feeds.revoke_feed(actor, feed.pk)


@admin.register(Sign)
class SignAdmin(ServiceAdmin[Sign]):
    """Deleting one revokes its address."""

    save_service = staticmethod(signs.save_sign)
    delete_service = staticmethod(signs.revoke_sign)
    list_display = ["room", "language", "address", "created_at"]
    list_filter = ["room"]
    list_select_related = ["room"]
    search_fields = ["room__code", "room__name"]
    autocomplete_fields = ["room"]

    def get_readonly_fields(self, request: HttpRequest, obj: Sign | None = None) -> list[str]:
        return ["address"] if obj else []

    @admin.display(description=_("address to open on the tablet"))
    def address(self, sign: Sign) -> str:
        return format_html('<a href="{0}" rel="noreferrer">{0}</a>', sign.url)
