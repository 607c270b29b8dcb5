from ipaddress import ip_network

import pytest

from officeportal.ops.proxies import client_address


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("127.0.0.1", [], "127.0.0.1"),
        ("127.0.0.1", ["192.0.2.7"], "192.0.2.7"),
        ("127.0.0.1", ["198.51.100.1, 192.0.2.7"], "192.0.2.7"),
        ("127.0.0.1", ["198.51.100.1", "192.0.2.7, 10.0.0.2"], "192.0.2.7"),
        ("127.0.0.1", ["198.51.100.1, unknown"], "unknown"),
        ("192.0.2.7", ["198.51.100.1"], "192.0.2.7"),
        ("::ffff:10.0.0.2", ["192.0.2.7"], "192.0.2.7"),
    ],
)
def test_it_believes_only_what_a_listed_proxy_wrote(settings, peer, forwarded_for, client):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1"), ip_network("10.0.0.0/24")]
    assert client_address(peer, forwarded_for) == client
