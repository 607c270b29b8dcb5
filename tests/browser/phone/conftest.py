import pytest

from tests.support.clients.browsing import PHONE


@pytest.fixture
def phone(people, visit):
    """张三's phone, which gives the position `at`. It counts how often it is asked, in `sessionStorage.asked`."""

    def phone(at=None, path="/attendance/", user=people.zhang, **options):
        allowed = {"geolocation": at, "permissions": ["geolocation"]} if at else {}
        page = visit(user, path, width=PHONE, is_mobile=True, has_touch=True, **allowed | options)
        page.add_init_script(_COUNTING)
        page.evaluate(_COUNTING)
        return page

    return phone


_COUNTING = """{
  const watch = Geolocation.prototype.watchPosition;
  Geolocation.prototype.watchPosition = function (...given) {
    sessionStorage.asked = Number(sessionStorage.asked ?? 0) + 1;
    return watch.apply(this, given);
  };
  0;
}"""
