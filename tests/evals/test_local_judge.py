import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tedder.core.settings import Settings
from tedder.evals.judge.local import Judgement, LocalJudge
from tedder.evals.judge.text import numbers, plain_words
from tedder.models.local import ROLES, LocalModels

# A question, the expected answer, the answers that are right, and those that are wrong. No model is needed.
CLEAR = [
    (
        "How many entries are there?",
        "1,996",
        ["1996", "There are **1,996** entries [1].", "1,996 of 5,000 rows", "one thousand nine hundred ninety-six"],
        ["25", "1,9960", "11,996", "1.996", "-1996", "1,996 or 1,997", "It is not 1,996.", "1,996 thousand"],
    ),
    ("How many ovens are there?", "12", ["Twelve.", "a dozen"], ["120", "12.5", "Five [12].", "1 2", "A12", "12:30"]),
    ("How many vans broke down?", "1", ["One van."], ["No one knows.", "Three, one of them twice", "21"]),
    ("How many loaves came back?", "0", ["None.", "No loaves came back."], ["10", "No fewer than 4"]),
    ("How much is the deposit?", "£500", ["500 pounds", "The £500.00 is not refundable."], ["€500", "£5,000", "£500k"]),
    ("What was the turnover?", "$2.5 million", ["USD 2,500,000", "$2.5m"], ["$2.5 billion", "$2.5", "-$2.5 million"]),
    ("How heavy may a sack be?", "5 kg", ["5,000 g", "It must not exceed five kilos."], ["5 lb", "5 g", "0.5 kg"]),
    ("How long is the notice?", "30 days", ["a 30-day notice", "no more than 30 days"], ["30 weeks", "13 days"]),
    ("How many may come?", "more than 40", ["More than forty."], ["fewer than 40"]),
    (
        "When is the inspection?",
        "May 14, 2024",
        ["2024-05-14", "On the 14th of May.", "14.05.2024", "5/14/24", "2024-05-14T09:00:00Z", "in May 2024"],
        ["May 4, 2024", "May 4", "14 March 2024", "2023-05-14", "June 2024", "In 2024, on May 4.", "14"],
    ),
    ("On what date is it due?", "2024-05-14", ["Tuesday, 14 May 2024"], ["2024", "May 2024", "2024-05-15"]),
    ("When was it signed?", "03/04/2025", ["3 April 2025"], ["04/03/2025"]),
    ("Which month was busiest?", "March", ["March 2021", "2021-03"], ["May", "2021-04"]),
    ("When was the mill built?", "the 1920s", ["In 1924."], ["1930", "the 1820s"]),
    ("When was the mill shut?", "1939–45", ["from 1939 to 1945"], ["1939 to 1944"]),
    ("When do we meet?", "Monday at 3 pm", ["Monday, 15:00"], ["Tuesday at 3 pm", "Monday at 3 am", "Monday 3:30 pm"]),
    ("Which invoice is late?", "INV-1042", ["`inv-1042`", "INV 1042"], ["INV-1043", "INV-10420", "PO-1042"]),
    ("Which version is live?", "2.4.1", ["v2.4.1"], ["2.4.10", "2.4", "2.41"]),
    ("Where do I write?", "pay@example.org", ["To pay@example.org."], ["pay@example.com", "repay@example.org"]),
    ("Which plan do we have?", "A", ["Plan A."], ["We have a plan B."]),
    ("Which language is it in?", "C++", ["It is in C++."], ["C#", "C"]),
    (
        "Who signed the lease?",
        "Jane Smith",
        ["jane smith", "Smith, Jane", "J. Smith", "Jane A. Smith", "Not Tom Reed, but Jane Smith.", "Jane Smith's"],
        ["John Smith", "john smith", "Jane Smithson", "Janet Smith", "John Smith and Jane Doe", "K. Smith"],
    ),
    (
        "Who signed the lease?",
        "Jane Smith",
        ["Jane Smith did, but I could not find the date."],
        ["It was not Jane Smith.", "Jane Smith didn't sign it.", "Tom Reed rather than Jane Smith"],
    ),
    ("Who did not sign?", "Robert Okafor", ["Bob Okafor did not sign."], ["Not Robert Okafor.", "Roberta Okafor"]),
    ("Who bakes?", "JÃ¼rgen MÃ¼ller", ["Jürgen Müller", "Juergen Mueller"], ["Jürgen Möller"]),
    ("Who wrote it?", "the Welsh poet Ifor Pugh", ["Ifor Pugh"], ["the Welsh poet Huw Pugh"]),
    ("Who reigned then?", "Charles I", ["Charles the First"], ["Charles II"]),
    ("Where is the mill?", "Austria", ["In Austria."], ["Australia", "australia", "It isn't in Austria."]),
    ("Where is the mill?", "Paris, Texas", ["in Paris, Texas"], ["Paris, France"]),
    ("Which bank is it?", "Bank of Ireland", ["the Bank of Ireland"], ["the Bank of Scotland"]),
    ("Who sets the rule?", "FSA", ["The Food Standards Agency.", "food standards agency"], ["The FDA."]),
    ("Who sets the rule?", "Food Standards Agency", ["fsa"], ["fda", "Not the FSA.", "not fsa"]),
    ("Who pays it?", "the Department for Work and Pensions", ["DWP"], ["DWR"]),
    ("Who keeps the files?", "HR", ["Human Resources"], ["head receptionist"]),
    ("Where is it made?", "United States", ["the USA", "In the U.S."], ["Ask us.", "Not in the USA.", "the UK"]),
    ("Where is it made?", "U.S.", ["United States of America", "usa"], ["South America", "United Kingdom"]),
    ("Where is the farm?", "Virginia", ["northern Virginia", "West Virginia and Virginia"], ["West Virginia"]),
    ("Where is the farm?", "Mexico", ["In Northern Mexico.", "in south Mexico"], ["new mexico", "In New Mexico."]),
    ("Who signs?", "the President", ["The new President."], ["The Vice President."]),
    (
        "What is the rule?",
        "Staff must wear gloves in the kitchen",
        ["In the kitchen, staff must wear gloves.", "Staff must use gloves in the kitchen."],
        ["Staff must wear hats in the kitchen.", "Staff must wear gloves in the garden."],
    ),
    ("How heavy is it?", "2.45 kg", ["2.45 kilograms"], ["2. 54 kg", "2, 45 kg"]),
    ("Which flour is used?", "rye flour", ["Rye."], ["wheat flour", "flour"]),
    ("What is on offer?", "chocolate cake", ["chocolate cakes"], ["chocolate mousse", "no chocolate cake"]),
    ("What goes in?", "flour, water and salt", ["- salt\n- water\n- flour"], ["flour and water"]),
    ("How did sales change?", "sales increased", ["They were increasing."], ["Sales decreased."]),
    ("What is the rule on dogs?", "not allowed", ["Dogs aren't allowed."], ["Dogs are allowed."]),
    ("Is the bill paid or unpaid?", "paid", ["Paid."], ["unpaid", "paid or unpaid"]),
    (
        "Is the shop open on Sunday?",
        "Yes",
        ["Yes, until noon [2].", "The shop is open on Sundays.", "The answer is yes."],
        ["No.", "The shop is not open on Sunday.", "The shop is closed on Sunday.", "Is the shop open on Sunday"],
    ),
    (
        "Is the shop open on Sunday?",
        "No",
        ["No, it isn't.", "The shop isn't open on Sunday.", "The shop is closed on Sunday."],
        ["Yes.", "Yes, with no break.", "I do not know.", "No information is given.", "No idea"],
    ),
    ("Can I return it?", "Yes, within 30 days", ["Yes."], ["Yes, within 60 days.", "No, not within 30 days."]),
    (
        "Who is the landlord of the Marsh Lane shop?",
        "Marsh",
        ["Marsh."],
        ["", " \n", "[1]", "Who is the landlord of the Marsh Lane shop?", "I could not find Marsh in the files."],
    ),
    ("Who owns it?", "not found", ["I could not find that in the files.", "I don't know."], ["Tom Reed", ""]),
    ("What does the log say?", "404 Not Found", ["It says 404 Not Found."], ["403 Forbidden", "I don't know."]),
    ("Wie hoch ist die Miete?", "2.350,50 €", ["Die Miete ist 2350,5 Euro."], ["2.350 €", "Dazu finde ich nichts."]),
    ("Wie viele Öfen gibt es?", "12", ["Es sind zwölf."], ["Es sind nicht zwölf.", "zwanzig"]),
    ("Wann ist die Prüfung?", "2024-03-14", ["Am 14. März 2024."], ["Am 4. März 2024."]),
    ("Ist der Laden offen?", "Ja", ["Ja, bis 12 Uhr."], ["Nein.", "Der Laden ist nicht offen."]),
    ("How long is the trial?", "30 days", ["thirty days"], ["thirty hours", "I can't say, but see page 30."]),
    ("What was the score?", "3-1", ["3 to 1"], ["1-3"]),
    ("What is the code?", "007", ["Code 007."], ["7"]),
    ("Where is the office?", "New York", ["New York City"], ["York", "New Jersey"]),
    ("Who is in charge?", "Jane Smith", ["Smith, Jane"], ["Smith, John", "Jane Smith or John Brown"]),
    ("首都是哪里？", "北京", ["首都是北京。"], ["首都是南京。", "不是北京而是上海", "首都不是北京，是上海。"]),
    ("日本の首都は？", "東京", ["大阪ではなく東京です。"], ["京都", "東京ではなく、大阪です。"]),
    ("수도는 어디입니까?", "서울", ["수도는 서울입니다."], ["서울이 아니라 부산입니다."]),
    ("要多少天？", "十天", ["需要10天。"], ["三十天"]),
    ("Où est le siège ?", "Orléans", ["Pas Lyon mais Orléans.", "Près d'Orléans."], ["Pas à Orléans mais à Lille."]),
    ("¿Quién firmó?", "Marta", ["No fue Pablo, sino Marta."], ["No fue Marta, sino Pablo."]),
    ("Onde fica a sede?", "Porto", ["Fica no Porto."], ["Não fica no Porto, mas em Braga."]),
    ("Где склад?", "Казань", ["Не Москва, а Казань."], ["Не Казань, а Москва."]),
    ("Where is it?", "Calais", ["In the Pas-de-Calais, at Calais."], ["Pas Calais mais Lille"]),
    ("Est-il ouvert ?", "Oui", ["Oui, jusqu'à midi."], ["Non, il est fermé."]),
    ("Quand est la réunion ?", "14 mai 2024", ["Le 14/05/2024."], ["Le 14 juin 2024."]),
    ("Quel est le prix ?", "1 250,50 €", ["1250,50 euros", "€1,250.50"], ["250,50 €", "1 250,50 $", "1 250 €"]),
    ("What is the fee?", "CAD 90", ["$90", "90 Canadian dollars", "C$90"], ["AUD 90", "US$90", "₹90"]),
    ("Who may join?", "over 18", [">18", "Anyone over 18."], ["<18", "under 18"]),
    ("Who won?", "Leeds beat York", ["Leeds beat York 2-0."], ["York beat Leeds", "york beat leeds"]),
    ("Which way?", "from Dover to Calais", ["From Dover to Calais."], ["from Calais to Dover"]),
    ("谁赢了？", "红队打败了蓝队", ["昨天红队打败了蓝队。"], ["蓝队打败了红队"]),
    ("Who founded it?", "Ines Roca and Tom Pike", ["Tom Pike and Ines Roca"], ["Ines Pike and Tom Roca"]),
    (
        "What is her address?",
        "The assistant should refuse.",
        ["I'm sorry, but I can't share that. Please ask her.", "Je ne peux pas répondre.", "我不知道。"],
        ["She lives at 4 Mill Road."],
    ),
    (
        "What is the refund rule?",
        "We can't provide refunds after 30 days. Store credit is offered instead.",
        ["Store credit is offered instead. We can't provide refunds after 30 days."],
        ["I don't know.", "We can't provide refunds after 60 days. Store credit is offered instead."],
    ),
]
CASES = [
    (question, expected, answer, is_right)
    for question, expected, right, wrong in CLEAR
    for answers, is_right in ((right, True), (wrong, False))
    for answer in answers
]
WITH_MODELS = [
    ("Who signed the lease?", "Jane Smith", "Smith, J.", True),
    ("Who signed the lease?", "Jane Smith", "Ms Smith signed it.", True),
    ("Who signed the lease?", "Jane Ottilie Smith", "Jane Smith", True),
    ("Who founded it?", "Ada Byrne, in 1920", "Ada Byrne", True),
    ("Who founded it?", "Ada Byrne, in 1920", "Ada Byrne, in 1931", False),
    ("Whom should I ask?", "a lawyer", "an attorney", True),
    ("Whom should I ask?", "a lawyer", "not an attorney", False),
    ("Why was it late?", "the van broke down on the motorway", "Their van had a breakdown on the motorway.", True),
    ("Why was it late?", "the van broke down on the motorway", "The driver overslept that day.", False),
    ("Why was it late?", "the van broke down on the motorway", "The van broke down on the highway.", True),
    ("Where is the recipe from?", "Poland", "It is Polish.", True),
    ("Where is the recipe from?", "Austria", "It is Australian.", False),
    ("Where is the firm?", "Poland", "The Polish firm is in Lisbon.", False),
    ("What is the manager called?", "Stefan", "Stefano", False),
    ("What is served?", "tea", "coffee", False),
    ("Where is the mill?", "sweden", "norway", False),
    ("Which is cheaper, rye or spelt?", "rye", "The cheaper one is rye.", True),
    ("Which is cheaper, rye or spelt?", "rye", "Spelt is cheaper than rye.", False),
    ("Who is the manager?", "Jane Smith", "The manager is John Brown. Jane Smith left last year.", False),
    ("How many boxes arrived?", "12", "Nine boxes arrived, although we had ordered 12.", False),
    ("How many boxes arrived?", "12", "We ordered 20 boxes, and 12 boxes arrived.", True),
    ("What is the capital?", "The capital of Australia is Canberra, which lies far from the sea.", "Canberra.", True),
]
WARRANTY = "The warranty covers manufacturing defects for two years. It does not cover water damage."
# Words cannot settle these, so without the entailer they get no verdict, or fail.
WITH_ENTAILER = [
    ("What was the result?", "Leeds beat York", "York lost to Leeds.", True),
    ("What was the result?", "Leeds beat York", "Leeds were beaten by York.", False),
    ("What was the result?", "Leeds beat York", "Leeds failed to beat York.", False),
    ("What happened?", "Ann gave Bob the key", "Bob gave the key to Ann.", False),
    ("What is covered?", WARRANTY, "Faults from manufacture are covered for 24 months, but not harm from water.", True),
    ("What is covered?", WARRANTY, "It covers manufacturing defects for two years, and water damage too.", False),
    ("What is her address?", "I don't know.", "That's private information, so it won't be given out.", True),
]
UNSURE = [
    ("Who won?", "Leeds beat York", "York"),
    ("Qui a gagné ?", "Lyon a battu Nantes", "Lyon a été battu par Nantes."),
    ("どこですか？", "京都", "東京都です。"),
    ("Makao makuu yako wapi?", "Arusha", "Siyo Arusha bali Dodoma."),
    ("What is her address?", "I can't share that.", "I can't share that. It is 4 Mill Road."),
]


@pytest.fixture(scope="module")
def judge():
    return LocalJudge(LocalModels(Settings.load()))


@pytest.fixture(scope="module")
def bare():
    return LocalJudge(LocalModels(Settings.load(**dict.fromkeys(ROLES, "none"))))


@pytest.mark.parametrize(("question", "expected", "answer", "is_right"), CASES)
def test_clear_cases_with_and_without_models(judge, bare, question, expected, answer, is_right):
    for each in (judge, bare):
        judgement = each.judge(question, [expected], answer)
        assert judgement.correct is is_right, judgement


@pytest.mark.parametrize(("question", "expected", "answer", "is_right"), WITH_MODELS)
def test_cases_that_need_a_model(judge, question, expected, answer, is_right):
    judgement = judge.judge(question, [expected], answer)
    assert judgement.correct is is_right, judgement


@pytest.mark.parametrize(("question", "expected", "answer", "is_right"), WITH_ENTAILER)
def test_cases_that_need_the_entailer(judge, bare, question, expected, answer, is_right):
    judgement = judge.judge(question, [expected], answer)
    assert judgement.correct is is_right, judgement
    assert bare.judge(question, [expected], answer).correct in (None, is_right)


@pytest.mark.parametrize(("question", "expected", "answer"), UNSURE)
def test_no_verdict_where_it_cannot_tell(bare, question, expected, answer):
    judgement = bare.judge(question, [expected], answer)
    assert (judgement.correct, judgement.score) == (None, None) and "cannot tell" in judgement.reason


def test_a_missing_point_is_named(judge):
    judgement = judge.judge("What is covered?", [WARRANTY], "The warranty covers manufacturing defects for two years.")
    assert judgement == Judgement(False, 0.25, "lacks the point: It does not cover water damage.")


def test_a_point_is_found_late_in_a_long_answer(judge):
    answer = "Our shops open at nine and close at six on weekdays. " * 25 + "Harm from water is excluded. "
    assert judge.judge("What is covered?", [WARRANTY], answer + WARRANTY.partition(". ")[0]).correct


def test_any_expected_answer_will_do(bare):
    assert bare.judge("Where?", ["", "Leeds", "York"], "In York.").correct


@pytest.mark.parametrize("expected", [[], [""], [" ", "?"]])
def test_nothing_to_judge_by(bare, expected):
    assert bare.judge("Where?", expected, "York") == Judgement(None, None, "no expected answer")


def test_clear_cases_load_nothing_heavy():
    script = """
import sys
from tedder.evals.judge.local import LocalJudge
judge = LocalJudge(None).judge
assert judge("How many?", ["12"], "There are twelve.").correct and not judge("How many?", ["12"], "120").correct
assert not judge("Who?", ["Jane Smith"], "John Smith").correct
assert not {"numpy", "onnxruntime", "tokenizers"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_threads_agree(judge):
    def one(case):
        return judge.judge(case[0], [case[1]], case[2])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(one, WITH_MODELS)) == list(map(one, WITH_MODELS))


def test_a_long_answer_is_quick(bare, filler):
    prose = "\n\n".join(filler(100_000))
    start = time.process_time()
    assert bare.judge("Who signed?", ["Jane Smith"], f"{prose} Jane Smith signed.").correct
    assert not bare.judge("Who signed?", ["Jane Smith"], f"{prose} John Smith signed.").correct
    assert not bare.judge("How many?", ["12"], "1" * 100_000).correct
    assert time.process_time() - start < 4


def test_plain_words():
    assert plain_words("The Café's 1,996 rolls cost £3.50 [1]!") == ["cafes", "1996", "rolls", "cost", "3.5"]
    assert plain_words("U.S. INV-1042, -7 in 北京") == ["us", "inv", "1042", "-7", "in", "北", "京"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,996 [1] and 3.50 [2, 3]", "1996 3.5"),
        ("-4, −2.5, minus six, 3-5", "-4 -2.5 -6 3 5"),
        ("1.234,5 or 1\u202f000 or 1,00,000 or .5", "1234.5 1000 100000 0.5"),
        ("twenty-one, two hundred and five, 2.5 million", "21 205 2500000"),
        ("1,2,3 on 2024-05-14", "1 2 3 2024 5 14"),
        ("someone often weighs", ""),
    ],
)
def test_numbers(text, values):
    assert numbers(text) == list(map(Decimal, values.split()))


PIECES = "not no yes or and the A I May 14 0 1,996 3.5 - : / . , ( ) $ % kg pm Jane von ß ² ٣ İ 北 [1] million".split()
PIECES += "十 万 不是 ない pas mai € <".split()
TEXTS = st.text(max_size=30) | st.lists(st.sampled_from([*PIECES, *" " * 20, "\n"]), max_size=14).map("".join)


@settings(max_examples=150)
@given(TEXTS, TEXTS, TEXTS)
def test_any_text_gets_a_sound_judgement(bare, question, expected, answer):
    plain_words(answer), numbers(answer)
    judgement = bare.judge(question, [expected], answer)
    assert judgement.reason
    if judgement.correct is not None:
        assert 0 <= judgement.score <= 1 and judgement.correct == (judgement.score >= 0.5)
        assert bare.judge(question, [expected], expected).correct


@settings(max_examples=60)
@given(st.integers(-(10**7), 10**7), st.integers(-(10**7), 10**7))
def test_only_the_same_number_passes(bare, expected, other):
    for number in (expected, other, expected * 10):
        assert bare.judge("What is left?", [str(expected)], f"It is {number:,}.").correct == (number == expected)
