"""A request in a language that the rules lack, put into English by a model that takes no tools."""

from tedder.answers.model import prompts
from tedder.core.async_bridge import wait_for
from tedder.core.errors import OverBudgetError
from tedder.models.remote.chat import Message, Prompt
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model


def in_english(request: str, model: Model, call: Call) -> str:
    """As it is, if the budget or the model gives no translation."""
    prompt = Prompt(prompts.TRANSLATING, [Message("user", request)], model.output_within(call.budget.left()))
    prompt.pattern = r"[^\n]+"

    async def translate() -> str:
        async with model.connected():
            reply = await model.complete(prompt, call)
        return reply.text if reply.stop == "end" and any(map(str.isalpha, reply.text)) else request

    try:
        return wait_for(translate())
    except OverBudgetError:
        return request
