"""Settings for a `SharedPortal`."""

from tests.support.server_settings import *  # noqa: F403

ROOT_URLCONF = "tests.support.database.shared_urls"
