"""What a trace comes to."""

import pytest

from tedder import Tedder
from tedder.core.trace import Trace
from tedder.core.trace_summary import summary_of
from tedder.models.local import ROLES

FILES = {
    "lease.md": "# Lease\n\nThe flat is on the third floor.\nIt has a lift.\nThe rent is 2,350 pounds a month.\n",
    "garage.md": "# Garage\n\nThe door is green.\nThe key is with the porter.\nIts rent is paid by the council.\n",
    "boats.csv": "name,length\nPetrel,9\nSkua,12\nTern,7\n",
}


@pytest.fixture(scope="module")
def tedder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with Tedder(tmp_path_factory.mktemp("home"), memory=False, **dict.fromkeys(ROLES, "none")) as tedder:
        tedder.add(folder)
        yield tedder


def listed(trace):
    return [(row["source"], row["line"]) for step in trace.steps for row in step.get("candidates", ())]


def test_it_has_the_answer_why_and_the_sentences_that_matched(tedder):
    answer = tedder.ask("How much is the rent a month?")
    summary = summary_of(tedder.trace(answer.trace))
    assert (summary.answer, summary.status) == (answer.answer, "answered")
    assert summary.why[0].startswith("It rests on 1 passage.")
    assert [(each["excerpt"], each["line"]) for each in summary.used] == [("The rent is 2,350 pounds a month.", 5)]
    assert [(each["excerpt"], each["line"]) for each in summary.dropped] == [("Its rent is paid by the council.", 5)]


def test_a_count_and_a_decline_say_why(tedder):
    counted, declined = (
        summary_of(tedder.trace(tedder.ask(question).trace))
        for question in ("How many boats have a length over 8?", "Who repaired the volcano?")
    )
    assert "3 of 3 were read, and 2 matched" in counted.why[0]
    assert (declined.label, declined.used) == ("No answer", [])
    assert declined.why


def test_a_passage_that_several_searches_find_has_one_verdict(tedder):
    trace = tedder.trace(tedder.ask("How much is the rent a month? Who pays the garage's rent?").trace)
    assert sum(step["name"] == "candidates" for step in trace.steps) == 2
    assert len({source for source, _ in listed(trace)}) == len(listed(trace)) == 2


def test_a_model_is_credited_only_with_its_own_answer():
    def why(chosen):
        trace = Trace("Why?")
        row = {"source": "a.md", "page": None, "line": 1, "excerpt": "A", "verdict": "used"}
        trace.note("candidates", candidates=[row])
        trace.note("choose", considered=[f"{chosen}: 0.70 (chosen)", "tables: 0.00"])
        trace.note("outcome", status="answered", answer="A", calls=1)
        return summary_of(trace).why[0]

    assert why("model").startswith("A language model wrote it")
    assert why("passages").startswith("It is not the language model's")


def test_an_older_trace_and_a_failed_one():
    row = {"source": "a.md", "page": None, "line": 1, "excerpt": "A", "scores": {}}
    trace = Trace("Why?")
    trace.note("candidates", candidates=[row | {"verdict": "dropped: too low"}, row | {"verdict": "used"}])
    trace.note("outcome", error="the model is gone")
    summary = summary_of(trace)
    assert (len(summary.used), summary.dropped) == (1, [])
    assert (summary.label, summary.errors) == ("Failed", ["The model is gone."])
