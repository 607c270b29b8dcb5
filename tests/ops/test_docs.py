import json
import re

import pytest

from tests.support.needs import ROOT
from tests.support.processes import manage

PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
ENV_FILES = [
    pytest.param(block, id=page.name)
    for page in sorted(PAGES)
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    if re.fullmatch(r"(?:(?:[A-Z_]+=\S+(?: +#.*)?|#.*|)\n)+", block)
    # That one needs an app, and has a test of its own.
    and "EXTRA_APPS" not in block
]


def test_it_finds_the_examples_of_settings():
    assert {example.id for example in ENV_FILES} >= {"operations.md", "assistant.md"}


@pytest.mark.parametrize("example", ENV_FILES)
def test_it_reads_an_example_of_settings_as_a_shell_user_would_expect(tmp_path, example):
    example = example.replace("…", "abc")
    (tmp_path / ".env").write_text(example)
    meant = dict(re.findall(r"^([A-Z_]+)=(\S+)", example, re.MULTILINE))
    script = (
        "import json, os; from officeportal.settings.environment import problems;"
        f"print(json.dumps([{{name: os.environ[name] for name in {list(meant)}}}, list(problems)]))"
    )

    outcome = manage("shell", "-v0", "-c", script, cwd=tmp_path, **dict.fromkeys(meant))

    assert json.loads(outcome.stdout) == [meant, []]
