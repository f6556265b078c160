"""The examples are model-labelled."""

import time

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tedder.message.claims.claim import Claim, Wanted
from tedder.message.claims.mood import tells_deed
from tedder.message.claims.paraphrase import retold
from tedder.message.claims.questions import wanted_slots
from tedder.message.claims.style import wants_brief
from tedder.message.claims.utterances import read_utterance

WITHOUT_CLAIMS = {
    "small_talk": """Hey Mel! Good to see you!|fine thanks, you?|Nice weather today|Happy Friday!|I'm good|brb|👍|heyyy
        |Hope you had a good weekend|How was your weekend?|forget it|Sounds like a plan|what can you do?|Danke""",
    "other": """notice period|coffee machine|weather policy|holiday|add milk to my list|I want to know the rent
        |I need the notice period|I forgot the wifi password|I'd like a summary|The band was formed in what year
        |what if I forget my badge?|forget password procedure|remember when we met?|what do you know about the lease
        |invoices paid in March|call me a taxi|The oven broke. Who services it?|Who pays? Answer in euros.""",
}


def claim(text: str) -> Claim:
    (only,) = read_utterance(text, "Ada").claims
    return only


@pytest.mark.parametrize(
    ("intent", "text"),
    [(intent, text.strip()) for intent, texts in WITHOUT_CLAIMS.items() for text in texts.split("|")],
)
def test_nothing_is_kept_of_small_talk_or_questions(intent: str, text: str) -> None:
    read = read_utterance(text, "Ada")
    assert (read.intent, read.claims, read.question) == (intent, (), "")


@pytest.mark.parametrize(
    ("earlier", "later", "value", "question"),
    [
        ("I live in Oslo", "Ada moved to Lima last week", "Lima", "which city am I based in"),
        ("Ich wohne in Bonn", "Ich bin nach Köln gezogen", "Köln", "Wo wohne ich?"),
        ("my sister lives in Rome", "My sister moved to Pisa", "Pisa", "where does my sister live?"),
        ("I work at Acme", "i joined globex", "globex", "where does Ada work"),
        ("I'm a nurse", "I got promoted to ward manager", "ward manager", "what's my job?"),
        ("my name's Ada", "call me Dee", "Dee", "what is my name"),
        ("The standup is at 9:30", "the standup moved to 10", "10", "what time is the standup"),
        ("Priya leads the solar project", "Tom now leads the solar project", "Tom", "who leads the solar project"),
        ("we use Stripe for billing", "we switched to Adyen for billing", "Adyen", "what do we use for billing?"),
        ("I like tea", "I don't like tea any more", "tea", "do I like tea?"),
        ("I prefer tea to coffee", "I prefer coffee to tea", "coffee", "do I prefer tea or coffee?"),
        ("I prefer long answers", "keep your answers short", "short", "how do I like my answers?"),
    ],
)
def test_wordings_of_one_matter_share_a_slot(earlier: str, later: str, value: str, question: str) -> None:
    assert claim(earlier).slot == claim(later).slot == wanted_slots(question, "Ada")[0].slot
    assert claim(later).value == value


@pytest.mark.parametrize(
    ("kept", "others"),
    [
        ("I live in Oslo", "I might move to Lima|I used to live in Bergen|I'm visiting Rome"),
        ("I live in Oslo", "my sister lives in Rome|I live in fear of audits|I was born in Leeds"),
        ("I'm a nurse", "I'm a bit tired|I'm a vegetarian"),
        ("the printer is on floor 2", "the printer is broken"),
        ("The offsite is in June", "The offsite is in Brighton"),
        ("I like tea", "I like jazz"),
    ],
)
def test_other_matters_replace_nothing(kept: str, others: str) -> None:
    assert claim(kept).slot not in {None} | {claim(other).slot for other in others.split("|")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hi! I no longer live in Oslo.", Claim("fact", "I no longer live in Oslo", "ada|home", "Oslo", denies=True)),
        ("I need to renew my passport", Claim("task", "I need to renew my passport", value="renew my passport")),
        ("remember to call Bob", Claim("task", "call Bob", value="call Bob")),
        ("remember: blue folder", Claim("fact", "blue folder")),
        ("I'm stressed about the audit", Claim("feeling", "I'm stressed about the audit")),
        ("we decided to ship on Friday", Claim("decision", "we decided to ship on Friday")),
    ],
)
def test_claims(text: str, expected: Claim) -> None:
    assert claim(text) == expected


@pytest.mark.parametrize(
    ("text", "intent", "topic"),
    [
        ("forget that", "forget", "that"),
        ("forget everything about me", "forget", "me"),
        ("delete what you know about my sister", "forget", "my sister"),
        ("what have I told you?", "recite", "me"),
        ("what do you remember about the offsite", "recite", "the offsite"),
    ],
)
def test_topics(text: str, intent: str, topic: str) -> None:
    read = read_utterance(text, "Ada")
    assert (read.intent, read.topic) == (intent, topic)


def test_claims_stand_beside_a_question() -> None:
    read = read_utterance("I live in Oslo and work at Acme, so which office is mine?", "Ada")
    assert [each.text for each in read.claims] == ["I live in Oslo", "I work at Acme"]
    assert (read.intent, read.question) == ("other", "which office is mine?")


def test_a_question_about_the_past() -> None:
    assert wanted_slots("where did I use to live", "Ada")[0] == Wanted("ada|home", is_past=True)


@pytest.mark.parametrize(
    ("text", "hearer", "expected"),
    [
        ("I'm sure I was at my desk", "ada", "You're sure you were at your desk"),
        ('I study World War I and like "My Way"', "Ada", 'You study World War I and like "My Way"'),
        ("call me Dee", "Ada", 'You said: "call me Dee"'),
        ("I live in Oslo", "Bob", 'Ada said: "I live in Oslo"'),
        ("The standup is at 9", None, "The standup is at 9"),
    ],
)
def test_retelling(text: str, hearer: str | None, expected: str) -> None:
    assert retold(text, "Ada", hearer) == expected


def test_wants_brief() -> None:
    texts = ("keep it short", "I hate long answers", "answer in full sentences", "I like tea")
    assert [wants_brief(text) for text in texts] == [True, True, False, None]


@pytest.mark.parametrize(
    "piece", ["a", " ", "\n", "I live in Oslo and ", "hi, ", "'a ", "please ", "ha", "I am. ", "?!"]
)
@pytest.mark.parametrize("length", [200, 100_000])
def test_repetitive_text_is_read_quickly(piece: str, length: int) -> None:
    text = piece * (length // len(piece)) + "x"
    started = time.process_time()
    read_utterance(text, "Ada"), wanted_slots(text, "Ada"), retold(text, "Ada", "Ada")
    assert time.process_time() - started < 10


PIECES = """I I'm my we the Ada's is not live in moved to at and but like prefer for remember forget that call me Oslo
    9:30 sister answers short will need hi thanks what just , . : " 's İ""".split()
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(TEXTS)
def test_any_text_is_read(text: str) -> None:
    wanted_slots(text, "Ada"), retold(text, "Ada", "Ada")
    read = read_utterance(text, "Ada")
    assert all(each.value is None or each.value in each.text for each in read.claims)
    assert read.claims or read.intent not in ("remember", "statement")


@seed(1)
@settings(deadline=None, database=None)
@given(st.sampled_from(["Do", "Where do", "Why did", "Is"]), st.lists(st.sampled_from(PIECES[:-6]), max_size=8))
def test_a_question_fills_no_slot(opening: str, said: list[str]) -> None:
    assert not any(each.slot for each in read_utterance(f"{opening} {' '.join(said)}?", "Ada").claims)


def test_deeds():
    texts = ["I renewed my passport", "I haven't renewed it", "I forgot to renew my passport", "I will renew it"]
    assert list(map(tells_deed, texts)) == [True, False, False, False]


def test_memories_are_forgotten_by_number():
    assert read_utterance("Forget memories 2 and 31", "ada").topic == "memory 2, 31"
