"""Claims are checked against their evidence, in evals and in what a model writes for Tedder."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_models import Say, number_of

from tedder import Evals
from tedder.answers.grounding.claims import claim_of, claim_spans
from tedder.answers.grounding.premises import Premises
from tedder.answers.grounding.support import LEAST, Grounding
from tedder.core.settings import Settings
from tedder.models.local import LocalModels

PLANS = """# Plans

Ferrule exports reports as PDF and CSV. Exports are not available offline.
Dana Whitlock approved the change on 2031-07-04, and Omar Reyes told Priya Nair.

| Plan | Seats | Price |
|---|---|---|
| Team | 10 | $20 |
| Studio | 50 | $1,200,000 |
"""
LICENCE = "You also need a licence, which costs $49."


@pytest.fixture(scope="module")
def grounding(own_environment):
    return Grounding([PLANS], LocalModels(Settings()))


@pytest.mark.parametrize(
    ("claim", "is_supported"),
    [
        ("You can get a report as a PDF file.", True),
        ("The change was approved in July by Dana Whitlock.", True),
        ("The Team plan has ten seats.", True),
        ("Studio costs $1.2 million.", True),
        ("PDF and CSV", True),
        (LICENCE, False),
        ("You also need a licence.", False),
        ("The Team plan has 50 seats.", False),
        ("The Team plan has eleven seats.", False),
        ("Exports are available offline.", False),
        ("The change was approved by Dana Ferris.", False),
        ("Priya Nair told Omar Reyes.", False),
    ],
)
def test_numbers_names_and_negation_count(grounding, claim, is_supported):
    assert (grounding.support(claim).chance >= LEAST) == is_supported


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        ("Great question! Yes, it is **free** [1]. Let me know if that helps.", ["it is free."]),
        ("## Steps\nDo this:\n1. Open it\n```sh\nrun --all\n```\nAnything else?", ["Open it", "run --all"]),
        ("It is\nwrapped here.", ["It is wrapped here."]),
        ("I couldn't find that in the files.", []),
        ("I couldn't find that. A licence is needed.", ["A licence is needed."]),
        ("The documents do not say, but it costs a lot.", ["it costs a lot."]),
        ("Feel free to buy the $49 licence.", ["Feel free to buy the $49 licence."]),
        ("Thanks to the update, it is free.", ["Thanks to the update, it is free."]),
    ],
)
def test_only_what_is_said_of_the_world_is_a_claim(answer, claims):
    assert [claim_of(answer[slice(*span)]) for span in claim_spans(answer)] == claims


@given(
    st.lists(st.sampled_from(["a", "Mill", "3", ". ", " ", "\n", "|", "-", "```", "# ", "**", "yes, "])).map("".join)
)
def test_any_text_gives_claims_and_premises_from_itself(text):
    assert all(0 <= start < end <= len(text) for start, end in claim_spans(text))
    premises = Premises([text], "en")
    assert all(premises.says(piece.text) for piece in premises.pieces)
    assert premises.for_claim("The mill has 3 wheels.")


def test_a_bot_that_invents_a_licence_fails_the_gate_with_its_sentence_shown(tmp_path):
    cases = [{"question": f"Which formats can team {n} export?", "expected": "PDF"} for n in "ABCDEFGH"]

    def bot(added):
        return lambda question: {"answer": f"Ferrule exports reports as PDF and CSV. {added}", "evidence": [PLANS]}

    with Evals(tmp_path) as evals:
        before, after = (evals.run(cases, bot(each), checks=["contains", "grounded"]) for each in ("", LICENCE))
        assert {each.status for each in before.results} == {"passed"}
        assert not evals.gate(after, before).passed
    assert f"Unsupported: “{LICENCE}” The evidence has no 49." in [each["reason"] for each in after.results[0].checks]


def judged(tmp_path, rows, **options):
    with Evals(tmp_path, **options.pop("settings", {})) as evals:
        return evals.judge("\n".join(map(json.dumps, rows)), "rows.jsonl", checks=["grounded"], **options)


def test_what_cannot_be_told_is_no_pass(tmp_path):
    german = "Die Mühle wurde im Jahr 1852 gebaut, und sie ist aus Stein."
    rows = [
        {"answer": "It is free."},
        {"answer": "Reports can be saved as PDF.", "context": PLANS},
        {"answer": "Die Mühle ist nicht aus Stein.", "context": german},
        {"answer": "Die Mühle wurde 1853 gebaut.", "context": german},
        {"answer": "I don't know.", "context": PLANS},
    ]
    found = judged(tmp_path, rows, settings={"entailer": "none"})
    assert [each.correct for each in found] == [None, None, None, False, True]
    assert "`context`" in found[0].reason and "entailer" in found[1].reason and "--judge" in found[2].reason


def test_a_model_judge_sees_the_evidence_and_names_the_sentence(tmp_path, mock):
    mock.script = [Say('{"1": true, "2": false}'), Say('{"1": true}')]
    rows = [{"answer": f"It exports PDF. {each}", "context": PLANS} for each in (LICENCE, "It is blue.")]
    found = [judged(tmp_path, [row], judge="openai:mock", judge_url=f"{mock.url}/v1")[0] for row in rows]
    assert (found[0].correct, found[0].reason) == (False, f"Unsupported: “{LICENCE}”")
    assert found[1].correct is None
    assert "Dana Whitlock" in json.dumps(mock.bodies[0])


def test_a_sentence_that_its_citation_does_not_support_is_marked(open_with, mock, lease):
    def reply(body):
        marker = f"[{number_of(body, 'deposit')}]"
        return Say(f"Marsh and Fenn keep the deposit {marker}. It earns interest at **the bank's rate** {marker}.")

    mock.script = [reply]
    tedder, drafts = open_with(entailer=Settings.entailer), []
    tedder.add(lease)
    answer = tedder.ask("Who has the deposit?", on_text=drafts.append)
    assert answer.answer.count("(unsupported)") == 1 and answer.answer.endswith("(unsupported)")
    assert answer.value is None and "It earns interest" in answer.notes[0]
    assert drafts and all(answer.answer.startswith(each) for each in drafts)
