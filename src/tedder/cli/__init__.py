"""Flags in, text out. Commands import the rest of Tedder only when they run."""

import atexit
import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from tedder.cli import (
    ask,
    backup,
    eval_generation,
    evals,
    experiments,
    jobs,
    memory,
    schedules,
    serve,
    setup,
    sources,
    tables,
    tools,
)
from tedder.cli.dispatch import narrowed
from tedder.cli.output import exit_status, warn
from tedder.core.errors import TedderError, shortage

app = typer.Typer(
    name="tedder",
    help='Answers from your files, with citations. Try: tedder ask "When is the rent due?" some-folder/',
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for commands in (
    ask.commands,
    sources.commands,
    tables.commands,
    backup.commands,
    memory.persona_commands,
    tools.commands,
    serve.commands,
    jobs.commands,
    setup.commands,
):
    app.add_typer(commands)
app.add_typer(memory.commands, name="memory")
app.add_typer(schedules.commands, name="schedule")
evals.commands.add_typer(eval_generation.commands)
evals.commands.add_typer(experiments.commands)
app.add_typer(evals.commands, name="eval")


def _print_version(wanted: bool) -> None:
    if wanted:
        import tedder

        print(f"tedder {tedder.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # Tedder's arrays are small: numpy's pool of threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and reading make many objects and few cycles, so frequent collections find nothing.
    gc.set_threshold(200_000, 20)
    atexit.register(gc.freeze)  # Nor need it search the whole heap on the way out.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Being told to end is handled as Ctrl-C is, so that a worker hands its job back.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        narrowed(app, sys.argv[1:])(prog_name="tedder")
    except TedderError as error:
        warn(f"Error: {error}")
        sys.exit(exit_status(error))
    except (OSError, MemoryError) as error:
        if not (short := shortage(error)):
            raise
        warn(f"Error: {short}")
        _drop_unwritten_output()
        sys.exit(exit_status(short))


def _drop_unwritten_output() -> None:
    """Or Python would try again on its way out, and print an error of its own."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
