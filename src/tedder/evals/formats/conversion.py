"""Write an imported suite in Tedder's own format."""

import json
import os
from pathlib import Path

from tedder.core.errors import UsageError
from tedder.documents.user_files import write_text
from tedder.evals.generation.result import Made
from tedder.evals.suites.records import typed
from tedder.evals.suites.suite import Suite
from tedder.evals.suites.yaml_records import as_yaml


def write_alone(suite: Suite, path: Path, overwrite: bool) -> Made:
    """It needs none of the files that the original names, but for a suite's ``documents``."""
    suite.check_place(path, overwrite)
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"End the name {path} with .yaml.")
    held = [name for name, spec in suite.targets.items() if isinstance(spec, dict) and callable(spec.get("python"))]
    fields = {
        "name": suite.name,
        "documents": [Path(os.path.relpath(each, path.parent)).as_posix() for each in suite.documents],
        "checks": suite.checks,
        "target": None if suite.target in held else typed(suite.target),
        "targets": {name: typed(spec) for name, spec in suite.targets.items() if name not in held},
        "cases": [case.to_json() for case in suite.cases],
    }
    write_text(path, as_yaml(json.loads(json.dumps({name: value for name, value in fields.items() if value}))))
    notes = [
        note.partition(" `tedder eval import`")[0]
        for note in suite.notes
        if not any(f"target {it}" in note for it in held)
    ]
    notes += ["The recorded responses are not written. To score those, run the original."] if held else []
    if any(case.unsupported for case in suite.cases):
        notes.append("Give those cases checks of your own, and then delete their `unsupported`.")
    return Made(suite.cases, notes)
