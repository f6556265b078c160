"""How much more a prompt can hold."""

import math

from tedder.models.remote.chat import Prompt
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.models.room import Room


def room_in(prompt: Prompt, model: Model, call: Call) -> Room:
    """What can be added to a prompt within the settings, the model's context and the budget."""
    spare = spare_in(prompt, model, call)
    return Room(min(spare.tokens, model.settings.evidence_tokens), spare.bytes)


def spare_in(prompt: Prompt, model: Model, call: Call) -> Room:
    tokens = model.context - prompt.max_output - model.likely_input(prompt) if model.context else math.inf
    return Room(tokens, model.spare_input(prompt, call.budget.left()))


def has_room(prompt: Prompt, model: Model, call: Call) -> bool:
    """Whether the context and the budget hold it."""
    spare = spare_in(prompt, model, call)
    return spare.tokens >= 0 and spare.bytes >= 0 and call.budget.left().calls != 0
