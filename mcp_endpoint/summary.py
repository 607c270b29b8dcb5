"""What a write does, in words for the person who is asked to confirm it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django_stubs_ext import StrOrPromise

from officeportal.core.errors import PortalError
from officeportal.core.text import labelled, one_line

# A label and its value. One whose value is None or blank is left out.
Fact = tuple[StrOrPromise, object]


@dataclass(frozen=True)
class Summary:
    title: StrOrPromise
    facts: Sequence[Fact] = ()
    # The button that says yes, the button that says no, and the answer to a no.
    choices: tuple[StrOrPromise, StrOrPromise, StrOrPromise] | None = None
    needs_confirmation: bool = True

    @property
    def text(self) -> str:
        """A line for each fact, so that nobody's text can pose as another."""
        lines = [labelled(label, value) for label, value in self.facts if value not in (None, "")]
        return "\n".join([one_line(str(self.title)), *(f"- {one_line(line)}" for line in lines)])


def parameters_after(count: int, function: Callable[..., object]) -> list[str]:
    return list(inspect.signature(function).parameters)[count:]


@dataclass(frozen=True)
class Previewer:
    """The functions and options that `Tool.preview` was given."""

    summarize: Callable[..., Summary]
    before: Callable[..., object] | None
    unpaged: bool
    confirm_only_with: Sequence[str]

    def read_before(self, actor: User, arguments: Mapping[str, Any]) -> object:
        """None if that is refused: the refusal that counts is the tool's own."""
        if self.before:
            with suppress(PortalError):
                return self.before(actor, **{name: arguments[name] for name in parameters_after(1, self.before)})
        return None

    def summary(self, actor: User, result: object, values: Mapping[str, Any]) -> Summary:
        return self.summarize(actor, result, **{name: values[name] for name in parameters_after(2, self.summarize)})
