"""What a conversation is made of, in the form that is stored and that models read."""

import json
from typing import Any, Literal

from pydantic import BaseModel

# Only "ok" and "error" are a tool's own answer. "unknown": it was sent, and no answer came. The others never ran.
ResultStatus = Literal["ok", "error", "unknown", "refused", "declined", "expired", "cancelled"]
ReasoningPlace = Literal["reasoning_content", "reasoning", "content"]


class Usage(BaseModel):
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Choices(BaseModel):
    """A tool's own words for the two buttons of its proposal, and for the answer to a no."""

    confirm: str
    decline: str
    declined: str


class RequestedCall(BaseModel):
    """A tool call as a model asks for it."""

    name: str
    arguments: dict[str, Any] = {}
    # The loop makes one up when this is empty.
    id: str = ""
    # The model's arguments were not a JSON object, so the call is never run.
    malformed: bool = False
    # Some providers sign a call, and want the signature back.
    extra_content: Any = None
    # The server and its own name for the tool, fixed when the person is asked: offered names may shift meanwhile.
    target: tuple[str, str] | None = None
    # Made only to prepare a change, so its result gets no card.
    is_lookup: bool = False
    # Set with the target, if the tool has a preview.
    choices: Choices | None = None
    # The tool's own words for what the call would do or, in a Step that went well, for what it did.
    summary: str = ""
    # What the model asked for, if the person then picked one of a refusal's alternatives.
    first_arguments: dict[str, Any] | None = None

    @property
    def key(self) -> str:
        """Equal for calls that ask for the same thing."""
        return json.dumps([self.name, self.first_arguments or self.arguments, self.malformed], sort_keys=True)


class Step(BaseModel):
    """A call with its result."""

    kind: Literal["step"] = "step"
    call: RequestedCall
    status: ResultStatus
    text: str
    # The tool's structured content.
    data: Any = None
    title: str = ""
    writes: bool = False
    # Whether the portal answered, as against another server with a tool of the same name.
    from_portal: bool = False

    @property
    def is_error(self) -> bool:
        return self.status != "ok"

    @property
    def sentence(self) -> str:
        """The text for a person. For agents, a refusal of the portal's may start with the name of an argument."""
        argument = self.data.get("argument") if self.is_error and isinstance(self.data, dict) else None
        return self.text.removeprefix(f"{argument}: ") if argument else self.text

    @property
    def ran(self) -> bool:
        return self.status in ("ok", "error", "unknown")


class Question(BaseModel):
    kind: Literal["question"] = "question"
    text: str


class Reply(BaseModel):
    """One round of a model: words, calls, or both."""

    kind: Literal["reply"] = "reply"
    text: str = ""
    calls: list[RequestedCall] = []
    # Messages that the person can send with one press.
    suggestions: list[str] = []
    # JSON that the model gets back with this reply, such as a request that still lacks a detail.
    state: dict[str, Any] = {}
    reasoning: str | None = None
    # Where the model put its thinking, which is where it gets it back: in a field of this name, or in the text.
    reasoning_in: ReasoningPlace = "reasoning_content"
    # Set when a language model wrote it. Other replies are replayed to one as plain text.
    by_language_model: bool = False


class Notice(BaseModel):
    """The portal's own words to the person. No model reads them."""

    kind: Literal["notice"] = "notice"
    text: str


class Fragment(BaseModel):
    """The start of an answer that was stopped or cut off. No model reads it."""

    kind: Literal["fragment"] = "fragment"
    text: str


class Omission(BaseModel):
    """The model's provider refused a prompt, so a part of the conversation is not sent again."""

    kind: Literal["omission"] = "omission"
    # The latest question with all that followed it, or all that came before it.
    of: Literal["latest", "earlier"]


Message = Question | Reply | Step
Entry = Message | Notice | Fragment | Omission
