"""Answers that are longer than a span: steps, reasons, comparisons, fixes, sections and conversations."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tedder import Tedder
from tedder.core.answer import without_markers
from tedder.message.form import Form
from tedder.message.parts import parts_of
from tedder.text.numbering import Label, label_in, opening_label

SCRIPT = "\n".join(f"if tray {n} is warm:\n    glaze --tray {n} --cone 6" for n in range(24))
GUIDE = f"""# Kilnctl

Kilnctl drives electric pottery kilns.

## Installing

To install kilnctl on a Raspberry Pi, follow these steps:

1. Update the package list.
2. Install the package:

```console
$ sudo apt install kilnctl
$ kilnctl pair --port /dev/ttyUSB0
```

3. Restart the controller.

## Glazing in batches

To glaze many trays in one batch, run this script:

```python
{SCRIPT}
```

## Holding

Kilnctl holds the temperature at 573 degrees for ten minutes because quartz changes its form there. A faster rise
would crack thick pots. The hold cannot be switched off.

## Bisque firing

A bisque firing is the first, cooler firing. It leaves the clay porous, so that it takes up glaze.

## Glost firing

A glost firing melts the glaze onto the pot, and reaches 1,220 degrees.

## Troubleshooting

### error: thermocouple reads open circuit

The sensor's wire is broken or loose. Tighten both screws on the terminal block, then run `kilnctl reset`.

## Running in GitLab

To run firings from GitLab, add a job that calls `kilnctl fire --remote`.
"""
LEASE = """# Studio lease

## 1. Rent

1.1 The rent is 900 a month.

1.2 Rent is due on the first of the month.

## 2. Payment

2.1 Payment is by bank transfer.

2.2 Late payment bears interest at 4 percent.

2.3 Cash is not accepted.

## 3. Termination

Either party may end this lease with three months of notice.
"""
RULES = [f"Rule {n} is that the {thing} must be wiped clean and put back on its shelf after every use."
         for n, thing in enumerate(["wheel", "sieve", "ladle", "bucket", "sponge"] * 9, 1)]  # fmt: skip


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    (files := folder / "files").mkdir()
    (files / "guide.md").write_text(GUIDE)
    (files / "lease.md").write_text(LEASE)
    (files / "members.md").write_text("# Members\n\n## Chapter 4: House rules\n\n" + "\n\n".join(RULES))
    with Tedder(folder / "home", memory=False) as tedder:
        tedder.add(files)
        yield tedder


def test_a_how_to_is_its_steps_with_their_code(studio):
    answer = studio.ask("How do I install kilnctl on a Raspberry Pi?")
    assert "```console\n$ sudo apt install kilnctl\n$ kilnctl pair --port /dev/ttyUSB0\n```" in answer.answer
    assert answer.answer.index("1. Update") < answer.answer.index("3. Restart the controller.")
    assert answer.value in answer.citations[0].quote


def test_a_block_of_code_that_spans_passages_comes_whole_with_its_indentation(studio):
    assert f"```python\n{SCRIPT}\n```" in studio.ask("How can I glaze many trays in one batch?").answer


def test_a_reason_is_its_sentences_and_keeps_a_short_value(studio):
    answer = studio.ask("Why does kilnctl hold the temperature at 573 degrees?")
    assert "A faster rise would crack thick pots." in answer.answer
    assert "quartz changes its form" in answer.value and len(answer.value) < 60


def test_a_fact_comes_with_its_sentence(studio):
    answer = studio.ask("What temperature does a glost firing reach?")
    assert answer.value == "1,220 degrees"
    assert "A glost firing melts the glaze" in answer.answer


def test_a_comparison_has_both_sides(studio):
    text = studio.ask("What is the difference between a bisque firing and a glost firing?").answer
    assert "leaves the clay porous" in text and "melts the glaze" in text


@pytest.mark.parametrize(
    ("message", "said", "remembered"),
    [
        ("I'm getting error: thermocouple reads open circuit, how do I fix it?", "Tighten both screws", 0),
        ("I keep getting an open circuit error from the thermocouple.", "Tighten both screws", 0),
        ("I have a Raspberry Pi. How do I install it?", "sudo apt install kilnctl", 1),
    ],
)
def test_what_is_told_before_a_how_to_is_part_of_the_question(tedder, write, message, said, remembered):
    assert said in tedder.ask(message, write("guide.md", GUIDE)).answer
    assert len(tedder.memory.list()) == remembered


def test_a_correction_of_a_question_asks_again_and_is_not_remembered(tedder, write):
    chat = tedder.chat(write("guide.md", GUIDE))
    chat.ask("What is a bisque firing?")
    assert "melts the glaze" in chat.ask("I meant the glost firing").answer
    assert not tedder.memory.list()


@pytest.mark.parametrize("remark", ["I heard the glost firing melts the glaze.", "I want to do a glost firing."])
def test_hearsay_or_a_wish_on_the_subject_asks_and_is_not_remembered(remark, tedder, write):
    chat = tedder.chat(write("guide.md", GUIDE))
    chat.ask("What is a bisque firing?")
    assert chat.ask(remark).tool == "search" and not tedder.memory.list()
    assert chat.ask("I want to learn Welsh.").tool in ("memory", "todo")


def test_a_pasted_error_gets_its_cause_and_fix(studio):
    text = studio.ask("error: thermocouple reads open circuit").answer
    assert "wire is broken or loose" in text and "`kilnctl reset`" in text


@pytest.mark.parametrize("question", ["How do I run firings from Jenkins?", "How do I use the kilnctl glaze command?"])
def test_a_near_miss_is_declined(studio, question):
    answer = studio.ask(question)
    assert (answer.status, answer.value) == ("not_found", None)
    assert answer.doubts


def test_a_decline_names_the_closest_thing(studio):
    assert "Running in GitLab" in studio.ask("How do I run firings from Jenkins?").answer


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("What does clause 2.2 say?", "Late payment bears interest", "Cash"),
        ("What does section 2 of the lease say?", "Cash is not accepted", "three months"),
        ("What does the Termination section say?", "three months of notice", "Cash"),
    ],
)
def test_a_section_can_be_asked_for(studio, question, said, unsaid):
    text = studio.ask(question).answer
    assert said in text and unsaid not in text


def test_a_section_that_is_not_there_is_not_taken_from_its_neighbour(studio):
    assert studio.ask("What does clause 2.9 say?").status == "not_found"


def test_going_on_leads_through_a_long_section_and_ends(studio):
    chat = studio.chat()
    pages = [chat.ask("What does chapter four say?")]
    while '"go on"' in pages[-1].answer:
        pages.append(chat.ask("go on"))
    assert len(pages) > 2 and all(len(each.answer) < 1400 for each in pages)
    assert [rule for rule in RULES for page in pages if rule in page.answer] == RULES


def test_a_summary_follows_the_sections(studio):
    lines = studio.ask("Summarise the lease").answer.split("\n")
    assert [line.partition(":")[0] for line in lines] == ["- 1. Rent", "- 2. Payment", "- 3. Termination"]


def test_the_subject_is_carried_over_only_when_it_is_needed(studio):
    history = [("Tell me about the glost firing", "It melts the glaze onto the pot.")]
    assert "1,220" in studio.ask("What temperature is reached?", history=history).answer
    assert "quartz" in studio.ask("Why does kilnctl hold the temperature for ten minutes?", history=history).answer


def test_a_correction_replaces_the_subject(studio):
    history = [("What is the glost firing for?", "It melts the glaze onto the pot.")]
    assert "porous" in studio.ask("Sorry, I mean the bisque firing", history=history).answer


def test_two_questions_at_once_are_both_answered(studio):
    answer = studio.ask("How much is the rent, and why does kilnctl hold the temperature?")
    assert "900 a month" in answer.answer and "quartz" in answer.answer
    assert f"[{len(answer.citations)}]" in answer.answer


def test_like_pages_are_asked_back_about_until_one_is_named(tedder, write, folder):
    for name in ("Ledger", "Courier", "Beacon"):
        text = f"# {name}\n\n## Restarting\n\nTo restart the service, run `ops restart {name.lower()}` and wait.\n"
        write(f"{name}.md", text)
    tedder.add(folder)
    chat = tedder.chat()
    asked = chat.ask("How do I restart the service?")
    assert asked.status == "ambiguous" and all(name in asked.answer for name in ("Ledger", "Courier", "Beacon"))
    assert "ops restart courier" in chat.ask("Courier").answer.partition("[1]")[0]
    assert "ops restart beacon" in tedder.ask("How do I restart the Beacon service?").answer.partition("[1]")[0]


@pytest.mark.parametrize("boxes", ["☐ Standard ☒ Express ☐ Collection", "Standard ☐ Express ☒ Collection ☐"])
def test_of_a_row_of_boxes_the_ticked_one_is_the_answer(tedder, write, boxes):
    tedder.add(write("order.md", f"Ada ordered a wheel for the studio.\n\nThe delivery that she chose: {boxes}\n"))
    assert tedder.ask("Which delivery did Ada choose?").value == "Express"


def test_people_are_gathered_however_each_is_named(tedder, write, folder):
    write("monday.md", "Spoke to Marta Kowalski about the lease in Leeds. The van was fixed by Dr Okonkwo.")
    write("tuesday.md", "Henrik says the order from Harbour Foods is late. We should thank Aisha Rahman. Marta agreed.")
    tedder.add(folder)
    answer = tedder.ask("List the people named in these notes")
    assert sorted(answer.value) == ["Aisha Rahman", "Henrik", "Marta Kowalski", "Okonkwo"]
    assert not answer.exact and len(answer.citations) >= 4


@pytest.mark.parametrize("request_", ["Souviens-toi que je préfère le thé", "Recuérdame comprar pan mañana"])
def test_a_request_in_another_language_is_told_so(studio, request_):
    answer = studio.ask(request_)
    assert answer.status == "not_found" and "only in English or German" in answer.answer


@pytest.mark.parametrize(
    ("question", "shape"),
    [
        ("how to fire a kiln", "steps"),
        ("ValueError: cone must be positive", "fix"),
        ("bisque vs glost", "comparison"),
        ("Why is the lid warm?", "reason"),
        ("Is the lid warm?", "description"),
        ("Who made the lid?", "fact"),
    ],
)
def test_shapes(question, shape):
    assert Form.of(question).shape == shape


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("When did it open, and who runs it?", 2),
        ("Which shops are open and are in Peru?", 0),
        ("Who came and when?", 0),
    ],
)
def test_parts(question, count):
    assert len(parts_of(question)) == count


def test_an_index_in_code_is_no_marker():
    assert without_markers("Use `rows[1]`. [1]\n```\nrows[2]\n```\n[2]") == "Use `rows[1]`.\n```\nrows[2]\n```\n"


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 99), min_size=2, max_size=4))
def test_a_number_that_is_asked_for_is_the_one_that_a_clause_opens_with(numbers):
    number = ".".join(map(str, numbers))
    assert (
        label_in(f"What does clause {number} say?")[0].number == opening_label(f"{number} Rent is due.", False).number
    )


def test_roman_numbers_and_words_are_numbers():
    assert opening_label("CHAPTER XIV", True) == label_in("What is in chapter fourteen?")[0] == Label("chapter", "14")
    assert opening_label("3 people came.", False) is None
