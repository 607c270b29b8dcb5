from django.contrib.auth.models import User

from assistant.models import Conversation, Turn
from officeportal.accounts.identities import links
from officeportal.company import staff
from tests.support.people import hire


def test_only_its_owner_or_hr_ends_a_link_and_hr_not_an_administrator_s(client, people):
    for user in (people.zhang, people.admin):
        links.link_as_owner(user, links.OutsideAccount("feishu", "cli_1", user.username))
    admins, zhangs = links.standing()

    client.force_login(people.li)
    client.post(f"/accounts/profile/links/{zhangs.pk}/unlink/")
    assert links.standing().count() == 2

    client.force_login(people.hr)
    for identity in (admins, zhangs):
        client.post("/admin/accounts/outsideidentity/", {"action": "unlink", "_selected_action": identity.pk})
    assert list(links.standing()) == [admins]


def test_a_user_with_a_link_and_a_conversation_can_be_deleted(client, people):
    user = User.objects.create_user("contractor")
    links.link_as_owner(user, links.OutsideAccount("feishu", "cli_1", "ou_1"))
    Turn.objects.create(conversation=Conversation.objects.create(user=user), status="answered")
    client.force_login(people.admin)

    client.post(f"/admin/auth/user/{user.pk}/delete/", {"post": "yes"})

    assert not User.objects.filter(pk=user.pk).exists()


def test_someone_who_was_deleted_and_entered_again_is_linked_by_their_number_anew(people):
    account = links.OutsideAccount("oidc", "https://sso.example.com", "1")
    mistake = hire("E7", "赵一")
    links.link_by_number(account, "E7")
    staff.delete_employee(people.hr, mistake.employee)

    assert links.find(account) is None
    assert hire("E7", "赵壹") == links.link_by_number(account, "E7").user
