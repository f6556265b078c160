"""Into English for a language that the rules or the files lack, and back, by a model that takes no tools."""

import re
from dataclasses import replace

from tedder.answers.model import prompts
from tedder.core.async_bridge import wait_for
from tedder.core.errors import OverBudgetError
from tedder.models.remote.chat import Message, Prompt
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.text.language import ENGLISH, STEMMERS


async def translated(text: str, model: Model, call: Call, language: str = ENGLISH) -> str:
    """As it is, if the model gives no translation."""
    output = model.output_within(call.budget.left())
    task = prompts.TRANSLATING.format(STEMMERS[language].capitalize())
    prompt = Prompt(task, [Message("user", text)], output, pattern=r"[^\n]+")
    reply = await model.complete(prompt, replace(call, purpose="translate"))
    return reply.text if reply.stop == "end" and any(map(str.isalpha, reply.text)) else text


async def in_language(reply: str, language: str, model: Model, call: Call) -> str:
    """A checked reply with its markers in place. It stays in English if it has code, or a figure would change."""
    if language not in STEMMERS or "`" in reply:
        return reply
    parts = re.split(r"((?: ?\[\d+\]|\n)+\s*)", reply)
    try:
        parts[::2] = [each and await translated(each, model, call, language) for each in parts[::2]]
    except OverBudgetError:
        return reply
    return text if _digits(text := "".join(parts)) == _digits(reply) else reply


def _digits(text: str) -> list[str]:
    return sorted(re.sub(r"\D", "", each) for each in re.findall(r"\d+(?:[.,\s]\d+)*", text))


def in_english(request: str, model: Model, call: Call) -> str:
    """Likewise, from code that blocks. A budget that is too small leaves it as it is."""

    async def translate() -> str:
        async with model.connected():
            return await translated(request, model, call)

    try:
        return wait_for(translate())
    except OverBudgetError:
        return request
