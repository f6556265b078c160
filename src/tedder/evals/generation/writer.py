"""Ask a model for text that goes into a suite. What is paid for is cached, so that a second try goes on from there."""

from tedder.core.errors import ModelError
from tedder.evals.case import digest
from tedder.evals.resources import Bench
from tedder.models.remote.chat import Json, Message, Prompt, Reply
from tedder.models.remote.model import Model


async def ask_model(
    bench: Bench, model: Model, system: str, text: str, schema: Json | None = None, seed: object = 0
) -> Reply:
    key = digest("make", model.label, model.client.endpoint.url, system, text, schema, seed)
    if known := bench.recall(key):
        return Reply(known)
    call = bench.call("make")
    prompt = Prompt(system, [Message("user", text)], model.output_within(call.budget.left()), schema=schema)
    reply = await model.complete(prompt, call)
    if reply.prompt_cut or reply.stop != "end" or not reply.text:
        what = "prompt was cut" if reply.prompt_cut else "reply was cut off, refused or empty"
        raise ModelError(f"With {model.label}, the {what}. Check context_tokens and max_output_tokens.")
    if not schema or reply.structured():
        bench.remember(key, reply.text)
    return reply
