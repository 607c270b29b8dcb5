"""Makes one proposal of a round's writes. Each is previewed, and one that would be refused is left out."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from assistant.agent.events import CallStarted
from assistant.agent.messages import Notice, RequestedCall, Step
from assistant.agent.run import Run
from assistant.mcp_client.toolbox import CallOutcome, ServerTool, Toolbox

_HELD_BACK = (
    "Not run: it would be refused after the earlier changes of this round, which wait for the person. "
    "Call it again once they are settled, to learn why."
)


@dataclass
class Proposal:
    run: Run
    toolbox: Toolbox
    waiting: list[tuple[ServerTool, RequestedCall]] = field(default_factory=list)
    # Those whose preview says that they need no confirmation.
    unconfirmed: list[tuple[ServerTool, RequestedCall]] = field(default_factory=list)
    # For the person: what was left out, and why.
    left_out: list[str] = field(default_factory=list)

    async def add(self, tool: ServerTool, call: RequestedCall) -> None:
        call = call.model_copy(update={"target": tool.target, "summary": "", "choices": None})
        if not tool.meta.has_preview:
            self.waiting.append((tool, call))
            return
        # They will run in this order, so one may need an earlier one, or collide with it.
        earlier = [each for each in self.waiting if each[0].meta.has_preview]
        outcome = await self.toolbox.preview(tool, call, earlier)
        while picked := await self._pick_another(tool, outcome):
            outcome = await self.toolbox.preview(tool, call := picked, earlier)
        if not outcome.step.is_error:
            if outcome.meta.needs_confirmation or not tool.server.acts_as_person:
                self.waiting.append((tool, outcome.step.call))
            else:
                self.unconfirmed.append((tool, call))
        elif outcome.meta.would_ask:
            self.unconfirmed.append((tool, call))
        elif earlier and not await self._stands_alone(tool, outcome):
            # Its refusal tells of changes that have not been made, and may quote their provisional IDs.
            self.run.add(Step(call=call, status="refused", text=_HELD_BACK))
            self._leave_out(tool, _("It would be refused after the changes before it."))
        else:
            self._refuse(tool, outcome)

    async def _pick_another(self, tool: ServerTool, outcome: CallOutcome) -> RequestedCall | None:
        """The call as the person changes it, if its refusal offers a choice."""
        call, offer = outcome.step.call, outcome.meta.retry
        # The refusal is what stays on record if the process dies while the person chooses.
        if not (offer and await self.run.save(outcome.step)):
            return None
        values = await self.run.ask_person(tool.server.name, outcome.step.text, offer.form)
        if not (values and (changes := offer.arguments.get(str(next(iter(values.values())))))):
            return None
        first = call.first_arguments or call.arguments
        return call.model_copy(update={"arguments": call.arguments | changes, "first_arguments": first})

    async def _stands_alone(self, tool: ServerTool, outcome: CallOutcome) -> bool:
        """Whether it goes wrong in the same way without the calls before it."""
        if outcome.fault or outcome.step.status == "unknown":
            return True
        return (await self.toolbox.preview(tool, outcome.step.call)).step.text == outcome.step.text

    def _refuse(self, tool: ServerTool, outcome: CallOutcome) -> None:
        """Shown as the real call's refusal would be."""
        self.run.emit(CallStarted(call=outcome.step.call, title=tool.spec.title))
        self.run.add(outcome.step)
        if outcome.fault:
            self.run.add(Notice(text=outcome.step.sentence))
        self._leave_out(tool, "" if outcome.fault else outcome.step.sentence)

    def _leave_out(self, tool: ServerTool, cause: str) -> None:
        message = _("“%(tool)s” is left out of this confirmation. %(cause)s")
        self.left_out.append((message % {"tool": tool.spec.title, "cause": cause}).strip())
