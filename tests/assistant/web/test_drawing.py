import pytest
from django.utils import translation

from assistant.agent import confirmation
from assistant.agent.events import FormOpened
from assistant.templatetags.chat import summarised_calls
from assistant.web.drawing import LiveTurn


def form_html(schema):
    [change] = LiveTurn().changes([FormOpened(form_id="f", server="canteen", message="Which?", form_schema=schema)])
    return change["html"]


@pytest.mark.parametrize(
    ("field", "html"),
    [
        ({"oneOf": [{"const": "r", "title": "Rice"}]}, '<option value="r">Rice</option>'),
        ({"enum": ["r"], "enumNames": ["Rice"], "default": "r"}, '<option value="r" selected>Rice</option>'),
        ({"type": "array", "items": {"anyOf": [{"const": "r", "title": "Rice"}]}}, 'value="r" data-name="a" data-many'),
        ({"type": "integer", "minimum": 0}, 'min="0" step="1"'),
        ({"type": "string", "format": "date"}, 'type="date"'),
    ],
)
def test_it_draws_each_kind_of_field(field, html):
    assert html in form_html({"properties": {"a": field}})


@pytest.mark.parametrize("properties", [[], {"a": 1}, {"a": {"oneOf": [1]}}, {"a": {"maxLength": "long"}}])
def test_it_offers_only_to_decline_a_form_that_it_cannot_draw(properties):
    html = form_html({"properties": properties})
    assert ("cannot show this form" in html, "Decline" in html, "Submit" in html) == (True, True, False)


def test_it_lets_a_form_with_no_fields_be_accepted():
    assert "Submit" in form_html({"properties": {}})


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_it_shows_the_whole_of_each_value_to_confirm(language):
    with translation.override(language):
        [line] = confirmation.argument_lines({"to": "甲：乙: 丙\n\n- 丁"}, of_portal=False)
    assert summarised_calls(f"Send\n- {line}\n\nRest") == [("Send", [("to", "甲：乙: 丙 - 丁")]), ("Rest", [])]
