"""The bell's socket, on a running portal. This process stores the notifications."""

import json
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from officeportal.notifications.sending import notify
from tests.pages.reading import Reader
from tests.support.attendance import OPERATOR


@pytest.fixture
def listen(portal):
    def listen(reader, origin=portal.url):
        headers = {"Cookie": "; ".join(f"{name}={each.value}" for name, each in reader.client.cookies.items())}
        address = f"ws://127.0.0.1:{portal.port}/ws/notifications/"
        return stack.enter_context(connect(address, origin=origin, additional_headers=headers, proxy=None))

    with ExitStack() as stack:
        yield listen


def tell(*users):
    notify(OPERATOR, users, "requestDecided", lambda: "News", "/")


def count(socket):
    return json.loads(socket.recv(60))["unread"]


def test_it_tells_each_persons_tabs_of_their_own_count_until_they_sign_out(people, listen):
    tell(people.li)
    leaving = Reader(people.li)
    gone, signed_out, lis, zhangs = map(listen, (leaving, leaving, Reader(people.li), Reader(people.zhang)))
    assert list(map(count, (gone, signed_out, lis, zhangs))) == [1, 1, 1, 0]

    gone.close()
    lis.send("anything")
    leaving.client.logout()
    tell(people.li, people.zhang)

    assert (count(lis), count(zhangs)) == (2, 1)
    with pytest.raises(ConnectionClosed, match="4401"):
        count(signed_out)


def test_it_tells_nothing_to_a_stranger_or_to_another_sites_page(people, listen):
    with pytest.raises(ConnectionClosed, match="4401"):
        count(listen(Reader(None)))
    with pytest.raises(InvalidStatus, match="403"):
        listen(Reader(people.li), "http://127.0.0.1:1")
