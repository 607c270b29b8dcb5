"""The few replies, and the buttons, that a bot acts on itself. Every other message is a turn."""

import re
from typing import Literal, NamedTuple
from uuid import UUID

from assistant.bots.channels.base import Button
from officeportal.core.notation import plain
from officeportal.core.text import storable

_APPROVING = ("approve", "同意", "批准", "通过")
_REJECTING = ("reject", "驳回", "拒绝", "不同意")
# A comment needs its colon: “同意 3 天” and “approve 12 and 13” are for the assistant to read.
_DECISION = re.compile(rf"({'|'.join(_APPROVING + _REJECTING)})(?: ?#? ?(\d{{1,15}}))? ?[.。!]?", re.IGNORECASE)
_LONGEST_COMMENT = 500
_PRESS = re.compile(r"(action|notice):([0-9a-f]{32}):(yes|no)")


class TypedDecision(NamedTuple):
    approve: bool
    number: int | None
    comment: str


class ButtonPress(NamedTuple):
    about: str
    key: UUID
    approve: bool


def _words(message: str) -> str:
    return plain(message).lower().strip('/"“”.。!')


def asks_to_unlink(message: str) -> bool:
    return _words(message) in ("unlink", "解绑", "解除绑定")


def asks_for_new_conversation(message: str) -> bool:
    return _words(message) in ("new chat", "new conversation", "新对话")


def typed_decision(message: str) -> TypedDecision | None:
    head, *rest = re.split("[:：]", storable(message).strip().strip('"“”'), maxsplit=1)
    match, comment = _DECISION.fullmatch(plain(head)), "".join(rest).strip()
    # “同意 9:30” names a time.
    if not match or len(comment) > _LONGEST_COMMENT or re.match(r"\d\d", "".join(rest)):
        return None
    return TypedDecision(match[1].lower() in _APPROVING, int(match[2]) if match[2] else None, comment)


def buttons(about: Literal["action", "notice"], key: UUID, yes: str, no: str) -> tuple[Button, ...]:
    return Button(yes, f"{about}:{key.hex}:yes"), Button(no, f"{about}:{key.hex}:no")


def pressed(value: str) -> ButtonPress | None:
    match = _PRESS.fullmatch(value)
    return ButtonPress(match[1], UUID(match[2]), match[3] == "yes") if match else None
