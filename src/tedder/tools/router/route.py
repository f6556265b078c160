"""A message, read as a call to a tool."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Route:
    """A tool and its arguments. A guess or a compound request is not ``is_sure``, so a language model may take over."""

    tool: str
    arguments: dict[str, str]
    is_sure: bool
    why: str


def to_tool(tool: str, why: str, *, is_sure: bool = True, **arguments: str) -> Route:
    """A route without the empty arguments, so that the tool asks for them."""
    return Route(tool, {name: value for name, value in arguments.items() if value}, is_sure, why)
