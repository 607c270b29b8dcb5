import json

import pytest

from tests.releases import days
from tests.releases.recordings import RELEASES, unpacked
from tests.releases.test_data import lost


@pytest.mark.parametrize("release", RELEASES)
def test_it_keeps_every_released_figure_where_nothing_is_set_up(release):
    assert lost(json.loads(unpacked(release, "days.json")), days.results()) == []
