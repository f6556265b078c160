import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.usefixtures("no_models")


def test_help_imports_no_model_database_or_http_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tedder", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "ask" in done.stdout and "typer" in imported
    assert not imported & {
        "numpy",
        "onnxruntime",
        "tokenizers",
        "huggingface_hub",
        "sqlalchemy",
        "sqlite3",
        "httpx2",
        "http",
    }


def test_the_json_of_add_search_ask_and_trace(command, write, folder):
    path = str(write("a.md", "# Birds\n\nGulls nest on the roof."))
    (report,) = command.json("add", folder)
    assert (
        report.items()
        >= {"added": [path], "updated": [], "unchanged": [], "removed": [], "failed": [], "warnings": []}.items()
    )
    ((passage,),) = [reply["passages"] for reply in command.json("search", "gulls", "-k", 3)]
    assert (
        passage.items() >= {"source": path, "page": None, "line": 3, "text": "Birds\nGulls nest on the roof."}.items()
    )
    (answer,) = command.json("ask", "Where do gulls nest?")
    (trace,) = command.json("trace", answer.pop("trace"))
    assert 0.5 < answer.pop("confidence") < 1
    assert answer == {
        "table": None,
        "sql": None,
        "suggestions": [],
        "file": None,
        "choices": [],
        "listing": [],
        "answer": "Gulls nest on the roof. [1]",
        "value": "Gulls nest on the roof.",
        "status": "answered",
        "exact": False,
        "tool": "search",
        "resource": path,
        "citations": [{"source": path, "page": None, "line": 3, "quote": "Gulls nest on the roof.", "where": "line 3"}],
        "coverage": None,
        "query": None,
        "groups": [],
        "doubts": [],
        "understood": None,
        "usage": {"input_tokens": 0, "output_tokens": 0, "calls": 0, "cost": 0},
        "notes": [],
        "failed": [],
    }
    assert trace["requests"] == [] and trace["steps"][-1]["status"] == "answered"
    assert "a.md, line 3 - used" in command("trace").stdout


def test_exit_statuses(command, write, folder):
    assert command.json("ask", "Anything?")[0]["status"] == "not_found"
    write("a.md", "Gulls nest on the roof.")
    write("empty.md", "")
    assert "empty.md" in command("add", folder, status=1).stdout
    assert "on the roof" in command("ask", "Where do gulls nest?", folder, status=1).stdout
    assert "no such file" in command("add", folder / "nowhere", status=2).stderr
    assert "question is empty" in command("ask", status=2).stderr


def test_a_batch_replies_line_for_line(command, write):
    command("add", write("a.md", "The gate is blue."))
    command("add", write("b.md", "The gate is pink."), "--private", "--user", "bo")
    lines = [
        {"question": "gate", "in": "a.md"},
        {"query": "gate"},
        {"question": "pink", "user": "bo"},
        {"question": "pink"},
    ]
    batch = write("batch.jsonl", "\r\n".join(map(json.dumps, lines)).encode("utf-16"))
    replies = command.json("ask", "--batch", batch, status=2)
    assert [reply.get("value", reply.get("line")) for reply in replies] == [
        "The gate is blue.",
        2,
        "The gate is pink.",
        None,
    ]


def test_text_cannot_steer_the_terminal(command, write):
    path = write(
        "[red]a.md", "The gate \x1b]0;title\x07is [bold]blue[/bold], and has been so for a good many years now."
    )
    shown = command("ask", "gate", path).stdout
    assert "[red]a.md" in shown and "[bold]blue[/bold]" in shown and "\x1b" not in shown and "\x07" not in shown


def test_show_previews_without_storing(command, write):
    (preview,) = command.json("show", write("a.md", "# Log\n\n## 2025-01-03\n\nFog."))
    assert preview["passages"] == [
        {"page": None, "line": 5, "headings": ["Log", "2025-01-03"], "text": "Log\n2025-01-03\nFog."}
    ]
    assert command.json("files") == [{"sources": []}]


@pytest.mark.sqlite
def test_doctor_passes_a_sound_set_up_and_names_a_broken_store(command):
    assert command.json("doctor")[0]["ok"]
    (command.home / "tedder.db").write_text("not a database" * 100)
    assert "Restore it from a backup" in command("doctor", status=1).stdout
