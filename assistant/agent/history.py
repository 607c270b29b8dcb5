"""The part of a conversation that a model reads."""

from collections.abc import Iterator, Sequence

from assistant.agent.messages import Entry, Message, Omission, Question, Reply, Step

TURNS = 20
CHARACTERS = 48_000
RESULT_CHARACTERS = 16_000


def _with_results(reply: Reply, steps: Sequence[Step]) -> Iterator[Message]:
    yield reply
    # A call that the model made twice ran once.
    results = {step.call.key: step for step in steps}
    for call in reply.calls:
        if step := results.get(call.key):
            yield step.model_copy(update={"call": call})
        else:
            yield Step(call=call, status="cancelled", text="Not run: the turn ended first.")


def _exchanges(entries: Sequence[Entry]) -> list[list[Message]]:
    """Each starts with a question. What comes before the first lost its start to the cap on turns."""
    rounds: list[tuple[Question | Reply, list[Step]]] = []
    for entry in entries:
        if isinstance(entry, Question) or (rounds and isinstance(entry, Reply)):
            rounds.append((entry, []))
        elif rounds and isinstance(entry, Step):
            rounds[-1][1].append(entry)
    exchanges: list[list[Message]] = []
    for head, steps in rounds:
        if isinstance(head, Question):
            exchanges.append([head])
        else:
            exchanges[-1] += _with_results(head, steps)
    return exchanges


def _without_omitted(entries: Sequence[Entry]) -> tuple[list[Entry], bool]:
    """Also whether the start is left out. A refused question stays until the next, so that it can be tried again."""
    kept: list[Entry] = []
    latest, is_refused, was_cut = 0, False, False
    for entry in entries:
        if isinstance(entry, Question):
            if is_refused:
                del kept[latest:]
            latest, is_refused = len(kept), False
        elif isinstance(entry, Reply):
            is_refused = False
        elif isinstance(entry, Omission) and entry.of == "latest":
            is_refused = True
        elif isinstance(entry, Omission):
            kept, latest, was_cut = kept[latest:], 0, True
        kept.append(entry)
    return kept, was_cut


def _size(message: Message) -> int:
    if isinstance(message, Step):
        return min(len(message.text), RESULT_CHARACTERS) + len(message.call.key)
    return len(message.text) + (len(message.reasoning or "") if isinstance(message, Reply) else 0)


def recent(entries: Sequence[Entry]) -> tuple[list[Message], bool]:
    """The latest whole exchanges that fit, with a result for every call, and whether any were left out."""
    kept: list[Message] = []
    room = CHARACTERS
    entries, was_cut = _without_omitted(entries)
    for exchange in reversed(_exchanges(entries)):
        room -= sum(map(_size, exchange))
        if kept and room < 0:
            return kept, True
        kept[:0] = exchange
    return kept, was_cut
