"""A head office in Beijing, and groups that clock in at it."""

from attendance.models import Site
from attendance.punches.sites import save_site
from tests.support.attendance import OPERATOR, group, join

_METRES_A_DEGREE = 111_195
OFFICE = {"latitude": 39.915, "longitude": 116.404}


def north(metres, **more):
    """A position that far from the office. It is a little short, since distances are rounded up."""
    return OFFICE | {"latitude": OFFICE["latitude"] + (metres - 0.5) / _METRES_A_DEGREE} | more


def make_site(name="总部", **fields):
    site = Site(name=name, **({} if fields.keys() == {"networks"} else OFFICE | {"system": "wgs84"}) | fields)
    save_site(OPERATOR, site)
    return site


def require_sites(users, *sites, name="总部组", since=None, pattern="09:00-18:00", **fields):
    made = group(name, pattern, **fields)
    made.sites.set(sites)
    for user in users:
        join(user, made, since)
    return made
