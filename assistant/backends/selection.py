"""Which model answers."""

from django.conf import settings

from assistant.backends.base import Model
from assistant.backends.builtin import Interpreter
from assistant.backends.llm.client import LanguageModel


def uses_language_model() -> bool:
    return bool(settings.LLM_API_KEY or settings.LLM_BASE_URL)


def configured_model() -> Model:
    return LanguageModel() if uses_language_model() else Interpreter()
