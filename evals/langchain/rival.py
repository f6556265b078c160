"""A rival for `tedder eval duel`: a usual LangChain and Chroma pipeline, with local models only.

run.sh installs and starts it. It prints its port when it is ready, and serves on 127.0.0.1:

    POST /documents      a form with a `file`: PDF, plain text or Markdown
    DELETE /documents    forgets them all
    POST /ask            {"question": ...}, answered with {"answer": ..., "evidence": [the retrieved chunks]}
"""

import email
import email.policy
import io
import json
import os
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePath

# Before the imports, as some of them read these only once. Tracing has an old and a new name of each kind.
os.environ.update(
    ANONYMIZED_TELEMETRY="False",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
    LANGSMITH_TRACING="false",
    LANGSMITH_TRACING_V2="false",
    LANGCHAIN_TRACING="false",
    LANGCHAIN_TRACING_V2="false",
)
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # Threads that spin as they wait crawl on a busy machine.

from chromadb.config import Settings
from langchain_chroma import Chroma
from langchain_huggingface import HuggingFaceEmbeddings
from langchain_text_splitters import RecursiveCharacterTextSplitter
from pypdf import PdfReader
from pypdf.errors import PyPdfError
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
WRITER = "google/flan-t5-base"
CHUNK_CHARACTERS, OVERLAP_CHARACTERS, TOP = 800, 300, 3
# Worded like the reading tasks that FLAN was tuned on. Without the way out, it invents an answer to anything.
PROMPT = """Read this and answer the question. If the question is unanswerable, say "unanswerable".

{context}

{question}"""


class Pipeline:
    def __init__(self) -> None:
        self._splitter = RecursiveCharacterTextSplitter(chunk_size=CHUNK_CHARACTERS, chunk_overlap=OVERLAP_CHARACTERS)
        # MiniLM stops at 256 tokens by default, which would hide the end of a chunk that is full of figures.
        whole = {"processor_kwargs": {"model_max_length": 512}}
        embedder = HuggingFaceEmbeddings(model_name=EMBEDDER, model_kwargs=whole)
        self._store = Chroma(embedding_function=embedder, client_settings=Settings(anonymized_telemetry=False))
        self._tokenizer = AutoTokenizer.from_pretrained(WRITER)
        self._writer = AutoModelForSeq2SeqLM.from_pretrained(WRITER)

    def add(self, text: str) -> dict[str, object]:
        chunks = self._splitter.split_text(text)
        for start in range(0, len(chunks), 1000):  # Chroma refuses a batch of many thousands.
            self._store.add_texts(chunks[start : start + 1000])
        return {"chunks": len(chunks)}

    def reset(self) -> dict[str, object]:
        self._store.reset_collection()
        return {}

    def ask(self, question: str) -> dict[str, object]:
        evidence = [found.page_content for found in self._store.similarity_search(question, k=TOP)]
        prompt = PROMPT.format(context="\n\n".join(evidence), question=question)
        # Three chunks can pass T5's nominal 512 tokens. Its positions are relative, so it can still read them all.
        tokens = self._tokenizer(prompt, return_tensors="pt", truncation=False, verbose=False)
        written = self._writer.generate(**tokens, max_new_tokens=512, do_sample=False)[0]
        return {"answer": self._tokenizer.decode(written, skip_special_tokens=True), "evidence": evidence}


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def file_in(content_type: str, body: bytes) -> tuple[str, bytes]:
    """A form is a MIME message, so the email parser reads it."""
    form = email.message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body, policy=email.policy.HTTP)
    for part in form.walk():
        if name := part.get_filename():
            return name, part.get_payload(decode=True)
    raise Refused(400, "Send the document as the `file` of a multipart form.")


def text_of(name: str, content: bytes) -> str:
    kind = PurePath(name).suffix.lower()
    if kind not in (".pdf", ".txt", ".md", ".markdown"):
        raise Refused(415, f"The rival reads only PDF, plain text (.txt) and Markdown, so not {name}.")
    try:
        if kind == ".pdf":
            return "\n\n".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
        # The splitter looks for "\n\n", which a file from Windows would lack.
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except (PyPdfError, UnicodeDecodeError) as error:
        raise Refused(422, f"The rival cannot read {name}: {error}") from error


def question_in(body: bytes) -> str:
    try:
        return json.loads(body)["question"].strip()
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Refused(400, "Send JSON with a `question`, as text.") from None


class Handler(BaseHTTPRequestHandler):
    pipeline: Pipeline
    turn = threading.Lock()  # One answer already keeps the processor busy, and a reset must not meet a search.

    def do_POST(self) -> None:
        try:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with self.turn:
                status, reply = 200, self._route(body)
        except Refused as refused:
            status, reply = refused.status, {"error": str(refused)}
        except Exception as error:  # Or the caller would see only a dropped connection.
            traceback.print_exc()
            status, reply = 500, {"error": repr(error)}
        content = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_DELETE = do_POST

    def _route(self, body: bytes) -> dict[str, object]:
        match self.command, self.path:
            case "POST", "/documents":
                return self.pipeline.add(text_of(*file_in(self.headers.get("Content-Type", ""), body)))
            case "DELETE", "/documents":
                return self.pipeline.reset()
            case "POST", "/ask":
                return self.pipeline.ask(question_in(body))
        raise Refused(404, "There are POST /documents, DELETE /documents and POST /ask.")

    def log_message(self, *_: object) -> None:
        """A line for each request would bury the duel's own output."""


if __name__ == "__main__":
    # Port 0 is any free one. It is taken first, so that a busy one fails before the slow loading.
    with ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("RIVAL_PORT") or 0)), Handler) as server:
        Handler.pipeline = Pipeline()
        print(server.server_port, flush=True)
        server.serve_forever()
