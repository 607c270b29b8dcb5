"""What a chat app's channel must do. It translates frames and calls, and knows nothing of people or turns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Protocol

# "permission": the app lacks one. "refused": the vendor will not take this message, now or later.
# "replaced": another program has opened the bot's only connection.
FaultKind = Literal["unreachable", "credentials", "permission", "throttled", "quota", "refused", "replaced"]


class ChannelFault(Exception):
    """`detail` has the vendor's code and words. It is logged and shown, so it holds no secret, ticket or address."""

    def __init__(self, kind: FaultKind, detail: str = "") -> None:
        super().__init__(f"{kind}: {detail}" if detail else kind)
        self.kind = kind
        self.detail = detail

    @property
    def may_pass(self) -> bool:
        """Whether trying again in a moment could work."""
        return self.kind in ("unreachable", "throttled")


@dataclass(frozen=True)
class Incoming:
    """A message to the bot, or the press of a button."""

    # The same each time that it is delivered.
    id: str
    # What `Channel.send` and `Channel.employee_number` take.
    sender: str
    # Without the mention of the bot. Empty for a picture or a file.
    text: str = ""
    # A pressed button's value.
    button: str = ""
    # The group's ID, if it was said in one.
    group: str = ""
    # From another company, where the same sender ID is someone else's.
    is_outsider: bool = False
    # In seconds since 1970, from a vendor that delivers messages later if the portal was down.
    sent_at: float | None = None
    # What the channel needs to reply. It may hold a secret.
    route: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Button:
    label: str
    # At most 100 ASCII characters.
    value: str


@dataclass(frozen=True)
class Outgoing:
    # The same each time that it is tried, and at most 40 ASCII letters and digits.
    key: str
    # One line of plain text, for the app's list of chats.
    title: str
    # Only paragraphs, line breaks, bold, lists and links, with nothing in it left to escape.
    markdown: str
    # The first is the main one. Given only to a channel that has buttons.
    buttons: tuple[Button, ...] = ()


class Listener(Protocol):
    """None of these waits or raises, so that a channel acknowledges in time."""

    def connected(self) -> None: ...

    def received(self, message: Incoming) -> None: ...

    def failed(self, fault: ChannelFault) -> None:
        """For a fault that does not end the connection."""


class Channel(Protocol):
    """Any method may raise a ChannelFault. Each keeps to the vendor's rates, and renews its own token."""

    has_buttons: ClassVar[bool]
    # Of an Outgoing's Markdown, in UTF-8.
    longest_bytes: ClassVar[int]

    def __init__(self, app_id: str, secret: str, url: str = "") -> None:
        """`url` replaces all of the vendor's hosts."""

    async def listen(self, listener: Listener) -> None:
        """One connection, until it ends. It returns if the vendor closed it in the ordinary way."""

    async def reply(self, to: Incoming, message: Outgoing) -> None:
        """Where that was said, in a group or in private. Called at most once for each, but again after a fault."""

    async def send(self, recipient: str, message: Outgoing) -> None:
        """To one person, in private."""

    async def employee_number(self, sender: str) -> str:
        """From the vendor's directory. Empty if it has none for them."""

    async def close(self) -> None: ...
