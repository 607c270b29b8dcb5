"""Which model answers."""

from django.conf import settings

from assistant.builtin import Interpreter
from assistant.llm.client import LanguageModel
from assistant.model import Model


def uses_language_model() -> bool:
    return bool(settings.LLM_API_KEY or settings.LLM_BASE_URL)


def configured_model() -> Model:
    return LanguageModel() if uses_language_model() else Interpreter()
