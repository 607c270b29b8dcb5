import pytest
from django.template.loader import render_to_string

from assistant.agent.messages import RequestedCall, Step
from assistant.models import Conversation, Turn
from tests.support.people import call


@pytest.fixture
def conversation(people, client):
    client.force_login(people.zhang)
    return Conversation.objects.create(user=people.zhang, title="病假")


def test_it_asks_a_visitor_to_sign_in(client, db):
    assert client.get("/").url == "/accounts/login/?next=/"


@pytest.mark.parametrize(
    ("method", "path"), [("get", ""), ("get", "before/9/"), ("post", "rename/"), ("post", "delete/")]
)
def test_it_hides_a_conversation_even_from_a_superuser(people, client, conversation, method, path):
    client.force_login(people.admin)
    assert getattr(client, method)(f"/chat/{conversation.pk}/{path}", {"title": "x"}).status_code == 404
    assert "病假" not in client.get("/chat/search/").text
    assert Conversation.objects.get().title == "病假"


def test_it_refuses_an_empty_title_and_returns_only_to_the_portal(client, conversation):
    page = client.post(f"/chat/{conversation.pk}/rename/", {"title": " ", "next": "//localhost:1/"}, follow=True)
    assert page.redirect_chain == [("/", 302)]
    assert [str(each) for each in page.context["messages"]] == ["A conversation's title cannot be empty."]


def test_it_shows_a_long_conversation_from_its_end(client, conversation):
    turns = [Turn.objects.create(conversation=conversation, status="answered", message=str(n)) for n in range(25)]
    latest = client.get(f"/chat/{conversation.pk}/").context
    earlier = client.get(f"/chat/{conversation.pk}/before/{turns[5].pk}/").context
    assert [turn.id for turn in earlier["turns"] + latest["turns"]] == [turn.pk for turn in turns]
    assert (latest["has_earlier"], earlier["has_earlier"]) == (True, False)


def test_it_lists_conversations_a_page_at_a_time(people, client, conversation):
    Conversation.objects.bulk_create(Conversation(user=people.zhang, title=f"年假 {n}") for n in range(45))
    pages = [client.get("/chat/search/", {"query": "年假", "page": page}).text for page in (1, 2)]
    assert [(page.count('class="conversation"'), "Show more" in page) for page in pages] == [(40, True), (5, False)]


@pytest.mark.parametrize(
    ("from_portal", "status", "drawn"), [(True, "ok", True), (False, "ok", False), (True, "error", False)]
)
def test_it_draws_a_card_only_from_the_portals_own_result(people, from_portal, status, drawn):
    data = call(people.zhang, "checkAttendance", month="2025-03")
    step = Step(call=RequestedCall(name="checkAttendance"), status=status, text="", data=data, from_portal=from_portal)
    card = render_to_string("assistant/cards/checkAttendance.html", {"result": data})
    assert (card in render_to_string("assistant/step.html", {"step": step})) is drawn


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("400", "无法处理此请求"),
        ("403", "无权访问此页面"),
        ("403_csrf", "表单已过期"),
        ("404", "页面不存在"),
        ("500", "服务器出错了"),
    ],
)
def test_it_draws_an_error_page_with_no_request_or_database(settings, name, heading):
    settings.LANGUAGE_CODE = "zh-hans"
    assert f"<h1>{heading}</h1>" in render_to_string(f"{name}.html")
