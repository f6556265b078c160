"""Retrieval, several targets side by side, gains, trends and unfinished runs."""

import json
from types import SimpleNamespace

import pytest

from tedder import TedderError
from tedder.evals.retrieval import measured
from tedder.evals.targets.target import response_from

CASES = [{"id": f"c{n}", "question": f"q{n}", "expected": "yes", "sources": ["a.md"]} for n in range(12)]


def ranking(*sources, answer="yes"):
    passages = [{"source": f"docs/{name}", "text": f"Of {name}"} for name in sources]
    return {"python": lambda _: {"answer": answer, "evidence": passages}, "name": "bot"}


def test_rank_recall_and_precision():
    found = measured(["a.md", "b.md"], ["x", "in/a.md", "in/a.md", "data.md", "b.md"], 4)
    assert found == {"rank": 2, "recall": 0.5, "precision": 0.5, "missing": ["b.md"]}
    assert measured(["a"], [], 5) == {"rank": None, "recall": 0, "precision": 0, "missing": ["a"]}


@pytest.mark.parametrize(
    ("reply", "evidence", "sources"),
    [
        ({}, None, None),
        ({"evidence": ["t"]}, ["t"], None),
        ({"sources": ["a"]}, None, ["a"]),
        ({"evidence": "t", "sources": []}, ["t"], []),
        ({"sources": [{"url": "a", "snippet": "t"}]}, ["t"], ["a"]),
        ({"evidence": [SimpleNamespace(page_content="t", metadata={"source": "a"}, id="9")]}, ["t"], ["a"]),
    ],
)
def test_the_shapes_of_evidence_and_sources(reply, evidence, sources):
    response = response_from({"answer": "yes"} | reply)
    assert (response.evidence, response.sources) == (evidence, sources)


def test_a_source_outside_the_top_k_fails_and_one_not_shown_is_not_observed(evals):
    before = evals.run(CASES, ranking("a.md"), checks="exact", top_k=2)
    run = evals.run(CASES, ranking("x", "y", "a.md"), checks="exact", top_k=2)
    assert run.summary()["failed_at"]["sources"] == 12
    assert run.retrieval == {"cases": 12, "k": 2, "mrr": 0.3333, "recall": 0, "precision": 0}
    assert evals.gate(run, before).worse[0].why == "a.md was only at rank 3"
    blind = evals.run(CASES, lambda _: "yes", checks="exact")
    assert (blind.passed, blind.retrieval, blind.results[0].levels["sources"]) == (12, None, "not observed")


def test_the_gate_sees_a_ranking_sink_while_every_case_passes(evals, tmp_path):
    first, third = (evals.run(CASES, ranking(*it), checks="exact") for it in (["a.md", "x", "y"], ["x", "y", "a.md"]))
    evals.export(first, tmp_path / "base.json", brief=True)
    found = evals.gate(third, tmp_path / "base.json", markdown=tmp_path / "m.md")
    assert (third.score, found.verdict, found.retrieved_worse[0].now) == (1, "regression", "rank 3")
    assert "mean reciprocal rank fell from 1.00 to 0.33" in (tmp_path / "m.md").read_text()
    assert evals.gate(first, third).improved
    few = evals.run(CASES[:2], ranking("x", "a.md"), checks="exact")
    assert [evals.gate(few, first, strict=it).verdict for it in (False, True)] == ["pass", "regression"]


def test_a_gain_is_called_one_and_a_flip_says_why_everywhere(evals, tmp_path):
    invented = "Words before it. " * 12 + "A licence costs $49."

    def honest(answer):
        return answer == "yes", f"Not in the evidence: {invented}"

    good, bad = (evals.run(CASES, ranking("a.md", answer=it), checks=honest) for it in ("yes", "yes, and more"))
    found = evals.gate(bad, good, junit=tmp_path / "j.xml", markdown=tmp_path / "m.md")
    evals.report(bad, tmp_path / "r.html", baseline=good)
    assert (found.worse[0].answer_before, found.improved) == ("yes", False) and "$49" in str(found)
    assert all("A licence costs $49" in (tmp_path / name).read_text() for name in ("j.xml", "m.md", "r.html"))
    assert all(it in (tmp_path / "r.html").read_text() for it in ('said">yes<', 'said">yes, and more<', "Of a.md"))
    gain = evals.gate(good, bad)
    assert (gain.verdict, gain.improved) == ("pass", True) and gain.reason.startswith("A real gain")
    assert not evals.gate(evals.run(CASES[:3], ranking("a.md"), checks=honest), bad).improved


def test_an_unfinished_run_has_no_score_and_cannot_pass_a_gate(evals):
    whole, cut = (evals.run(CASES, ranking("a.md"), checks="exact", max_calls=it) for it in (None, 11))
    assert (cut.passed, cut.score, cut.summary()["finished"], evals.runs()[0]["score"]) == (11, None, False, None)
    assert [evals.gate(*pair).verdict for pair in ((cut, whole), (whole, cut))] == ["inconclusive"] * 2
    assert evals.run(CASES, ranking("a.md"), resume=cut.id).score == 1


def test_a_trend_has_only_finished_runs_of_one_setup(evals, mock, tmp_path):
    mock.script = ["yes"]

    def run(cases=CASES[:2], instructions="", **options):
        target = {"model": "openai:m", "instructions": instructions}
        return evals.run(cases, target, base_url=mock.url, cache=False, **{"checks": "exact"} | options)

    run(), run(checks="contains"), run(instructions="Lie"), run(CASES[:1]), run(max_calls=1), run(subset=1)
    evals.report(run(concurrency=2), tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert page.count("<circle") == 2 and "for want of a score: 5." in page


def test_a_comparison_shares_its_limits_and_is_resumed_whole(evals):
    targets = [ranking("a.md", answer="no"), ranking("a.md"), ranking("a.md", answer="no")]
    with pytest.raises(TedderError, match="no target 'typo'"):
        evals.compare(CASES, [targets[0], "typo"])
    assert evals.runs() == []
    cut = evals.compare(CASES, targets, checks="exact", max_calls=15)
    assert [12 - side.run.errors for side in cut] == [12, 3, 0] and cut[1].standing == "cannot tell"
    sides = evals.compare(CASES, targets, resume=cut[1].run.id)
    assert [side.run.id for side in sides] == [side.run.id for side in cut]
    assert [(side.name, side.standing) for side in sides[1:]] == [
        ("bot (2)", "better"),
        ("bot (3)", "no clear difference"),
    ]


def test_several_targets_on_the_command_line(command, site, write, tmp_path):
    site.pages |= {"/a": (200, {}, "yes"), "/b": (200, {}, "never")}
    suite = write("s.jsonl", "\n".join(map(json.dumps, CASES)))
    flags = [suite, "--target", f"{site.url}/a", "--target", f"{site.url}/b", "--check", "exact"]
    lines = command.json("eval", "run", *flags, "--html", tmp_path / "r.html", status=1)
    assert [(each["score"], each["against_first"]) for each in lines] == [(1, None), (0, "worse")]
    assert all(it in (tmp_path / "r.html").read_text() for it in ("Side by side", 'said">yes<', 'said">never<'))
    assert "only one" in command("eval", "monitor", *flags, status=2).stderr
