"""Questions about everything."""

import json
import re

import pytest
from mock_models import Fail, Say, call, prompt_of, tools_of

from tedder import TedderError

QUESTION = "How many of these reviews complain about delivery?"
OPINIONS = ["Lovely kettle.", "The parcel came late!", "Lid is loose, sadly."]
REVIEWS = [f"{OPINIONS[n % 3]} Signed {chr(97 + n % 26) * (1 + n // 26)}." for n in range(120)]


def judge(body):
    items = re.findall(r"<item>(\d+)\. (.*?)</item>", prompt_of(body), re.DOTALL)
    return json.dumps({"matching": [int(number) for number, text in items if "late" in text]})


@pytest.fixture
def reviews(write, mock):
    mock.script = [judge]
    return write("reviews.txt", "\n\n".join(REVIEWS))


LAYOUTS = {
    "lines": {"r.txt": "\n".join(REVIEWS)},
    "paragraphs": {"r.md": "\n".join(f"- {review}" for review in REVIEWS)},
    "rows": {"r.csv": "id,text\n" + "".join(f'{n},"{review}"\n' for n, review in enumerate(REVIEWS))},
    "records": {"r.json": json.dumps([{"id": n, "text": review} for n, review in enumerate(REVIEWS)], indent=1)},
    "sections": {"r.md": "".join(f"## Review {n}\n\n{review}\n\n{review}\n\n" for n, review in enumerate(REVIEWS))},
    "files": {f"reviews/{n}.txt": f"{review}\n\n{review}" for n, review in enumerate(REVIEWS)} | {"a.txt": "late"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_review_counts_once_however_it_is_laid_out(layout, open_with, mock, write, folder):
    for name, text in LAYOUTS[layout].items():
        write(name, text)
    mock.script, tedder = [judge], open_with()
    answer = tedder.ask(QUESTION, folder)
    assert (answer.value, answer.tool, answer.exact, answer.status) == (40, "scan", False, "answered")
    assert answer.coverage == {"read": 120, "total": 120, "matched": 40} and f"of 120 {layout} in" in answer.answer
    assert len(answer.citations) == 3 and all("late" in row["_text"] for row in tedder.rows())


GROUPS = [REVIEWS[start : start + 10] for start in (0, 10, 20)]


@pytest.mark.parametrize(
    "files",
    [
        {"r.md": "".join(f"## Model {n}\n\n" + "\n\n".join(group) + "\n\n" for n, group in enumerate(GROUPS))},
        {f"week{n}.txt": "\n".join(group) for n, group in enumerate(GROUPS)},
        {"r.txt": "\n\n---\n\n".join(f"Review {n}\n\n{each}\n\n{each}" for n, each in enumerate(REVIEWS[:30]))},
        {"r.md": "\n\n".join(f"**{'Jo ' * (n % 2)}Li** ({n % 5}/5)\n\n{each}" for n, each in enumerate(REVIEWS[:30]))},
    ],
)
def test_neither_a_group_of_reviews_nor_a_label_is_a_review(files, open_with, mock, write, folder):
    for name, text in files.items():
        write(name, text)
    mock.script = [judge]
    assert open_with().ask(QUESTION, folder).coverage == {"read": 30, "total": 30, "matched": 10}


@pytest.mark.parametrize(
    ("question", "is_scan"),
    [
        ("Of these reviews, how many complain about delivery?", True),
        ("Can you tell me how many reviews complain about delivery?", True),
        ("Please count the reviews that complain about delivery", True),
        ("List the reviews that complain about delivery", True),
        ("How many reviews have a complaint about delivery?", True),
        ("How many negative reviews are there?", True),
        ("How many people complained about delivery?", True),
        ("How many people speak Welsh?", False),
        ("How many people report to Anna?", False),
    ],
)
def test_which_wordings_start_a_scan(question, is_scan, open_with, mock, reviews):
    assert (open_with().ask(question, reviews, approve=lambda _: False).tool == "scan") == is_scan


def test_the_estimate_comes_first_and_can_be_declined(open_with, mock, reviews):
    tedder, estimates = open_with(price="1/4"), []
    answer = tedder.ask(QUESTION, reviews, approve=estimates.append)
    assert (mock.bodies, answer.value, answer.coverage["read"]) == ([], None, 0)
    assert answer.answer.startswith("None of the 120 was read.")
    usage = tedder.ask(QUESTION, reviews, approve=lambda _: True).usage
    (estimate,) = estimates
    assert (estimate.items, estimate.calls, estimate.fits_budget) == (120, usage.calls, True)
    assert usage.cost / 2 < estimate.cost < usage.cost * 2


def test_a_partial_scan_says_at_least_and_goes_on_from_there(open_with, mock, reviews):
    tedder = open_with()
    first = tedder.ask(QUESTION, reviews, max_calls=2)
    assert (first.status, first.value, first.coverage["read"]) == ("over_budget", 17, 50)
    assert first.answer.startswith("At least 17 of 120")
    second = open_with().ask(QUESTION, reviews)
    assert (second.value, second.usage.calls) == (40, 3) and second.answer.startswith("40 of 120")
    reviews.write_text(f"{reviews.read_text()}\n\nAgain it was late.")
    third = tedder.ask(QUESTION, reviews)
    assert (third.value, prompt_of(mock.bodies[-1]).count("<item>")) == (41, 1)
    assert tedder.as_user("bo").ask(QUESTION, reviews).usage.calls == 5


def test_an_unreadable_verdict_is_unread_and_never_a_no(open_with, mock, reviews):
    mock.script = [judge, '{"matching": [99]}', "I think three", judge]
    answer = open_with().ask(QUESTION, reviews)
    assert answer.coverage["read"] == 70 and answer.answer.startswith("At least") and "unreadable" in answer.notes[0]


def test_a_spent_quota_stops_a_scan_and_loses_nothing(open_with, mock, reviews):
    mock.script = [judge, Fail(429, code="insufficient_quota"), judge]
    with pytest.raises(TedderError, match="has read is kept"):
        open_with().ask(QUESTION, reviews)
    assert open_with().ask(QUESTION, reviews).usage.calls == 4


def test_a_batch_that_is_cut_is_read_in_halves(open_with, mock, reviews):
    mock.script = [lambda body: Say("{}", read=10) if prompt_of(body).count("<item>") > 13 else judge(body)]
    assert open_with().ask(QUESTION, reviews).value == 40


def test_a_long_document_counts_once(open_with, mock, write, filler, folder):
    for name, ending in (("a", "It was late."), ("b", "Fine."), ("c", "Fine.")):
        write(f"{name}.txt", "\n\n".join([ending, *filler(15_000, ord(name)), ending]))
    mock.script = [judge]
    assert open_with().ask("Which of these documents complain about delays?", folder).value == ["a.txt"]


def test_a_share(open_with, reviews):
    assert open_with().ask("What share of the reviews complain about delivery?", reviews).value == 33.3


@pytest.mark.parametrize(
    "question", ["How many reviews does a kettle need?", "How many days is the warranty?", "Which lid is loose?"]
)
def test_a_question_about_a_fact_is_no_scan(question, open_with, mock, reviews):
    mock.script = ["NOT FOUND"]
    assert open_with(tool_rounds=0).ask(question, reviews).tool != "scan"


def test_the_model_or_the_user_may_choose_a_scan(open_with, mock, reviews, lexical):
    mock.script = ["NONE", call("scan"), judge]
    assert open_with().ask("Wie viele Kunden warteten zu lange?", reviews).value == 40
    assert open_with().ask("Slow post", reviews, scan=True).value == 40
    assert open_with().ask(QUESTION, reviews, scan=False).tool != "scan" and "scan" not in tools_of(mock.bodies[-1])
    with pytest.raises(TedderError, match="needs a language model"):
        lexical.ask(QUESTION, reviews, scan=True)


def test_from_the_command_line_nothing_prompts(command, no_models, mock, reviews):
    done = command("ask", QUESTION, reviews, "--model", "openai:m", "--base-url", mock.url, "--max-calls", 1, status=3)
    assert "A scan of 120 items takes 5 calls" in done.stderr and "only a part" in done.stderr
    assert done.stdout.startswith("At least 8 of 120")
