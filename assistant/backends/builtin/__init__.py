"""The built-in interpreter, which answers when no language model is set. docs/interpreter.md describes it."""

from assistant.backends.builtin.interpreter import Interpreter

__all__ = ["Interpreter"]
