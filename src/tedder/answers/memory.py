"""Answer a question from memories with the local models, and weigh that against the files' answer."""

import re
from collections.abc import Callable
from dataclasses import replace

from tedder.answers.passages.answerer import NOTHING_TO_READ
from tedder.answers.talk import WHOLLY, resting_on, told
from tedder.core.answer import Answer, Scalar, markers
from tedder.memory.blocks import Entry, citation_of
from tedder.memory.conversation import Conversation
from tedder.memory.cues import ABOUT_ONESELF, named_in
from tedder.memory.recall import Candidate
from tedder.message import question_form
from tedder.message.claims.claim import Wanted
from tedder.message.claims.style import wants_brief
from tedder.store.memory import Memory
from tedder.text.language import ENGLISH, detect_language
from tedder.text.quotation import Quoting
from tedder.text.terms import words

MEMORIES_READ = 5
NEAR = 0.35
NOTHING_REMEMBERED = "I do not remember that, and there are no files to look in. Add some with `tedder add PATH`."
GOOD_FIT, POOR_FIT = 0.0, -7.0
_FIRST_PERSON = re.compile(r"\b(?:i|my|mine|ich|mein\w*)\b", re.I)


def answer_with_memory(question: str, conversation: Conversation, from_files: Callable[[], Answer]) -> Answer:
    """A count over the files stands. Otherwise a memory that says just what is asked comes first, being the newer."""
    found, user = conversation.relevant(question), conversation.scope.user
    wanted = conversation.book.recall.wanted(conversation.scope, question) if found else []
    by_slot = _by_slot(question, wanted, found, user)
    if by_slot and ABOUT_ONESELF.search(question):
        return styled(by_slot, conversation)
    filed = from_files()
    if conversation.is_confined or filed.exact or question_form.wants_summary(question):
        return styled(filed, conversation)
    found = [each for each in found if _may_answer(each.memory, question, wanted, user)]
    if filed.status == "answered":
        found = [each for each in found if each.coverage >= WHOLLY and each.memory.kind != "remark"]
    answer = by_slot or _by_reading(question, found, conversation)
    if answer is None:
        return (
            _not_found(filed, found, user)
            if conversation.has_memories and filed.status == "not_found"
            else styled(filed, conversation)
        )
    answer = styled(answer, conversation)
    if (
        filed.status == "answered"
        and not filed.doubts
        and not set(words(str(filed.value))) <= set(words(answer.answer))
    ):
        offset = len(answer.citations)
        answer.answer += "\nThe files say: " + re.sub(r"\[(\d+)\]", lambda n: f"[{int(n[1]) + offset}]", filed.answer)
        answer.citations += filed.citations
    return answer


def styled(answer: Answer, conversation: Conversation) -> Answer:
    """As short or as full as the user has asked answers to be."""
    preference = conversation.setting("answer length") if answer.status == "answered" and answer.citations else None
    if preference is None or (is_brief := wants_brief(preference.text)) is None:
        return answer
    conversation.trace.note("preference", recalled=[Entry.of(preference).recalled()])
    if is_brief and answer.value is not None and not (answer.doubts or answer.groups or isinstance(answer.value, list)):
        value = f"{answer.value} {markers(len(answer.citations))}"
        return replace(answer, answer=answer.answer.partition("\n")[0] if answer.query else value)
    if not is_brief and answer.tool == "search":
        quotes = (f"{' '.join(each.quote.split())} [{number}]" for number, each in enumerate(answer.citations, 1))
        return replace(answer, answer="\n".join(quotes))
    return answer


def _by_slot(question: str, slots: list[Wanted], found: list[Candidate], user: str) -> Answer | None:
    for wanted in slots:
        filling = [each.memory for each in found if each.memory.slot == wanted.slot]
        filling = sorted(
            (each for each in filling if bool(each.replaced_by) == wanted.is_past), key=lambda each: each.time
        )
        if filling:
            last = filling[-1]
            answer = resting_on([last], ("Earlier: " if wanted.is_past else "") + told(last, user, 1))
            return replace(answer, value=None if question_form.is_yes_or_no(question) else last.value)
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


def _by_reading(question: str, found: list[Candidate], conversation: Conversation) -> Answer | None:
    user, reader = conversation.scope.user, None
    likely = [each for each in found if each.coverage >= WHOLLY or (each.fit is not None and each.fit > POOR_FIT)]
    sure = [each for each in likely if each.coverage >= WHOLLY or (each.coverage > 0.5 and (each.fit or 0) > GOOD_FIT)]
    if likely and detect_language(question) == ENGLISH and not question_form.wants_sentence(question):
        reader = conversation.book.models.reader()
    if reader is None:
        return _listing([each.memory for each in sure if each is sure[0] or _is_alike(each, sure[0])], user)
    with conversation.trace.step("read memories", model=reader.name) as step:
        chosen = likely[:MEMORIES_READ]
        leads = ["" if each.memory.user == user else f"{each.memory.user} said: " for each in chosen]
        texts = [lead + each.memory.text for lead, each in zip(leads, chosen, strict=True)]
        readings = reader.read(question, texts)
        step["margins"] = {each.memory.key: round(read.margin, 2) for each, read in zip(chosen, readings, strict=True)}
    values: list[tuple[Candidate, str]] = []
    for each, text, reading in zip(chosen, texts, readings, strict=True):
        value = text[reading.start : reading.end].strip(" .,;:!")
        needed = -2 if each in sure or (each.fit or 0) > GOOD_FIT else 0 if each.coverage > 0.3 else 2
        is_wanted = not values or _is_alike(each, values[0][0])
        if is_wanted and reading.margin > needed and value and question_form.fits_type(question, value):
            values.append((each, value))
    if answer := _listing([each.memory for each, _ in values], user):
        return replace(answer, value=[value for _, value in values] if values[1:] else values[0][1])
    return _listing([each.memory for each in sure[:1] if _will_do(each, question)], user)


def _will_do(found: Candidate, question: str) -> bool:
    """Whether the whole memory answers, though the reader found no words in it that do."""
    is_apt = (
        found.coverage >= WHOLLY
        and (found.fit or 0) > GOOD_FIT
        and question_form.fits_type(question, found.memory.text)
    )
    return is_apt or question_form.wants_explanation(question)


def _not_found(filed: Answer, near: list[Candidate], user: str) -> Answer:
    """A memory that may or may not be what was meant is offered, but not as the answer."""
    text = NOTHING_REMEMBERED if filed.answer == NOTHING_TO_READ else filed.answer
    nearest = [each.memory for each in near if each.closeness > NEAR][:1]
    hint = "".join(f"\nThe nearest that I remember: {told(each, user, 1)}" for each in nearest)
    return replace(filed, answer=text + hint, citations=list(map(citation_of, nearest)))


def _is_alike(other: Candidate, best: Candidate) -> bool:
    """Whether it answers just as fully, as a second allergy does."""
    return min(other.coverage, best.coverage) >= WHOLLY and other.memory.kind == best.memory.kind != "remark"


def _listing(found: list[Memory], user: str) -> Answer | None:
    found = found[:MEMORIES_READ]
    text = "\n".join(told(each, user, number) for number, each in enumerate(found, 1))
    texts: list[Scalar] = [each.text for each in found]
    return replace(resting_on(found, text), value=texts if texts[1:] else texts[0]) if found else None
