"""Why a model request failed, in words that say what to fix, and whether to try again."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import openai
from django.conf import settings
from django.utils.translation import gettext as _

from assistant.backends.base import ModelError
from officeportal.core.text import one_line


class PassingError(ModelError):
    """Another try may work."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


def _retry_after(value: str) -> float:
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0


def provider_words(error: openai.APIError) -> str:
    body = error.body
    words = str(body.get("message") or body.get("detail") or body) if isinstance(body, dict) else str(body or "")
    if settings.LLM_API_KEY:
        words = words.replace(settings.LLM_API_KEY, "***")
    return one_line(words[:300])


def of_status(error: openai.APIStatusError) -> ModelError:
    status, words = error.status_code, provider_words(error)
    facts = {"status": status, "words": words, "model": settings.LLM_MODEL}
    if status in (401, 403):
        # The provider's words are left out, since they often quote part of the key.
        return ModelError(_("The model's provider refused the key (HTTP %(status)d). Check LLM_API_KEY.") % facts)
    if status == 402 or error.code == "insufficient_quota":
        return ModelError(
            _("The account behind LLM_API_KEY has no balance left (HTTP %(status)d). Top it up, or use another key.")
            % facts
        )
    if status in (408, 429) or status >= 500:
        return PassingError(
            _("The model's provider is busy or failing (HTTP %(status)d: %(words)s). Try again shortly.") % facts,
            _retry_after(error.response.headers.get("retry-after", "")),
        )
    if status in (404, 405):
        return ModelError(
            _("The model “%(model)s” was not found (HTTP %(status)d: %(words)s). Check LLM_MODEL and LLM_BASE_URL.")
            % facts
        )
    return ModelError(
        _("The model's provider refused the request (HTTP %(status)d: %(words)s). Check LLM_MODEL and LLM_EXTRA_BODY.")
        % facts
    )


def of_ending(finish_reason: str | None) -> ModelError | None:
    """None if the answer is whole."""
    if finish_reason == "length":
        return ModelError(
            _(
                "The model's answer was cut off at its length limit, and is incomplete. Ask for less, or raise "
                "max_tokens in LLM_EXTRA_BODY."
            )
        )
    if finish_reason in ("content_filter", "sensitive"):
        return ModelError(_("The provider's content filter cut off the model's answer."))
    if finish_reason in (None, "aborted", "abort", "error", "network_error", "insufficient_system_resource"):
        return PassingError(_("The model's answer was cut off, and is incomplete. Try again."))
    return None
