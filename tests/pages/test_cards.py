import json

from tests.pages import tour

# A booking's part serves several cards, and leaves out what a room's schedule does not repeat.
OPTIONAL = {("queryRoomSchedule", field) for field in ("date", "roomId", "icsUrl")}
# A person has these only in a search by them.
OPTIONAL |= {("findEmployees", field) for field in ("hireDate", "lastDay", "probationEnd")}


def test_it_draws_each_card_from_fields_that_its_tool_returns(people, office):
    """A template passes over a missing field in silence, so a renamed one would only leave a gap."""
    missing = set()
    for tool, result in tour.results(people, office).items():

        class Watched(dict):
            def __missing__(self, field, tool=tool):
                if not hasattr(self, field):
                    missing.add((tool, field))
                raise KeyError(field)

        assert tour.card(tool, json.loads(json.dumps(result), object_hook=Watched)).select(".card")
    assert missing == OPTIONAL


def test_it_shows_the_figures_and_the_days_of_a_month(people, office):
    card = tour.cards(people, office)["checkAttendance"]
    assert card.texts(".figures > div") == [
        *("Days attended 3 / 22", "Times late 1 (20 min)", "Times left early 0", "Missing punches 1"),
        *("Days absent 9", "Days of leave 1", "Overtime hours 2"),
    ]
    # March 2026 starts on a Sunday.
    assert card.texts(".calendar > :not(.weekday)")[:10] == [
        *[""] * 6,
        *("1 Rest –", "2 Late L", "3 Missing punch M", "4 Leave V"),
    ]


def test_it_places_a_booking_on_the_scale_of_opening_hours(people, office):
    [booking] = tour.cards(people, office)["queryRoomSchedule"].select(".taken")
    assert (booking["x"], booking["width"]) == (f"{6 / 14:.3%}", f"{1 / 14:.3%}")
