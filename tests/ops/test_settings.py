import pytest

from tests.support.processes import manage


def test_it_passes_the_deployment_checks_with_an_https_address():
    outcome = manage(
        "check", "--deploy", "--fail-level", "WARNING", PUBLIC_URL="https://office.example.com", SECRET_KEY=""
    )
    assert (outcome.returncode, outcome.stderr) == (0, "")


WRONG = {
    "PUBLIC_URL": "office.example.com",
    "TRUSTED_PROXIES": "my proxy",
    "TIME_ZONE": "Beijing",
    "HOLIDAY_COUNTRY": "China",
    "LOG_LEVEL": "loud",
    "DATABASE_URL": "mysql://root:hunter2@localhost/office",
    "REDIS_URL": "localhost:6379",
    "EMAIL_URL": "mail.example.com",
    "BACKUP_DAYS": "a fortnight",
    "RATE_LIMIT": "-1",
    "MCP_SESSIONS": "sometimes",
    "MCP_SESSIONS_PER_USER": "0",
    "CLOCK_IN": "the office",
    "LLM_TIMEOUT": "soon",
    "LLM_EXTRA_BODY": "{thinking",
    "MCP_CONFIG": "no-such-file.json",
}


@pytest.fixture(scope="module")
def refusal():
    return manage("serve", **WRONG)


@pytest.mark.parametrize("name", WRONG)
def test_it_names_a_wrong_setting_with_a_hint(refusal, name):
    assert f"The setting {name} cannot be used.\n\tHINT: " in refusal.stderr


def test_it_does_not_start_or_show_a_password_with_wrong_settings(refusal):
    assert refusal.returncode == 1
    assert "hunter2" not in refusal.stderr
    assert "Traceback" not in refusal.stderr
