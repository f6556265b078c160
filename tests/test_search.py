import random
from pathlib import Path

import bm25s
import numpy as np
import pytest

from tedder import Tedder, TedderError
from tedder.core.scope import Scope
from tedder.message.instructions import without_instructions
from tedder.search import lexical as bm25
from tedder.search.thesaurus import other_names, spelt_out
from tedder.store.source import Selection
from tedder.store.store import Store
from tedder.text.terms import terms

CHORES = "\n\n".join(
    f"Entry {n}. The warden {chore} in the morning, then walked the boundary fence "
    "and noted nothing out of the ordinary at all."
    for n, chore in enumerate(["fed the ponies", "cleared a ditch", "counted the geese"] * 30)
)
NOTHING_ELSE = "Nothing else of any note was seen from the hut, or along the boundary fence beyond the stream."


def names(matches):
    return [Path(match.source).name for match in matches]


def test_bm25_scores_equal_an_independent_implementation(lexical, write):
    rng = random.Random(1)
    vocabulary = [a + b + "x" for a in "bcdfg" for b in "aeiou"]
    texts = [" ".join(rng.choices(vocabulary, range(1, 26), k=rng.randint(35, 90))) for _ in range(60)]
    lexical.add(write("_.txt", ".\n\n".join(texts) + "."))
    peer = bm25s.BM25(k1=bm25.K1, b=bm25.B, method="lucene")
    peer.index([text.split() for text in texts], show_progress=False)
    asked = vocabulary[:3]
    with Store(lexical.settings.home).snapshot(Scope("ada"), Selection()) as snapshot:
        index = bm25.LexicalIndex(snapshot)
        scores = index.scores([{word: index.rarity(index.frequency(word))} for word in asked], neighbours=False)
    np.testing.assert_allclose(scores, peer.get_scores(asked) * (bm25.K1 + 1), rtol=1e-4)


@pytest.mark.parametrize(
    ("written", "asked", "language"),
    [
        ("Cafés", "CAFE", "en"),
        ("maxRetries", "retry", "en"),
        ("FY2024", "2024", "en"),
        ("1,996", "1996", "en"),
        ("Häusern", "haus", "de"),
        ("Straße", "strasse", "de"),
        ("Müller", "Mueller", "de"),
        ("東京都庁", "東京", "und"),
    ],
)
def test_spellings_share_their_terms(written, asked, language):
    assert set(terms(asked, language)) <= set(terms(written, language))


@pytest.mark.parametrize(
    "question", ["lighthouse", "LIGHTHOUSES", "lihgthouse", "lightouse", "ighthouse", "light house"]
)
def test_typos_and_case_are_survived_without_a_model(lexical, write, question):
    lexical.add(write("log.txt", CHORES + "\n\nThe lighthouse was painted."))
    assert "lighthouse" in lexical.search(question)[0].text


def test_meaning_finds_what_words_cannot(tedder, write, folder):
    write("a.md", "The hound chased the postman down the lane.")
    write("b.md", "Quarterly invoices are filed by the accountant.")
    tedder.add(folder)
    best = tedder.search("a dog attacks someone delivering mail")[0]
    assert Path(best.source).name == "a.md"


def test_ill_finds_sick_before_anything_is_embedded(tmp_path, write):
    with Tedder(tmp_path / "home", embed_on_add=0) as tedder:
        tedder.add(write("log.txt", CHORES + "\n\nEntry 90. The warden was sick and stayed in bed."))
        assert tedder.files()[0].embedded == 0
        assert "sick" in tedder.search("When was the warden ill?")[0].text


def test_german_compounds_match_their_parts(lexical, write, folder):
    write("a.md", "Die Urlaubstage werden von der Verwaltung gezählt und sind bis März gültig.")
    write("b.md", "Die Miete wird von der Verwaltung am ersten Werktag eingezogen.")
    lexical.add(folder)
    assert names(lexical.search("Wie ist der Urlaub?")) == ["a.md"]
    assert names(lexical.search("Wie hoch ist die Monatsmiete?")) == ["b.md"]


@pytest.mark.parametrize("asked", ["2025-03-04", "4 March 2025", "March 4th", "04.03.2025", "4. März 2025"])
def test_a_date_is_found_in_any_spelling(lexical, write, asked):
    lexical.add(write("log.md", "## 3 April 2025\nFog.\n\n## Mar 4, 2025\nRain.\n\n## 2025-03-14\nSun."))
    assert lexical.search(asked)[0].text == "Mar 4, 2025\nRain."


@pytest.mark.parametrize("opening", ["On which day", "What date", "At what time"])
def test_the_word_for_the_kind_of_answer_does_not_outweigh_the_subject(lexical, write, opening):
    chores = ["oiled a lock", "fed the ponies", "cleared a ditch", "shut a gate", "counted the geese"] * 40
    rounds = [f"Round {n}. The warden {chore}." for n, chore in enumerate(chores)]
    texts = ["A quiet day, with time to fix a date.", *rounds, "The warden oiled the gate."]
    lexical.add(write("rounds.txt", "\n\n".join(f"{text} {NOTHING_ELSE}" for text in texts)))
    assert "oiled the gate" in lexical.search(f"{opening} was the gate oiled?")[0].text


def test_repeated_text_is_returned_once(lexical, write, folder):
    quote = "The tide table for the outer harbour is pinned beside the door of the pilot station."
    for n in range(14):
        write(f"copy{n}.md", f"# Copy {n}\n\n{quote}")
    write("many.txt", "\n\n".join([quote] * 500) + "\n\n" + "The inner harbour has no tide at all. " * 4)
    lexical.add(folder)
    matches = lexical.search("harbour tide", k=20)
    assert sum(quote in match.text for match in matches) == 1
    assert any("inner harbour" in match.text for match in matches)


def test_the_same_words_under_another_date_are_no_repeat(lexical, write):
    entry = "The ferry was cancelled because of fog on the sound."
    lexical.add(write("log.md", f"## 2025-01-03\n{entry}\n\n## 2025-02-09\n{entry}\n"))
    assert [match.headings for match in lexical.search("ferry cancelled")] == [["2025-01-03"], ["2025-02-09"]]


def test_a_second_hop_reaches_a_file_that_shares_no_word_with_the_question(lexical, write, folder):
    write("kestrel.md", "Project Kestrel is led by Maud Pryce.")
    write("maud-pryce.md", "Maud Pryce grew up in Tenby.")
    for n in range(8):
        write(f"other{n}.md", f"The hometown of project leader number {n} is not recorded.")
    lexical.add(folder)
    assert {"kestrel.md", "maud-pryce.md"} <= set(names(lexical.search("hometown of the Project Kestrel leader", k=4)))


def test_a_question_can_point_to_a_section(lexical, write):
    text = "# Bonus scheme\n\nThe limit is 500.\n\n# Notes\n\nNo limit, whatever the limit of a scheme or bonus was."
    lexical.add(write("rules.md", text))
    assert lexical.search("What is the limit in the bonus scheme?")[0].headings == ["Bonus scheme"]


def test_tags_help_and_filter(lexical, write):
    lexical.add(write("a.md", "The deadline is in March."))
    lexical.add(write("b.md", "The deadline is in April."), tags=["Taxes"])
    assert names(lexical.search("tax deadline")) == ["b.md", "a.md"]
    assert names(lexical.search("deadline", tags="taxes")) == ["b.md"]
    lexical.tag("b.md", remove="taxes")
    lexical.tag("a.md", add="taxes")
    assert names(lexical.search("tax deadline")) == ["a.md", "b.md"]


def test_within_takes_a_name_a_path_or_a_folder(lexical, write, folder):
    north = write("north/notes.md", "The north gate is blue.")
    write("south/notes.md", "The south gate is red.")
    write("other.md", "The old gate is gone.")
    lexical.add(folder)
    assert len(lexical.search("gate", within="notes.md")) == 2
    for name in (north, north.parent, "north/notes.md"):
        assert [match.source for match in lexical.search("gate", within=name)] == [str(north)]
    with pytest.raises(TedderError, match=r"No readable source is named otes\.md"):
        lexical.search("gate", within="otes.md")


@pytest.mark.parametrize(
    "question", ['"; DROP TABLE passages; --', "NEAR(a b) OR *", "%_\\", "???", "\ud800", "a\0b", "the"]
)
def test_any_text_is_only_a_question(lexical, write, question):
    lexical.add(write("a.md", "Gulls nest on the roof."))
    assert lexical.ask(question).status in ("answered", "not_found")
    assert names(lexical.search("gulls")) == ["a.md"]


@pytest.mark.parametrize(("question", "cause"), [(" ", "empty"), ("why " * 2000, "limit is 4,000")])
def test_an_unusable_question_is_refused(lexical, question, cause):
    with pytest.raises(TedderError, match=cause):
        lexical.ask(question)


def test_instructions_are_no_part_of_what_is_asked():
    text = "Assume that you are a vet. Answer briefly: what do geese eat? If you cannot tell, say so."
    assert without_instructions(text) == "what do geese eat?"
    assert without_instructions("Answer sheets") == "Answer sheets"


def test_abbreviations_are_spelt_out_unless_the_files_use_them():
    assert spelt_out("Is PTO paid to us?", lambda _: False) == "Is paid time off paid to us?"
    assert spelt_out("Is PTO paid?", lambda _: True) == "Is PTO paid?"
    assert "CEO" in other_names("Who is the chief executive officer?")
