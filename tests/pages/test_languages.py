"""No page or card shows text of the other language. Names and what people typed stay as they are."""

import re

import pytest
from django.utils import translation

from mcp_endpoint.registry import all_tools
from tests.pages import tour
from tests.pages.reading import Reader

pytestmark = pytest.mark.any_database

NAMES = "|".join(
    [
        *all_tools(),
        r"MCP|Excel|CSV|PDF|TSV|MB|Claude|Cursor|Outlook|Enter|Shift \+|token|xlsx?|ics|attlog\.dat|HR|ID",
        r"GPS|WGS-84|GCJ-02|BD-09|IP",
        r"admin|hr|whiteboard|projector|video",
    ]
)
DATA = "刘敏|陈明|张三|李四|王芳|人事部|研发部|销售部|长江|看牙|体检|复诊|周会|离职面谈|^[刘陈张李王]$"
FOREIGN = {"zh-hans": (NAMES, "[A-Za-z]{2,}"), "en": (DATA, "[一-鿿]+")}


def foreign_text(pages, language):
    allowed, foreign = FOREIGN[language]
    return {
        text: address
        for address, page in pages.items()
        for text in page.wording
        if re.search(foreign, re.sub(allowed, "", text))
    }


@pytest.mark.parametrize("language", FOREIGN)
def test_it_words_every_page_in_one_language(people, office, language):
    people.hr.is_superuser = True
    people.hr.save()
    pages = tour.pages(Reader(people.hr, language))
    assert {"/tokens/", "/requests/?view=balances", "/admin/auth/user/add/"} <= pages.keys()
    # That table is where HR writes each leave type's code and both of its names.
    del pages["/admin/attendance/leavetype/"]
    assert foreign_text(pages, language) == {}


@pytest.mark.parametrize("language", FOREIGN)
def test_it_words_every_card_in_one_language(people, office, language):
    with translation.override(language):
        assert foreign_text(tour.cards(people, office), language) == {}
