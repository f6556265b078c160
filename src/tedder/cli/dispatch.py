"""Typer builds every command before it runs one, so it is given only the one that is called."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, get_type_hints

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command_name

_TEXT, _TEXTS = (str, str | None), (list[str], list[str] | None)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _take_text_unchecked(self, ctx)
        return super().parse_args(ctx, args)


class _Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _take_text_unchecked(self, ctx)
        return super().parse_args(ctx, args)


def _take_text_unchecked(command: Any, context: Any) -> None:
    """To check any value, even one that is not given, Typer would import pydantic."""
    kinds = get_type_hints(command.callback) if command.callback else {}
    for parameter in command.get_params(context):
        if parameter.name == "help" or not (parameter.required or parameter.callback):
            parameter.process_value = partial(_taken, parameter.process_value, kinds.get(parameter.name))


def _taken(check: Callable[[Any, Any], Any], kind: object, context: Any, value: Any) -> Any:
    if value is None or (kind in _TEXT and isinstance(value, str)):
        return value
    if kind in _TEXTS and isinstance(value, list | tuple):
        return list(value)
    return check(context, value)


def narrowed(app: typer.Typer, words: Sequence[str]) -> typer.Typer:
    """Whole if the words name no command, so that help and suggestions know them all."""
    return _leading_to(app, words) or app


def _leading_to(app: typer.Typer, words: Sequence[str]) -> typer.Typer | None:
    if not words:
        return None
    part = copy.copy(app)
    part.info = copy.copy(app.info)
    part.info.cls = _Group
    part.registered_groups, part.registered_commands = [], []
    for command in app.registered_commands:
        if command.callback and (command.name or get_command_name(command.callback.__name__)) == words[0]:
            part.registered_commands.append(own := copy.copy(command))
            own.cls = _Command
    for group in map(copy.copy, app.registered_groups):
        if group.typer_instance and group.name == words[0]:
            group.typer_instance = narrowed(group.typer_instance, words[1:])
            part.registered_groups.append(group)
        elif group.typer_instance and not group.name and (found := _leading_to(group.typer_instance, words)):
            group.typer_instance = found
            part.registered_groups.append(group)
    return part if part.registered_commands or part.registered_groups else None
