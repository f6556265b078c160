"""A promptfoo config, or a file of its tests: a case for each prompt and test."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from tedder.evals.formats.imported import Imported, UnsupportedError, case_at, listed, tags_of, unaskable
from tedder.evals.formats.named_files import NamedFiles
from tedder.evals.formats.promptfoo_assertions import Expectations
from tedder.evals.formats.promptfoo_prompts import Prompt, prompts_of
from tedder.evals.formats.promptfoo_providers import targets_of
from tedder.evals.formats.promptfoo_tests import LACKS, Tests, combinations
from tedder.evals.placeholders import as_text
from tedder.evals.suites.records import MOST_CASES, TOO_MANY, Record, typed

_READ = "description prompts providers targets tests defaultTest scenarios assertionTemplates $schema".split()
_QUESTION_NAMES = ("prompt", "question", "query", "input")
_UNASKABLE = ("provider", "providers", "providerOutput")
_CHANGING = ("transform", "postprocess", "transformVars", "storeOutputAs", "rubricPrompt")
_HARMLESS_OPTIONS = """prefix suffix provider disableVarExpansion disableDefaultAsserts disableConversationVar
runSerially""".split()


def read_config(config: Record, files: NamedFiles) -> Imported:
    notes: list[str] = []
    providers = typed(config.get("providers") or config.get("targets"))
    targets, default = targets_of(providers, notes)
    if unread := [name for name in config if name not in _READ]:
        notes.append(f"These parts of the config are not used: {', '.join(unread)}.")
    prompts, cases = prompts_of(typed(config.get("prompts")), files), list[Record]()
    for test in Tests(config, files, notes):
        if config.get("extensions"):
            test[LACKS] = "extensions, whose code may change any test"
        for case in _cases(test, prompts, files, notes):
            cases.append(case)
            if len(cases) > MOST_CASES:
                raise test.mistake(TOO_MANY)
    if any(case.get("checks") or case.get("unsupported") for case in cases):
        for case in cases:
            if not (case.get("checks") or case.get("unsupported")):
                case["unsupported"] = ["a test without an assertion"]
    fields = {"name": config.get("description"), "targets": targets, "target": default, "cases": cases}
    top = Record({name: value for name, value in fields.items() if value}, config.file, 1)
    no_target = " ".join(
        [*(note for note in notes if note.startswith("The provider ")), "Give --target: tedder, a model or a URL."]
    )
    return Imported(top, notes, no_target if providers and not default else "")


def _cases(test: Record, prompts: list[Prompt], files: NamedFiles, notes: list[str]) -> Iterator[Record]:
    description = as_text(test.get("description"))
    try:
        _require_askable(test)
        each_values = list(combinations(test, files))
    except UnsupportedError as error:
        yield unaskable(test, description or test["vars"] or "", error)
        return
    wanted = list(map(as_text, listed(test.get("prompts"))))
    for number, prompt in enumerate(prompts or [None], 1):
        if prompt and wanted and not any(fnmatchcase(name, each) for name in prompt.names for each in wanted):
            continue
        label = [f"prompt={next(iter(prompt.names), number)}"] if prompt and len(prompts) > 1 else []
        about = {"tags": [*label, *tags_of(test["metadata"])], "description": description}
        for values in each_values:
            try:
                asked = prompt.asked(values, test["options"], notes) if prompt else _without_prompt(test, values, notes)
            except UnsupportedError as error:
                yield unaskable(test, description or values or "", error, **about)
                continue
            found = Expectations(files, values, asked["question"], notes)
            found.add(test["assert"])
            lacking = list(dict.fromkeys(found.unsupported))
            yield case_at(
                test, asked | {"expected": found.expected, "checks": found.checks, "unsupported": lacking} | about
            )


def _require_askable(test: Record) -> None:
    """Each of these changes what is asked, or lets a test pass whose assertion fails."""
    if LACKS in test:
        raise UnsupportedError(test[LACKS])
    options = [name for name, value in test["options"].items() if value and name not in _HARMLESS_OPTIONS]
    if own := [*options, *(name for name in (*_UNASKABLE, *_CHANGING, "assertScoringFunction") if test.get(name))]:
        raise UnsupportedError(f"the test's {own[0]}")
    if as_text(test.get("threshold")) not in ("", "1", "1.0"):
        raise UnsupportedError("a threshold on the test's score")


def _without_prompt(test: Record, values: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    """One variable is the question. Any other but the context must be one that the assertions use."""
    used = as_text(test["assert"])
    left = [name for name in values if name != "context" and (name in _QUESTION_NAMES or name not in used)]
    if len(left) != 1:
        have = f"the variables {', '.join(left)}" if left else "no variable to ask"
        raise test.mistake(f"This promptfoo test has {have}, and no prompt. Run the config that has its prompts.")
    asked = Prompt("{{ asked }}").asked({**values, "asked": values[left[0]]}, test["options"], notes)
    return asked | {"context": "\n\n".join(map(as_text, listed(values.get("context"))))}
