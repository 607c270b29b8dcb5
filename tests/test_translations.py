import ast
import re
import shutil
import subprocess
import sys

import polib
import pytest

from tests.support.needs import ROOT, need_program

CATALOG = "officeportal/locale/zh_Hans/LC_MESSAGES/django"
SOURCES = ["officeportal", "attendance", "meetingrooms", "mcp_endpoint", "assistant", "templates"]
# What makemessages has xgettext look for, and how many of its first arguments are texts.
KEYWORDS = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop"], 1),
    **dict.fromkeys(["ngettext", "ngettext_lazy", "pgettext", "pgettext_lazy"], 2),
    **dict.fromkeys(["npgettext", "npgettext_lazy"], 3),
}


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


def last_name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def unextracted(source, marked=()):
    """The lines of gettext calls whose text never reaches the catalog. `marked` names constants whose text does."""
    nodes = list(ast.walk(ast.parse(source)))
    in_f_strings = {inner for node in nodes if isinstance(node, ast.JoinedStr) for inner in ast.walk(node)}
    for node in nodes:
        if isinstance(node, ast.alias) and node.name in KEYWORDS:
            if KEYWORDS.get(node.asname or node.name) != KEYWORDS[node.name]:
                yield node.lineno
        elif isinstance(node, ast.Call) and (count := KEYWORDS.get(last_name(node.func))):
            known = [each for each in node.args[:count] if isinstance(each, ast.Constant) or last_name(each) in marked]
            if node in in_f_strings or len(known) < count:
                yield node.lineno


@pytest.mark.parametrize(
    ("source", "is_missed"),
    [
        ("f'[{_(\"Download\")}]'", True),
        ('f\'{a or translation.pgettext("menu", "Open")}\'', True),
        ("_(f'Hello {name}')", True),
        ("_('Hello %s' % name)", True),
        ("_('One' if one else 'Two')", True),
        ("ngettext('day', plural, 2)", True),
        ("from django.utils.translation import gettext as tr", True),
        ("from django.utils.translation import pgettext as _", True),
        ("_('Hello ' '%s') % f'{name}'", False),
        ("ngettext('day', 'days', count)", False),
    ],
)
def test_it_knows_a_call_that_xgettext_misses(source, is_missed):
    assert bool(list(unextracted(source))) == is_missed


def test_it_has_no_call_that_xgettext_misses():
    def files(pattern):
        return [(path.relative_to(ROOT), path.read_text()) for each in SOURCES for path in (ROOT / each).rglob(pattern)]

    modules = files("*.py")
    marked = {name for _path, text in modules for name in re.findall(r"(?m)^(\w+) = gettext_noop\(", text)}
    in_python = [f"{path}:{line}" for path, text in modules for line in unextracted(text, marked)]
    variable = re.compile(r"""{%\s*trans(?:late)?\s+[^\s"'].*?%}""")
    in_templates = [f"{path}: {tag}" for path, text in files("*.html") for tag in variable.findall(text)]
    assert in_python + in_templates == []
