"""Whether someone may clock in where they are, by the sites of their group."""

from dataclasses import dataclass
from datetime import date
from math import ceil

from django.utils.translation import gettext as _

from attendance import wording
from attendance.models import AttendanceGroup, GroupMembership, PunchPlace, Site
from attendance.punches.coordinates import Point, metres_between, point_of, require_on_earth
from attendance.scheduling.joining import memberships_on
from officeportal.company.models import Employee
from officeportal.core.addresses import absolute_url, is_in_networks
from officeportal.core.errors import PortalError
from officeportal.core.text import name_some, one_line, storable

# What a phone reports indoors, in metres. It is good enough for a site of any size.
_USUAL_ACCURACY = 100
_AROUND_THE_EARTH = 40_000_000
POSITION = ("latitude", "longitude", "accuracy")


@dataclass(frozen=True)
class Whereabouts:
    """What the person, or their phone, says with a punch."""

    # WGS-84.
    latitude: float | None = None
    longitude: float | None = None
    # The radius in metres within which the phone believes itself to be.
    accuracy: float | None = None
    note: str | None = None

    @property
    def point(self) -> Point | None:
        if point := point_of(self.latitude, self.longitude):
            require_on_earth(point)
        return point


class NotAtSite(PortalError):
    """`needs` names the arguments with which the punch could be sent again."""

    def __init__(self, *sentences: str, needs: tuple[str, ...] = (), distance: int | None = None) -> None:
        details = {"needs": list(needs)} | ({} if distance is None else {"distanceMeters": distance})
        super().__init__(wording.sentences(sentences), "forbidden", details)
        if distance is not None:
            self.logged_message = _("The punch was not at a clock-in site.")


def ever_needs_site(employee: Employee) -> bool:
    """One query, which spares everyone else the working out of their day."""
    return GroupMembership.objects.filter(employee=employee, group__sites__isnull=False).exists()


def place_of(employee: Employee, day: date, address: str, told: Whereabouts) -> PunchPlace | None:
    """What to store with their punch for that day, or a refusal. None if they may clock in anywhere."""
    membership = memberships_on(day).filter(employee=employee).select_related("group").first()
    if not (membership and (group := membership.group) and (sites := list(group.sites.all()))):
        return None
    if site := next((each for each in sites if is_in_networks(address, each.ip_networks)), None):
        return PunchPlace(site=site.name)
    names = {"sites": name_some(sites, 5)}
    if not (centres := {site: centre for site in sites if (centre := site.centre)}):
        cause = _("You are not on the network of %(sites)s.") % names
        return _as_field_punch(group, PunchPlace(), told, cause, _("Connect to it, or request a correction."))
    if (point := told.point) is None:
        raise NotAtSite(
            _("Clocking in at %(sites)s needs your position, so no punch was stored.") % names,
            _("Use the button at %(address)s on your phone.") % {"address": absolute_url("/attendance/")},
            needs=POSITION,
        )
    return _by_position(group, {site: metres_between(point, centre) for site, centre in centres.items()}, told)


def _by_position(group: AttendanceGroup, distances: dict[Site, float], told: Whereabouts) -> PunchPlace:
    accuracy = ceil(min(told.accuracy or 0, _AROUND_THE_EARTH))
    place = PunchPlace(latitude=told.latitude, longitude=told.longitude, accuracy=accuracy or None)
    nearest_first = sorted(distances, key=distances.__getitem__)
    too_small = [site for site in nearest_first if accuracy > max(site.radius, _USUAL_ACCURACY)]
    if inside := [site for site in nearest_first if distances[site] <= site.radius and site not in too_small]:
        place.site = inside[0].name
        return place
    site = min(distances, key=lambda each: distances[each] - each.radius)
    # Up, so that nobody reads that they are 200 m away and must be within 200 m.
    place.site, place.distance = site.name, ceil(distances[site])
    if any(distances[each] - accuracy <= each.radius for each in too_small):
        cause = _(
            "Your position is known only to within %(accuracy)s, too roughly to tell whether you are at %(site)s."
        )
        facts = {"accuracy": wording.distance(accuracy), "site": site}
        advice = _("Turn on precise location and Wi-Fi, or go near a window, and try again.")
    else:
        cause = _("You are %(distance)s from %(site)s, and must be within %(radius)s.")
        facts = {"distance": wording.distance(place.distance), "site": site, "radius": wording.distance(site.radius)}
        advice = _("Try again there, or request a correction.")
    return _as_field_punch(group, place, told, cause % facts, advice)


def _as_field_punch(
    group: AttendanceGroup, place: PunchPlace, told: Whereabouts, cause: str, advice: str
) -> PunchPlace:
    unstored = _("No punch was stored.")
    if not group.field_punches:
        raise NotAtSite(cause, unstored, advice, distance=place.distance)
    place.is_field, place.note = True, one_line(storable(told.note or ""))
    if not place.note:
        advice = _("To make a field punch, add a note that says why. Your manager will see it.")
        needs = ("note",) if place.latitude is None else (*POSITION, "note")
        raise NotAtSite(cause, unstored, advice, needs=needs, distance=place.distance)
    return place
