"""Fit the two intent classifiers, and write their weights into the package.

    python training/fit_intents.py            # fit and write
    python training/fit_intents.py score      # score the router and small talk on the held-out messages
    python training/fit_intents.py compare    # set the n-gram features against the embedder's

The messages are in ``training/intents``. The questions and statements of the other training folders are further
examples of "none", and every fourth of those folders is held out.
"""

import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tedder.message.claims.phrase import Phrase
from tedder.message.claims.utterances import read_utterance
from tedder.message.intents.classifier import NONE, UNKNOWN, classifier, features, plain_words
from tedder.tools.router.rules import normalised, route

HERE = Path(__file__).parent
PACKAGE = HERE.parent / "src/tedder/message/intents"
NOW = datetime(2026, 3, 4, 10, tzinfo=UTC)
SLOT = re.compile(r"\[(.*?)\]")
SOFTENERS = "so really very just all then now today again too much a the that".split()
COPIES = 4
EPOCHS = 12
RATE = 0.25
FEATURE_DROPOUT = 0.3
LEAST_WEIGHT = 0.12


class Example(NamedTuple):
    label: str
    text: str


def read(name: str) -> list[Example]:
    label, found = "", []
    for line in (HERE / "intents" / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            label = line[2:]
        elif line and not line.startswith("#"):
            found += [Example(label, text) for text in line.split("|")]
    return found


def borrowed(held_out: bool) -> list[Example]:
    """Questions to files and things to remember, from the other training folders."""
    texts = []
    for number, path in enumerate(sorted(HERE.glob("*/*/questions.jsonl"))):
        if (number % 4 == 3) == held_out:
            texts += [json.loads(line)["question"] for line in path.read_text(encoding="utf-8").splitlines()]
            if (said := path.with_name("said.txt")).exists():
                texts += said.read_text(encoding="utf-8").splitlines()
    return [Example(NONE, text) for text in texts if text]


def filled(examples: list[Example], chance: random.Random, copies: int = COPIES) -> Iterator[Example]:
    """Copies of each message, with its slots filled at random."""
    fillers = read("fillers.txt")
    items, times = ([text for label, text in fillers if label == slot] for slot in ("[]", "{}"))
    for label, text in examples * copies:
        text = re.sub(r"\[\]", lambda _: f"[{chance.choice(items)}]", text)
        yield Example(label, re.sub(r"\{\}", lambda _: chance.choice(times), text))


def words_of(text: str, name: str) -> list[str]:
    text = SLOT.sub(r"\1", text)
    return list(plain_words(Phrase.of(normalised(text) if name == "requests" else text).said))


def training_set(name: str) -> tuple[list[tuple[str, list[str]]], set[str]]:
    """The labelled words that a model is fitted on, and its vocabulary. The other model's messages are "none"."""
    chance = random.Random(0)
    if name == "requests":
        own, other = read("requests.txt") + read("spoken.txt"), read("talk.txt")
    else:
        own, other = read("talk.txt"), read("requests.txt")
    negatives = [Example(NONE, text) for _, text in filled(other, chance, 1)] + borrowed(held_out=False)
    counts = Counter(word for _, text in own + negatives for word in set(words_of(text, name)))
    vocabulary = {word for label, text in own if label != NONE for word in words_of(text, name)}
    vocabulary |= {word for word, count in counts.items() if count >= 12}
    rows = [(label, words_of(text, name)) for label, text in [*filled(own, chance), *negatives]]
    # A real message has words that the model has not seen, and its subject may be anything.
    questions = [text.split() for _, text in borrowed(held_out=False)]
    for label, text in filled(own, chance, 3):
        text = SLOT.sub(lambda _: " ".join(chance.choice(questions)[-chance.randint(1, 5) :]).strip("?."), text)
        words = words_of(text, name)
        if len(words) > (3 if name == "requests" else 2) and (place := chance.randrange(2 * len(words))) < len(words):
            words.insert(place + 1, UNKNOWN if name == "requests" or label == NONE else chance.choice(SOFTENERS))
        rows.append((label, words))
        # There are more verbs for "tell me" than any list of messages holds.
        if name == "requests" and words[:2] in (["tell", "me"], ["show", "me"], ["read", "me"]):
            rows.append((label, [UNKNOWN, *words[1:]]))
    return rows, vocabulary


def fit(name: str) -> None:
    """Multinomial logistic regression by AdaGrad. Dropping features at random keeps it from leaning on a few."""
    rows, vocabulary = training_set(name)
    labels = sorted({label for label, _ in rows})
    sets = [features(words, vocabulary) for _, words in rows]
    counts = Counter(feature for each in sets for feature in each)
    # A word counts even if only one message has it, and a combination of words only if two do.
    common = (each for each, count in counts.items() if count > COPIES + 3 or each in vocabulary)
    places = {feature: n for n, feature in enumerate(sorted(common))}
    active = [np.array(sorted(places[feature] for feature in each if feature in places)) for each in sets]
    weights, squares = np.zeros((len(places), len(labels))), np.full((len(places), 1), 0.1)
    chance = np.random.default_rng(0)
    for row in np.concatenate([chance.permutation(len(rows)) for _ in range(EPOCHS)]):
        kept = active[row][chance.random(len(active[row])) > FEATURE_DROPOUT]
        error = softmax(weights[kept].sum(axis=0) / (1 - FEATURE_DROPOUT))
        error[labels.index(rows[row][0])] -= 1
        squares[kept] += error @ error
        weights[kept] -= RATE * error / np.sqrt(squares[kept])
    lines = [
        f"{json.dumps(feature, ensure_ascii=False)}:[{','.join(f'{n},{round(100 * row[n])}' for n in large)}]"
        for feature, row in zip(places, weights, strict=True)
        if len(large := np.flatnonzero(abs(row) >= LEAST_WEIGHT))
    ]
    head = json.dumps({"labels": labels, "vocabulary": " ".join(sorted(vocabulary))}, ensure_ascii=False)
    (PACKAGE / f"{name}.json").write_text(head[:-1] + ', "weights": {\n' + ",\n".join(lines) + "\n}}\n", "utf-8")
    print(f"{name}: {len(rows):,} rows, {len(vocabulary):,} words, {len(lines):,} features")


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def outcome(text: str) -> tuple[str, str]:
    """The label that Tedder acts on for a message, and the text that it gives the tool."""
    if found := route(text, NOW):
        action = found.arguments.get("action") or found.arguments.get("kind", "")
        return f"{found.tool} {action}".strip(), found.arguments.get("text", "")
    said = read_utterance(text, "Ada")
    return f"talk {said.courtesy}" if said.intent == "small_talk" else NONE, ""


def kind_of(label: str) -> str:
    return "near misses" if label == NONE else "small talk" if label.startswith("talk") else "requests"


def score(examples: list[Example], questions: list[Example]) -> None:
    """Print each miss, and the share that is right of each kind of message."""
    marks: dict[str, list[bool]] = {}
    kinds = [(kind_of(each.label), each) for each in examples]
    for kind, (label, text) in kinds + [("questions to files", each) for each in questions]:
        given, argument = outcome(SLOT.sub(r"\1", text))
        results = {kind: given == label}
        if slot := SLOT.search(text):
            results["requests with their text"] = given == label and argument.lower() == slot[1].lower()
        for measure, is_right in results.items():
            marks.setdefault(measure, []).append(is_right)
        if not all(results.values()):
            print(f"{text} ({label}) -> {given} {argument!r}")
    for measure, each in marks.items():
        print(f"{measure}: {sum(each)} of {len(each)}")


def compare() -> None:
    """Print how often each kind of features gives a held-out message's label, with no rules before or after."""
    from tedder.core.settings import Settings
    from tedder.models.local import LocalModels

    embedder = LocalModels(Settings()).embedder()
    train = [*filled(read("requests.txt"), random.Random(0), 1), *borrowed(held_out=False)[::4]]
    test = [each for each in read("held_out.txt") if not each.label.startswith("talk")]
    seen, unseen = (embedder.embed([normalised(SLOT.sub(r"\1", text)) for _, text in each]) for each in (train, test))
    labels = sorted({label for label, _ in train})
    targets = np.eye(len(labels))[[labels.index(label) for label, _ in train]]
    weights = np.zeros((seen.shape[1], len(labels)))
    for _ in range(3000):
        weights -= 20 * (seen.T @ (softmax(seen @ weights) - targets) / len(train) + 1e-5 * weights)
    by_words = [classifier("requests").probabilities(words_of(text, "requests")) for _, text in test]
    guesses = {
        "n-grams": [max(each, key=each.get) for each in by_words],
        "embedder": [labels[n] for n in (unseen @ weights).argmax(axis=1)],
    }
    for name, given in guesses.items():
        print(f"{name}: {sum(guess == each.label for guess, each in zip(given, test, strict=True))} of {len(test)}")


if __name__ == "__main__":
    if sys.argv[1:] == ["score"]:
        score(read("held_out.txt"), borrowed(held_out=True))
        print("\nSpoken:")
        score(read("spoken_held_out.txt"), [])
    elif sys.argv[1:] == ["compare"]:
        compare()
    else:
        fit("requests")
        fit("talk")
