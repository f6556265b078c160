"""A language model as the judge."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from tedder.evals.case import digest
from tedder.evals.checks.check import Verdict
from tedder.evals.resources import Bench
from tedder.models.remote.chat import Json, Message, Prompt, Reply
from tedder.models.remote.model import Model
from tedder.models.tokens import likely_tokens

CONTEXT_SHARE = 0.9
"""Of the judge's context, since tokens are only estimated."""


@dataclass(frozen=True)
class Task:
    """``read`` gives None for a reply that holds no verdict."""

    system: str
    shown: Json
    schema: Json
    read: Callable[[Json], Verdict | None]


async def judged(task: Task, model: Model, bench: Bench) -> Verdict:
    shown, key = dict(task.shown), digest("judge", model.label, model.client.endpoint.url, task.system, task.shown)
    if known := bench.recall(key):
        return Verdict(**known)
    call = bench.call("judge")
    prompt = Prompt(task.system, [], model.output_within(call.budget.left()))
    if model.context and "evidence" in shown:
        rest = model.likely_input(prompt) + prompt.max_output + likely_tokens(_json(shown | {"evidence": []}))
        shown["evidence"] = _within(shown["evidence"], model.context * CONTEXT_SHARE - rest)
    prompt.messages = [Message("user", _json(shown))]
    prompt.schema, prompt.sampling = task.schema, {"temperature": 0}
    verdict = _verdict(await model.complete(prompt, call), task)
    if verdict.outcome != "error":
        bench.remember(key, vars(verdict))
    return verdict


def _within(evidence: list[str], tokens: float) -> list[str]:
    """The first passages that the judge has room for, and a word on the others."""
    kept = sum(total <= tokens for total in accumulate(likely_tokens(_json(text)) for text in evidence))
    left_out = len(evidence) - kept
    return [*evidence[:kept], f"[{left_out} more passages are left out, for want of room]"] if left_out else evidence


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _verdict(reply: Reply, task: Task) -> Verdict:
    if reply.prompt_cut:
        return Verdict("error", reason="The server cut the judge's prompt. Raise its context.")
    if reply.stop == "length":  # What it wrote until then may be a draft.
        return Verdict("error", reason="The judge's reply was cut off. Raise max_output_tokens.")
    if reply.stop == "refusal":
        return Verdict("error", reason="The judge refused to give a verdict.")
    unreadable = Verdict("error", reason=f"The judge's verdict is unreadable: {reply.text[:200]!r}")
    return task.read(reply.structured() or {}) or unreadable
