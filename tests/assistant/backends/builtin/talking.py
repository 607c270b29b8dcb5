"""The interpreter with the real tools, but with no loop or transport between them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone, translation

from assistant.agent.messages import Question, Step
from assistant.backends.base import Asker, Prompt, ToolSpec
from assistant.backends.builtin.interpreter import reply_to
from mcp_endpoint.registry import all_tools
from officeportal.company import access
from officeportal.core.errors import PortalError

WEDNESDAY = datetime(2027, 1, 13, 10, tzinfo=ZoneInfo("Asia/Shanghai"))
WRITES = {name for name, tool in all_tools().items() if tool.writes}


class Talk:
    """One conversation. After `say`, `calls` holds that turn's calls, and `write` the write among them."""

    def __init__(self, user, *, language="en", confirm=True, read_only=False):
        self.user, self.language, self.confirm = user, language, confirm
        self.messages, self.calls, self.write = [], [], None
        self.tools = [ToolSpec(name) for name in all_tools() if not (read_only and name in WRITES)]
        employee = access.employee_of(user)
        self.asker = Asker(
            name=employee.name if employee else user.username,
            employee_id=employee.code if employee else "",
            department=employee.department_path if employee else "",
            is_hr=access.is_hr(user),
            is_manager=access.is_manager(user),
            read_only=read_only,
        )

    def say(self, text):
        self.messages.append(Question(text=text))
        self.calls, self.write = [], None
        with translation.override(self.language):
            while True:
                reply = reply_to(Prompt(self.messages, self.tools, self.asker, timezone.localtime(), self.language))
                self.messages.append(reply)
                if not reply.calls:
                    return reply.text
                self.messages += [self._run(call) for call in reply.calls]
                assert len(self.calls) <= 5

    def _run(self, call):
        writes = call.name in WRITES
        self.calls.append((call.name, call.arguments))
        self.write = self.calls[-1] if writes else None
        if writes and not self.confirm:
            return Step(call=call, status="declined", text="", writes=writes)
        try:
            data = all_tools()[call.name].run(self.user, call.arguments)
        except PortalError as error:
            return Step(call=call, status="error", text=error.message, data=error.details, writes=writes)
        return Step(call=call, status="ok", text="", data=data, writes=writes)
