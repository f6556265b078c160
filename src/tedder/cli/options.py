"""Options that several commands share."""

import gc
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tedder.cli.progress import status

if TYPE_CHECKING:
    from tedder.app import Tedder
    from tedder.evals.api import Evals

Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Home = Annotated[str | None, Option("--home", metavar="FOLDER", help="Where Tedder keeps your data.")]
User = Annotated[str | None, Option("--user", metavar="NAME", help="Who is asking. Default: the login name.")]
Channel = Annotated[str | None, Option("--channel", metavar="NAME", help="Act in this channel, not in private.")]
Within = Annotated[
    list[str] | None, Option("--in", metavar="NAME", help="Keep to sources with this path, folder or file name.")
]
Tagged = Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Keep to sources with this tag.")]
Collection = Annotated[str | None, Option("--collection", "-c", metavar="NAME", help="Keep to this collection.")]

Overwrite = Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")]
Paths = Annotated[list[str] | None, Argument(metavar="[PATH]...", help="Sync these first, and answer from them alone.")]

Question = Annotated[str | None, Argument(metavar="QUESTION", show_default=False)]
Batch = Annotated[
    str | None, Option("--batch", metavar="FILE", help="JSON Lines of question, and perhaps in, user and channel.")
]
Remembering = Annotated[bool | None, Option("--memory/--no-memory", help="Recall and remember, or do neither.")]
Variety = Annotated[bool | None, Option("--variety/--no-variety", help="Let chance vary the prompt.")]
Seed = Annotated[int | None, Option("--seed", metavar="N", min=0, help="Replay the variety of a trace.")]

Model = Annotated[
    str | None, Option("--model", metavar="MODEL", help="none, local, openai:NAME, anthropic:NAME or ollama:NAME.")
]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="Where that model is served.")]
Instructions = Annotated[str | None, Option("--instructions", metavar="TEXT", help="How to search and to answer.")]
MaxTokens = Annotated[int | None, Option("--max-tokens", metavar="N", min=0, help="Limit on a model's tokens.")]
MaxCalls = Annotated[int | None, Option("--max-calls", metavar="N", min=0, help="Limit on calls to a model.")]
MaxCost = Annotated[float | None, Option("--max-cost", metavar="USD", min=0, help="Limit on a model's cost.")]
MaxSeconds = Annotated[float | None, Option("--max-seconds", metavar="N", min=0, help="Limit on the wait for a model.")]


def open_tedder(home: str | None, user: str | None = None, channel: str | None = None, **settings: Any) -> "Tedder":
    from tedder.app import Tedder

    gc.freeze()  # What was imported stays, so no collection need look at it.
    return Tedder(home, user=user, channel=channel, progress=status.update, **settings)


def open_evals(home: str | None, user: str | None = None, **settings: Any) -> "Evals":
    from tedder.evals.api import Evals

    return Evals(home, user=user, progress=status.update, **settings)


def limits_of(tokens: int | None, calls: int | None, cost: float | None, seconds: float | None) -> dict[str, Any]:
    return {"max_tokens": tokens, "max_calls": calls, "max_cost": cost, "max_seconds": seconds}
