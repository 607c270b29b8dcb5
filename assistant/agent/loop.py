"""The loop: ask the model, run its calls, give it the results, until it answers or a call needs the person."""

import asyncio
import secrets
from collections.abc import Sequence
from itertools import groupby

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.agent import confirmation, history
from assistant.agent.events import CallStarted
from assistant.agent.messages import Notice, Omission, Reply, RequestedCall, Step
from assistant.agent.proposal import Proposal
from assistant.agent.run import Run, Stopped
from assistant.backends.base import Prompt, PromptRefused
from assistant.mcp_client.toolbox import ServerTool, Toolbox, unknown_outcome
from assistant.turns import store
from assistant.turns.store import Ending

ROUNDS = 10
CALLS_PER_ROUND = 20


class Loop:
    def __init__(self, run: Run, opening: store.Opening, *, auto_confirm: bool) -> None:
        self._run = run
        self._opening = opening
        self._auto_confirm = auto_confirm
        self._toolbox = Toolbox(run, opening.turn.conversation_id)

    async def until_done(self) -> Ending:
        run, settled = self._run, self._opening.settled
        if self._opening.answer:
            run.say(self._opening.answer)
            return Ending("answered")
        for notice in await self._toolbox.load():
            run.add(Notice(text=notice))
        if settled and settled.status == "approved" and (ending := await self._act(settled.calls, confirmed=True)):
            return ending
        renewal = self._opening.renewal
        if renewal and (ending := await self._act(self._keep(renewal).calls, confirmed=False)):
            return ending
        for number in range(1, ROUNDS + 1):
            reply = await self._ask_model(last_round=number == ROUNDS)
            if not reply.calls:
                return Ending("answered")
            if number < ROUNDS and (ending := await self._act(reply.calls, confirmed=self._auto_confirm)):
                return ending
        cause = _("The assistant reached its limit of %(rounds)d rounds without an answer. Ask for less at a time.")
        run.add(Notice(text=cause % {"rounds": ROUNDS}))
        return Ending("answered")

    def _prompt(self, *ahead: Omission, last_round: bool) -> Prompt:
        run, opening = self._run, self._opening
        if run.is_stopping:
            raise Stopped
        messages, was_cut = history.recent([*opening.earlier, *run.entries, *ahead])
        return Prompt(
            messages=messages,
            tools=[] if last_round else self._toolbox.offered,
            asker=opening.asker,
            now=timezone.localtime(),
            language=run.caller.language,
            calendar=opening.calendar,
            history_cut=was_cut or opening.history_cut,
            last_round=last_round,
            shows_cards=run.caller.shows_cards,
        )

    async def _reply(self, *, last_round: bool) -> Reply:
        """A provider does not say which message it refuses, so the latest question is tried alone."""
        run, prompt = self._run, self._prompt(last_round=last_round)
        try:
            return await run.receive(run.model.respond(prompt))
        except PromptRefused:
            shorter = self._prompt(omission := Omission(of="earlier"), last_round=last_round)
            if len(shorter.messages) == len(prompt.messages):
                raise
        reply = await run.receive(run.model.respond(shorter))
        run.entries.append(omission)
        run.add(
            Notice(
                text=_(
                    "The model refused the earlier messages for their length or content, so it goes on without them."
                )
            )
        )
        return reply

    async def _ask_model(self, *, last_round: bool) -> Reply:
        run = self._run
        try:
            reply = await self._reply(last_round=last_round)
        except PromptRefused:
            run.entries.append(Omission(of="latest"))
            raise
        return self._keep(reply)

    def _keep(self, reply: Reply) -> Reply:
        taken = {""}
        for call in reply.calls:
            call.id = f"call_{secrets.token_hex(12)}" if call.id in taken else call.id
            taken.add(call.id)
        self._run.entries.append(reply)
        return reply

    async def _act(self, calls: Sequence[RequestedCall], *, confirmed: bool) -> Ending | None:
        """None if the model is to be asked again."""
        runnable, all_valid = self._resolve(calls)
        now = [each for each in runnable if confirmed or confirmation.runs_at_once(*each)]
        steps = await self._run_calls(now)
        proposal = Proposal(self._run, self._toolbox)
        for each in runnable:
            if each not in now:
                await proposal.add(*each)
        steps += await self._run_calls(proposal.unconfirmed)
        if waiting := proposal.waiting:
            # No model speaks before the person decides.
            for text in proposal.left_out:
                self._run.add(Notice(text=text))
            return Ending(
                "waiting", waiting=[call for _tool, call in waiting], summary=confirmation.summarize_calls(waiting)
            )
        all_went_well = all_valid and not proposal.left_out and not any(step.is_error for step in steps)
        if all_went_well and all(tool.returns_direct for tool, _call in runnable):
            self._run.say("\n\n".join(step.text for step in steps))
            return Ending("answered")
        return None

    def _resolve(self, calls: Sequence[RequestedCall]) -> tuple[list[tuple[ServerTool, RequestedCall]], bool]:
        """Each distinct call with its tool, and whether that is all of them. The others get a result that says why."""
        distinct: dict[str, RequestedCall] = {}
        for call in calls:
            distinct.setdefault(call.key, call)
        runnable: list[tuple[ServerTool, RequestedCall]] = []
        for call in distinct.values():
            if (tool := self._toolbox.find(call)) is None:
                why = self._no_such_tool(call)
            elif call.malformed:
                why = "its arguments are not a valid JSON object. Call it again with valid JSON"
            elif len(runnable) == CALLS_PER_ROUND:
                why = f"only {CALLS_PER_ROUND} calls run in one round"
            else:
                runnable.append((tool, call))
                continue
            self._run.add(Step(call=call, status="refused", text=f"Not run: {why}."))
        return runnable, len(runnable) == len(distinct)

    def _no_such_tool(self, call: RequestedCall) -> str:
        if call.target:
            self._run.add(Notice(text=_("“%(tool)s” is no longer available, so it was not run.") % {"tool": call.name}))
        rights = " to a read-only token" if self._run.caller.read_only else ""
        return f"no tool named {call.name} is available{rights}. The tools are: {', '.join(self._toolbox.tools)}"

    async def _run_calls(self, calls: Sequence[tuple[ServerTool, RequestedCall]]) -> list[Step]:
        """In the model's order, but neighbouring reads run side by side."""
        steps: list[Step] = []
        for reads, group in groupby(calls, lambda each: each[0].spec.read_only):
            if reads:
                steps += await self._read(list(group))
            else:
                steps += [await self._write(tool, call) for tool, call in group]
        return steps

    async def _call(self, tool: ServerTool, call: RequestedCall) -> Step:
        self._run.emit(CallStarted(call=call, title=tool.spec.title))
        step, fault = await self._toolbox.call(tool, call)
        self._run.add(step)
        if fault:
            self._run.add(Notice(text=step.sentence))
        elif confirmation.has_changed(call, step.call):
            message = _("Things had changed since you were asked. This is what was done: %(change)s")
            self._run.add(Notice(text=message % {"change": confirmation.summarize_step(step)}))
        return step

    async def _read(self, calls: Sequence[tuple[ServerTool, RequestedCall]]) -> list[Step]:
        entries, first = self._run.entries, len(self._run.entries)
        steps = await asyncio.gather(*(self._call(tool, call) for tool, call in calls))
        # They were told as they ended, and are kept as they were asked for.
        entries[first:] = [*steps, *(entry for entry in entries[first:] if not isinstance(entry, Step))]
        return steps

    async def _write(self, tool: ServerTool, call: RequestedCall) -> Step:
        run = self._run
        if run.is_stopping:
            raise Stopped
        run.is_writing = True
        try:
            # This is what stays on record if the process dies now.
            if not await run.save(tool.step(call, "unknown", unknown_outcome())):
                raise Stopped
            step = await self._call(tool, call)
            await run.save()
        finally:
            run.is_writing = False
        if run.is_stopping:
            raise Stopped
        return step
