"""An answer, as short or as full as its asker has said that answers should be."""

from dataclasses import replace

from tedder.core.answer import Answer, markers
from tedder.memory.blocks import Entry
from tedder.memory.conversation import Conversation
from tedder.message.claims.style import wants_brief


def styled(answer: Answer, conversation: Conversation) -> Answer:
    is_found = answer.status == "answered" and answer.citations and answer.tool in ("search", "query", "memory")
    preference = conversation.setting("answer length") if is_found and conversation.said.intent == "other" else None
    if preference is None or (is_brief := wants_brief(preference.text)) is None:
        return answer
    conversation.trace.note("preference", recalled=[Entry.of(preference).recalled()])
    is_one_value = answer.value is not None and not (answer.table or answer.groups or isinstance(answer.value, list))
    if is_brief and is_one_value and not answer.doubts:
        value = f"{answer.value} {markers(len(answer.citations))}"
        return replace(answer, answer=answer.answer.partition("\n")[0] if answer.query else value)
    is_short = isinstance(answer.value, list) or answer.answer.startswith(f"{answer.value} [")
    if not is_brief and answer.tool == "search" and not answer.doubts and is_short:
        quotes = (f"{' '.join(each.quote.split())} [{number}]" for number, each in enumerate(answer.citations, 1))
        return replace(answer, answer="\n".join(quotes))
    return answer
