"""The real settings, in a scratch data folder and with nothing taken from the developer's own."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="officeportal-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
# An empty value means "unset" to the portal, and keeps a .env file from filling it in.
os.environ.update(
    dict.fromkeys(
        [
            *("LLM_API_KEY", "LLM_BASE_URL", "LLM_MODEL", "LLM_EXTRA_BODY", "MCP_CONFIG", "PUBLIC_URL", "REDIS_URL"),
            *("EMAIL_URL", "TIME_ZONE", "HOLIDAY_COUNTRY", "CLOCK_IN", "OTEL_EXPORTER_OTLP_ENDPOINT", "MCP_SESSIONS"),
            *("DINGTALK_CLIENT_ID", "DINGTALK_CLIENT_SECRET", "FEISHU_APP_ID", "FEISHU_APP_SECRET"),
            *("WECOM_BOT_ID", "WECOM_BOT_SECRET", "OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET"),
        ],
        "",
    ),
    OFFICEPORTAL_HOME=_home,
    SECRET_KEY="for-tests-only-" + "0123456789abcdef" * 3,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    LANGUAGE_CODE="en",
    BACKUP_DAYS="0",
)

from officeportal.settings import *  # noqa: E402, F403
from officeportal.settings import DATABASES, INSTALLED_APPS, MIDDLEWARE  # noqa: E402

INSTALLED_APPS = [*INSTALLED_APPS, "tests.support.database"]
# Each test client would list every static file anew. Served portals keep it.
MIDDLEWARE = [name for name in MIDDLEWARE if not name.startswith("servestatic")]
if not os.environ["DATABASE_URL"]:
    # A file, so that other threads and server processes see the same data.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
