"""The answerer for small talk, for what the user tells, and for requests to forget or recite."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tedder.answers.candidate import Candidate, final
from tedder.answers.choices import asking_back
from tedder.answers.context import Context
from tedder.core import advice
from tedder.core.answer import Answer, Choice
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.core.scope import TEAM
from tedder.memory.blocks import Entry, citation_of
from tedder.memory.book import LISTED_KINDS
from tedder.memory.conversation import Conversation
from tedder.memory.cues import ABOUT_ONESELF
from tedder.memory.todos import Todos
from tedder.message.claims.claim import Claim, Utterance
from tedder.message.claims.mood import tells_deed
from tedder.message.claims.paraphrase import retold
from tedder.message.claims.questions import wanted_slots
from tedder.message.claims.sharing import names_team
from tedder.message.claims.utterances import read_utterance
from tedder.message.message import Message
from tedder.store.memory import OF_TOOLS, Memory
from tedder.store.memory_changes import Change
from tedder.text.language import GERMAN, detect_language

MOST_RECITED = 20
LOOKED_BACK = 3
"""Messages, for what "that" means."""
WHOLLY = 0.99
OF_THE_TEAM = "concerns_team"
FORGET_REQUEST = "(a request to forget)"
GUESTS_CANNOT_SHARE = "It is not shared: only the team's own members can do that."
_COURTESIES = {
    "greeting": "Hello{name}. What can I do for you?",
    "how_are_you": "All well here, thank you{name}. What can I do for you?",
    "thanks": "You are welcome{name}.",
    "farewell": "Goodbye{name}.",
    "other": "I am here if you need anything{name}.",
}
_GERMAN = {
    "greeting": "Hallo{name}. Was kann ich tun?",
    "thanks": "Gern geschehen{name}.",
    "farewell": "Bis bald{name}.",
}
_CORRECTION = regex(
    r"(?:(?:actually|no|sorry|oops|correction)\W+){0,2}(?:it['’]?s|it is|that['’]s|i meant?|make that) "
    r"(?P<right>[^,?]{1,60}?),? not (?P<wrong>[^,?]{1,60}?)[.! ]*",
    re.I,
)
_NUMBERS = regex(r"memory \d{1,20}(?:, \d{1,20})*")


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    """A language model may reword a reply to mere talk, but not one that says what is kept or who sees it."""
    conversation, intent = context.conversation, message.utterance.intent
    if context.guess or context.request.has_functions:
        return
    if reply := correction(conversation) or (recite(conversation) if intent == "recite" else None):
        yield final("talk", reply)
    elif intent not in ("other", "recite"):
        reply = small_talk(conversation) if intent == "small_talk" else note(conversation)
        if context.request.has_model and intent != "remember" and not concerns_team(conversation):
            yield Candidate("talk", reply)
        else:
            yield final("talk", reply)


def small_talk(conversation: Conversation) -> Answer:
    if conversation.said.courtesy == "who_are_you":
        return Answer(conversation.book.persona(), tool=None)
    is_german = detect_language(conversation.trace.question) == GERMAN
    form = (_COURTESIES | _GERMAN if is_german else _COURTESIES)[conversation.said.courtesy]
    if (name := conversation.setting("name")) and name.value:
        conversation.trace.note("preference", recalled=[Entry.of(name).recalled()])
    return Answer(form.format(name=f", {name.value}" if name and name.value else ""), tool=None)


def note(conversation: Conversation) -> Answer:
    book, user = conversation.book, conversation.scope.user
    if book.settings.dry_run:
        return Answer(
            "A dry run: nothing was remembered.",
            tool="todo" if conversation.said.claims[0].kind == "task" else "memory",
        )
    with conversation.trace.step("remember") as step:
        book.keeper.prepare(drafts := conversation.drafts(), user)
        made = zip(conversation.keep(drafts), conversation.said.claims, strict=False)
        changes = [_passed_on(change, claim, conversation) for change, claim in made]
        kept = book.store.memories.get(conversation.scope, [change.memory for change in changes])
        old = book.store.memories.get(conversation.scope, [each for change in changes for each in change.replaced])
        differing = _differing_in_team(kept, conversation)
        step["recalled"] = [Entry.of(each).recalled() for each in (*kept, *old, *differing)]
        if differing or any(each.owner == TEAM for each in old):
            step[OF_THE_TEAM] = True
    opening = "Noted" if any(change.is_new for change in changes) or not kept else "I knew that"
    lines = [f"{opening}: {' '.join(told(each, user, number) for number, each in enumerate(kept, 1))}"]
    lines[0] = lines[0].replace(": You said: ", ": ", 1)
    lines += [f"That replaces: {told(each, user)}" for each in old]
    lines += _who_sees(kept, old, conversation)
    lines += [f"That holds here only. The team still has: {told(each, user)}" for each in differing]
    lines += _consequences(kept, Todos(book, conversation.scheduler.now), conversation)
    answer = resting_on(kept, "\n".join(lines) if kept else "Noted.")
    return replace(answer, tool="todo") if kept and all(each.kind == "task" for each in kept) else answer


def concerns_team(conversation: Conversation) -> bool:
    """Whether the reply says who sees a memory, which a model must not reword."""
    return any(OF_THE_TEAM in step for step in conversation.trace.steps)


def _passed_on(change: Change, claim: Claim, conversation: Conversation) -> Change:
    """To correct what this conversation has shared is to correct it for the team."""
    if not (change.spared or (claim.is_for_team and not conversation.scope.is_guest)):
        return change
    replaced = conversation.book.store.memory_changes.share(conversation.book.get(change.memory))
    return change._replace(replaced=[*change.replaced, *replaced])


def _differing_in_team(kept: Sequence[Memory], conversation: Conversation) -> list[Memory]:
    """What another conversation has shared for the same slots."""
    values = {each.slot: each.value for each in kept if each.slot and each.owner != TEAM}
    found = conversation.book.store.memories.newest(conversation.scope, slots=list(values)) if values else []
    return [each for each in found if each.owner == TEAM and each.value != values[each.slot or ""]]


def _who_sees(kept: Sequence[Memory], old: Sequence[Memory], conversation: Conversation) -> list[str]:
    claims, shared = conversation.said.claims, [each for each in kept if each.owner == TEAM]
    if any(each.is_for_team for each in claims):
        return [now_shared(shared, len(shared) == len(kept)) if shared else GUESTS_CANNOT_SHARE]
    if not shared and conversation.said.intent == "remember" and any(names_team(each.text) for each in claims):
        return ['It is not shared. For that, say "share that with the team".']
    return [_still_shared(each) for each in shared if each.id in {one.replaced_by for one in old}]


def now_shared(memories: Sequence[Memory], is_all: bool = True) -> str:
    what = "that" if is_all else "only this: " + " ".join(told(each, each.user) for each in memories).rstrip(".")
    return f"The whole team can now recall {what}. {_taking_back(memories)}"


def _still_shared(memory: Memory) -> str:
    return f"That was team-wide, and so is this. {_taking_back([memory])}"


def _taking_back(memories: Sequence[Memory]) -> str:
    return f'To take it back, say "unshare memory {", ".join(str(each.id) for each in memories)}".'


def _consequences(kept: Sequence[Memory], todos: Todos, conversation: Conversation) -> list[str]:
    """A task is a todo, and a deed may finish one."""
    days = ", ".join(dict.fromkeys(each.due for each in kept if each.due))
    lines = [f"It is on your list{days and f', due {days}'}."] if any(each.kind == "task" for each in kept) else []
    for each in kept:
        finished = todos.finished_by(each.text) if each.kind == "fact" and tells_deed(each.text) else []
        for todo in finished:
            conversation.trace.note("finish", recalled=[{"id": todo.memory.key, "text": todo.text}])
            lines.append(f"Finished: {todos.finish(todo.id)}")
    return lines


def correction(conversation: Conversation) -> Answer | None:
    """As in "Actually, it's Tim, not Tom", of one of the last things that this user said."""
    book, found = conversation.book, _CORRECTION.fullmatch(conversation.trace.question)
    if not (found and conversation.has_memories and conversation.is_attended) or book.settings.dry_run:
        return None
    wrong = re.compile(rf"(?<!\w){re.escape(found['wrong'])}(?!\w)", re.I)
    recent = book.store.memories.newest(
        conversation.scope, 2 * LOOKED_BACK, kinds=LISTED_KINDS, user=conversation.scope.user, own=True
    )
    old = next((each for each in recent if wrong.search(each.text)), None)
    if old is None:
        return None
    new = book.correct(old.id, wrong.sub(lambda _: found["right"], old.text), conversation.message)
    conversation.said = Utterance("other")
    conversation.trace.note("remember", recalled=[Entry.of(each).recalled() for each in (new, old)])
    shared = f"\n{_still_shared(new)}" if new.owner == TEAM else ""
    return resting_on([new], f"Corrected: {told(new, conversation.scope.user, 1)}{shared}")


def recite(conversation: Conversation) -> Answer | None:
    """None if nothing is remembered of a topic, about which the files may still know."""
    topic, user = conversation.said.topic, conversation.scope.user
    if topic in ("me", ""):
        newest = conversation.book.store.memories.newest
        found = newest(conversation.scope, MOST_RECITED + 1, kinds=LISTED_KINDS, user=user, undone=True)
    else:
        found = [each.memory for each in conversation.relevant(topic) if each.coverage > 0.5 or (each.fit or 0) > 0]
        found = [each for each in found if not each.done]
    if not found:
        return (
            Answer("You have not told me anything here yet.", status="not_found", tool="memory")
            if topic in ("me", "")
            else None
        )
    conversation.trace.note("recite", recalled=[Entry.of(each).recalled() for each in found[:MOST_RECITED]])
    lines = [f"- {told(each, user, number)}" for number, each in enumerate(found[:MOST_RECITED], 1)]
    answer = resting_on(found[:MOST_RECITED], "\n".join(lines))
    answer.value = [each.text for each in found[:MOST_RECITED]]
    if len(found) > MOST_RECITED:
        answer.notes.append(f"There are more: {advice.SEE_MEMORIES}")
    return answer


def forget(conversation: Conversation) -> Answer:
    book, user = conversation.book, conversation.scope.user
    if book.settings.dry_run:
        return Answer("A dry run: nothing was forgotten.", tool="memory")
    if conversation.said.topic == "me":
        return Answer(f"I have forgotten all that you told me here. {book.forget_all()}", tool="memory")
    try:
        found, is_sure = meant(conversation.said.topic, conversation)
        if found and is_sure:
            tally = book.forget(*(each.id for each in found))
            left = ", ".join(str(each.id) for each in book.mentioning(found)[:MOST_RECITED])
            more = f'\nThese memories also mention it: {left}. Say "forget memory" and a number.' if left else ""
            return Answer(f"Forgotten: {' '.join(told(each, user) for each in found)} {tally}{more}", tool="memory")
    except UsageError as error:
        return Answer(str(error), status="not_found", tool="memory")
    if not found:
        return Answer(f"I remember nothing like that. {advice.SEE_REMEMBERED}", status="not_found", tool="memory")
    choices = [Choice(f"{each.id}: {told(each, user)}", f"Forget memory {each.id}") for each in found]
    return replace(asking_back(f'Which one? Say "forget memory {found[0].id}".', choices), tool="memory")


def meant(topic: str, conversation: Conversation) -> tuple[list[Memory], bool]:
    """The memories that some words point at, and whether they surely do."""
    book, scope = conversation.book, conversation.scope
    if _NUMBERS.fullmatch(topic):
        return [book.get(int(number)) for number in re.findall(r"\d+", topic)], True
    if topic in ("that", ""):
        last = [each for each in book.store.messages.newest(scope, 2 * LOOKED_BACK, scope.user) if not each.is_reply]
        kept = (
            [each for each in book.store.memories.of_message(scope, said.id) if each.kind not in OF_TOOLS]
            for said in last
        )
        return next(filter(None, kept), []), True
    claims = read_utterance(topic, scope.user).claims
    asked = (each.slot for text in (topic, f"what is {topic}") for each in wanted_slots(text, scope.user))
    slots = [*(claim.slot for claim in claims if claim.slot), *asked]
    values = {claim.value.casefold() for claim in claims if claim.value}
    filling = book.store.memories.newest(scope, slots=slots, history=bool(values)) if slots else []
    if filling := [each for each in filling if not values or (each.value or "").casefold() in values]:
        return filling, True
    near = book.recall.candidates(scope, topic, MOST_RECITED, history=True)
    near = [each for each in near if each.memory.user == scope.user or not ABOUT_ONESELF.search(topic)]
    near = [each for each in near if each.memory.kind != "error"]
    near = [each for each in near if book.actions(each.memory) or each.coverage >= WHOLLY]
    whole = [each.memory for each in near if each.coverage >= WHOLLY]
    whole = [each for each in whole if not each.replaced_by] or whole
    is_sure = bool(whole) and (
        len(whole) == 1 or bool(re.search(r"\b(?:everything|all|anything)\b", conversation.trace.question, re.I))
    )
    return whole or [each.memory for each in near if each.coverage > 0.3 or each.closeness > 0.5][:5], is_sure


def told(memory: Memory, hearer: str, number: int | None = None) -> str:
    text = retold(memory.text, memory.user, hearer)
    if memory.kind == "task" and (memory.done or memory.value == memory.text):  # Alone, it would read as a fact.
        whose = "your" if memory.user == hearer else f"{memory.user}'s"
        state = "Done" if memory.done else f"On {whose} list"
        text = f"{state}: {memory.value or memory.text}{f' (due {memory.due})' if memory.due else ''}"
    first = text.partition(" ")[0]
    if first.isalpha() and first.islower():
        text = text[:1].upper() + text[1:]
    return text + ("." if text[-1:].isalnum() else "") + (f" [{number}]" if number else "")


def resting_on(found: Sequence[Memory], text: str) -> Answer:
    return Answer(
        text, tool="memory", resource=found[0].key if found else None, citations=list(map(citation_of, found))
    )
