"""Find the Python function that a suite or a flag names."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tedder.core.errors import UsageError
from tedder.evals.case import digest
from tedder.evals.resources import in_thread


def load_object(name: str, folder: Path) -> Any:
    """``file.py:name`` or ``package.module:name``, looked for from the suite's folder and then the current one."""
    place, _, attribute = name.removeprefix("python:").rpartition(":")
    if not place or not attribute:
        raise UsageError(f"{name!r} names no function. Write python:FILE.py:FUNCTION or python:MODULE:FUNCTION.")
    file = next((each for each in (folder / place, Path(place)) if place.endswith(".py") and each.is_file()), None)
    if place.endswith(".py") and not file:
        raise UsageError(f"There is no {place}, in {folder.absolute()} or the current folder.")
    sys.path += {str(each.absolute()) for each in (file.parent if file else folder, Path())} - set(sys.path)
    try:
        found = _import_file(file.absolute()) if file else importlib.import_module(place)
        for part in attribute.split("."):
            found = getattr(found, part)
    except (Exception, SystemExit) as error:
        raise UsageError(f"Cannot load {name}: {type(error).__name__}: {error}. Correct it.") from error
    return found


def _import_file(file: Path) -> Any:
    name = f"{file.stem}_{digest(str(file), file.read_bytes().hex())[:8]}"
    if name not in sys.modules:
        spec: Any = importlib.util.spec_from_file_location(name, file)
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


class UsersFunction:
    """It is given, by name, those of the values on offer that it asks for. It may be async."""

    def __init__(self, function: Any, offered: tuple[str, ...]) -> None:
        if not callable(function):
            raise UsageError(f"{function!r} is not a function.")
        self.name: str = getattr(function, "__name__", type(function).__name__)
        self._function: Callable[..., Any] = function
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except ValueError:  # A built-in.
            parameters = [inspect.Parameter("first", inspect.Parameter.POSITIONAL_ONLY)]
        takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters)
        by_name = [each.name for each in parameters if each.name in offered and each.kind is not each.POSITIONAL_ONLY]
        others = [each for each in parameters if each.name not in by_name and each.kind <= each.POSITIONAL_OR_KEYWORD]
        unknown = [each.name for each in others if each.default is each.empty]
        # The first parameter may have any name.
        self._first = offered[:1] if offered and unknown and unknown[0] == parameters[0].name else ()
        if len(unknown) > len(self._first) or set(self._first) & set(by_name):
            raise UsageError(f"{self.name} takes {unknown[-1]!r}. It may take: {', '.join(offered) or 'nothing'}.")
        self._named = [name for name in (offered if takes_all else by_name) if name not in self._first]

    def takes(self, name: str) -> bool:
        return name in (*self._first, *self._named)

    async def __call__(self, values: Mapping[str, Any]) -> Any:
        first, named = [values[name] for name in self._first], {name: values[name] for name in self._named}
        result = await in_thread(self._function, *first, **named)
        return await result if inspect.isawaitable(result) else result
