"""A message in a language that the rules or the files lack, put into English by a model that takes no tools."""

from dataclasses import replace

from tedder.answers.model import prompts
from tedder.core.async_bridge import wait_for
from tedder.core.errors import OverBudgetError
from tedder.models.remote.chat import Message, Prompt
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model


async def translated(text: str, model: Model, call: Call) -> str:
    """As it is, if the model gives no translation."""
    output = model.output_within(call.budget.left())
    prompt = Prompt(prompts.TRANSLATING, [Message("user", text)], output, pattern=r"[^\n]+")
    reply = await model.complete(prompt, replace(call, purpose="translate"))
    return reply.text if reply.stop == "end" and any(map(str.isalpha, reply.text)) else text


def in_english(request: str, model: Model, call: Call) -> str:
    """Likewise, from code that blocks. A budget that is too small leaves it as it is."""

    async def translate() -> str:
        async with model.connected():
            return await translated(request, model, call)

    try:
        return wait_for(translate())
    except OverBudgetError:
        return request
