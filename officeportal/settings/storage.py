"""Where data lives: the data folder, the database and Redis."""

import os
import secrets
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ
import platformdirs
from django.utils.translation import gettext_lazy as _

from officeportal.settings.environment import setting


def _folder(text: str) -> Path:
    folder = Path(text).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


OFFICEPORTAL_HOME = setting(
    "OFFICEPORTAL_HOME", None, _folder, _("Name a folder that this user may write to.")
) or _folder(platformdirs.user_data_dir("officeportal"))


def _stored_secret_key() -> str:
    path = OFFICEPORTAL_HOME / "secret_key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=OFFICEPORTAL_HOME) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


SECRET_KEY = os.environ.get("SECRET_KEY") or _stored_secret_key()

_SQLITE = "django.db.backends.sqlite3"


def _sqlite(path: Path | str) -> dict[str, Any]:
    # IMMEDIATE takes the write lock up front, so a check and the write that follows it cannot be interleaved.
    # The time-out outlasts the largest import, which holds that lock from start to end.
    options = {"transaction_mode": "IMMEDIATE", "timeout": 300, "init_command": "PRAGMA journal_mode=WAL"}
    return {"ENGINE": _SQLITE, "NAME": str(path), "OPTIONS": options}


def _database(url: str) -> dict[str, Any]:
    if not url.startswith(("sqlite:", "postgres:", "postgresql:")):
        raise ValueError(url)
    database: dict[str, Any] = environ.Env.db_url_config(url)
    if database["ENGINE"] == _SQLITE:
        return _sqlite(database["NAME"])
    if not find_spec("psycopg_pool"):
        raise LookupError("psycopg_pool")
    options = {
        "connect_timeout": 5,
        **database.get("OPTIONS", {}),
        "pool": {"min_size": 2, "max_size": 24, "timeout": 10},
    }
    return database | {"OPTIONS": options, "CONN_HEALTH_CHECKS": True}


DATABASES = {
    "default": setting(
        "DATABASE_URL",
        _sqlite(OFFICEPORTAL_HOME / "officeportal.sqlite3"),
        _database,
        _("Use postgres://USER:PASSWORD@HOST/NAME, and install the portal with its “scale” extra."),
    )
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"


def _redis(url: str) -> str:
    if not url.startswith(("redis://", "rediss://", "unix://")) or not find_spec("redis"):
        raise ValueError(url)
    return url


REDIS_URL = setting(
    "REDIS_URL", "", _redis, _("Use redis://HOST:6379/0, and install the portal with its “scale” extra.")
)
CACHES: dict[str, dict[str, Any]]
if REDIS_URL:
    CACHES = {
        "default": {
            "BACKEND": "officeportal.core.outages.cache.FallbackCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": {"socket_connect_timeout": 2, "socket_timeout": 2},
        }
    }
else:
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 50_000}}
    }
