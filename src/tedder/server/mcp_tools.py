"""Tedder as MCP tools, the same over HTTP and on standard input."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from importlib.metadata import version
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from tedder.app import Tedder
from tedder.core.errors import TedderError
from tedder.server import tasks
from tedder.server.errors import ApiError

Run = Callable[..., Awaitable[Any]]
"""Runs a task for the caller of a context."""
Count = Annotated[int, Field(ge=1, le=50)]
READS = ToolAnnotations(read_only_hint=True)
ABOUT = "Tedder answers from a team's files with citations, counts exactly, and remembers. Prefer ask; it also counts."


def mcp_server(run: Run) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer("tedder", instructions=ABOUT, version=version("tedder"), log_level="WARNING")

    async def running(context: Context[Any, Any], *call: Any) -> Any:
        try:
            return await run(context, *call)
        except TedderError as error:  # Only a ToolError's words reach the client.
            raise ToolError(str(ApiError.of(error))) from None

    @server.tool()
    async def ask(question: str, context: Context[Any, Any]) -> dict[str, Any]:
        """Answer a question from the files and memories, with citations. Counts and totals read every row, and
        `exact` says whether the figure is certain. It also takes todos, reminders and things to remember."""
        return asdict((await running(context, tasks.ask, tasks.Asking(question))).answer)

    @server.tool(annotations=READS)
    async def search(query: str, context: Context[Any, Any], k: Count = 5) -> dict[str, Any]:
        """The passages of the files that best match, best first."""
        return {"passages": [asdict(match) for _, match in await running(context, tasks.search, [query], k, None)]}

    @server.tool(annotations=READS)
    async def query(
        context: Context[Any, Any], sql: str = "", limit: Annotated[int, Field(ge=1, le=1000)] = 100
    ) -> dict[str, Any]:
        """Run one SQLite SELECT on the tables found in the files. With no statement, list them and their columns."""
        found: dict[str, Any] = await running(context, tasks.query, sql, limit)
        return found

    @server.tool()
    async def memory(
        context: Context[Any, Any],
        action: Literal["search", "list", "remember", "correct", "forget"] = "search",
        text: str = "",
        id: int = 0,
        k: Count = 10,
    ) -> dict[str, Any]:
        """Search or list memories, keep one, or correct or forget one by its id. Forgetting is for good."""
        found: dict[str, Any] = await running(context, tasks.memory, action, text, id, k)
        return found

    return server


def serve_stdio(opened: Tedder) -> None:
    async def run(_: object, task: Callable[..., Any], *arguments: Any) -> Any:
        return await asyncio.to_thread(task, opened.as_user(opened.scope.user, opened.scope.channel), None, *arguments)

    mcp_server(run).run()
