import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tedder.query.mentions import find_mentions
from tedder.store.source import Selection
from tedder.text.phrases import Phrase


def mentions(tedder, phrase, literal=False):
    with tedder._store.snapshot(tedder.scope, Selection()) as snapshot:
        return find_mentions(snapshot, phrase, literal)


@pytest.mark.parametrize(
    ("phrase", "literal", "text", "expected"),
    [
        ("universe", False, "Universes, a university, the universe’s end", ["Universes", "universe’s"]),
        ("ferries", False, "A ferry, two ferries, ferried", ["ferry", "ferries"]),
        ("ferry", True, "A ferry, two ferries, the ferry's deck", ["ferry", "ferry's"]),
        ("child", False, "children and childhood", ["children"]),
        ("lens", False, "a lens, two lenses", ["lens", "lenses"]),
        ("new", False, "the news is new", ["new"]),
        ("hi", False, "his hi", ["hi"]),
        ("don", True, "I don't know Don.", ["Don"]),
        ("Zoe O'Neill", True, "Straße ﬁve: Zoe\u0308\n  O’NEILL.", ["Zoe\u0308\n  O’NEILL"]),
        ("strasse", True, "Die Straße", ["Straße"]),
        ("sea wall", False, "sea-walls, sea. Wall, _sea_ wall", ["sea-walls", "sea_ wall"]),
        ("St. Ives", False, "St Ives or St. Ives", ["St Ives", "St. Ives"]),
        ("C++", True, "C, C++ and ABC++", ["C++"]),
        ("15", True, "15, 1.15, 15,000, 150 and 15.", ["15", "15"]),
        ("東京", True, "私は東京に行く", ["東京"]),
        (" ", False, "a b", []),
    ],
)
def test_what_counts_as_a_mention(phrase, literal, text, expected):
    assert [text[start:end] for start, end in Phrase(phrase, literal, "en").spans(text)] == expected


@given(st.text(max_size=12), st.text(max_size=40), st.booleans(), st.sampled_from(["en", "de", "und"]))
def test_any_phrase_gives_spans_within_any_text(phrase, text, literal, language):
    text += f" {phrase} "
    assert all(0 <= start <= end <= len(text) for start, end in Phrase(phrase, literal, language).spans(text))


def test_headings_and_headers_count_once_and_the_files_name_never(lexical, write):
    long = "\n\n".join(f"Entry {n} says nothing of it, though it runs on. " * 4 for n in range(9))
    rows = "".join(f"| pen {n} of the long north field | {n} |\n" for n in range(60))
    text = f"# Goats\n\n{long}\n\n## Feed\n\n| pen | goats |\n|--|--|\n{rows}\nThe vet came. One goat\nlimps.\n"
    lexical.add(write("goats.md", text), write("goat-plans.txt", "None yet."))
    found = mentions(lexical, "goat")
    assert [place.line for place in found.places] == [n for n, line in enumerate(text.split("\n"), 1) if "oat" in line]
    assert found.spellings == {"Goats": 2, "goat": 1} and list(found.by_source.values()) == [3]
    assert found.places[-1].quote == "One goat\nlimps." and found.doubt is None


def test_a_phrase_cut_between_passages_is_found_once_on_its_line(lexical, write):
    text = "".join(f"w{n} quartz lamp" + " \n"[n % 3 == 0] for n in range(900))
    lexical.add(write("run-on.txt", text + "\n\nIt ends with quartz\n\nLamp oil is next."))
    for phrase in ("quartz lamp", "w450 quartz"):
        lines = [text.count("\n", 0, match.start()) + 1 for match in re.finditer(phrase, text)]
        assert [place.line for place in mentions(lexical, phrase).places] == lines


def test_the_index_spares_passages_and_unread_sources_raise_doubt(lexical, write):
    file = write("notes.txt", "\n\n".join(f"Note {n} is about the weather. " * 6 for n in range(50)) + "\n\nHail!")
    lexical.add(file, collection="a")
    lexical.add(file, collection="b")
    lexical.as_user("bob").add(write("own.txt", "Hail again."), private=True)
    found = mentions(lexical, "hail")
    assert (len(found), found.read, found.total, found.doubt) == (1, 1, 51, None)
    lexical.add(write("scan.pdf", b"%PDF-1.4 torn"))
    assert mentions(lexical, "hail").doubt == "scan.pdf could not be read"
