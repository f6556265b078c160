"""A full disk, a place that cannot be written, and a write that is cut short."""

import errno
import io
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from conftest import NO_MODELS
from sqlalchemy import event
from starlette.testclient import TestClient

from tedder import Tedder, TedderError
from tedder.core.errors import shortage
from tedder.documents.user_files import write_text
from tedder.models.cache import ModelCache
from tedder.server.application import _app
from tedder.server.errors import ApiError
from tedder.server.gate import Gate
from tedder.server.visitor import Site

FULL = OSError(errno.ENOSPC, "No space left on device")


def leave_room(tedder, pages):
    engine = tedder._store.database._engine
    event.listen(engine, "checkout", lambda connection, *_: connection.execute(f"pragma max_page_count = {pages}"))


def rows_in(tedder, table):
    with closing(sqlite3.connect(tedder._store.database.path)) as connection:
        return connection.execute(f"select count(*) from {table}").fetchone()[0]


@pytest.mark.sqlite
def test_an_add_that_fills_the_disk_gives_the_space_back(lexical, write, filler, monkeypatch):
    monkeypatch.setattr("tedder.knowledge.analysis.BATCH_CHARACTERS", 20_000)
    leave_room(lexical, 150)
    with pytest.raises(TedderError, match="Free some disk space"):
        lexical.add(write("long.txt", "\n\n".join(filler(290_000))))
    assert rows_in(lexical, "generations") == rows_in(lexical, "passages") == 0


@pytest.mark.sqlite
def test_an_upload_that_fills_the_disk_gives_the_space_back(lexical):
    leave_room(lexical, 700)
    with pytest.raises(TedderError, match="Free some disk space"):
        lexical.objects.write_bytes("file-1", io.BytesIO(bytes(5_000_000)))
    assert rows_in(lexical, "upload_pieces") == 0


def test_a_model_that_fills_the_disk_gives_the_space_back(tmp_path, write, monkeypatch):
    def compile_model(_, folder):
        (folder / "layers.onnx").write_text("half")
        raise FULL

    monkeypatch.setattr("tedder.models.compile.compile_model", compile_model)
    origin = [write(name, "") for name in ModelCache.needed][-1].parent
    with pytest.raises(TedderError, match="Free space there"):
        ModelCache(tmp_path, True, lambda *_: None).prepare(str(origin))
    assert not any(each.is_dir() for each in (tmp_path / "models").iterdir())


def test_shortages_are_named_and_bugs_are_not():
    assert "Free some disk space" in str(ApiError.of(FULL)) and ApiError.of(FULL).status == 503
    assert "not enough memory" in str(shortage(MemoryError()))
    assert shortage(OSError(errno.EBADF, "Bad file descriptor")) is shortage(KeyError()) is None


def test_a_write_clears_what_a_killed_one_left(folder, write):
    for name in (".tedder-0123abcd", ".tedder-0123abcd-wal", ".tedder-notes"):
        os.utime(write(name, "old"), (0, 0))
    write(".tedder-4567abcd", "under way")
    write_text(folder / "report.html", "Done")
    assert {each.name for each in folder.iterdir()} == {".tedder-4567abcd", ".tedder-notes", "report.html"}


def test_a_memory_import_that_is_cut_short_keeps_history_as_history(lexical, write, monkeypatch):
    exported = {"origin": "user:ada", "time": "2025-03-01T09:30:00Z"}
    lines = [
        {"id": 1, "kind": "fact", "text": "The van is red.", "replaced_by": 3},
        {"id": 2, "kind": "task", "text": "Paint the van.", "done": "2025-03-02T09:30:00Z"},
        {"id": 3, "kind": "fact", "text": "The van is blue."},
    ]
    file = write("memories.jsonl", "\n".join(json.dumps(exported | line) for line in lines))

    def stop(_, done, __):
        if done:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("tedder.memory.recorder.BATCH", 2)
        patch.setattr(lexical._keeper, "_progress", stop)
        lexical.memory.import_history(file)
    assert lexical.memory.import_history(file).messages == 1
    assert [each.text for each in lexical.memory.list(kind="fact")] == ["The van is blue."]
    assert lexical.todos.list() == []


@pytest.mark.sqlite
def test_a_read_only_home_can_be_imported_and_is_not_touched(tmp_path, lease, monkeypatch):
    with Tedder(old := tmp_path / "old", **NO_MODELS) as tedder:
        tedder.add(lease)
    before = os.listdir(old)  # noqa: PTH208
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode keeps root out.
    with Tedder(tmp_path / "new", **NO_MODELS) as tedder:
        assert tedder.import_store(old / "tedder.db")["sources"] == 1
    assert os.listdir(old) == before  # noqa: PTH208


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs /dev/full.")
def test_output_to_a_full_disk_is_an_error_without_a_traceback():
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([sys.executable, "-m", "tedder", "--help"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ran.returncode == 2 and "Free some disk space" in ran.stderr and ran.stderr.count("\n") == 1


@pytest.mark.sqlite
def test_an_upload_to_a_full_temporary_folder_is_told_why(lexical, monkeypatch):
    def fill(*_):
        raise FULL

    monkeypatch.setattr("tempfile.SpooledTemporaryFile.write", fill)
    site = Site(lexical)
    client = TestClient(
        Gate(_app(site), site, is_local=True, is_open=True), "http://127.0.0.1", client=("127.0.0.1", 1)
    )
    reply = client.post("/v1/files", files={"file": ("a.txt", b"Hay")}, data={"purpose": "assistants"})
    assert reply.status_code == 503 and "Free some disk space" in reply.json()["error"]["message"]
