"""The one place where an answer is chosen, or declined."""

from dataclasses import replace

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.replies import not_found
from tedder.answers.statement import rank, stated, will_do
from tedder.core import advice
from tedder.core.answer import Answer, followed_by
from tedder.core.errors import as_sentence
from tedder.message.message import Message
from tedder.text.terms import words

NOTHING_TO_READ = f"There is nothing to answer from yet. {advice.ADD_FILES}"
NOTHING_REMEMBERED = f"I do not remember that, and there are no files to look in. {advice.ADD_SOME}"


def choose(message: Message, context: Context) -> Answer:
    ranked = sorted(context.candidates, key=rank, reverse=True)
    chosen = next(filter(will_do, ranked), None)
    if any(each.features is not None for each in ranked):
        weighed = [f"{each.answerer}: {each.confidence:.2f}{' (chosen)' if each is chosen else ''}" for each in ranked]
        context.trace.note("choose", considered=weighed)
    if chosen is None:
        return _declined(ranked, message, context)
    chosen.on_choice()
    return _beside_others(stated(chosen), chosen, [each for each in ranked[1:] if will_do(each)])


def _beside_others(answer: Answer, chosen: Candidate, others: list[Candidate]) -> Answer:
    """What an outranked candidate says is not hidden, if it is sure and says something else."""
    for other in (each for each in others if not each.doubts and each.answerer != chosen.answerer):
        if set(words(str(other.answer.value))) <= set(words(answer.answer)):
            continue
        if chosen.standing == Standing.NEWER:
            return followed_by(answer, f"The files say: {other.answer.answer}", other.answer)
        if other.answer.query and not answer.query:
            answer.notes = [*answer.notes, other.understood]
    return answer


def joined(replies: dict[str, Answer]) -> Answer:
    """The replies to several questions, each under its own. The value is that of the first that was answered."""
    given = [each for each in replies.values() if each.status == "answered"] or list(replies.values())
    whole = Answer("", given[0].value, given[0].status, tool=given[0].tool, resource=given[0].resource)
    for question, reply in replies.items():
        whole = followed_by(whole, f"\n**{question}**\n{reply.answer}", reply)
        whole.doubts, whole.notes = [*whole.doubts, *reply.doubts], [*whole.notes, *reply.notes]
    return replace(whole, answer=whole.answer.lstrip(), confidence=min(each.confidence for each in given))


def _declined(ranked: list[Candidate], message: Message, context: Context) -> Answer:
    """Says what was understood, what was not, and what to try. It gives no figure."""
    if said_so := next((each for each in ranked if each.answer.status != "answered" and each.answer.answer), None):
        said_so.on_choice()
        return replace(said_so.answer, doubts=said_so.answer.doubts or [doubt.text for doubt in said_so.doubts])
    if context.snapshot.sources:
        answer = Answer(not_found(message.question), status="not_found")
    elif failed := context.snapshot.failed:
        cause = as_sentence(f"The file {failed[0].name} could not be read: {failed[0].reason}")
        answer = Answer(f"There is nothing to answer from. {cause}", status="not_found")
    else:
        answer = Answer(
            NOTHING_REMEMBERED if context.conversation.has_memories else NOTHING_TO_READ, status="not_found"
        )
    for near in (each for each in ranked if each.understood):
        doubts = [doubt.text for doubt in near.doubts if doubt.kind not in ("rival", "weak")]
        answer.doubts += doubts
        answer.suggestions += near.suggest()
        answer.citations += [near.nearest] if near.nearest else []
        marker = f" [{len(answer.citations)}]" if near.nearest else ""
        answer.answer = "\n".join([answer.answer, *map(as_sentence, doubts[:2]), near.understood + marker])
        if any(doubt.kind == "reference" for doubt in near.doubts):
            answer.status, answer.answer = "ambiguous", answer.answer.partition("\n")[2]
    answer.answer += suggested(answer.suggestions)
    return answer


def suggested(questions: list[str]) -> str:
    return "\n- ".join(["\nYou could ask:", *questions]) if questions else ""
