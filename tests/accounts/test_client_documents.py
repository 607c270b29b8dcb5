"""Apps whose client ID is the address of their metadata. No test fetches one: a stand-in supplies it."""

import pytest

from tests.support.clients.oauth import CALLBACK, CHALLENGE

CLIENT = "https://app.example/client.json"


class Documents:
    asked = []

    def fetch(self, address):
        self.asked.append(address)
        return {"client_id": address, "client_name": "Documented app", "redirect_uris": [CALLBACK]}, 600


@pytest.fixture
def ask(client, people, settings):
    Documents.asked.clear()
    client.force_login(people.li, "officeportal.accounts.backends.EmployeeBackend")

    def ask(address, hosts):
        fetcher = {"CIMD_METADATA_FETCHER": f"{__name__}.Documents"}
        settings.OAUTH2_PROVIDER |= fetcher | {"CIMD_ENABLED": bool(hosts), "CIMD_ALLOWED_HOSTS": hosts}
        question = {"response_type": "code", "code_challenge": CHALLENGE, "code_challenge_method": "S256"}
        return client.get("/oauth/authorize/", question | {"client_id": address, "redirect_uri": CALLBACK})

    settings.OAUTH2_PROVIDER = dict(settings.OAUTH2_PROVIDER)
    return ask


def test_it_fetches_nothing_from_a_host_that_is_not_listed(ask):
    assert [ask(CLIENT, hosts).status_code for hosts in ([], ["other.example"])] == [400, 400]
    assert Documents.asked == []


def test_it_lets_an_app_in_while_its_host_is_listed(ask):
    assert "Documented app" in ask(CLIENT, ["app.example"]).text
    assert (Documents.asked, ask(CLIENT, []).status_code) == ([CLIENT], 400)
