"""The interpreter with the real tools, but with no loop or transport between them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone, translation

from assistant.agent.messages import Question, Step
from assistant.backends.base import Asker, Prompt, ToolSpec
from assistant.backends.builtin.interpreter import reply_to
from mcp_endpoint.registry import all_tools
from officeportal.company import access, glossary
from officeportal.core.errors import PortalError

WEDNESDAY = datetime(2027, 1, 13, 10, tzinfo=ZoneInfo("Asia/Shanghai"))
WRITES = {name for name, tool in all_tools().items() if tool.writes}


class Talk:
    """One conversation. After `say`, `calls` holds that turn's calls, and `write` the last write among them.

    With `confirm` off, a write waits, and the next message declines it.
    """

    def __init__(self, user, *, language="en", confirm=True, read_only=False, shows_cards=False):
        self.user, self.language, self.confirm, self.shows_cards = user, language, confirm, shows_cards
        self.messages, self.calls, self.write, self.results, self.reply = [], [], None, [], None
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
        self.calls, self.write, self.results = [], None, []
        return self._answer(glossary.terms(with_leavers=self.asker.is_hr))

    def agree(self):
        """Confirms the write that waits."""
        calls = self.reply.calls
        self.messages[-len(calls) :] = map(self._run, calls)
        return self._answer(())

    def _answer(self, terms):
        with translation.override(self.language):
            while True:
                now = timezone.localtime()
                prompt = Prompt(self.messages, self.tools, self.asker, now, self.language, shows_cards=self.shows_cards)
                self.messages.append(reply := reply_to(prompt, terms))
                self.reply = reply
                self.calls += [(call.name, call.arguments) for call in reply.calls]
                assert len(self.calls) <= 12
                if reply.calls and reply.calls[0].name in WRITES:
                    self.write = self.calls[-1]
                    if not self.confirm:
                        self.messages += [Step(call=call, status="declined", text="") for call in reply.calls]
                        return reply.text
                if not reply.calls:
                    return reply.text
                self.messages += map(self._run, reply.calls)

    def _run(self, call):
        writes = call.name in WRITES
        try:
            data = all_tools()[call.name].run(self.user, call.arguments)
        except PortalError as error:
            return Step(call=call, status="error", text=error.message, data=error.details, writes=writes)
        self.results.append(data)
        return Step(call=call, status="ok", text="", data=data, writes=writes)
