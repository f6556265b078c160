"""Answers that rest on how a text is laid out, and near misses that must not be answers."""

from datetime import date, timedelta
from itertools import product
from pathlib import Path

import pytest

FILES = {
    "help.md": "## Can I bring a dog?\nYes, on a lead.\n\n**Do you take cards?**\n\nNo, only cash.\n",
    "soup.md": "# Soup\n\n## Ingredients\n- 3 leeks\n- 2 potatoes\n- 500 ml stock\n\n## Steps\n1. Chop.\n2. Boil.\n",
    "kit.html": "<h1>Kit</h1><p>Every kayaker must carry:</p><ul><li>a whistle</li><li>a spare paddle</li></ul>",
    "hours.csv": "Day,Opens,Closes\nTuesday,08:00,16:00\nSaturday,09:00,13:00\n",
    "crew.csv": "name,deck,wage\nUna Bell,Galley,410\nRavi Das,Bridge,520\nTom Eck,Galley,395\n",
    "parcels.jsonl": '{"id": "P-301", "status": "lost", "kilos": 4}\n{"id": "P-302", "status": "held", "kilos": 9}\n',
    "deploy.yaml": "testing:\n  workers: 1\n  zone: north-2\nlive:\n  workers: 8\n  zone: south-7\n",
    "pump.log": "2025-02-01 06:00:00 ERROR valve stuck\n2025-02-01 06:05:00 INFO ok\n2025-02-02 07:00:00 ERROR leak\n",
    "2025-06-09.md": "Wanda twisted her ankle on the slipway.",
    "tagebuch.md": "## 7. Mai 2025\nJonas war krank und blieb den ganzen Tag im Bett.\n",
    "sales.md": "Turnover in 2022 was 90,000 pounds. Turnover in 2023 was 120,000 pounds.",
    "boats.md": "The Osprey is skippered by Lena Voss.\n\nThe Curlew is skippered by Marc Odili.",
    "people.txt": "Lena Voss was born in Kiel. She plays the cello.\n\nMarc Odili was born in Lagos.",
}


@pytest.fixture(scope="module")
def harbour(loaded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbour")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    tedder = loaded.as_user("ada", channel="harbour")
    tedder.add(folder)
    return tedder


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Can I bring a dog?", "Yes, on a lead."),
        ("Do you take cards?", "No, only cash."),
        ("What are the ingredients of the soup?", ["3 leeks", "2 potatoes", "500 ml stock"]),
        ("List the steps for making soup", ["Chop.", "Boil."]),
        ("How much stock goes into the soup?", "500 ml"),
        ("What must a kayaker carry?", ["a whistle", "a spare paddle"]),
        ("When does it close on Saturday?", "13:00"),
        ("Who works in the galley?", ["Una Bell", "Tom Eck"]),
        ("What is the highest wage in the galley?", 410),
        ("What is the status of parcel P-302?", "held"),
        ("What zone is testing in?", "north-2"),
        ("List all errors", ["valve stuck", "leak"]),
        ("When did Wanda twist her ankle?", "2025-06-09"),
        ("What was the turnover in 2023?", "120,000 pounds"),
        ("Where was the skipper of the Curlew born?", "Lagos"),
        ("Where was the skipper of the Osprey born?", "Kiel"),
    ],
)
def test_answered(harbour, question, value):
    assert harbour.ask(question).value == value


@pytest.mark.parametrize(
    "question",
    [
        "When does it close on Sunday?",
        "What is the status of parcel P-303?",
        "What was the turnover in 2021?",
        "What instrument does the skipper of the Curlew play?",
    ],
)
def test_a_near_miss_is_not_found(harbour, question):
    assert harbour.ask(question).status == "not_found"


def test_a_whole_sentence_comes_with_the_date_of_its_entry(harbour):
    answer = harbour.ask("Wann war Jonas krank?")
    assert answer.answer == "7. Mai 2025: Jonas war krank und blieb den ganzen Tag im Bett. [1][2]"
    assert [(Path(each.source).name, each.line) for each in answer.citations] == [
        ("tagebuch.md", 2),
        ("tagebuch.md", 1),
    ]


def test_one_entry_is_told_from_many_like_it_and_they_are_counted(tedder, write):
    kinds = product(["small", "large"], ["wooden", "steel"], ["red", "green", "blue"], ["ketch", "barge", "trawler"])
    entries = [
        f"{date(2025, 1, 1) + timedelta(n)}: A {size}, {hull} boat called in. It was a {rig}, and was painted {colour}."
        for n, (size, hull, colour, rig) in enumerate(kinds)
    ]
    tedder.add(write("calls.txt", "\n\n".join(entries)))
    assert tedder.ask("When did a large wooden boat call that was a green barge?").value == "2025-01-23"
    assert tedder.ask("How many red boats called in?").value == 12
