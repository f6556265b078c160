"""A model's own way of laying out a conversation."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tedder.core.regex import regex

_FOR_TRAINING = regex(r"\{%(-?) *(?:end)?generation *(-?)%\}")


class Template:
    """``reserved`` are the tokens that mark turns, which no message may bring along."""

    def __init__(self, facts: Mapping[str, str], reserved: Iterable[str]) -> None:
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        own = {"strftime_now": lambda form: datetime.now().strftime(form), "raise_exception": _refuse}
        self._template = environment.from_string(_FOR_TRAINING.sub(r"{#\1 \2#}", facts["text"]), {**facts, **own})
        self._reserved = re.compile("|".join(re.escape(each) for each in reserved if len(each) > 2) or r"\Z.")

    def text(self, messages: Sequence[Mapping[str, str]]) -> str:
        plain = [{**each, "content": self._reserved.sub(_broken, each["content"])} for each in messages]
        text = self._template.render(messages=plain, add_generation_prompt=True, enable_thinking=False)
        return text.encode("utf-8", "replace").decode()


def _broken(token: re.Match[str]) -> str:
    return f"{token[0][0]} {token[0][1:]}"


def _refuse(reason: str) -> None:
    raise TemplateError(reason)
