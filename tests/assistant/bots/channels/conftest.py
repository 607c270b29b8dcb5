import pytest

from tests.assistant.bots.channels.running import APPS, running


@pytest.fixture(params=APPS)
def app(request):
    with APPS[request.param][0]() as stand_in:
        yield stand_in


@pytest.fixture
def bot(app):
    with running(app) as bot:
        yield bot
