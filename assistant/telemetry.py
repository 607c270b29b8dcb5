"""Spans, metrics and log lines for a turn, its model requests and its tool calls. None holds chat text."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from opentelemetry import metrics, trace

from assistant.agent.messages import Usage

logger = logging.getLogger("assistant")
_tracer = trace.get_tracer("assistant")
_meter = metrics.get_meter("assistant")
_durations = _meter.create_histogram("assistant.duration", "s", "Time of turns, model requests and tool calls")
_tokens = _meter.create_counter("assistant.tokens", "{token}", "Tokens that the model read and wrote")


@dataclass
class Measurement:
    outcome: str = "failed"


@contextmanager
def measured(operation: str, name: str) -> Iterator[Measurement]:
    measurement, began = Measurement(), time.perf_counter()
    # An exception's text may quote the chat.
    with _tracer.start_as_current_span(
        f"assistant.{operation}", record_exception=False, set_status_on_exception=False
    ) as span:
        try:
            yield measurement
        finally:
            seconds = time.perf_counter() - began
            attributes = {"operation": operation, "name": name, "outcome": measurement.outcome}
            span.set_attributes(attributes)
            if measurement.outcome in ("failed", "timed_out", "interrupted", "error", "unknown"):
                span.set_status(trace.StatusCode.ERROR)
            _durations.record(seconds, attributes)
            logger.info("%s %s: %s in %d ms", operation, name, measurement.outcome, seconds * 1000)


def count_tokens(model: str, usage: Usage) -> None:
    _tokens.add(usage.prompt_tokens, {"name": model, "type": "input"})
    _tokens.add(usage.completion_tokens, {"name": model, "type": "output"})


def trace_id() -> str:
    return trace.format_trace_id(trace.get_current_span().get_span_context().trace_id)
