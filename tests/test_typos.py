"""A question gets the same answer however politely or hastily it is put."""

import pytest

from tedder.message.typos import tidied

RIDES = "rider,bike,fee\nJames,tandem,$10\nIda,tandem,$20\nIda,racer,$35\nJames,racer,$5\nIda,tandem,$7\n"


@pytest.mark.parametrize(
    "asked",
    [
        "Good morning! Who locks up?",
        "Hi, I was wondering who locks up.",
        "Sorry to pester you so late, but who locks up?",
        "Just a small query - who locks up?",
        "Would you happen to know who locks up?",
        "Do you have any idea who locks up",
        "May I ask who locks up?",
        "Could someone remind me who locks up, please?",
        "I'd like to find out who locks up. Many thanks in advance!",
        "Out of curiosity, who locks up? Any help appreciated.",
        "Hello team,\nwho locks up?\nKind regards",
        "Who locks up? I couldn't find it anywhere. Cheers",
        "Who locks up please?",
        "Who locks up, do you know?",
        "Can you tlel me woh locks up? Thnaks",
    ],
)
def test_chatter_is_set_aside(asked):
    assert tidied(asked) == "Who locks up?"


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("hey quick qestion hwo many keys are there thx", "how many keys are there?"),
        ("Could you please summarise the rota?", "Summarise the rota?"),
        ("Please tell me the names of the keyholders.", "What are the names of the keyholders?"),
        ("Do you know if Ida has a key?", "Whether Ida has a key?"),
        ("Hi can I bring a dog?", "Can I bring a dog?"),
        ("when exatcly is it due", "when exactly is it due"),
        ("Thanks! And in May?", "And in May?"),
        ("Hallo, kannst du mir sagen, wer abschließt? Danke!", "Wer abschließt?"),
        ("How mnay times is Ida mentoined?", "How many times is Ida mentioned?"),
    ],
)
def test_what_is_left_stands_as_a_question(asked, meant):
    assert tidied(asked) == meant


@pytest.mark.parametrize(
    "asked",
    [
        "Thanks!",
        "Hi, can you help me?",
        "?",
        "Hello, Dolly was written by whom?",
        "Help desk: who runs it?",
        "Question 3: who set it?",
        "Tanks: how many are there?",
        "In March, who locked up?",
        "Do we check who enters?",
        "Can I list my flat?",
        "Can I swap a shift? Do I need to ask?",
        "I need the boiler mended.",
        "Who sang Hello, Goodbye?",
        "How often does Ida say please?",
        'Which files mention "no, thanks"?',
        '"Sorry, who is it" is whose line?',
        "Which summaries name Woh?",
        "Tell me about the rota",
    ],
)
def test_what_may_be_the_subject_is_kept(asked):
    assert tidied(asked) == asked


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How much rides did Ida take?", 3),
        ("how much tandems", 3),
        ("How much different riders are there?", 2),
        ("How much fees did Ida have?", 62),
        ("How much times is James mentioned?", 2),
        ("Hello, how often is James mentioned? Thank you.", 2),
        ("I wonder if Ida took a racer.", "yes"),
        ("how much james", None),
        ("How much tandems earned?", None),
    ],
)
def test_counts(lexical, write, question, value):
    answer = lexical.ask(question, write("rides.csv", RIDES))
    assert answer.exact == (value is not None), answer.answer
    assert value is None or answer.value == value
    assert lexical.trace(answer.trace).question == question


def test_a_follow_up_leans_on_the_tidied_question(lexical, write):
    chat = lexical.chat(write("rides.csv", RIDES))
    assert chat.ask("Hi, how many rides did Ida take? Thanks.").understood is None
    assert chat.ask("Thanks, and James?").understood == "How many rides did James take?"


@pytest.mark.parametrize(
    "question",
    ["What is the name of the bakery's parrot?", "List the bakery's awards", "How many goats does the bakery have?"],
)
def test_a_word_of_a_title_does_not_make_a_table_the_answer(bakery, question):
    assert bakery.ask(question).status == "not_found"
