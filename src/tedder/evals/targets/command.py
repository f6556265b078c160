"""Reach a system by running a program."""

import asyncio
import json
import os
import re
import shlex
import shutil
import signal
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tedder.core.errors import TargetError, UsageError
from tedder.core.regex import regex
from tedder.evals.placeholders import PLACEHOLDER, fill
from tedder.evals.targets.action import complaint, names_in, parsed, read_all, text_of

_SHELLS = regex(r"(?:ba|z|da|k|fi)?sh|cmd|pwsh|powershell|python[\d.]*|node|perl|ruby", re.I)


class Command:
    """No shell runs it, and each value is one argument. With no placeholder, its input is the values as JSON."""

    concurrency = 2

    def __init__(self, command: Any, folder: Path) -> None:
        tight = PLACEHOLDER.sub(r"{{\1}}", command) if isinstance(command, str) else ""
        try:
            self._words = (
                (windows_words if os.name == "nt" else shlex.split)(tight) if tight else [str(word) for word in command]
            )
        except (ValueError, TypeError) as error:
            raise UsageError(f"Cannot read the command {command!r}: {error}.") from error
        self.label, self._folder = f"command:{' '.join(self._words)[:80]}", folder
        program = self._words[0] if self._words else ""
        # Windows looks for a program neither in the folder that it is to run in, nor under its other endings.
        places = [str(folder.absolute() / program), program]
        found = next(filter(None, map(shutil.which, places if Path(program).name != program else places[::-1])), None)
        if not found:
            raise UsageError(f"There is no program {program!r}. Check its name, and that it may be run.")
        self._program = Path(found).absolute()
        is_cmd = self._program.suffix.lower() in (".bat", ".cmd") or self._program.name.lower() == "cmd.exe"
        if is_cmd and not self.sends_everything:
            raise UsageError(
                "cmd.exe would run a placeholder's text as code. Leave it out, and read the JSON on the input."
            )
        for flag, word in zip(self._words, self._words[1:], strict=False):
            is_code = re.fullmatch(r"-\w*[ce]|/c|-command", flag, re.I) and _SHELLS.fullmatch(Path(program).stem)
            if is_code and PLACEHOLDER.search(word):
                raise UsageError(
                    "A placeholder in a script would run as code. Pass it as an argument after the script."
                )

    def wants(self, name: str) -> bool:
        return name in names_in(self._words) or (name != "text" and self.sends_everything)

    @property
    def sends_everything(self) -> bool:
        return all(name.startswith("env.") for name in names_in(self._words))

    async def __call__(self, values: Mapping[str, Any]) -> Any:
        words = fill(self._words, {**values, "env": os.environ}, lambda _, text: text)
        for n, template in enumerate(self._words):
            if words[n].startswith("-") and not template.startswith("-") and "--" not in self._words[:n]:
                words[n] = f" {words[n]}"  # Or it would be taken for an option.
        pipe = asyncio.subprocess.PIPE
        try:
            process = await asyncio.create_subprocess_exec(
                self._program,
                *words[1:],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=self._folder,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise TargetError(f"Cannot run {self._words[0]}: {error}.") from error
        try:
            given = f"{json.dumps(values)}\n".encode() if self.sends_everything else b""
            _, output, errors = await asyncio.gather(
                _feed(process, given), *map(read_all, (process.stdout, process.stderr))
            )
            status = await process.wait()
        except BaseException:
            with suppress(ProcessLookupError):
                if os.name == "posix":
                    os.killpg(process.pid, signal.SIGKILL)
                else:
                    process.kill()
            await process.communicate()
            raise
        if status:
            said = complaint(text_of(errors or output), self._words)[-400:]
            raise TargetError(f"{self._words[0]} exited with status {status}: {said}")
        return parsed(text_of(output), self._words)


def windows_words(command: str) -> list[str]:
    """As Windows programs read it: only double quotes group, and backslashes are special only before one."""
    words, word, is_quoted = [], None, False
    for slashes, mark in re.findall(r"(\\*)(.|\Z)", command, re.DOTALL):
        if mark == '"':
            word = (word or "") + slashes[: len(slashes) // 2] + ('"' if len(slashes) % 2 else "")
            is_quoted ^= len(slashes) % 2 == 0
        elif mark and (is_quoted or mark not in " \t\r\n"):
            word = (word or "") + slashes + mark
        elif slashes or word is not None:
            words.append((word or "") + slashes)
            word = None
    if is_quoted:
        raise ValueError("No closing quotation")
    return words


async def _feed(process: asyncio.subprocess.Process, data: bytes) -> bytes:
    if process.stdin:
        with suppress(ConnectionError):
            process.stdin.write(data)
            await process.stdin.drain()
        process.stdin.close()
    return b""
