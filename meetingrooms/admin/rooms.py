from django.contrib import admin
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from meetingrooms import rooms
from meetingrooms.calendars import feeds
from meetingrooms.models import Closure, Feed, Room
from officeportal.core.adminbase import HistoryAdmin, ServiceAdmin


@admin.register(Room)
class RoomAdmin(HistoryAdmin[Room]):
    save_service = staticmethod(rooms.save_room)
    delete_service = staticmethod(rooms.delete_room)
    list_display = ["code", "name", "capacity", "equipped_with", "hours", "buffer_minutes", "is_active"]
    list_filter = ["is_active"]
    search_fields = ["code", "name", "equipment"]

    @admin.display(description=_("equipment"), ordering="equipment")
    def equipped_with(self, room: Room) -> str:
        return ", ".join(room.equipment_labels)

    @admin.display(description=_("opening hours"), ordering="opens_at")
    def hours(self, room: Room) -> str:
        return str(room.hours)


@admin.register(Closure)
class ClosureAdmin(HistoryAdmin[Closure]):
    save_service = staticmethod(rooms.save_closure)
    delete_service = staticmethod(rooms.delete_closure)
    list_display = ["start", "end", "closed_room", "reason"]
    list_filter = ["room"]
    list_select_related = ["room"]
    search_fields = ["room__code", "room__name", "reason"]
    autocomplete_fields = ["room"]
    date_hierarchy = "start"

    @admin.display(description=_("room"), ordering="room__code")
    def closed_room(self, closure: Closure) -> str:
        return str(closure.room or _("All rooms"))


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
