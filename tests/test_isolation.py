"""Tests share servers, and none may find what an earlier one left."""

import time

import pytest
from django.core.management import call_command

from mcp_endpoint.models import ToolCall
from tests.support.clients.mcp import Caller

pytestmark = pytest.mark.any_database


def test_it_leaves_no_late_entry_in_the_call_log_after_a_reset(people, portal):
    assert not Caller(portal, people.zhang).call("listBookings")["isError"]

    call_command("flush", interactive=False)
    time.sleep(0.5)

    assert not ToolCall.objects.exists()
