import json
import os
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import stores
from hypothesis import settings
from mock_models import MockModel

from tedder import Evals, Tedder
from tedder.models.local import ROLES

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
NO_MODELS = dict.fromkeys(ROLES, "none")
LEASE = """# Lease

The rent is 2,350 pounds a month, payable in advance.

The deposit is held by Marsh and Fenn until the lease ends.

Either side may end the lease with three months of notice.
"""


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Store in PostgreSQL. Run under .ci/with_postgres.py.")


def pytest_runtest_setup(item):
    if item.config.getoption("--postgres") and item.get_closest_marker("sqlite"):
        pytest.skip("It is about the SQLite file, or moves a clock that PostgreSQL's queue does not follow.")


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory, request):
    """Only the model cache is shared with the person who runs the tests, and never a key."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("TEDDER_") and name != "TEDDER_CACHE"]:
            patch.delenv(name)
        for name in (
            "OPENAI_API_KEY",
            "AZURE_OPENAI_API_KEY",
            "ANTHROPIC_API_KEY",
            "OPENROUTER_API_KEY",
            "OLLAMA_HOST",
        ):
            patch.delenv(name, raising=False)
        patch.setenv("TEDDER_HOME", str(tmp_path_factory.mktemp("unused-home")))
        patch.setenv("NO_PROXY", "127.0.0.1")
        if request.config.getoption("--postgres"):
            stores.use_postgres(patch)
        yield


@pytest.fixture
def write(tmp_path):
    """Writes a file under tmp_path/files and returns its path."""

    def write(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def url():
    """Of an empty PostgreSQL database."""
    from postgres_server import new_database

    return new_database(stores.SERVER)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir(exist_ok=True)
    return tmp_path / "files"


@pytest.fixture
def lexical(tmp_path):
    """A Tedder with every model switched off."""
    with Tedder(tmp_path / "home", user="ada", **NO_MODELS) as tedder:
        yield tedder


@pytest.fixture(scope="session")
def loaded(tmp_path_factory, own_environment):
    with Tedder(tmp_path_factory.mktemp("home")) as tedder:
        yield tedder


@pytest.fixture
def tedder(loaded, request):
    """The real models, loaded once. Each test has a channel of its own, and so sees only its own files."""
    return loaded.as_user("ada", channel=request.node.nodeid)


@pytest.fixture(scope="session")
def bakery(loaded):
    tedder = loaded.as_user("ada", channel="bakery")
    report = tedder.add(ROOT / "examples", ROOT / "tests/fixtures/roggenbrot.md")
    assert not report.failed and not report.notes
    return tedder


@pytest.fixture
def no_models(monkeypatch):
    for role in ROLES:
        monkeypatch.setenv(f"TEDDER_{role.upper()}", "none")


class Command:
    """The real command, in a process of its own."""

    def __init__(self, home):
        self.home = home

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "tedder", *map(str, arguments)],
            env={**os.environ, **stores.variables_for(self.home), "PYTHONUTF8": "1"},
            stdin=options.pop("stdin", subprocess.DEVNULL),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            **options,
        )

    def __call__(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=300)
        assert process.returncode == status, err
        assert "Traceback" not in err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def json(self, *arguments, status=0):
        return [json.loads(line) for line in self(*arguments, "--json", status=status).stdout.splitlines()]


@pytest.fixture
def command(tmp_path):
    return Command(tmp_path / "home")


def _site():
    """A web server on loopback. A page is HTML, or a tuple of status, headers and body, or a function."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.path, self.headers))
            page = server.pages.get(self.path, (404, {}, ""))
            page = page() if callable(page) else page
            status, headers, body = (200, {"Content-Type": "text/html"}, page) if isinstance(page, str) else page
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else body.encode())

        def do_POST(self):
            server.bodies.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.do_GET()

        do_DELETE = do_POST

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
    server.bodies = []
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


site = pytest.fixture(_site, name="site")
other_site = pytest.fixture(_site, name="other_site")


@pytest.fixture
def mock(monkeypatch):
    """A language model on loopback, which says what its ``script`` does."""
    monkeypatch.setattr("tedder.models.remote.failures.FIRST_WAIT", 0.01)
    with MockModel() as server:
        yield server


@pytest.fixture
def open_with(tmp_path, mock):
    """Opens a Tedder whose language model is the mock, and whose local models are off.

    ``responses:NAME`` stands for ``openai:NAME`` on the Responses API.
    """
    opened = []

    def open_with(model="openai:mock", **settings):
        url = mock.url + "/v1" * (not model.startswith("ollama"))
        if model.startswith("responses:"):
            model, url = model.replace("responses", "openai", 1), f"{url}/responses"
        opened.append(
            Tedder(tmp_path / "home", model=model, **{"user": "ada", "base_url": url, **NO_MODELS} | settings)
        )
        return opened[-1]

    yield open_with
    for tedder in opened:
        tedder.close()


@pytest.fixture
def lease(write):
    return write("lease.md", LEASE)


@pytest.fixture
def filler():
    """Seeded prose with no pattern in it, of about so many characters."""
    words = """harbour morning lantern village cousin ledger orchard window carriage meadow sailor kitchen letter winter
    garden ribbon market candle river mountain secret recipe perfect supper bread cheese quiet ancient golden narrow
    carried watched opened followed mended painted counted gathered remembered wandered
    and the of a in with under""".split()

    def filler(characters, seed=1):
        chance, paragraphs, size = random.Random(seed), [], 0
        while size < characters:
            sentences = (" ".join(chance.choices(words, k=chance.randint(7, 19))) for _ in range(chance.randint(3, 7)))
            paragraphs.append(" ".join(f"{sentence.capitalize()}." for sentence in sentences))
            size += len(paragraphs[-1])
        return paragraphs

    return filler


@pytest.fixture
def evals(tmp_path):
    """In the same home as ``command``, with the local models off."""
    with Evals(tmp_path / "home", **NO_MODELS) as evals:
        yield evals
