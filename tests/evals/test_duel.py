"""Questions from documents, duels over them, and a vector store as a target."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest
from conftest import NO_MODELS, ROOT
from mock_models import Fail, prompt_of

from tedder import Evals, TedderError
from tedder.evals.experiments.haystack import filler
from tedder.evals.suites.suite import Suite

SHIPS = "Albatross Bittern Curlew Dunlin Egret Fulmar Gannet Heron".split()
FACTS = [f"The steamer {ship} carried {120 + n} passengers across the northern strait." for n, ship in enumerate(SHIPS)]


@pytest.fixture
def files(write):
    return [write("north.txt", "\n\n".join(FACTS[:5])), write("south.txt", "\n\n".join(FACTS[5:]))]


def test_pairs_by_rule_cover_every_file_and_are_tied_to_quotes(evals, write, folder, tmp_path):
    contents = "# Contents\n\nThe voyage of the steamer began in 1901 . . . . . . 12\n\nWrecks . . . . . . 30\n\n"
    facts = [
        f"The {a} ferry called {b} was built in {1800 + 8 * n + m} at the yard."
        for n, a in enumerate("old new red big".split())
        for m, b in enumerate(SHIPS)
    ]
    write(
        "long.md",
        contents
        + "# Story\n\n"
        + "\n\n".join(
            f"{filler(450, Random(n))} {fact} {facts[0]} It sank in 1950 with all hands on board."
            for n, fact in enumerate(facts)
        ),
    )
    write(
        "de.txt", "Die Mühle am Fluss hat heute noch 3 Räder aus altem Eichenholz. Das ist nicht viel, und es war mehr."
    )
    write("zh.txt", "这座水车磨坊建于一八五二年。"), write("t.csv", "boat,length\nPetrel,9 m\nTern,12 m\n")
    made = evals.experiments.generate(folder, tmp_path / "s.yaml")
    cases = Suite.read(tmp_path / "s.yaml").cases
    asked = {
        name: [case.question for case in cases if case.within == [name]]
        for name in ("long.md", "de.txt", "zh.txt", "t.csv")
    }
    assert 15 <= len(asked["long.md"]) == len(set(asked["long.md"])) <= 30 and all(asked.values())
    assert asked["de.txt"] == ["Die Mühle am Fluss hat heute noch wie viele Räder aus altem Eichenholz?"]
    assert not any(word in case.extra["quote"] for case in cases for word in ("voyage", "sank"))
    for case in cases:
        line = (folder / case.within[0]).read_text(encoding="utf-8").split("\n")[case.extra["line"] - 1]
        assert case.expected[0] in case.extra["quote"] and case.extra["quote"] in line
    assert made.notes == [f"Questions written by rules: {len(cases)}."]
    assert evals.experiments.generate(folder, tmp_path / "again.yaml").cases == made.cases


def test_a_models_pairs_are_checked(tmp_path, mock, files):
    good = {
        "question": "How many sailed on the Albatross?",
        "answer": "120",
        "quote": "the steamer Albatross carried 120 passengers",
    }
    bad = [
        good | {"quote": "It carried 120."},
        good | {"question": "What does the text say of it?"},
        {"question": "Why?"},
    ]
    mock.script = [json.dumps({"pairs": [*bad, good, good]})]
    with Evals(tmp_path / "home", model="openai:m", base_url=mock.url, **NO_MODELS) as evals:
        assert (
            evals.experiments.generate(files, tmp_path / "s.yaml", approve=lambda _: False) is None and not mock.bodies
        )
        made = evals.experiments.generate(files, tmp_path / "s.yaml")
    assert made.notes == ["Questions written by openai:m: 1.", "Questions written by rules: 3."]
    assert (made.cases[0].extra["quote"][:11], made.cases[0].tags) == ("The steamer", ["model-labelled"])


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        (
            "| Filed | Firm | Staff |\n|---|---|---|\n| 09/17/2015 | Acme | 88 |\n| 09/18/2015 | Bolt | — |",
            ['What is listed under "Staff" for Acme?'],
        ),
        ("# References\n\nA study of the steamers that sailed the northern strait in 1901.", []),
        ("# Stichwortverzeichnis\n\nDampfer auf dem Fluss, 12\n\nMühle, siehe Wasserrad", []),
        ("Ann Lee, Bo Chen, Carl Dorn, Dana Eve, and Ed Fox.", []),
        ("| x | y1 |\n|---|---|\n| a | b |", []),
        ("A May 1565 attack on the colony failed.", ["A May 1565 attack on the ____ failed?"]),
        ("The norm is x = 3 for all 12 vectors in the basis.", []),
        ("As a result, nothing much happened there for ages.", ["As a result, nothing much ____ there for ages?"]),
    ],
)
def test_what_the_rules_leave_out(text, questions, evals, write, tmp_path):
    cases = evals.experiments.generate(write("a.md", f"{FACTS[0]}\n\n{text}\n"), tmp_path / "s.yaml").cases
    assert [case.question for case in cases if "Albatross" not in case.question] == questions


def test_a_german_year_or_version_is_no_count(evals, write, tmp_path):
    text = "Die Dürre von 2010 wies in dem Wald drei Zentren auf. Die Firma hat Version 5.3 ihres Programms gezeigt."
    cases = evals.experiments.generate(write("de.txt", text), tmp_path / "s.yaml").cases
    assert [case.expected[0] for case in cases] == ["2010", "Die Firma"] and "von wann" in cases[0].question


def test_a_file_named_twice_and_an_unreadable_one(evals, files, folder, tmp_path, monkeypatch):
    (folder / "x.bin").write_bytes(bytes(range(256)))
    monkeypatch.chdir(folder)
    made = evals.experiments.generate([folder, "north.txt"], tmp_path / "s.yaml")
    assert len(made.cases) == 8 and "x.bin" in made.notes[1]
    with pytest.raises(TedderError, match="Cannot read"):
        evals.experiments.generate([*files, "x.bin"], tmp_path / "other.yaml")


def test_an_estimate_writes_no_suite(command, files, tmp_path):
    (found,) = command.json("eval", "generate", *files, "--out", tmp_path / "s.yaml", "--estimate")
    assert found["estimates"][0]["questions"] == 8 and not (tmp_path / "s.yaml").exists()


def test_a_part_that_the_model_fails_on_is_left_to_the_rules(tmp_path, mock, files):
    with Evals(tmp_path / "home", model="openai:m", base_url=mock.url, **NO_MODELS) as evals:
        mock.script = [Fail(400)]
        with pytest.raises(TedderError, match="400"):
            evals.experiments.generate(files, tmp_path / "s.yaml")
        mock.script = [lambda body: Fail(400) if "Heron" in prompt_of(body) else "Sure! Here they are."]
        made = evals.experiments.generate(files, tmp_path / "s.yaml")
    assert (len(made.cases), made.errors) == (8, 1) and "failed on 1 of 2 parts" in made.notes[1]


class Rival:
    """Knows the ships up to a letter, from the document that it holds."""

    def __init__(self, last, more=""):
        self.last, self.more, self.texts = last, more, []

    def load(self, text):
        self.texts.append(text)

    def reset(self):
        self.texts.clear()

    def ask(self, question):
        (text,), ship = self.texts, question.split()[2]
        return re.search(rf"{ship} carried (\d+)", text)[1] + self.more if ship[0] <= self.last else "No idea"


def counts(found):
    return [found[name] for name in ("questions", "a_wins", "b_wins", "both_right", "both_wrong", "errors")]


def test_a_duel_overall_by_rival_and_by_document(evals, files):
    outcome = evals.experiments.duel(files, Rival("G"), [Rival("A"), Rival("H"), lambda question: 1 / 0])
    found = outcome.summary()
    assert counts(found) == [24, 6, 1, 8, 1, 8]
    assert list(map(counts, found["by_rival"])) == [[8, 6, 0, 1, 1, 0], [8, 0, 1, 7, 0, 0], [8, 0, 0, 0, 0, 8]]
    assert [(row["document"], row["a_wins"]) for row in found["by_document"]] == [("north.txt", 4), ("south.txt", 2)]
    weaker = found["by_rival"][0]
    assert (weaker["p_value"], weaker["lead"]) == (2 / 64, 0.75) and weaker["interval"][0] > 0
    assert "is better than" in outcome.findings.remarks[1] and "chance could explain" in outcome.findings.remarks[2]
    again = evals.experiments.duel([], Rival("G"), Rival("A"), suite=outcome.folder / "suite.yaml")
    assert counts(again.summary()) == counts(weaker)


def test_a_case_in_several_documents_gets_them_all(evals, files, write):
    cases = [{"question": "Q?", "expected": "2", "in": names} for names in (["north.txt"], ["north.txt", "south.txt"])]
    suite = write("s.yaml", json.dumps({"documents": [each.name for each in files], "cases": cases}))
    counter = Rival("A")
    counter.ask = lambda question: str(len(counter.texts))
    assert counts(evals.experiments.duel([], counter, lambda question: "9", suite=suite).summary())[:2] == [2, 1]


def fair(body):
    shown = json.loads(body["messages"][1]["content"])
    right = [side for side in ("first", "second") if shown["reference"][0] in shown[side]]
    longer = max(("first", "second"), key=lambda side: len(shown[side]))
    return json.dumps(
        {"right": ["neither", *right, "both"][len(right) and (1 if len(right) == 1 else -1)], "detail": longer}
    )


@pytest.mark.parametrize(
    ("reply", "wanted", "detail", "biased"),
    [
        (fair, [8, 4, 0, 3, 1, 0], 3, False),
        ('{"right": "first", "detail": "first"}', [8, 0, 0, 0, 0, 8], 0, True),
        ('{"right": "both", "detail": "first"}', [8, 0, 0, 8, 0, 0], 0, True),
        ('```json\n{"right": "Both", "detail": "Neither"}\n```', [8, 0, 0, 8, 0, 0], 0, False),
        ("A is better", [8, 0, 0, 0, 0, 8], 0, False),
    ],
)
def test_a_model_judge_sees_both_orders_and_no_names(reply, wanted, detail, biased, evals, files, mock):
    mock.script, rival = (
        [reply],
        {"python": (b := Rival("C", " passengers")).ask, "name": "Acme", "load": {"python": b.load}},
    )
    outcome = evals.experiments.duel(
        files, Rival("G"), rival | {"reset": {"python": b.reset}}, judge="openai:j", judge_url=mock.url
    )
    found = outcome.summary()
    assert (counts(found), found["b_more_detail"], found["a_more_detail"], found["judge_biased"]) == (
        wanted,
        detail,
        0,
        biased,
    )
    assert "Acme" not in json.dumps(mock.bodies) and "Examples" in prompt_of(mock.bodies[0])
    evals.report(outcome.runs[0], outcome.folder / "later.html")
    assert ("judge is biased" in (outcome.folder / "later.html").read_text(encoding="utf-8")) == biased


def test_tedder_duels_a_model_from_the_command_line(command, mock):
    mock.script, files = ["I do not know."], [ROOT / "examples/lease.pdf"]
    (found,) = command.json("eval", "duel", *files, "--a", "tedder", "--b", "openai:m", "--base-url", mock.url)
    assert found["a_wins"] >= 3 and found["a_wins"] + found["both_wrong"] == found["questions"] == len(mock.bodies)


class VectorStoreHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, data = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, id = self.path.removeprefix("/v1"), f"id{len(server.log)}"
        server.log.append(f"{self.command} {re.sub(r'id[0-9]+', 'ID', path)}")
        reply = {"id": id, "status": "completed" if self.command == "GET" else "in_progress"}
        if self.command == "DELETE":
            del server.held[path.rpartition("/")[2]]
        elif path == "/responses":
            reply = self._answer(json.loads(data))
        elif path in ("/files", "/vector_stores"):
            assert (path == "/files") == self.headers["Content-Type"].startswith("multipart/form-data")
            server.held[id] = data.decode()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_DELETE = do_POST

    def _answer(self, body):
        id, text = next((id, text) for id, text in self.server.held.items() if "filename" in text)
        quote = re.findall(r".*sick.*", text)[0]
        search = {
            "id": "s",
            "type": "file_search_call",
            "status": "completed",
            "queries": ["sick"],
            "results": [{"text": quote}] * 7,
        }
        note = {"type": "file_citation", "file_id": id, "filename": "diary.md", "index": 0}
        content = [{"type": "output_text", "text": quote[:10], "annotations": [note]}]
        output = [
            search,
            search,
            {"id": "m", "type": "message", "role": "assistant", "status": "completed", "content": content},
        ]
        reply = {
            "id": "r",
            "object": "response",
            "created_at": 1,
            "model": body["model"],
            "output": output,
            "tools": body["tools"],
        }
        details = {
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        }
        usage = {"input_tokens": 900, "output_tokens": 9, "total_tokens": 909, **details}
        self.server.replies.append(reply | {"tool_choice": "auto", "parallel_tool_calls": True, "usage": usage})
        is_cut = "different colours" in body["input"]
        return self.server.replies[-1] | ({"status": "incomplete", "output": [search]} if is_cut else {})

    def log_message(self, *_):
        pass


def test_a_vector_store_gets_the_corpus_and_is_cleaned_up(evals):
    from openai.types.responses import Response

    with ThreadingHTTPServer(("127.0.0.1", 0), VectorStoreHandler) as server:
        server.log, server.held, server.replies = [], {}, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        found = evals.experiments.diary("vector-store:gpt-4o-mini", base_url=url, entries=[100]).summary()
        server.shutdown()
    assert Response.model_validate(server.replies[0]).output_text and not server.held
    managed = ["POST /vector_stores", "POST /files", "POST /vector_stores/ID/files", "GET /vector_stores/ID/files/ID"]
    assert server.log == [*managed, *["POST /responses"] * 80, "DELETE /vector_stores/ID", "DELETE /files/ID"]
    assert [row["error"] for row in found["rows"]] == [0, 0, 0, 10]
    (work,) = found["work"]
    assert ([row["right"] for row in found["rows"]], work["quotes"], work["repeated_tool_calls"]) == (
        [10, 0, 0, 0],
        14,
        1,
    )
    assert work["duplicate_tokens"] > 10 * work["useful_tokens"] > 0 and work["cost"] > 0
