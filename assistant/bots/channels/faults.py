"""Turns a vendor's refusal into a fault that is safe to log."""

import re
from collections import deque
from collections.abc import Mapping

from assistant.bots.channels.base import ChannelFault, FaultKind
from assistant.bots.channels.payloads import Json, text_at

# An address, or what looks like a token: a vendor may echo one that this process never held, or has forgotten.
_SENSITIVE = re.compile(r"(?:http|ws)s?://\S+|(?=[\w%+/=-]*\d)[\w%+/=-]{20,}", re.ASCII)


class VendorRefusal(ChannelFault):
    def __init__(self, kind: FaultKind, detail: str, code: str) -> None:
        super().__init__(kind, detail)
        self.code = code


class Refusals:
    """Knows what a vendor's codes mean, and which secrets its words might echo."""

    def __init__(self, kinds: Mapping[FaultKind, tuple[str, ...]], secret: str) -> None:
        self._kinds = {code: kind for kind, codes in kinds.items() for code in codes}
        self._secret = secret
        self._tokens: deque[str] = deque(maxlen=100)

    def hide(self, token: str) -> None:
        if token not in self._tokens:
            self._tokens.append(token)

    def check(self, answer: Json, otherwise: FaultKind) -> None:
        """Raises if the answer has an error code."""
        code = _first(answer, "sub_code", "errcode", "code")
        if code not in ("", "0"):
            words = _first(answer, "sub_msg", "errmsg", "msg", "message")
            raise VendorRefusal(self._kinds.get(code, otherwise), self.redact(f"{code} {words}"), code)

    def redact(self, words: str) -> str:
        for secret in filter(None, (self._secret, *self._tokens)):
            words = words.replace(secret, "…")
        return " ".join(_SENSITIVE.sub("…", words[:1000]).split())[:300]


def _first(answer: Json, *keys: str) -> str:
    return next(filter(None, (text_at(answer, key) for key in keys)), "")
