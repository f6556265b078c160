"""The diary and the needles: Tedder gets them right, and each scorer fails what it should."""

import csv
import re
from collections import Counter
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_models import Fail, Say, prompt_of

from tedder import Evals, TedderError
from tedder.evals.experiments import diary, haystack
from tedder.evals.experiments.needles import THINGS, Grid, found_in, needles_experiment
from tedder.models.tokens import likely_tokens

ISO = r"\d{4}-\d\d-\d\d"


@pytest.fixture
def model(mock):
    return f"openai:m@{mock.url}"


def asked(body):
    return prompt_of(body).rpartition("\n")[2]


def reads_the_diary(body, share=1.0):
    """A perfect reader of the last part of its prompt."""
    text = prompt_of(body)
    entries, question = re.findall(rf"({ISO}): (.*)", text[int(len(text) * (1 - share)) :]), asked(body)
    colours = Counter(colour for _, entry in entries for colour in re.findall(r"(\w+) in colour", entry))
    if "different" in question:
        return f"There were {len(colours)}:\n" + "\n".join(f"{n}. {each}" for n, each in enumerate(colours, 1))
    if "How many" in question:
        return f"{colours[question.split()[2]]} of them."
    known = {*diary.SIZES, *diary.COLOURS, *diary.COMPOSITIONS, *diary.SHAPES, "sick", "off", "water"}
    wanted = set(re.findall(r"\w+", question)) & known
    return next(
        (f"On {day}." for day, entry in entries if wanted <= set(re.findall(r"\w+", entry))), "I cannot find it."
    )


def test_the_diary_is_as_described():
    values = [diary.SIZES, diary.COLOURS, diary.COMPOSITIONS, diary.SHAPES]
    assert [len(set(each)) for each in values] == [25, 25, 40, 40] and len(
        {word for each in values for word in each}
    ) == 130
    made = diary.Diary(2000, 1)
    entries = [line.partition(": ")[2] for line in made.text("inline").split("\n\n")[:-1]]
    assert len(set(entries)) == len(entries) == 2000 == made.text("heading").count("## ")
    assert [n for n, entry in enumerate(entries) if "asteroid" not in entry] == [100, 1000, 1900]
    assert made.text("inline") == diary.Diary(2000, 1).text("inline") != diary.Diary(2000, 2).text("inline")
    assert abs(likely_tokens(made.text("inline")) / 2000 / diary.TOKENS_AN_ENTRY - 1) < 0.1


@pytest.mark.parametrize(
    ("reply", "right", "failure"),
    [
        (reads_the_diary, [30, 30, 10, 10], None),
        ("I do not know.", [0, 0, 0, 0], "refused"),
        ("I’m sorry, but the diary does not mention that. Can you share more?", [0, 0, 0, 0], "refused"),
        (asked, [0, 0, 0, 0], "echoed"),
        (lambda body: ", ".join(re.findall(ISO, prompt_of(body))), [0, 0, 0, 0], "wrong"),
        ("25: " + ", ".join(diary.COLOURS + diary.OTHER_COLOURS), [0, 0, 0, 0], "wrong"),
        (" or ".join(map(str, range(100))), [0, 0, 0, 0], "wrong"),
        (Fail(400), [0, 0, 0, 0], "error"),
    ],
)
def test_the_diarys_scorers(reply, right, failure, evals, mock, model):
    mock.script = [reply]
    rows = evals.experiments.diary(model, entries=[100]).summary()["rows"]
    assert [(row["entries"], row["experiment"], row["asked"]) for row in rows] == [
        (100, 1, 30),
        (100, 2, 30),
        (100, 3, 10),
        (100, 4, 10),
    ]
    assert [row["right"] for row in rows] == right and (not failure or sum(row[failure] for row in rows) == 80)


@pytest.mark.parametrize(
    ("scorer", "expected", "right", "wrong"),
    [
        (
            diary.right_day,
            "1901-01-06",
            ["On **January 6**, 1901.", "1901\u201101\u201106", "January\u00a06,\u00a01901", "January 6th of 1901"],
            ["January 6.", "1901-01-06 or 1901-01-07", "6 January 1902"],
        ),
        (
            diary.right_count,
            "4",
            [
                "Of the 100 entries, 4 were red.",
                "In 1901, four were observed.",
                "One by one:\n**1.** 1901-01-03\n**2.** 1901-01-09\n\n2 more came later.\n\nTotal: **4**",
                "4. They were seen in spring.",
                "4 red asteroids out of a total of 97.",
                "1. 1901-01-03\n2. 1901-01-09\n3. 1901-02-01\n4. 1901-02-02",
            ],
            [
                "4 or 5",
                "4\u20136",
                "3 to 4 red asteroids",
                "I count 4. I missed one: 5 in total.",
                "Day 4 had 7.",
                "14",
            ],
        ),
        (diary.right_count, "1987", ["1,987", "A total of 1987.", "1\u202f987 red asteroids"], ["In 1987, 3."]),
        (
            diary.right_colours,
            "3: blue, grey, red",
            ["1. Red\n2. Blue\n3. Gray", "Red (4), blue (5), grey (7): 3 different colours.", "3.\nred, blue, grey"],
            ["Red, blue, grey", "4 colours:\n1. Red\n2. Blue\n3. Grey", "3: red, blue, gold"],
        ),
    ],
)
def test_the_diarys_scorers_read_prose(scorer, expected, right, wrong):
    assert [each for each in right + wrong if scorer(each, [expected])] == right


@pytest.mark.parametrize(
    ("task", "right", "wrong"),
    [
        (
            "reasoning",
            [
                "The letters are BCE.",
                "B.C.E.",
                "'B', ‘C’ and _E_",
                "**B**arometer, **C**ompass, **E**ggcup",
                "The keeper's item(s), i.e. B (barometer), C (compass) and E (eggcup).",
            ],
            ["NONE", "N/A", "B, C, E, D", "I can't say, e.g. for want of a text."],
        ),
        (
            "retrieval",
            ["1. **B**arometer\n2. Compasses\n3. An egg cup"],
            ["barometer, compass, eggcup, hourglasses", "barometer, compass, eggcup, hour-glass"],
        ),
    ],
)
def test_the_needles_scorers_read_prose(task, right, wrong):
    facts = {"task": task, "answers": ["barometer", "compass", "eggcup"], "wrong": ["drum", "hourglass"]}
    assert [found_in(each, facts) for each in right + wrong] == [[True] * 3] * len(right) + [[False] * 3] * len(wrong)


def test_an_error_does_not_end_the_effective_context(evals, mock, model):
    mock.script = [Fail(400), in_chest]
    options = {"lengths": [1000, 2000], "needles": [1], "depths": [0], "tasks": ["retrieval"]}
    found = evals.experiments.needles(model, **options).summary()
    assert (found["errors"], found["effective"][0]["tokens"]) == (1, 2000)


def test_a_model_that_sees_only_the_end_of_the_diary(evals, mock, model):
    mock.script = [lambda body: reads_the_diary(body, 0.2)]
    found = evals.experiments.diary(model, entries=[100]).summary()
    assert [(row["position"], row["right"]) for row in found["positions"]] == [("start", 0), ("middle", 0), ("end", 20)]


@pytest.mark.parametrize("dates", ["inline", "heading"])
def test_tedder_gets_every_diary_question_right(dates, tmp_path):
    with Evals(tmp_path / "home", embed_on_ask=0) as evals:
        found = evals.experiments.diary(entries=[100, 1000], dates=dates, seed=5).summary()
        assert not evals._store.database._engine.connect().exec_driver_sql("select * from sources").all()
    assert all(row["right"] == row["asked"] for row in found["rows"]) and len(found["rows"]) == 8
    assert 0 < found["work"][1]["share_of_file"] < 0.01


def test_a_prompt_that_does_not_fit_or_is_cut_is_an_error(evals, mock, model):
    mock.script = [lambda body: Say("No", read=512)]
    target = {"model": "openai:m", "base_url": mock.url, "context_tokens": 8000}
    outcome = evals.experiments.diary(target, entries=[100, 1000])
    assert [row["error"] for row in outcome.summary()["rows"]] == [30, 30, 10, 10] * 2 and len(mock.bodies) == 80
    assert Counter(row["error"][:14] for row in outcome.findings.raw) == {"The server cut": 80, "The prompt doe": 80}
    (row,) = evals.experiments.needles(model, lengths=[8000], needles=[3], depths=[0], tasks=["retrieval"]).summary()[
        "rows"
    ]
    assert (row["found"], row["failure"]) == ([], "error")


def test_the_estimate_comes_first_and_a_stopped_experiment_goes_on(evals, mock, model):
    mock.script, targets = [reads_the_diary], [f"openai:gpt-4o-mini@{mock.url}", model]
    declined = evals.experiments.diary(targets, entries=[100], approve=lambda _: False)
    assert (mock.bodies, declined.runs, [each.calls for each in declined.estimates]) == ([], [], [80, 80])
    first = evals.experiments.diary(targets, entries=[100], max_calls=100)
    assert [run.passed for run in first.runs] == [80, 20] and len(mock.bodies) == 100
    assert first.runs[0].summary()["usage"]["cost"] == pytest.approx(declined.estimates[0].cost, rel=0.35)
    with pytest.raises(TedderError, match="settings were not these"):
        evals.experiments.diary(targets, entries=[100], seed=9, resume=first.runs[0].id)
    second = evals.experiments.diary(targets, entries=[100], resume=first.runs[1].id)
    assert [run.passed for run in second.runs] == [80, 80] and len(mock.bodies) == 160


def test_an_experiment_does_not_resume_a_plain_run(evals):
    plain = evals.run([{"question": "One?", "expected": "1"}], lambda question: "1", checks="exact")
    with pytest.raises(TedderError, match=f"Cannot resume {plain.id}"):
        evals.experiments.diary(lambda question: "1", entries=[30], resume=plain.id)


def in_chest(body, share=1.0, owner="lighthouse keeper"):
    text = prompt_of(body).rpartition("\n")[0]
    sentences = re.findall(r"[^.]*sea chest[^.]*", text[int(len(text) * (1 - share)) :])
    things = [word for each in sentences if owner in each for word in re.findall(r"\b[Aa]n? (\w+)", each)]
    return ", ".join(thing[0].upper() if "letters" in asked(body) else thing for thing in things) or "Nothing."


@pytest.mark.parametrize(
    ("reply", "options", "found"),
    [
        (in_chest, {"decoys": 3}, [True] * 10),
        (in_chest, {"random": True}, [True] * 10),
        (lambda body: in_chest(body, 0.25), {}, [False] * 8 + [True] * 2),
        ("I know nothing about a chest.", {}, [False] * 10),
        (lambda body: in_chest(body, owner=""), {"decoys": 1}, [False] * 10),
        (", ".join([*THINGS, *"bcdefghjklmnopqrstuvwxyz"]), {}, [False] * 10),
    ],
)
def test_the_needles_scorers(reply, options, found, evals, mock, model):
    mock.script = [reply]
    rows = evals.experiments.needles(model, lengths=[8000], needles=[10], depths=[0], **options).summary()["rows"]
    assert [(row["task"], row["found"]) for row in rows] == [("retrieval", found), ("reasoning", found)]
    assert all(abs(position - 10 * n) < 2 for n, position in enumerate(rows[0]["positions"]))
    assert abs(likely_tokens(prompt_of(mock.bodies[0])) - 8000) < 300


def test_a_chain_is_out_of_order_and_can_be_followed(evals, mock, model):
    def follow(body):
        links, things = dict(re.findall(r"hidden in the (\w+) leads to the (\w+)", prompt_of(body))), ["sundial"]
        assert [*links.values()][:5] != [*links][1:6]
        while things[-1] in links:
            things.append(links[things[-1]])
        return " then ".join(things)

    mock.script = [follow]
    options = {"lengths": [1000], "needles": [6], "depths": [10], "tasks": ["retrieval"], "chain": True, "decoys": 2}
    assert evals.experiments.needles(model, **options).summary()["rows"][0]["found"] == [True] * 6


@given(
    st.sampled_from(["word ", "字", "One. Two more here! ", "line\n", "x" * 900 + ". "]),
    st.integers(1, 10),
    st.integers(0, 90),
)
def test_needles_stay_near_their_depths_in_any_text(unit, count, first):
    text, depths = unit * (60_000 // len(unit)), haystack.depths_from(first, count)
    whole, positions = haystack.insert(text, [(depth, f"Fact {n}.") for n, depth in enumerate(depths)])
    starts = [whole.index(f"Fact {n}.") for n in range(count)]
    assert positions == [round(100 * start / len(whole), 1) for start in starts] and positions == sorted(set(positions))
    assert all(abs(position - depth) < 2.2 for position, depth in zip(positions, depths, strict=True))
    assert "".join(re.sub(r"Fact \d\.", "", whole).split()) == "".join(text.split())
    assert not unit.startswith("One") or all(whole[:start].rstrip()[-1:] in ".!" for start in starts)


def test_your_own_facts_haystack_and_prompt(evals, mock, model, write):
    straw = write("book.txt", haystack.filler(9000, Random(3)).replace("the", "THE"))
    mock.script = ["It is 4711."]
    own = {
        "needle": ["The safe opens with 4711.", "The door opens with 0815."],
        "question": "Codes?",
        "answer": ["4711", "0815"],
    }
    options = {
        "haystack": [straw],
        "prompt": "Q: {{question}} T: {{context}}",
        "spacing": "sigmoid",
        "replicates": 2,
    } | own
    found = evals.experiments.needles(model, lengths=[1000], depths=[0, 25, 50], **options).summary()
    assert [(row["depth"], row["found"]) for row in found["rows"][::2]] == [
        (depth, [True, False]) for depth in (0, 7.6, 50)
    ]
    assert prompt_of(mock.bodies[0]).startswith("\nQ: Codes? T: ## chronicle.txt\nThe safe") and "THE" in prompt_of(
        mock.bodies[0]
    )
    with pytest.raises(TedderError, match="Add files"):
        evals.experiments.needles(model, lengths=[8000], **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lengths": [5]}, "lengths from"),
        ({"needles": [21]}, "1 to 20"),
        ({"lengths": [100]}, "do not fit"),
        ({"needle": ["A."]}, "--question"),
        ({"needle": ["A."], "question": "Q?", "answer": [" "]}, "--answer"),
        ({"needle": ["A."], "question": "Q?", "answer": ["A"], "tasks": ["reasoning"]}, "built-in"),
    ],
)
def test_a_faulty_grid(options, message):
    with pytest.raises(TedderError, match=message):
        needles_experiment(Grid(**options))


@pytest.mark.parametrize("options", [{"lengths": [120_000]}, {"lengths": [2000], "random": True, "decoys": 3}])
def test_tedder_retrieves_ten_needles_of_ten(options, tmp_path):
    with Evals(tmp_path / "home") as evals:
        found = evals.experiments.needles(needles=[10], depths=[0], tasks=["retrieval"], seed=3, **options).summary()
    assert found["rows"][0]["found"] == [True] * 10


def test_from_the_command_line_with_charts_and_rows(command, mock, tmp_path):
    mock.script = [lambda body: in_chest(body, 1 if len(prompt_of(body)) < 9000 else 0.5)]
    flags = [
        "eval",
        "needles",
        "--target",
        "openai:<m>",
        "--base-url",
        mock.url,
        "--lengths",
        "1000,4000",
        "--needles",
        "1,3",
    ]
    assert command.json(*flags, "--estimate")[0]["estimates"][0]["calls"] == 32 and not mock.bodies
    (found,) = command.json(*flags, "--out", tmp_path / "out", status=1)
    assert [row["tokens"] for row in found["effective"]] == [1000] * 4
    charts = sorted((tmp_path / "out").glob("*.svg"))
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert len(charts) == 4 and all(
        ElementTree.parse(each) and each.read_text(encoding="utf-8") in page for each in charts
    )
    with (tmp_path / "out/rows.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 64 and "<m>" not in page


def test_the_filler_is_given_up_on_as_a_table_after_one_look(lexical, write, monkeypatch):
    from tedder.tables.finders.prose import reader

    looks, learn = [], reader.learn
    monkeypatch.setattr(reader, "learn", lambda *given: looks.append(given) or learn(*given))
    lexical.add(write("prose.txt", haystack.filler(90_000, Random(1))))
    assert len(looks) == 1 and not lexical.tables()
