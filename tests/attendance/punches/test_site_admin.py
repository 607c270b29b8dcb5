import pytest

from attendance.models import AttendanceGroup, Site
from attendance.punches.sites import save_site
from tests.attendance.helpers import add, admin_url, change, delete, refused
from tests.support.sites import make_site, require_sites

TYPED = {"name": "总部", "system": "gcj02", "latitude": "39.9087", "longitude": "116.3975", "radius": "200"}
NO_POSITION = {"system": "", "latitude": "", "longitude": ""}


@pytest.fixture(autouse=True)
def _in_english(hr):
    hr.cookies["django_language"] = "en"


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ({}, (39.9087, 116.3975)),
        ({"latitude": "116.3975,39.9087", "longitude": ""}, (39.9087, 116.3975)),
        ({"latitude": "1", "longitude": " １１６．３９７５，３９．９０８７ "}, (39.9087, 116.3975)),
        ({"latitude": "39.9087, 116.3975"}, (39.9087, 116.3975)),
        ({"latitude": "87.6168,43.8256", "system": "bd09"}, (43.8256, 87.6168)),
        ({"latitude": "43.8256,87.6168"}, (43.8256, 87.6168)),
        ({"latitude": "116.3975,39.9087", "system": "wgs84"}, (39.9087, 116.3975)),
        ({"latitude": "(51.5072, -0.1276)", "system": "wgs84"}, (51.5072, -0.1276)),
        ({"latitude": "0", "longitude": "0", "system": "wgs84"}, (0, 0)),
    ],
)
def test_it_reads_coordinates_as_maps_give_them(hr, typed, stored):
    assert "was added" in add(hr, Site, **TYPED | typed)
    assert Site.objects.values_list("latitude", "longitude").get() == stored


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"latitude": "116.3975", "longitude": "39.9087"}, "Did you mean latitude 39.9087, longitude 116.3975?"),
        ({"latitude": "87.6168", "longitude": "43.8256", "system": "wgs84"}, "look swapped"),
        ({"latitude": "200", "longitude": "200"}, "from -90 to 90"),
        ({"latitude": "51.5", "longitude": "-0.12"}, "not in China"),
        ({"system": ""}, "Say where the coordinates are from"),
        ({"longitude": ""}, "both the latitude and the longitude"),
        ({"latitude": "39°54′"}, "decimal degrees"),
        ({"latitude": "nan"}, "decimal degrees"),
        ({"radius": "5"}, "greater than or equal to 20"),
        (NO_POSITION, "a position, networks, or both"),
        ({"networks": "office wifi"}, "“office” is not an address or a network"),
        ({"networks": "0.0.0.0/0"}, "every address"),
        ({"name": " 分部 "}, "already"),
    ],
)
def test_it_refuses_a_site_that_cannot_be_meant(hr, typed, cause):
    make_site("分部")
    assert cause in add(hr, Site, **TYPED | typed)
    assert Site.objects.count() == 1


def test_it_tidies_networks(hr):
    add(hr, Site, **TYPED | NO_POSITION | {"networks": "192.168.1.7/24，203.0.113.7\r\n2001:DB8::/64; 203.0.113.7"})
    assert Site.objects.get().networks == "192.168.1.0/24, 203.0.113.7, 2001:db8::/64"


def test_it_warns_of_settings_that_stand_in_the_way(hr, settings):
    settings.CLOCK_IN_ENABLED = False
    page = hr.post(admin_url(Site, "add"), TYPED, follow=True).text
    assert "only over https" in page
    assert "CLOCK_IN setting" in page


def test_it_keeps_the_history_of_a_site_and_of_a_groups_sites(hr, people):
    site, other = make_site(), make_site("分部")
    group = require_sites([people.zhang], site)
    change(hr, site, system="gcj02")
    change(hr, group, sites=[other.pk], field_punches=True)

    site.refresh_from_db()
    assert (site.latitude, site.history.first().history_user) == (39.915, people.hr)
    assert "GCJ-02" in hr.get(admin_url(Site, "history", site.pk)).text
    assert list(group.sites.all()) == [other]
    assert hr.get(admin_url(AttendanceGroup, "simple_history", group.pk, group.history.last().pk)).status_code == 200
    history = hr.get(admin_url(AttendanceGroup, "history", group.pk)).text
    assert all(each in history for each in ("Clock-in sites", "分部", "Allows field punches"))
    assert hr.get(admin_url(Site, "simple_history", site.pk, site.history.last().pk)).status_code == 200
    assert "was deleted" in delete(hr, site)
    assert "分部" in hr.get(admin_url(AttendanceGroup, "history", group.pk)).text
    unused = require_sites([], other, name="另一组")
    assert "was deleted" in delete(hr, unused)


def test_it_keeps_a_site_that_a_group_uses(hr, people):
    require_sites([people.zhang], site := make_site())
    alone = hr.post(admin_url(Site, "delete", site.pk), {"post": "yes"})
    chosen = {"action": "delete_selected", "_selected_action": [site.pk], "post": "yes"}
    for response in (alone, hr.post(admin_url(Site, "changelist"), chosen)):
        assert "总部组" in str(response.context["protected"])
    assert Site.objects.exists()


def test_it_leaves_sites_to_hr(client, people):
    site = make_site()
    with refused("Only HR"):
        save_site(people.manager, site)
    people.manager.is_staff = True
    people.manager.save()
    client.force_login(people.manager)
    assert client.get(admin_url(Site, "changelist")).status_code == 403
    assert client.post(admin_url(Site, "add"), TYPED).status_code == 403
