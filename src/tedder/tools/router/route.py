"""A message, read as a call to a tool."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Route:
    """Not ``is_sure`` if it is a guess or the message asks for more, so that a language model may take over."""

    tool: str
    arguments: dict[str, str]
    is_sure: bool
    why: str


def to_tool(tool: str, why: str, *, is_sure: bool = True, **arguments: str) -> Route:
    """Leaves out what was not given, so that the tool asks for it."""
    return Route(tool, {name: value for name, value in arguments.items() if value}, is_sure, why)
