from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.pages.reading import Reader
from tests.support.people import call, hire

ADDRESSES = [
    *("/admin/", "/attendance/today/", "/attendance/team/", "/attendance/report/", "/rooms/?date=2026-03-19"),
    *("/overview/today/", "/overview/month/", "/overview/trend/"),
    *("/requests/?view=decide", "/requests/?view=team", "/requests/?view=balances"),
]


def queries(reader):
    counts = {}
    for address in ADDRESSES:
        with CaptureQueriesContext(connection) as made:
            assert reader.client.get(address).status_code == 200
        counts[address] = len(made)
    return counts


def test_it_makes_no_more_queries_for_more_people(people, office):
    reader = Reader(people.hr)
    queries(reader)  # Fills what a process keeps.
    few = queries(reader)
    for hour in range(10, 16):
        user = hire(f"N{hour}", "新人", f"研发部/{hour}组", people.manager)
        call(user, "submitRequest", type="sick", start="2026-03-20")
        call(user, "bookMeetingRoom", roomId="B201", date="2026-03-19", startTime=f"{hour}:00", endTime=f"{hour}:30")
    assert queries(reader) == few
