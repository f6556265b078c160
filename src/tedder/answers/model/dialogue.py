"""Put the evidence to the model, and run its tool calls until it answers or must stop."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace

from tedder.answers.model.prompt_room import room_in
from tedder.answers.model.prompts import LAST_CALL
from tedder.answers.model.toolbox import Toolbox
from tedder.core.errors import PromptTooLongError
from tedder.models.remote.chat import Message, Prompt, Reply, ToolCall, ToolSpec
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.models.room import Room

CALLS_A_ROUND = 8
SLACK = 300
"""Bytes or tokens, for what is said around tool results."""


class CallsWanted(Exception):
    """The model has called functions that only the caller can run."""

    def __init__(self, calls: list[ToolCall]) -> None:
        # Some servers number their calls afresh in each reply.
        self.calls = [replace(each, id=f"call_{secrets.token_hex(12)}") for each in calls]


class Dialogue:
    def __init__(
        self,
        model: Model,
        toolbox: Toolbox,
        call: Call,
        on_text: Callable[[str], None] | None,
        functions: Sequence[ToolSpec] = (),
    ) -> None:
        self._functions = {each.name for each in functions}
        self.stopped: str | None = None
        """Why the model's use of tools was ended."""
        self._model, self._toolbox, self._call, self._on_text = model, toolbox, call, on_text
        self._made: set[str] = set()

    async def run(self, prompt: Prompt) -> Reply:
        """The reply has no text if the model would only call tools."""
        rounds = 0
        while True:
            try:
                reply = await self._model.complete(prompt, self._call, self._on_text)
            except PromptTooLongError:
                if not rounds:
                    raise
                self.stopped = "The model's context filled up."
                return Reply()
            if not reply.calls or reply.prompt_cut:
                return reply
            if not prompt.may_call:
                return Reply()
            if theirs := [each for each in reply.calls if each.name in self._functions]:
                raise CallsWanted(theirs)
            rounds += 1
            prompt = self._after(prompt, reply, rounds)

    def _after(self, prompt: Prompt, reply: Reply, rounds: int) -> Prompt:
        said = replace(reply.message(), calls=reply.calls[:CALLS_A_ROUND])
        left = self._call.budget.left()
        output = min(prompt.max_output, self._model.output_within(left))
        prompt = replace(prompt, messages=[*prompt.messages, said], max_output=output)
        room = room_in(prompt, self._model, self._call)
        slack = SLACK * len(said.calls)
        room = Room(room.tokens - slack / 4, room.bytes - slack)
        results = [Message("tool", self._result(call, room), answers=call) for call in said.calls]
        if rounds >= self._model.settings.tool_rounds and not self.stopped:
            self.stopped = f"The model was stopped after {rounds} rounds of tool calls, which is tool_rounds."
        if self.stopped or left.calls == 1:
            results[-1].text += f"\n{LAST_CALL}"
        return replace(prompt, messages=[*prompt.messages, *results], may_call=not self.stopped)

    def _result(self, call: ToolCall, room: Room) -> str:
        given = call.parsed()
        same = f"{call.name} {call.arguments if given is None else json.dumps(given, sort_keys=True)}"
        if same in self._made:
            self.stopped = f"The model was stopped because it repeated a call of {call.name[:60]}."
            return "This call was made before."
        self._made.add(same)
        return self._toolbox.run(call, room)
