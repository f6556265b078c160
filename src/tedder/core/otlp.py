"""Send a trace to a team's own tracing tool, over OTLP."""

import json
import logging
from datetime import datetime
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from tedder.core.errors import UsageError
from tedder.core.trace import Step, Trace

SECONDS = 3
_GEN_AI = {
    "model": "gen_ai.request.model",
    "input_tokens": "gen_ai.usage.input_tokens",
    "output_tokens": "gen_ai.usage.output_tokens",
}
_NOT_USERS_TEXT = ("model", "purpose", "stop", "status", "charged", "language", "breadth")


def check_otlp(url: str) -> None:
    if not url.startswith(("http://", "https://")):
        raise UsageError(f"The setting otlp_url is {url!r}. Give one such as http://127.0.0.1:4318.")
    try:
        is_installed = find_spec("opentelemetry.sdk") and find_spec("opentelemetry.exporter.otlp.proto.http")
    except ModuleNotFoundError:
        is_installed = None
    if not is_installed:
        raise UsageError("otlp_url is set, but Tedder's `otlp` extra is not installed. Install it, or unset otlp_url.")


def export(trace: Trace, url: str, with_text: bool) -> bool:
    """One span for the question, and one beneath it for each step. Returns whether they were taken."""
    from opentelemetry.context import Context
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExportResult
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
    from opentelemetry.trace import StatusCode, set_span_in_context

    made = InMemorySpanExporter()
    provider = TracerProvider(resource=Resource({"service.name": "tedder"}), shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(made))
    tracer, began = provider.get_tracer("tedder"), datetime.fromisoformat(trace.time).timestamp()
    about = {"tedder.trace": trace.id} | ({"tedder.question": trace.question} if with_text else {})
    root = tracer.start_span("tedder", Context(), attributes=about, start_time=int(began * 1e9))
    for step in trace.steps:
        start, details = began + step["start"], _attributes(step, trace, with_text)
        span = tracer.start_span(
            step["name"], set_span_in_context(root), attributes=details, start_time=int(start * 1e9)
        )
        if "error" in step:
            span.set_status(StatusCode.ERROR)
        span.end(int((start + step["seconds"]) * 1e9))
    root.end(int((began + trace.seconds) * 1e9))
    logging.getLogger("opentelemetry").addHandler(_QUIET)
    exporter = OTLPSpanExporter(
        url if urlsplit(url).path.strip("/") else f"{url.rstrip('/')}/v1/traces", timeout=SECONDS
    )
    try:
        return exporter.export(made.get_finished_spans()) is SpanExportResult.SUCCESS
    except OSError:
        return False
    finally:
        exporter.shutdown()  # type: ignore[no-untyped-call]


_QUIET = logging.NullHandler()


def _attributes(step: Step, trace: Trace, with_text: bool) -> dict[str, Any]:
    details = {name: value for name, value in step.items() if name not in ("name", "start", "seconds")}
    if "request" in step:
        details["request"] = trace.requests[step["request"] - 1]
    found: dict[str, Any] = {}
    for name, value in details.items():
        key = _GEN_AI[name] if name in _GEN_AI and "request" in step else f"tedder.{name}"
        if isinstance(value, int | float) or (isinstance(value, str) and (with_text or name in _NOT_USERS_TEXT)):
            found[key] = value
        elif with_text and value is not None:
            found[key] = json.dumps(value, ensure_ascii=False)
    return found
