import shutil
import subprocess
import sys

import polib
import pytest

from tests.support.needs import ROOT, need_program

CATALOG = "officeportal/locale/zh_Hans/LC_MESSAGES/django"
SOURCES = ["officeportal", "attendance", "meetingrooms", "mcp_endpoint", "assistant", "templates"]


def texts(catalog):
    return {
        (entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural for entry in catalog if not entry.obsolete
    }


@pytest.fixture(scope="module")
def chinese():
    return polib.pofile(ROOT / f"{CATALOG}.po")


def test_it_translates_every_text(chinese):
    assert [entry.msgid for entry in chinese if not entry.translated()] == []


def test_it_ships_the_compiled_catalog(chinese):
    assert texts(polib.mofile(ROOT / f"{CATALOG}.mo")) == texts(chinese)


def test_it_lists_exactly_the_texts_in_the_source(chinese, tmp_path):
    need_program("xgettext")
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "manage.py", tmp_path)

    subprocess.run([sys.executable, "manage.py", "makemessages", "-l", "zh_Hans"], cwd=tmp_path, check=True)

    assert texts(polib.pofile(tmp_path / f"{CATALOG}.po")).keys() == texts(chinese).keys()
