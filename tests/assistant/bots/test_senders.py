from datetime import date, timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from assistant.bots import dialogue
from assistant.models import Turn
from officeportal.accounts import revocation
from officeportal.accounts.identities import codes, links
from officeportal.accounts.models import LinkCode, OutsideIdentity
from officeportal.company.models import Employee
from tests.assistant.bots.office import sender, wait_until_answered

QUESTION = "my leave balance"


def is_turned_away(sent):
    return "/accounts/profile/" in sent.text and "days left" not in sent.text


def test_it_knows_a_sender_by_the_number_in_the_directory_and_never_by_name(dingtalk, people):
    dingtalk.app.directory.update({sender(people.zhang): " e10086", sender(people.li): "李四"})

    assert "张三" in dingtalk.ask(people.zhang, QUESTION).text
    assert is_turned_away(dingtalk.ask(people.li, QUESTION))
    assert is_turned_away(dingtalk.ask(people.wang, QUESTION))
    assert [each.user for each in links.standing()] == [people.zhang]


@pytest.mark.parametrize("name", ["dingtalk", "feishu"])
def test_another_company_s_user_gets_nothing_with_a_colleague_s_id_or_with_a_code(office_in, people, name):
    office = office_in(name)
    office.link(people.zhang)
    for text in (QUESTION, codes.issue(people.li)):
        office.app.say(sender(people.zhang), text, outsider=True)
        assert "another organisation" in office.next_to(people.zhang).text
    assert (Turn.objects.count(), links.standing().get().user) == (0, people.zhang)


def test_a_number_links_no_account_with_a_role_and_a_code_does(feishu, people):
    feishu.enter(people.hr, people.zhang)
    assert "special rights" in feishu.ask(people.hr, QUESTION).text
    assert "张三" in feishu.ask(people.zhang, QUESTION).text

    people.zhang.groups.add(Group.objects.get(name="HR"))
    assert is_turned_away(feishu.ask(people.zhang, QUESTION))

    feishu.link(people.hr, people.zhang, people.admin)
    assert "刘敏" in feishu.ask(people.hr, QUESTION).text
    assert "张三" in feishu.ask(people.zhang, QUESTION).text


def test_a_second_sender_with_the_same_number_is_not_let_in(feishu, people):
    feishu.app.directory.update({sender(people.zhang): "E10086", sender(people.li): "E10086"})
    feishu.ask(people.zhang, QUESTION)
    assert "already linked to another" in feishu.ask(people.li, QUESTION).text


def test_a_leaver_is_turned_away_and_their_id_may_pass_to_someone_else(dingtalk, people):
    dingtalk.enter(people.zhang)
    dingtalk.ask(people.zhang, QUESTION)
    Employee.objects.filter(user=people.zhang).update(end_date=date(2024, 1, 1))
    assert is_turned_away(dingtalk.ask(people.zhang, QUESTION))

    dingtalk.app.directory[sender(people.zhang)] = "E10087"
    assert "李四" in dingtalk.ask(people.zhang, QUESTION).text


def test_it_asks_the_directory_again_after_a_week(dingtalk, people):
    dingtalk.enter(people.zhang)
    dingtalk.ask(people.zhang, QUESTION)
    dingtalk.app.directory[sender(people.zhang)] = "E10087"
    assert "张三" in dingtalk.ask(people.zhang, QUESTION).text

    OutsideIdentity.objects.update(checked_at=timezone.now() - timedelta(days=8))
    assert "李四" in dingtalk.ask(people.zhang, QUESTION).text


def test_a_code_works_once_for_a_short_time_however_it_is_typed(feishu, people):
    replaced, code = codes.issue(people.zhang), codes.issue(people.zhang)
    assert is_turned_away(feishu.ask(people.zhang, replaced))
    assert "linked as 张三" in feishu.ask(people.zhang, f"绑定 {code.lower().replace('-', '－')}").text
    assert is_turned_away(feishu.ask(people.li, code))

    late = codes.issue(people.li)
    LinkCode.objects.update(expires=timezone.now())
    assert is_turned_away(feishu.ask(people.li, late))
    assert not Turn.objects.exists()


def test_a_code_said_in_a_group_is_spent_and_names_nobody(feishu, people):
    feishu.app.say(sender(people.zhang), code := codes.issue(people.zhang), group="g1")
    assert "张三" not in feishu.app.next_to("g1").text
    assert is_turned_away(feishu.ask(people.li, code))


def test_unlinking_lasts_although_the_directory_still_has_the_number(feishu, people):
    feishu.enter(people.zhang)
    assert "unlinked" in feishu.ask(people.zhang, "unlink").text
    assert is_turned_away(feishu.ask(people.zhang, QUESTION))
    feishu.link(people.zhang)
    assert "张三" in feishu.ask(people.zhang, QUESTION).text


def test_revoking_an_account_s_credentials_ends_its_links_and_codes(feishu, people):
    feishu.link(people.zhang)
    code = codes.issue(people.zhang)
    revocation.revoke_credentials(people.zhang)
    assert is_turned_away(feishu.ask(people.zhang, QUESTION))
    assert is_turned_away(feishu.ask(people.zhang, code))


def test_it_tells_a_flooding_sender_once_and_then_keeps_still(feishu, people, monkeypatch):
    monkeypatch.setattr(dialogue, "MESSAGES_A_MINUTE", 1)
    feishu.ask(people.wang, "hello")
    assert "Too many requests" in feishu.ask(people.wang, "hello").text
    feishu.app.say(sender(people.wang), "hello")
    feishu.link(people.li)
    wait_until_answered()
    assert sum(each.to == sender(people.wang) for each in feishu.app.sent) == 2
