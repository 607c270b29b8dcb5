"""Points on the earth: how far apart they are, and where a Chinese map's coordinates really lie."""

from math import asin, atan2, cos, hypot, pi, radians, sin, sqrt
from typing import NamedTuple

from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError

_EARTH_RADIUS = 6_371_008.8
# The Krasovsky ellipsoid, on which GCJ-02 is defined.
_SEMI_MAJOR_AXIS = 6_378_245.0
_ECCENTRICITY_SQUARED = 0.006693421622965943
_BAIDU_FREQUENCY = pi * 3000 / 180


class Point(NamedTuple):
    latitude: float
    longitude: float

    @property
    def is_on_earth(self) -> bool:
        return abs(self.latitude) <= 90 and abs(self.longitude) <= 180

    @property
    def is_near_china(self) -> bool:
        """By a box around it."""
        return 15 <= self.latitude <= 54 and 73 <= self.longitude <= 136

    @property
    def swapped(self) -> "Point":
        return Point(self.longitude, self.latitude)

    def __str__(self) -> str:
        return f"{self.latitude:.6f}, {self.longitude:.6f}"


def point_of(latitude: float | None, longitude: float | None) -> Point | None:
    """None if neither is given."""
    if latitude is None and longitude is None:
        return None
    if latitude is None or longitude is None:
        raise PortalError(_("Give both the latitude and the longitude."))
    return Point(latitude, longitude)


def require_on_earth(point: Point) -> None:
    if not point.is_on_earth:
        raise PortalError(_("A latitude is from -90 to 90, and a longitude from -180 to 180."))


def metres_between(one: Point, other: Point) -> float:
    north, east = radians(other.latitude - one.latitude), radians(other.longitude - one.longitude)
    haversine = sin(north / 2) ** 2 + cos(radians(one.latitude)) * cos(radians(other.latitude)) * sin(east / 2) ** 2
    return 2 * _EARTH_RADIUS * asin(min(1, sqrt(haversine)))


def _waves(degrees: float, *terms: tuple[int, float]) -> float:
    """Each term is an amplitude in metres and a frequency."""
    return sum(amplitude * sin(degrees * frequency * pi) for amplitude, frequency in terms) * 2 / 3


def to_gcj02(point: Point) -> Point:
    """From WGS-84."""
    x, y = point.longitude - 105, point.latitude - 35
    ripple = _waves(x, (20, 6), (20, 2))
    north = -100 + 2 * x + 3 * y + 0.2 * y * y + 0.1 * x * y + 0.2 * sqrt(abs(x)) + ripple
    north += _waves(y, (20, 1), (40, 1 / 3), (160, 1 / 12), (320, 1 / 30))
    east = 300 + x + 2 * y + 0.1 * x * x + 0.1 * x * y + 0.1 * sqrt(abs(x)) + ripple
    east += _waves(x, (20, 1), (40, 1 / 3), (150, 1 / 12), (300, 1 / 30))
    latitude = radians(point.latitude)
    flattening = 1 - _ECCENTRICITY_SQUARED * sin(latitude) ** 2
    degree_north = radians(_SEMI_MAJOR_AXIS * (1 - _ECCENTRICITY_SQUARED) / flattening**1.5)
    degree_east = radians(_SEMI_MAJOR_AXIS * cos(latitude) / sqrt(flattening))
    return Point(point.latitude + north / degree_north, point.longitude + east / degree_east)


def from_gcj02(point: Point) -> Point:
    """To WGS-84. The shift has no inverse formula, but changes so slowly that three corrections leave under 1 cm."""
    guess = point
    for _round in range(3):
        shifted = to_gcj02(guess)
        guess = Point(*(own + wanted - got for own, wanted, got in zip(guess, point, shifted, strict=True)))
    return guess


def from_bd09(point: Point) -> Point:
    """To WGS-84. Baidu shifts GCJ-02 once more."""
    x, y = point.longitude - 0.0065, point.latitude - 0.006
    length = hypot(x, y) - 0.00002 * sin(y * _BAIDU_FREQUENCY)
    angle = atan2(y, x) - 0.000003 * cos(x * _BAIDU_FREQUENCY)
    return from_gcj02(Point(length * sin(angle), length * cos(angle)))
