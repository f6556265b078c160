"""The answerer for requests to share a memory with the team, or to take it back."""

from collections.abc import Iterator

from tedder.answers.candidate import Candidate, final
from tedder.answers.context import Context
from tedder.answers.talk import GUESTS_CANNOT_SHARE, meant, note, now_shared, resting_on, told
from tedder.core.answer import Answer, without_markers
from tedder.core.errors import UsageError
from tedder.core.scope import TEAM
from tedder.memory.blocks import Entry
from tedder.memory.conversation import Conversation
from tedder.message.claims.claim import Utterance
from tedder.message.claims.sharing import THAT, Sharing, sharing_of
from tedder.message.message import Message
from tedder.store.memory import OF_TOOLS, Memory


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    """Only the user's own words share something, and no model rewords the reply."""
    conversation = context.conversation
    if not (conversation.is_on and conversation.is_attended) or context.request.has_functions:
        return
    if any(each.is_for_team for each in conversation.said.claims):
        if conversation.said.intent == "remember":
            yield final("talk", note(conversation))
        else:
            context.notes.append(without_markers(note(conversation).answer))
    elif (asked := sharing_of(message.text)) and (reply := _reply(asked, conversation)):
        conversation.said = Utterance("other")
        yield final("talk", reply)


def _reply(asked: Sharing, conversation: Conversation) -> Answer | None:
    """None if the words point at no memory, and so may be about something else."""
    book, user = conversation.book, conversation.scope.user
    is_pointed_at = asked.topic == THAT or asked.topic.removeprefix("memory ").replace(", ", "").isdecimal()
    try:
        is_just_said = asked == Sharing(THAT, True)
        found, is_sure = (_just_said(conversation), True) if is_just_said else meant(asked.topic, conversation)
        found = [each for each in found if not each.replaced_by]
        if not is_pointed_at and not (found and is_sure and (asked.is_team_wide or found[0].owner == TEAM)):
            return None
        if not (found or asked.is_team_wide):
            return None
        if not found:
            raise UsageError(
                'Nothing was changed: you have not just told me anything. Say "remember for the team that".'
            )
        if conversation.scope.is_guest and asked.is_team_wide:
            raise UsageError(GUESTS_CANNOT_SHARE)
        if book.settings.dry_run:
            return Answer("A dry run: nothing was changed.", tool="memory")
        conversation.trace.note("remember", recalled=[Entry.of(each).recalled() for each in found])
        what = " ".join(told(each, user, number) for number, each in enumerate(found, 1))
        if asked.is_team_wide and not is_pointed_at:  # What is shared by a wrong guess cannot be made unread.
            asking = f'{what}\nIs this the one? Then say "share memory {found[0].id} with the team".'
            return Answer(asking, status="ambiguous", tool="memory", citations=resting_on(found, "").citations)
        changed = [book.share(each.id, asked.is_team_wide) for each in found]
    except UsageError as error:
        return Answer(str(error), status="not_found", tool="memory")
    return resting_on(changed, f"{what}\n{now_shared(changed) if asked.is_team_wide else 'That is not team-wide now.'}")


def _just_said(conversation: Conversation) -> list[Memory]:
    """Of the user's last message alone: after a question, "that" is not the secret that they told before it."""
    store, scope = conversation.book.store, conversation.scope
    last = [each for each in store.messages.newest(scope, 2, scope.user) if not each.is_reply][:1]
    return [each for said in last for each in store.memories.of_message(scope, said.id) if each.kind not in OF_TOOLS]
