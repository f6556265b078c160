"""A small model's short answer, weighed against what Tedder's own reader makes of the same text."""

import re
from itertools import takewhile

from tedder.answers.candidate import Candidate
from tedder.answers.confidence import Features, confidence_of
from tedder.answers.context import Context
from tedder.answers.model.composition import compose
from tedder.answers.model.retrieval import Gatherer
from tedder.answers.model.short_answer import ShortAnswer
from tedder.answers.model.translation import in_language
from tedder.answers.passages import answerer as passages
from tedder.answers.passages.doubts import doubt_names
from tedder.answers.replies import not_found
from tedder.answers.sections.excerpts import reply_of
from tedder.answers.statement import will_do
from tedder.core.answer import Answer, followed_by, without_markers
from tedder.message.message import Message
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.store.source import file_name
from tedder.text.language import ENGLISH
from tedder.text.matches import content_stems
from tedder.text.terms import words

NAME = "small model"
LEAST = 0.5
WITH_SOURCE = ("steps", "fix", "reason", "comparison")
"""For these, the source's own words follow the model's."""
SAME_WORDS = 0.7
FEWEST_IN_CLAUSE = 3
LEAST_MARGIN = -4.0


async def answer_briefly(
    message: Message, context: Context, gatherer: Gatherer, model: Model, call: Call, language: str = ENGLISH
) -> Answer | None:
    """None leaves the question to the answerers that need no model. The reply is put into ``language``."""
    found = [] if message.form.summary else list(passages.propose(message, context))
    own = max(found, key=lambda each: (will_do(each), each.confidence), default=None)
    search = context.search(message) if context.snapshot.sources else None
    if search and (doubt_names(search) or (own and own.answer.status == "ambiguous")):
        return None
    writing = ShortAnswer(message, context, gatherer, search, model, call)
    if not writing.has_evidence:
        return None
    features = None if message.form.summary else _features(own, await writing.odds())
    if features and confidence_of(NAME, features) < LEAST:
        return _declined(own.answer, message) if own and will_do(own) else None
    checked = await writing.write(context.request.on_text if language == ENGLISH else None)
    answer = compose(checked, [], not_found(message.asked))
    if answer.status != "answered" or not answer.citations or checked.unverified:
        return None
    if own and will_do(own) and (checked.unsupported or _drops_items(answer, own.answer)):
        return None
    answer.value = answer.value or _value(answer, own, message, context)
    answer.confidence = confidence_of(NAME, features) if features else 0.0
    if language != ENGLISH:
        answer.answer = await in_language(answer.answer, language, model, call)
    if message.form.shape in WITH_SOURCE:
        source = own.answer if own and will_do(own) else None
        if not source and (section := writing.section(checked)):
            source = reply_of([section])
        answer = followed_by(answer, f"\n{source.answer}", source) if source else answer
    return answer


def _declined(own: Answer, message: Message) -> Answer:
    closest = [f"The closest is in {file_name(each.source)}. [1]" for each in own.citations[:1]]
    return Answer("\n".join([not_found(message.asked), *closest]), status="not_found", citations=own.citations[:1])


def _drops_items(answer: Answer, own: Answer) -> bool:
    """Whether it gives a part of the list that Tedder has gathered."""
    said = content_stems(answer.answer)
    held = {content_stems(str(each)) <= said for each in own.value} if isinstance(own.value, list) else set()
    return held == {True, False}


def _features(own: Candidate | None, odds: float) -> Features:
    return {"own confidence": own.confidence if own else 0.0, "odds": odds / 5}


def _value(answer: Answer, own: Candidate | None, message: Message, context: Context) -> str:
    """The reader's span where the model says the same, and otherwise the reader's span of what the model says."""
    text, span = without_markers(answer.answer), str(own.answer.value or "") if own else ""
    if span and len(set(words(span)) & set(words(text))) >= SAME_WORDS * len(set(words(span))):
        return span if _is_a_name_or_figure(span, message) else _with_its_rest(span, text, answer)
    reader = context.models.reader() if message.form.shape == "fact" and not message.form.sentence else None
    if reader and (found := reader.read(message.question, [text])[0]).margin > LEAST_MARGIN:
        return text[found.start : found.end].strip(" .,")
    return text


def _is_a_name_or_figure(span: str, message: Message) -> bool:
    form = message.form
    return form.person or form.amount or form.time or form.duration or len(words(span)) < FEWEST_IN_CLAUSE


def _with_its_rest(span: str, text: str, answer: Answer) -> str:
    """The reader stops early in a long clause. Where the model copies on from the source, the rest belongs to it."""
    rests = [each.partition(span)[2] for each in (text, *(" ".join(it.quote.split()) for it in answer.citations[:1]))]
    pairs = zip(*(re.findall(r"\W*\w+", re.split(r"[.;](?:\s|$)", each)[0]) for each in rests), strict=False)
    rest = [said for said, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return span + "".join(rest) if len(rest) >= FEWEST_IN_CLAUSE else span
