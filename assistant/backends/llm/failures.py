"""Why a model request failed, in words that say what to fix, and whether to try again."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx
import openai
from django.conf import settings
from django.utils.translation import gettext as _

from assistant.backends.base import LengthReached, ModelError, PromptRefused
from officeportal.core.text import one_line

# Providers agree on neither statuses nor codes, so each cause is looked for in an error's code, type and message.
_NO_BALANCE = re.compile(
    r"arrearage|^1113$|exceeded_current_quota|credit_balance_exhausted|insufficient.(?:account.)?(?:balance|credit|funds)"
    r"|balance is (?:insufficient|too low)|余额不足|欠费",
    re.IGNORECASE,
)
_RISKY = re.compile(
    r"content exists risk|data_?inspection_?failed|^1301$|content_(?:filter|policy)|inappropriate content|敏感内容",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"context.(?:length|window|size)|model token limit|range of input length|(?:prompt|input) (?:is )?too long|^1261$",
    re.IGNORECASE,
)
_BILLING = re.compile(r"\bplan\b|billing", re.IGNORECASE)
_PAGE = re.compile(r"<(?:!doctype|html|head|body)\b", re.IGNORECASE)
_WHOLE = ("stop", "tool_calls", "function_call", "end_turn", "stop_sequence", "tool_use", "eos", "eos_token")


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
    if isinstance(error, openai.APIStatusError) and (not words or _PAGE.search(words)):
        return httpx.codes.get_reason_phrase(error.status_code)
    if settings.LLM_API_KEY:
        words = words.replace(settings.LLM_API_KEY, "***")
    return one_line(words[:300])


def _says(error: openai.APIError, cause: re.Pattern[str]) -> bool:
    return any(cause.search(str(part)) for part in (error.code, error.type, provider_words(error)))


def _too_long() -> PromptRefused:
    return PromptRefused(
        _(
            "This message and its results are too long for the model's context, and are left out from now on. Ask for "
            "less, or give the model a longer context."
        )
    )


def _of_prompt(error: openai.APIError) -> PromptRefused | None:
    if _says(error, _RISKY):
        return PromptRefused(
            _(
                "The provider's content filter refused this message or its results, which can happen to harmless text. "
                "They are left out from now on. Try other words."
            )
        )
    return _too_long() if _says(error, _TOO_LONG) else None


def of_stream_error(error: openai.APIError) -> ModelError:
    cause = _("The model's provider reported an error: %(words)s")
    return _of_prompt(error) or PassingError(cause % {"words": provider_words(error)})


def of_status(error: openai.APIStatusError) -> ModelError:
    status, words = error.status_code, provider_words(error)
    facts = {"status": status, "words": words, "model": settings.LLM_MODEL}
    wait = _retry_after(error.response.headers.get("retry-after", ""))
    # OpenAI means an empty account by this, and DashScope a limit per minute.
    is_quota = "insufficient_quota" in (error.code, error.type)
    if status == 402 or _says(error, _NO_BALANCE) or (is_quota and _says(error, _BILLING)):
        return ModelError(
            _("The account behind LLM_API_KEY has no balance left (HTTP %(status)d). Top it up, or use another key.")
            % facts
        )
    if is_quota:
        cause = _(
            "The account behind LLM_API_KEY is over its quota (HTTP %(status)d): either its limit per minute is "
            "reached, or its balance is used up. Try again in a minute, then check the account."
        )
        return PassingError(cause % facts, wait)
    # A limit on tokens per minute may be worded like one on the context.
    if status != 429 and (refusal := _too_long() if status == 413 else _of_prompt(error)):
        return refusal
    if status in (401, 403):
        # The provider's words are left out, since they often quote part of the key.
        return ModelError(_("The model's provider refused the key (HTTP %(status)d). Check LLM_API_KEY.") % facts)
    if status in (408, 429) or status >= 500:
        return PassingError(
            _("The model's provider is busy or failing (HTTP %(status)d: %(words)s). Try again shortly.") % facts, wait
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


def of_ending(finish_reason: str | None, text: str = "") -> ModelError | None:
    """None if the answer is whole. Providers keep adding ways to fail, so only the good reasons are listed."""
    reason = (finish_reason or "").lower()
    if reason in _WHOLE:
        return None
    if reason == "model_context_window_exceeded":
        return _too_long()
    if reason in ("length", "max_tokens"):
        return LengthReached(
            _(
                "The model's answer was cut off at its length limit, and is incomplete. Ask for less, or raise "
                "max_tokens in LLM_EXTRA_BODY."
            ),
            text,
        )
    if reason in ("content_filter", "sensitive"):
        return ModelError(_("The provider's content filter cut off the model's answer."))
    return PassingError(_("The model's answer was cut off, and is incomplete. Try again."))
