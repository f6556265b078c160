"""Questions put to the real models."""

from pathlib import Path

import pytest

from tedder import Tedder
from tedder.message.form import Form

FILLER = [
    f"On day {n} the crew {deed} and wrote up the log before the evening meal, as they did on most days of the voyage."
    for n, deed in enumerate(["scrubbed the deck", "mended a sail", "checked the ropes", "painted the rail"] * 40)
]


def scattered(*facts):
    paragraphs = list(FILLER)
    for n, fact in enumerate(facts):
        paragraphs.insert(n * len(FILLER) // len(facts) + 3, fact)
    return "\n\n".join(paragraphs)


def assert_in_place(citation):
    lines = Path(citation.source).read_text(encoding="utf-8").split("\n")[citation.line - 1 :]
    found = " ".join(" ".join(lines).split()).find(" ".join(citation.quote.split()))
    assert 0 <= found < len(" ".join(lines[0].split()))


@pytest.mark.parametrize(
    ("question", "value", "source", "page", "line"),
    [
        ("When does the lease end?", "30 September 2031", "lease.pdf", 1, None),
        ("How much notice must the tenant give?", "six months", "lease.pdf", 2, None),
        ("What is the budget for the new van?", "£31,000", "minutes.docx", None, None),
        ("What is the phone number of Lowfield Dairy?", "01632 960371", "suppliers.xlsx", 1, 3),
        ("Who supplies butter?", "Lowfield Dairy", "suppliers.xlsx", 1, 3),
        ("Where did Ingrid train?", "Bergen", "people.html", None, 9),
        ("What will flour cost from May?", "£21.40", "flour-price.eml", None, None),
        ("WHO SERVICES THE DECK OVEN", "Hollin Engineering", "handbook.md", None, 19),
        ("who servcies the dek oven", "Hollin Engineering", "handbook.md", None, 19),
        ("How many loaves were baked on 2026-03-04?", "431", "diary.txt", None, 11),
    ],
)
def test_a_fact_is_answered_with_its_place(bakery, question, value, source, page, line):
    answer = bakery.ask(question)
    citation = answer.citations[0]
    assert (answer.value, answer.status, answer.exact) == (value, "answered", answer.tool == "query")
    assert (Path(citation.source).name, citation.page, citation.line) == (source, page, line)
    assert value in citation.quote
    assert answer.answer.startswith(f"{value} [1]")
    assert answer.resource == citation.source


def test_a_date_in_a_heading_is_the_answer_and_is_cited_too(bakery):
    answer = bakery.ask("When was Tomas ill?")
    assert answer.value == "2026-03-03"
    assert [citation.line for citation in answer.citations] == [7, 5]
    for citation in answer.citations:
        assert_in_place(citation)


def test_a_question_that_links_two_files_cites_both(bakery):
    answer = bakery.ask("Where does the leader of the solar project live?")
    assert answer.value == "Wexcombe"
    assert [Path(citation.source).name for citation in answer.citations] == ["people.html", "handbook.md"]


@pytest.mark.parametrize(
    "question",
    [
        "Who won the World Cup in 2018?",
        "What is the wifi password?",
        "How old is Priya Nair?",
        "Where did Tomas train?",
        "What is the phone number of Hollin Engineering?",
        "Is there a dress code?",
        "Wer ist der Bundeskanzler?",
        "Summarise the rules of chess",
    ],
)
def test_what_the_files_do_not_say_is_not_found(bakery, question):
    answer = bakery.ask(question)
    assert (answer.status, answer.value, answer.resource) == ("not_found", None, None)
    assert not answer.citations or "The closest is" in answer.answer


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("Wie lange reift der Sauerteig?", "Der Sauerteig reift 16 Stunden bei 26 Grad."),
        ("Can we sublet?", "The unit may not be sublet without the landlord's consent."),
        ("cash float", "The cash float for a market day is £150."),
    ],
)
def test_german_yes_or_no_and_keywords_get_a_sentence(bakery, question, sentence):
    answer = bakery.ask(question)
    assert sentence in answer.citations[0].quote
    assert answer.value in answer.citations[0].quote and sentence in answer.value


def test_answers_in_three_files_are_all_found(bakery):
    answer = bakery.ask("Which markets do we sell at?")
    assert sorted(answer.value) == ["Abbey Lane market", "Fenwick Green market", "Quayside market"]
    assert len({citation.source for citation in answer.citations}) == 3


def test_only_the_rows_that_meet_the_condition_are_listed(bakery):
    assert bakery.ask("Which suppliers have payment terms of 30 days?").value == ["Thorn Mill", "Greyshore"]


def test_ten_scattered_answers_are_each_cited(tedder, write):
    ports = "Lisbon Osaka Quito Bergen Tunis Dakar Perth Halifax Naples Riga".split()
    path = write("voyage.txt", scattered(*(f"The ship took on fresh water at {port}." for port in ports)))
    answer = tedder.ask("At which ports did the ship take on fresh water?", path)
    assert answer.value == ports
    for number, (port, citation) in enumerate(zip(ports, answer.citations, strict=True), 1):
        assert f"{port} [{number}]" in answer.answer
        assert_in_place(citation)


def test_one_fact_among_similar_ones_stays_one(tedder, write):
    codes = {"north": "heron", "south": "maple", "east": "quartz"}
    path = write(
        "gates.txt", scattered(*(f"The password for the {gate} gate is {code}." for gate, code in codes.items()))
    )
    answer = tedder.ask("What is the password for the south gate?", path)
    assert (answer.answer, len(answer.citations)) == ("maple [1]\n\n> The password for the south gate is maple.", 1)


def test_files_that_disagree_are_both_shown(tedder, write, folder):
    write("old.md", "The annual fee is 40 euros.")
    write("new.md", "The annual fee is 55 euros.")
    answer = tedder.ask("How much is the annual fee?", folder)
    assert "40 euros" in answer.answer and "55 euros" in answer.answer
    assert len(answer.citations) == 2


def test_a_quote_in_wrapped_text_starts_on_its_own_line(tedder, write):
    path = write(
        "mill.txt", "The mill is old.\r\nIt stands by the\r\nriver. The wheel was\r\nrebuilt by Agnes Thorpe.\r\n"
    )
    (citation,) = tedder.ask("Who rebuilt the wheel?", path).citations
    assert (citation.line, citation.quote) == (3, "The wheel was rebuilt by Agnes Thorpe.")


def test_a_summary_is_cited_sentences_of_the_named_file_in_order(bakery):
    answer = bakery.ask("Summarise handbook.md in three sentences")
    assert answer.value == [citation.quote for citation in answer.citations]
    assert {Path(citation.source).name for citation in answer.citations} == {"handbook.md"}
    lines = [citation.line for citation in answer.citations]
    assert len(lines) == 3 and lines == sorted(lines)
    for citation in answer.citations:
        assert_in_place(citation)


@pytest.mark.parametrize(
    ("text", "is_request"),
    [
        ("Could you please summarize the lease?", True),
        ("Give me a short overview of the lease", True),
        ("What are the key points?", True),
        ("What is this document about?", True),
        ("Fasse den Vertrag kurz zusammen", True),
        ("Kannst du den Vertrag zusammenfassen?", True),
        ("What does the annual report summarise?", False),
        ("What is the Summary for Members?", False),
        ("Who wrote an overview of the site?", False),
        ("Was fasst der Bericht zusammen?", False),
    ],
)
def test_a_request_for_a_summary_is_told_from_a_question_about_one(text, is_request):
    assert Form.of(text).summary == is_request


def test_a_summary_keeps_to_its_topic(bakery):
    answer = bakery.ask("Summarise what the files say about markets")
    assert sum("market" in sentence for sentence in answer.value) >= 3


def test_with_paths_only_those_are_read(tedder, write):
    tedder.add(write("a.md", "The harbour master is Ines Duarte."))
    assert tedder.ask("Who is the harbour master?", write("b.md", "Gulls nest on the roof.")).status == "not_found"


def test_the_trace_tells_what_was_used_and_dropped(bakery):
    trace = bakery.trace(bakery.ask("How much is the rent?").trace)
    steps = {step["name"]: step for step in trace.steps}
    assert {"understand", "lexical", "semantic", "fuse", "rerank", "read", "outcome"} <= steps.keys()
    assert steps["semantic"]["embedded"] == steps["semantic"]["passages"] > 0
    used, *dropped = steps["candidates"]["candidates"]
    assert used["verdict"] == "used" and used["scores"].keys() >= {"lexical", "semantic", "fused", "rerank"}
    assert dropped and all(candidate["verdict"].startswith("dropped: ") for candidate in dropped)
    assert steps["rerank"]["seconds"] > 0 and trace.requests == []


def test_the_second_reader_answers_and_still_says_not_found(tmp_path, write):
    path = write("mill.md", "The water wheel was rebuilt by Agnes Thorpe in 1921.")
    with Tedder(tmp_path / "home", reader="distilbert/distilbert-base-cased-distilled-squad") as tedder:
        assert tedder.ask("Who rebuilt the wheel?", path).value == "Agnes Thorpe"
        assert tedder.ask("Who won the election in 1921?").status == "not_found"


def test_every_plain_member_of_a_list_is_given_and_nobody_elses(tedder, write):
    lines = [
        "One of the items stolen from the vicar's study was a candlestick.",
        "An inkwell was stolen from the vicar's study.",
        "The vicar's study also had a brass lamp stolen from it.",
        "A clock was not stolen from the vicar's study.",
        "A saddle was stolen from the doctor's study.",
    ]
    answer = tedder.ask("What items were stolen from the vicar's study? List them.", write("a.txt", "\n\n".join(lines)))
    assert [value.split()[-1] for value in answer.value] == ["candlestick", "inkwell", "lamp"]


def test_a_count_of_different_values_names_them(lexical, write):
    answer = lexical.ask("How many different ports are there?", write("t.csv", "boat,port\nA,Oban\nB,Leith\nC,Oban\n"))
    assert (answer.value, answer.answer.split("\n")[1]) == (2, "They are: Leith, Oban.")
