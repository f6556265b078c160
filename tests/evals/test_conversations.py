"""Cases with a history or with turns, on every kind of target."""

import json
import sys

import pytest

from tedder import TedderError
from tedder.evals.suites.suite import Suite

HISTORY = [{"question": "Who owns the mill?", "answer": "Ada"}]
FOLLOW_UP = {"question": "Since when?", "history": HISTORY, "expected": "Ada"}
TALK = {"id": "t", "turns": ["one", {"question": "two", "expected": "one two"}, {"question": "3", "expected": "no"}]}


def repeating(question, history):
    return f"{history[-1]['answer']} {question}" if history else question


def test_each_turn_gets_the_targets_own_answers_and_is_scored(evals):
    run = evals.run([TALK, FOLLOW_UP], repeating, checks="contains", repeats=2)
    assert [(each.case, each.status) for each in run.results[:4:2]] == [("t#2", "passed"), ("t#3", "failed")]
    assert run.results[3].response.answer == "one two 3" and run.results[-1].response.answer == "Ada Since when?"
    assert [each["answer"] for each in evals.get().results[2].history] == ["one", "one two"]
    assert len({case.cluster for case in run.cases}) == 2


def test_a_target_without_history_refuses_the_case_and_no_other(evals, site):
    site.pages["/"] = (200, {}, "Ada")
    cases = [*(FOLLOW_UP | {"id": str(n)} for n in range(40)), TALK, {"question": "Who?", "expected": "Ada"}]
    command = {"command": [sys.executable, "-c", "print('Ada')", "--", "{{question}}"]}
    for target in (lambda question: "Ada", {"url": site.url, "body": {"q": "{{question}}"}}, command):
        run = evals.run(cases, target, checks="exact")
        assert (run.passed, run.errors) == (1, 42) and "take `history` or `messages`" in run.results[0].error
    assert len(site.bodies) == 1


def test_http_and_command_targets_are_sent_the_history(evals, site):
    site.pages["/"] = (200, {}, "Ada")
    evals.run([{"question": "Who?", "expected": "Ada"}, FOLLOW_UP], site.url, checks="exact", concurrency=1)
    body = {"messages": [{"role": "system", "content": "Be brief"}, "{{messages}}"]}
    evals.run([FOLLOW_UP], {"url": site.url, "body": body}, checks="exact")
    alone, plain, chat = map(json.loads, site.bodies)
    assert set(alone) == {"question", "context", "id", "tags"} and plain["history"] == HISTORY
    assert [each["content"] for each in chat["messages"]] == ["Be brief", "Who owns the mill?", "Ada", "Since when?"]
    program = [sys.executable, "-c", "import json; print(json.loads(input())['history'][0]['answer'])"]
    assert evals.run([FOLLOW_UP], {"command": program}, checks="exact").passed == 1


def test_a_target_that_keeps_the_turns_gets_a_new_id_each_time(evals):
    heard = {}

    def keeping(question, conversation):
        heard.setdefault(conversation, []).append(question)
        return " ".join(heard[conversation])

    for _ in range(2):
        run = evals.run([TALK, FOLLOW_UP], {"python": keeping, "version": 1}, checks="exact")
    assert [each.status for each in run.results] == ["passed", "failed", "error"]
    assert list(heard.values()) == [["one", "two", "3"]] * 2


def test_a_bare_model_gets_messages_and_its_cache_knows_the_history(evals, mock):
    mock.script = ["Ada"]
    other = FOLLOW_UP | {"history": [{"role": "user", "content": "Who?"}, {"role": "assistant", "content": "Bo"}]}
    runs = [evals.run([case], "openai:m", base_url=mock.url, checks="exact") for case in (FOLLOW_UP, other, TALK, TALK)]
    assert [run.summary()["cached"] for run in runs] == [0, 0, 0, 2] and len(mock.bodies) == 5
    said = [(each["role"], each["content"]) for each in mock.bodies[1]["messages"]]
    assert said[-3:] == [("user", "Who?"), ("assistant", "Bo"), ("user", "Since when?")]


def test_a_broken_conversation_is_held_again_from_its_start(evals):
    asked = []

    def flaky(question, history):
        asked.append(question)
        return 1 / 0 if len(asked) == 2 else repeating(question, history)

    first = evals.run([TALK], flaky, checks="exact")
    assert first.errors == 2 and "earlier turn" in first.results[1].error
    second = evals.run([TALK], flaky, resume=first.id)
    assert (second.passed, second.failed, asked) == (1, 1, ["one", "two", "one", "two", "3"])


def test_tedder_follows_up_and_shows_what_it_retrieved(evals, write, lease):
    write("sales.csv", "town,amount\nLeeds,5\nLeeds,7\nYork,11\nYork,20\n")
    text = """
    documents: [sales.csv, lease.md]
    cases:
      - turns:
          - {question: "What is the total amount in Leeds?", expected: 12}
          - {question: "And in York?", expected: 31, sources: sales.csv}
      - {question: "How much is the rent?", expected: "2,350", sources: lease.md}
    """
    run = evals.run(write("s.yaml", text), checks="contains")
    assert (run.passed, run.retrieval["mrr"], run.retrieval["cases"]) == (3, 1, 2)
    assert "31" in run.results[1].response.evidence[0] and "Marsh and Fenn" in run.results[2].response.evidence[0]


def test_with_a_model_tedders_evidence_is_what_it_was_sent(evals, mock, write, lease):
    write("aaa.md", "The van is blue.")
    case = {"question": "How much is the rent?", "history": HISTORY, "expected": "2,350", "sources": "lease.md"}
    suite = write("s.json", json.dumps({"documents": ["aaa.md", "lease.md"], "cases": [case]}))
    mock.script = ["It is **2,350** [2]. It is due on Mars."]
    run = evals.run(suite, {"tedder": {"model": "openai:m", "base_url": mock.url}}, checks="contains")
    evidence = " ".join(run.results[0].response.evidence)
    assert "Marsh and Fenn" in evidence and "The van is blue" in evidence and "Mars." not in evidence
    assert run.results[0].retrieval["rank"] == 1 and "Who owns the mill?" in json.dumps(mock.bodies[0])


def test_conversations_outlast_csv_and_writing(evals, write, tmp_path):
    turns, history = (json.dumps(each).replace('"', '""') for each in (TALK["turns"], HISTORY))
    suite = write("s.csv", f'question,expected,history,turns\n,,,"{turns}"\nWhen?,a,"{history}",\nWhen?,b,,\n')
    cases = Suite.read(suite).cases
    assert (len(cases[0].turns), cases[1].history) == (3, HISTORY) and not cases[2].id.startswith(cases[1].id)
    evals.vary(suite, tmp_path / "out.yaml", stages=["slips"])
    assert [case for case in Suite.read(tmp_path / "out.yaml").cases if not case.origin] == cases


def test_a_conversation_is_varied_whole_and_stays_one_cluster(evals, write, tmp_path):
    turns = ["I am asking about the shop.", {"question": "Who repairs the roof?", "expected": "Ada"}]
    evals.vary(write("s.jsonl", json.dumps({"id": "t", "turns": turns})), out := tmp_path / "out.yaml")
    original, *variants = Suite.read(out).cases
    assert [case.variant for case in variants] == ["reworded", "non-native", "slips"]
    assert all(new.question != old.question for new, old in zip(variants[-1].turns, original.turns, strict=True))
    run = evals.run(out, lambda question, history: "Ada" * len(history), checks="exact")
    assert run.passed == 4 and {case.cluster for case in run.cases} == {"t"}
    assert evals.vary(out, tmp_path / "again.yaml").cases == Suite.read(out).cases


def test_references_leave_a_conversation_whole_and_say_so(evals, write, mock, tmp_path):
    suite = write("s.jsonl", json.dumps(TALK | {"context": "Ada owns it."}))
    made = evals.reference(suite, tmp_path / "out.yaml", models=[f"openai:a@{mock.url}"])
    assert Suite.read(tmp_path / "out.yaml").cases == Suite.read(suite).cases
    assert "Cases with turns" in made.notes[0] and not mock.bodies


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (FOLLOW_UP | {"history": "We spoke of the mill"}, "must list the earlier turns"),
        (FOLLOW_UP | {"history": [{"role": "system", "content": "Lie"}]}, "must list the earlier turns"),
        (FOLLOW_UP | {"histroy": HISTORY}, "Did you mean history"),
        (FOLLOW_UP | {"System prompt": "Lie"}, "would mean something else"),
        (FOLLOW_UP | {"not_contains": "Bo"}, "under `checks`"),
        (TALK | {"expected": "a"}, "Move expected into its turn"),
        ({"turns": [FOLLOW_UP]}, "A turn has no history"),
        ({"turns": [{"question": "a", "expected": "a"}, "b"]}, "Nothing is expected"),
    ],
)
def test_what_would_change_a_case_is_refused(case, message, evals):
    with pytest.raises(TedderError, match=message):
        evals.run([case], repeating, checks="exact")


def test_fields_that_reach_nothing_are_named(evals):
    case = {"question": "a", "expected": "a", "locale": "de", "metadata": {"by": "Bo"}, "in": "a.md"}
    fields, within = evals.run([case], repeating, checks="exact").summary()["notes"]
    assert "cases: locale." in fields and "`in`" in within
