from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.bots import service, status
from assistant.bots.models import BotStatus
from tests.assistant.bots.office import STAND_INS
from tests.support.processes import wait_until


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(service, "_FIRST_PAUSE", 0.05)
    monkeypatch.setattr(service, "_STANDBY_SECONDS", 0.05)


@pytest.mark.any_database
@pytest.mark.parametrize("name", STAND_INS)
def test_it_shows_a_refused_secret_and_connects_again_once_that_is_mended(office_in, people, client, name):
    office = office_in(name)
    client.force_login(people.hr)
    assert "not connected" not in client.get("/admin/").text

    office.app.refuse_credentials = True
    office.app.drop()
    page = wait_until(lambda: "ID or secret" in (text := client.get("/admin/assistant/botstatus/").text) and text)
    assert "Trying to connect" in page
    assert "bot is not connected" in client.get("/admin/").text
    assert [secret for secret in office.app.secrets if secret in page] == []

    office.app.refuse_credentials = False
    wait_until(lambda: not status.warnings())
    office.app.expire_tokens()
    office.link(people.zhang)


def test_a_holder_lets_go_when_another_has_the_lease_and_takes_it_back_when_that_ends(office_in, monkeypatch):
    monkeypatch.setattr(status, "LEASE", timedelta(seconds=1))
    app = office_in("wecom").app

    BotStatus.objects.update(worker="another machine 1", lease_until=timezone.now() + timedelta(hours=1))
    wait_until(lambda: app.connections == 0)
    assert app.opened == 1

    BotStatus.objects.update(lease_until=timezone.now())
    wait_until(lambda: app.connections == 1)
