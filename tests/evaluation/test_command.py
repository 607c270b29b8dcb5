import re

import pytest
from django.core.management import CommandError, call_command

from officeportal.evaluation import scenarios
from tests.support.needs import ROOT
from tests.support.processes import manage
from tests.support.stand_ins.model_server import ModelServer, calls, fails, says


def evaluate(folder, *arguments, **settings):
    (folder / ".env").write_text(f"DATABASE_URL=sqlite:///{folder}/company.sqlite3")
    own = {"DJANGO_SETTINGS_MODULE": "officeportal.settings", "TMPDIR": str(folder), "DATABASE_URL": None}
    return manage("evaluate", *arguments, cwd=folder, **own, **settings)


@pytest.mark.slow
def test_it_gives_the_documented_score_and_leaves_the_companys_data_alone(tmp_path):
    (tmp_path / "mcp.json").write_text('{"mcpServers": {"office-tools": {"include": ["findEmployees"]}}}')
    done = evaluate(tmp_path, MCP_CONFIG="mcp.json", CLOCK_IN="off", TIME_ZONE="Europe/Berlin", HOLIDAY_COUNTRY="DE")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Trials with an unwanted change: 0" in done.stdout
    [score] = re.findall(rf"pass\^1: .*/{len(scenarios.shipped())}\)", done.stdout)
    assert score in (ROOT / "docs/interpreter.md").read_text(), done.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == [".env", "mcp.json"]


@pytest.mark.slow
def test_it_starts_each_trial_afresh(tmp_path):
    right = [calls("clockIn"), says("打好了。")]
    with ModelServer(*right, says("打好了。"), *right) as model:
        done = evaluate(tmp_path, "--only", "write-clock-in-myself", "--trials", "3", **model.settings)
    assert "pass^1: 66.7% (2/3)\npass^3: 0.0% (0/1)" in done.stdout
    assert "Tokens: 500 in, 50 out" in done.stdout


@pytest.mark.slow
def test_it_gives_no_score_to_a_model_that_cannot_be_used(tmp_path):
    with ModelServer(otherwise=fails(401, "Wrong key.")) as model:
        done = evaluate(tmp_path, **model.settings)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "The model keeps failing, so there is no score.")
    assert "pass^1" not in done.stdout


@pytest.mark.parametrize(("option", "cause"), [("--trials=0", "1 to 100"), ("--only=nothing", "No scenario")])
def test_it_refuses_bad_options(option, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("evaluate", option)
