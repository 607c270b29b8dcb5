from datetime import timedelta

import pytest
from django.contrib import admin
from django.urls import reverse
from django.utils import timezone

from assistant.models import Conversation, Turn
from meetingrooms.calendars import feeds
from officeportal.accounts.tokens import issue_token
from tests.support.attendance import punch
from tests.support.people import call
from tests.support.rooms import make_rooms

PRIVATE = "离职面谈"


def lists():
    """Each registered admin, by the address of its list."""
    return {
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"): model_admin
        for model, model_admin in admin.site._registry.items()
    }


@pytest.fixture
def secrets(people):
    """What no admin page shows, each stored once."""
    make_rooms()
    punch(people.wang, "2026-03-02 09:00")
    slot = {"date": str(timezone.localdate() + timedelta(1)), "startTime": "14:00", "endTime": "15:00"}
    call(people.wang, "bookMeetingRoom", roomId="A301", subject=PRIVATE, private=True, **slot)
    issue_token(people.wang)
    Turn.objects.create(conversation=Conversation.objects.create(user=people.wang, title=PRIVATE), message=PRIVATE)
    return [PRIVATE, people.wang.password, people.wang.tokens.get().digest, feeds.create_feed(people.wang).secret]
