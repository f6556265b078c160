"""How long traces are kept, and their export."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from stores import query

from tedder import TedderError


@pytest.fixture
def collector():
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.data = self.rfile.read(int(self.headers["Content-Length"]))
            server.spans = list(
                ExportTraceServiceRequest.FromString(server.data).resource_spans[0].scope_spans[0].spans
            )
            self.send_response(server.status if self.path == "/v1/traces" else 404)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.url = 200, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("with_text", [False, True])
def test_a_trace_is_exported_as_spans(with_text, open_with, collector, lease):
    answer = open_with(otlp_url=collector.url, otlp_text=with_text).ask("How much is the rent?", lease)
    spans = {span.name: span for span in collector.spans}
    root, model = spans["tedder"], {each.key: each.value for each in spans["model"].attributes}
    assert not answer.notes and root.attributes[0].value.string_value == answer.trace
    assert all(span.parent_span_id == root.span_id for span in collector.spans if span is not root)
    assert model["gen_ai.usage.input_tokens"].int_value == answer.usage.input_tokens
    assert model["gen_ai.request.model"].string_value == "openai:mock"
    assert [words in collector.data for words in (b"the rent", b"2,350", b"lease.md")] == [with_text] * 3


def test_a_collector_that_refuses_costs_only_a_note(open_with, collector, lease):
    collector.status = 400
    tedder = open_with(otlp_url=collector.url)
    assert "could not be sent" in tedder.ask("How much is the rent?", lease).notes[0] and tedder.trace()


def test_old_traces_go_only_if_the_setting_says_so(open_with, lease, tmp_path):
    old = open_with().ask("How much is the rent?", lease).trace
    query(tmp_path / "home", "update traces set time = '2020-01-01T00:00:00+00:00'")
    new = open_with().ask("How much is the rent?").trace
    assert open_with().trace(old)
    tedder = open_with(trace_days=30)
    with pytest.raises(TedderError, match="no trace"):
        tedder.trace(old)
    assert tedder.trace(new) and tedder.usage().calls == 2
