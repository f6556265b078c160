"""Typer builds every command before it runs one, so it is given only the one that is called."""

import copy
from collections.abc import Sequence

import typer
from typer.main import get_command_name


def narrowed(app: typer.Typer, words: Sequence[str]) -> typer.Typer:
    """Whole if the words name no command, so that help and suggestions know them all."""
    return _leading_to(app, words) or app


def _leading_to(app: typer.Typer, words: Sequence[str]) -> typer.Typer | None:
    if not words:
        return None
    part = copy.copy(app)
    part.registered_groups, part.registered_commands = [], []
    for command in app.registered_commands:
        if command.callback and (command.name or get_command_name(command.callback.__name__)) == words[0]:
            part.registered_commands.append(command)
    for group in map(copy.copy, app.registered_groups):
        if group.typer_instance and group.name == words[0]:
            group.typer_instance = narrowed(group.typer_instance, words[1:])
            part.registered_groups.append(group)
        elif group.typer_instance and not group.name and (found := _leading_to(group.typer_instance, words)):
            group.typer_instance = found
            part.registered_groups.append(group)
    return part if part.registered_commands or part.registered_groups else None
