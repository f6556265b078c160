"""The answerer for questions that a memory answers."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.confidence import Features
from tedder.answers.context import Context
from tedder.answers.statement import will_do
from tedder.answers.talk import WHOLLY, resting_on, told
from tedder.core.answer import Answer, Scalar
from tedder.core.regex import regex
from tedder.memory.blocks import citation_of
from tedder.memory.conversation import Conversation
from tedder.memory.cues import ABOUT_ONESELF, named_in
from tedder.memory.recall import Candidate as Recalled
from tedder.message.claims.claim import Wanted
from tedder.message.message import Message
from tedder.store.memory import Memory
from tedder.text.language import ENGLISH, detect_language
from tedder.text.quotation import Quoting
from tedder.text.terms import words

MEMORIES_READ = 5
NEAR = 0.35
GOOD_FIT, POOR_FIT = 0.0, -7.0
_FIRST_PERSON = regex(r"\b(?:i|my|mine|ich|mein\w*)\b", re.I)


def propose_about_asker(message: Message, context: Context) -> Iterator[Candidate]:
    """What people have said of themselves is not looked for in the files."""
    if ABOUT_ONESELF.search(message.question) and (answer := _by_slot(message, context.conversation)):
        yield Candidate("memory", answer, {"fills a slot": 1}, standing=Standing.FINAL)


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    conversation, question = context.conversation, message.question
    if conversation.is_confined or message.form.summary or not (found := conversation.relevant(question)):
        return
    if answer := _by_slot(message, conversation):
        yield Candidate("memory", answer, {"fills a slot": 1}, standing=Standing.NEWER)
        return
    user, slots = conversation.scope.user, conversation.book.recall.wanted(conversation.scope, question)
    found = [each for each in found if _may_answer(each.memory, question, slots, user)]
    whole = [each for each in found if each.coverage >= WHOLLY and each.memory.kind != "remark"]
    # Only a memory that says just what is asked can outrank the files.
    is_contested = any(will_do(each) for each in context.candidates)
    if is_contested and message.points_back and message.question == message.asked:
        return  # The search went by the conversation's subject, of which the question's own words say nothing.
    if candidate := _by_reading(message, whole if is_contested else found, conversation):
        candidate.standing = Standing.NEWER
        yield candidate
    for near in [each.memory for each in found if each.closeness > NEAR][:1]:
        hint = f"The nearest that I remember: {told(near, user)}"
        yield Candidate("memory", Answer("", status="not_found"), understood=hint, nearest=citation_of(near))


def _by_slot(message: Message, conversation: Conversation) -> Answer | None:
    found, scope = conversation.relevant(message.question), conversation.scope
    for wanted in conversation.book.recall.wanted(scope, message.question) if found else ():
        filling = [each.memory for each in found if each.memory.slot == wanted.slot]
        filling = sorted(
            (each for each in filling if bool(each.replaced_by) == wanted.is_past), key=lambda each: each.time
        )
        if filling:
            last = filling[-1]
            answer = resting_on([last], ("Earlier: " if wanted.is_past else "") + told(last, scope.user, 1))
            return replace(answer, value=None if message.form.yes_or_no else last.value)
    return None


def _may_answer(memory: Memory, question: str, slots: list[Wanted], asker: str) -> bool:
    """What one person says of themselves, or of their sister, is no answer about another."""
    if memory.kind in ("question", "error") or memory.replaced_by or memory.done:
        return False
    subject, _, attribute = (memory.slot or "").partition("|")
    wanted = [each.slot.partition("|") for each in slots]
    if any(attribute == asked and subject != whose for whose, _, asked in wanted):
        return False
    if _is_in_another_voice(memory) and (_FIRST_PERSON.search(question) or named_in(question, [memory.user])):
        return False
    if _FIRST_PERSON.search(question) and memory.user != asker:
        return not _FIRST_PERSON.search(memory.text)
    names = set(words(" ".join(re.findall(r"(?<=\w )[A-ZÀ-Þ][a-zß-ÿ]+", question))))
    return (
        not names
        or not names.isdisjoint(words(f"{memory.user} {memory.text}"))
        or bool(named_in(question, [memory.user]))
    )


def _is_in_another_voice(memory: Memory) -> bool:
    """Whether its every "I" stands in a quotation."""
    own = Quoting.of(memory.text, memory.user).without_pasted()
    return bool(_FIRST_PERSON.search(memory.text)) and not _FIRST_PERSON.search(own)


def _by_reading(message: Message, found: list[Recalled], conversation: Conversation) -> Candidate | None:
    question, user, reader = message.question, conversation.scope.user, None
    likely = [each for each in found if each.coverage >= WHOLLY or (each.fit is not None and each.fit > POOR_FIT)]
    sure = [each for each in likely if each.coverage >= WHOLLY or (each.coverage > 0.5 and (each.fit or 0) > GOOD_FIT)]
    if likely and detect_language(question) == ENGLISH and not message.form.sentence:
        reader = conversation.book.models.reader()
    if reader is None:
        return _listing([each for each in sure if each is sure[0] or _is_alike(each, sure[0])], user)
    with conversation.trace.step("read memories", model=reader.name) as step:
        chosen = likely[:MEMORIES_READ]
        leads = ["" if each.memory.user == user else f"{each.memory.user} said: " for each in chosen]
        texts = [lead + each.memory.text for lead, each in zip(leads, chosen, strict=True)]
        readings = reader.read(question, texts)
        step["margins"] = {each.memory.key: round(read.margin, 2) for each, read in zip(chosen, readings, strict=True)}
    values: list[tuple[Recalled, str, float]] = []
    for each, text, reading in zip(chosen, texts, readings, strict=True):
        value = text[reading.start : reading.end].strip(" .,;:!")
        needed = -2 if each in sure or (each.fit or 0) > GOOD_FIT else 0 if each.coverage > 0.3 else 2
        is_wanted = not values or _is_alike(each, values[0][0])
        if is_wanted and reading.margin > needed and value and message.form.fits(value):
            values.append((each, value, reading.margin))
    if values and (candidate := _listing([each for each, _, _ in values], user, values[0][2])):
        candidate.answer.value = [value for _, value, _ in values] if values[1:] else values[0][1]
        return candidate
    return _listing([each for each in sure[:1] if _serves_whole(each, message)], user)


def _serves_whole(found: Recalled, message: Message) -> bool:
    """Whether the whole memory answers, though the reader found no words in it that do."""
    is_apt = found.coverage >= WHOLLY and (found.fit or 0) > GOOD_FIT and message.form.fits(found.memory.text)
    return is_apt or message.form.explanation


def _is_alike(other: Recalled, best: Recalled) -> bool:
    """Whether it answers just as fully, as a second allergy does."""
    return min(other.coverage, best.coverage) >= WHOLLY and other.memory.kind == best.memory.kind != "remark"


def _listing(found: list[Recalled], user: str, margin: float = 0.0) -> Candidate | None:
    if not (memories := [each.memory for each in found[:MEMORIES_READ]]):
        return None
    text = "\n".join(told(each, user, number) for number, each in enumerate(memories, 1))
    texts: list[Scalar] = [each.text for each in memories]
    answer = replace(resting_on(memories, text), value=texts if texts[1:] else texts[0])
    features: Features = {"coverage": found[0].coverage, "relevance": (found[0].fit or 0) / 10, "margin": margin / 10}
    return Candidate("memory", answer, features)
