"""The one error that services raise. Each edge (tool, page, admin, import, command) shows it in its own way."""

from typing import Any, Literal, NamedTuple

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model
from django.forms import BaseForm
from django_stubs_ext import StrOrPromise

Kind = Literal["invalid", "forbidden", "not_found", "conflict"]
_HTTP_STATUS = {"invalid": 400, "forbidden": 403, "not_found": 404, "conflict": 409}


class Ambiguity(NamedTuple):
    """A name that several share, so that a way in which can ask the person may offer a choice."""

    noun: Literal["employee", "room", "department"]
    reference: str
    # For each of them: the reference that only they have, and what tells them apart.
    labels: dict[str, str]


class PortalError(Exception):
    """A refusal: `message` names the cause and what to try, and `details` is JSON for programs.

    `argument` is the tool argument at fault. The message leaves it out: an agent is given that name, and a person the
    label of its field.
    """

    def __init__(
        self,
        message: StrOrPromise,
        kind: Kind = "invalid",
        details: dict[str, Any] | None = None,
        argument: str = "",
        *,
        ambiguity: Ambiguity | None = None,
    ) -> None:
        self.message = str(message)
        # What the call log keeps. A refusal whose words are private sets another.
        self.logged_message = self.message
        self.kind = kind
        self.details = details or {}
        self.argument = argument
        self.ambiguity = ambiguity
        super().__init__(self.message)

    @property
    def http_status(self) -> int:
        return _HTTP_STATUS[self.kind]


def form_refusal(form: BaseForm) -> PortalError:
    return PortalError(" ".join(str(error) for errors in form.errors.values() for error in errors))


def validate(instance: Model, *, queries: bool = True) -> None:
    """Runs the model's own validation, and raises what it finds as a PortalError.

    Without `queries`, relations and uniqueness are left to a caller that checks many records at once.
    """
    unchecked = [] if queries else [field.name for field in instance._meta.fields if field.is_relation]
    try:
        instance.full_clean(unchecked, validate_unique=queries, validate_constraints=queries)
    except ValidationError as error:
        labels = {field.name: f"{field.verbose_name}: " for field in instance._meta.fields} | {NON_FIELD_ERRORS: ""}
        causes = [labels[name] + message for name, messages in error.message_dict.items() for message in messages]
        raise PortalError(" ".join(causes)) from error
