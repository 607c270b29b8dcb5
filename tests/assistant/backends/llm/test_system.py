import pytest
from django.utils import timezone

from assistant.backends.base import Asker, Prompt
from assistant.backends.llm.system import system_prompt


@pytest.mark.parametrize("shows_cards", [True, False])
def test_it_asks_for_the_scope_and_speaks_of_cards_only_where_they_show(shows_cards):
    system = system_prompt(Prompt([], [], Asker("张三"), timezone.localtime(), "en", shows_cards=shows_cards))
    assert "who, which dates, which figure and which filter" in system
    assert ("They see a card" in system) == shows_cards
